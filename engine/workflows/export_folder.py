"""A folder of exports. It replaces only a well's own unedited export, and keeps its summary true."""

import csv
import io
import itertools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import watching
from lithoscope.engine.base.tables import cell_text
from lithoscope.engine.evaluation.review import Review, review_rows
from lithoscope.engine.formats.atomic import (
    StrPath,
    cannot_write,
    new_draft,
    numbered_draft,
    remove_abandoned_drafts,
)
from lithoscope.engine.formats.export.files import Export
from lithoscope.engine.formats.export.options import ExportOptions
from lithoscope.engine.formats.las.stamp import Stamp, read_stamp
from lithoscope.engine.formats.las.write import write_las_draft
from lithoscope.engine.formats.spreadsheets import write_table
from lithoscope.engine.learning.model import BaseModel
from lithoscope.engine.wells.predictions import mnemonic_of

SUMMARY = "summary.csv"
_UNFINISHED = "An export into this folder did not finish, so this file may be from either model."


class Draft(NamedTuple):
    """A finished export that has no name yet."""

    path: Path
    wanted_name: str
    stamp: Stamp
    review: Review


class DraftWriter(NamedTuple):
    """Writes the drafts of one folder, in any process."""

    lock_file: Path
    """The draft whose numbered drafts will become the exports."""
    options: ExportOptions
    model_name: str

    def write(self, number: int, export: Export, review: Review) -> Draft:
        contents, path = export.contents, numbered_draft(self.lock_file, number)
        review = replace(review, export_notes=(*export.notes, *write_las_draft(contents, path)))
        assert contents.stamp
        return Draft(path, self.options.name_for(contents.well, self.model_name), contents.stamp, review)


class ExportFolder:
    """Gives the finished drafts of one model's predictions their names."""

    def __init__(
        self, path: StrPath, sources: Iterable[StrPath], model: BaseModel, overwrite: bool = True
    ) -> None:
        self.path, self._sources, self._overwrite = Path(path), list(sources), overwrite
        self._model_name = model.name
        self.subject = mnemonic_of(model.subject.title)
        """What was predicted, which is added to a name that is taken."""
        resolved = self.path.resolve()
        self._taken = {each.name.casefold() for each in map(Path, self._sources) if each.parent == resolved}
        self.reviews: dict[object, Review] = {}
        """One for each well, whether or not it was written."""

    @contextmanager
    def writing(self, options: ExportOptions, with_summary: bool) -> Iterator[DraftWriter]:
        """However the work ends, no draft stays, and the summary describes the folder.

        Without `with_summary`, a summary is only kept up to date if the folder has one.
        """
        summary, sources = self.path / SUMMARY, self._sources
        earlier = _read_summary(summary)
        if earlier is None and with_summary and summary.exists():
            raise BadFile(
                f"{summary} is not from an earlier batch, and would be replaced. Choose another folder."
            )
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            remove_abandoned_drafts(self.path)
            lock_file, lock = new_draft(self.path)
        except OSError as error:
            raise cannot_write(self.path, error) from error
        is_summary_due = False
        try:
            with lock:
                if earlier is not None:
                    # This stands if the program is killed, and it finds a locked summary in good time.
                    unsure = [
                        {"Well": row["Well"], "File": row["File"], "Why": _UNFINISHED} for row in earlier
                    ]
                    _write_summary(summary, [], "", [row | {"Outcome": "unknown"} for row in unsure], sources)
                is_summary_due = with_summary or earlier is not None
                yield DraftWriter(lock_file, options, self._model_name)
        finally:
            remove_abandoned_drafts(self.path)
            if is_summary_due:
                with watching(lambda *_: None):  # a cancelled job must still get this far
                    _finish_summary(
                        summary, list(self.reviews.values()), self._model_name, earlier or [], sources
                    )

    def reserve_name(self, wanted: str, stamp: Stamp) -> str:
        """The name wanted, or the first like it that would destroy nothing."""
        stem = f"{Path(wanted).stem}_{self.subject}"
        others = (f"{stem}{f'_{number}' if number > 1 else ''}.las" for number in itertools.count(1))
        name = next(name for name in itertools.chain([wanted], others) if self._is_free(name, stamp))
        self._taken.add(name.casefold())
        return name

    def publish(self, key: object, draft: Draft) -> None:
        """Give a draft its name. A file that cannot be replaced fails this well, and no other."""
        path, wanted, stamp, review = draft
        name = self.reserve_name(wanted, stamp)
        try:
            path.replace(self.path / name)
        except OSError as error:
            self.reviews[key] = Review(review.well, str(cannot_write(self.path / name, error)))
            return
        notes = review.export_notes
        if name != wanted:
            notes += (f"{wanted} is another file, or has been edited, so the export is {name}.",)
        self.reviews[key] = replace(review, file=name, export_notes=notes)

    def withdraw(self, key: object) -> None:
        """Take back what was published, because something better will follow."""
        if name := self.reviews.pop(key).file:
            with suppress(OSError):
                (self.path / name).unlink()
                self._taken.discard(name.casefold())

    def _is_free(self, name: str, stamp: Stamp) -> bool:
        if name.casefold() in self._taken:
            return False
        if not (self.path / name).exists():
            return True
        earlier = read_stamp(self.path / name) if self._overwrite else None
        return earlier is not None and stamp.may_replace(earlier)


def _read_summary(path: Path) -> list[dict[str, str]] | None:
    """The rows that name a file which is still there; None if there is no summary of ours."""
    try:
        text = path.read_text("utf-8-sig", errors="replace")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise cannot_write(path, error) from error
    if not text.startswith("Well,Outcome,"):
        return None
    rows = csv.DictReader(io.StringIO(text))
    return [row for row in rows if row.get("File") and (path.parent / row["File"]).is_file()]


def _finish_summary(
    path: Path, reviews: list[Review], model_name: str, earlier: list[dict[str, str]], sources: list[StrPath]
) -> None:
    replaced = {review.file.casefold() for review in reviews}
    kept = [row for row in earlier if row["File"].casefold() not in replaced]
    still_there = [row for row in kept if (path.parent / row["File"]).is_file()]
    try:
        _write_summary(path, reviews, model_name, still_there, sources)
    except BadFile as error:
        written = sum(bool(review.file) for review in reviews)
        raise BadFile(
            f"{written:,} wells were written to {path.parent}, but not their summary. {error}"
        ) from error


def _write_summary(
    path: Path, reviews: list[Review], model_name: str, others: list[dict[str, str]], sources: list[StrPath]
) -> None:
    headings, rows = review_rows(reviews, files=True)
    headings = [*headings, "Model"]
    texts = (
        [*(cell_text(cell) if isinstance(cell, float) else cell for cell in row), model_name] for row in rows
    )
    kept = ([row.get(heading) or "" for heading in headings] for row in others)
    write_table(path, headings, itertools.chain(texts, kept), sources)
