"""Hidden files that are still being written, and clearing away those that a killed program left."""

import re
import sys
import uuid
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

_DRAFT = re.compile(r"\.([0-9a-f]{32})(-\d+)?\.part")


def new_draft(folder: Path) -> tuple[Path, BinaryIO]:
    """A hidden file, open for writing. While it is open, no other program takes it for abandoned."""
    path = folder / f".{uuid.uuid4().hex}.part"
    file = path.open("wb")
    with suppress(OSError):  # some network drives have no locks
        _lock(file)
    return path, file


def numbered_draft(draft: Path, number: int) -> Path:
    """A name for one of many files that an open draft stands guard over."""
    return draft.with_name(f"{draft.stem}-{number}.part")


def remove_abandoned_drafts(folder: Path) -> None:
    with suppress(OSError):
        for path in sorted(folder.glob(".*.part"), reverse=True):  # each guard before its numbered drafts
            if match := _DRAFT.fullmatch(path.name):
                _remove_if_abandoned(path, folder / f".{match[1]}.part")


def _remove_if_abandoned(path: Path, guard: Path) -> None:
    with suppress(OSError):
        if path == guard:
            with guard.open("ab") as file:
                _lock(file)
            guard.unlink()
        elif not guard.exists():
            path.unlink()


def _lock(file: BinaryIO) -> None:
    """Raise OSError if another program holds the file. Windows needs no lock: it deletes no open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
