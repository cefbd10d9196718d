"""Sorting and reading dropped files, and putting the readers' questions about them to the user."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.options import Question as ReaderQuestion
from lithoscope.engine.formats.tables.registry import KINDS, TABLE_SUFFIXES, table_kind
from lithoscope.engine.wells.well import Well
from lithoscope.gui.state.jobs import Jobs
from lithoscope.gui.widgets.dialog import Question
from lithoscope.gui.widgets.forms import check, count_text

if TYPE_CHECKING:
    from lithoscope.engine.formats.dlis.frames import Frame
    from lithoscope.engine.workflows.opening import Opening

# The engine's readers are imported inside the jobs, so that the window never waits for them.

_UNRECOGNISED = (
    "{} was not recognised as logs, tops, core, plugs, a survey or locations. "
    "Use File > Import to say what it holds. As logs: "
)


class Unsettled(NamedTuple):
    """A file that waits for an answer, with the answers that it has had so far."""

    path: Path
    opening: "Opening"
    question: ReaderQuestion


@dataclass
class Delivery:
    """What some files turned out to hold."""

    wells: list[Well] = field(default_factory=list)
    tables: list[tuple[Path, str]] = field(default_factory=list)
    """Each with its kind, in the order in which to import them."""
    photos: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    unsettled: list[Unsettled] = field(default_factory=list)
    frames: "tuple[Path, list[Frame]] | None" = None
    """A DLIS or LIS file that was opened alone, and waits for its channels to be chosen."""

    def offer_frames(self, path: Path) -> None:
        from lithoscope.engine.formats.dlis.read import list_frames
        from lithoscope.engine.workflows.opening import Opening

        try:
            frames = list_frames(path)
        except LithoscopeError as error:
            self.problems.append(str(error))
            return
        if any(frame.channels and not frame.problem for frame in frames):
            self.frames = path, frames
        else:
            self.read_logs(path, Opening())  # which says why there is nothing to choose

    def read_logs(self, path: Path, opening: "Opening", preface: str = "") -> None:
        """`preface` goes before the cause, if the file cannot be read."""
        from lithoscope.engine.storage.curve_store import spill_to_disk
        from lithoscope.engine.workflows.opening import read_file

        try:
            self.wells += map(spill_to_disk, read_file(path, opening))
        except ReaderQuestion as question:
            self.unsettled.append(Unsettled(path, opening, question.with_traceback(None)))
        except LithoscopeError as error:
            self.problems.append(f"{preface}{error}")


def read_delivery(paths: Sequence[Path]) -> Delivery:
    from lithoscope.engine.formats.images import IMAGE_SUFFIXES, find_named_photos
    from lithoscope.engine.formats.well_files import LOG_SUFFIXES, find_files, guess_kind, is_dlis_or_lis
    from lithoscope.engine.workflows.opening import Opening

    found, logs, unknown = Delivery(), list[Path](), set[Path]()
    for path in steps(paths):
        suffix = path.suffix.lower()
        kind = guess_kind(path) if suffix in (*TABLE_SUFFIXES, "") and path.is_file() else "logs"
        if suffix in IMAGE_SUFFIXES:
            found.photos.append(path)
        elif path.is_dir() and (photos := find_named_photos(path)):
            found.photos += photos
            if any(file.suffix.lower() in LOG_SUFFIXES for file in path.rglob("*")):
                logs.append(path)
        elif kind and not table_kind(kind).holds_wells:
            found.tables.append((path, kind))
        else:
            logs.append(path)
            if kind is None:  # it is still tried, as a table of logs may have no heading that is known
                unknown.add(path)
    found.tables.sort(key=lambda table: KINDS[table[1]].applied)
    files = find_files(logs)
    if len(files) == 1 and is_dlis_or_lis(files[0]):
        found.offer_frames(files.pop())
    for path in steps(files, lambda path: f"Reading {path.name}"):
        found.read_logs(path, Opening(), _UNRECOGNISED.format(path.name) if path in unknown else "")
    return found


def settle_questions(window: QWidget, jobs: Jobs, found: Delivery, then: Callable[[], object]) -> None:
    """Ask each question and read its file again. After Cancel, the files still waiting are left out."""
    if found.frames:
        _choose_frames(window, jobs, found, then)
        return
    if not found.unsettled:
        then()
        return
    first = found.unsettled[0]
    option, choices = first.question.option, first.question.choices
    alike = [
        each for each in found.unsettled if (each.question.option, each.question.choices) == (option, choices)
    ]
    others = "\n".join(each.path.name for each in alike[1:30])
    for_all = check(f"Give the same answer for the other {count_text(len(alike) - 1, 'file')}", others)

    def answer(value: str) -> None:
        answered = alike if for_all.isChecked() else [first]
        paths = {each.path for each in answered}
        found.unsettled = [each for each in found.unsettled if each.path not in paths]

        def read_again() -> None:
            for each in steps(answered):
                found.read_logs(each.path, replace(each.opening, **{option: value}))  # type: ignore[arg-type]

        jobs.run("Opening", read_again, lambda _: settle_questions(window, jobs, found, then))

    def leave_out() -> None:
        found.problems += [
            f"{each.path.name} was not opened, for want of an answer: {each.question.question}"
            for each in found.unsettled
        ]
        then()

    answers = {wording: partial(answer, value) for value, wording in choices.items()}
    box = Question(window, first.path.name, first.question.question, answers, has_default=False)
    box.body.addWidget(for_all)
    for_all.setVisible(len(alike) > 1)
    box.rejected.connect(lambda: jobs.run("", lambda: None, lambda _: leave_out()))
    box.open()


def _choose_frames(window: QWidget, jobs: Jobs, found: Delivery, then: Callable[[], object]) -> None:
    from lithoscope.engine.workflows.opening import Opening
    from lithoscope.gui.dialogs.importing.frames_dialog import FramesDialog

    assert found.frames
    (path, frames), found.frames = found.frames, None

    def read(channels: tuple[str, ...]) -> None:
        work = partial(found.read_logs, path, Opening(channels=channels))
        jobs.run("Opening", work, lambda _: settle_questions(window, jobs, found, then))

    FramesDialog(window, path.name, frames, read).open()
