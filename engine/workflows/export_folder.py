"""A folder of exports. It replaces only a well's own unedited export, and keeps its summary true."""

import csv
import io
import itertools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import watching
from lithoscope.engine.base.tables import cell_text
from lithoscope.engine.evaluation.review import Review, review_rows
from lithoscope.engine.formats.atomic import StrPath, cannot_write, new_draft, remove_abandoned_drafts
from lithoscope.engine.formats.las.stamp import Stamp, read_stamp
from lithoscope.engine.formats.spreadsheets import write_table

SUMMARY = "summary.csv"
_UNFINISHED = "An export into this folder did not finish, so this file may be from either model."


class ExportFolder:
    """Gives finished drafts their names. Use it through `exporting_into`."""

    def __init__(
        self, path: StrPath, sources: Iterable[StrPath], overwrite: bool = True, subject: str = "facies"
    ) -> None:
        """`subject` is added to a name that is taken."""
        self.path, self._overwrite, self._subject = Path(path), overwrite, subject
        resolved = self.path.resolve()
        self._taken = {each.name.casefold() for each in map(Path, sources) if each.parent == resolved}
        self.reviews: dict[object, Review] = {}
        """One for each well, whether or not it was written."""
        self.guard = self.path
        """The draft whose numbered drafts will become the exports."""

    def reserve_name(self, wanted: str, stamp: Stamp) -> str:
        """The name wanted, or the first like it that would destroy nothing."""
        stem = f"{Path(wanted).stem}_{self._subject}"
        others = (f"{stem}{f'_{number}' if number > 1 else ''}.las" for number in itertools.count(1))
        name = next(name for name in itertools.chain([wanted], others) if self._is_free(name, stamp))
        self._taken.add(name.casefold())
        return name

    def publish(self, key: object, draft: Path, wanted: str, stamp: Stamp, review: Review) -> None:
        """Give a draft its name. A file that cannot be replaced fails this well, and no other."""
        name = self.reserve_name(wanted, stamp)
        try:
            draft.replace(self.path / name)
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


@contextmanager
def exporting_into(
    folder: ExportFolder, model_name: str, with_summary: bool, sources: Iterable[StrPath] = ()
) -> Iterator[ExportFolder]:
    """However the work ends, no draft stays, and the summary describes the folder.

    Without `with_summary`, a summary is only kept up to date if the folder has one.
    """
    summary, sources = folder.path / SUMMARY, list(sources)
    earlier = _read_summary(summary)
    if earlier is None and with_summary and summary.exists():
        raise BadFile(
            f"{summary} is not from an earlier batch, and would be replaced. Choose another folder."
        )
    try:
        folder.path.mkdir(parents=True, exist_ok=True)
        remove_abandoned_drafts(folder.path)
        folder.guard, guard = new_draft(folder.path)
    except OSError as error:
        raise cannot_write(folder.path, error) from error
    is_summary_due = False
    try:
        with guard:
            if earlier is not None:
                # This stands if the program is killed, and it finds a locked summary in good time.
                unsure = [{"Well": row["Well"], "File": row["File"], "Why": _UNFINISHED} for row in earlier]
                _write_summary(summary, [], "", [row | {"Outcome": "unknown"} for row in unsure], sources)
            is_summary_due = with_summary or earlier is not None
            yield folder
    finally:
        remove_abandoned_drafts(folder.path)
        if is_summary_due:
            with watching(lambda *_: None):  # a cancelled job must still get this far
                _finish_summary(summary, list(folder.reviews.values()), model_name, earlier or [], sources)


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
