"""Noticing that another window or program has saved a project's file since this one read or wrote it."""

import hashlib
import os
from pathlib import Path
from typing import BinaryIO

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.project.project import Project

_TAIL_BYTES = 1 << 16


class SavedElsewhere(BadFile):
    """Saving would wipe out what was saved to the file meanwhile."""


def read_revision(path: Path) -> str | None:
    """What tells one save from another, but not from a copy of itself; None if there is no file to read."""
    try:
        with path.open("rb") as file:
            return _digest_tail(file)
    except OSError:
        return None


def refuse_newer_file(project: Project, path: Path) -> None:
    known = project.revisions.get(str(path.resolve()))
    if known and read_revision(path) not in (known, None):
        raise SavedElsewhere(
            f"{path.name} has been saved by another window or program since this project was opened or "
            "saved, and saving now would wipe out that work. Save under another name, or in a script pass "
            "overwrite=True."
        )


def _digest_tail(file: BinaryIO) -> str:
    """A zip ends with the checksums of its parts, and a project's last parts describe all the others."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(size - _TAIL_BYTES, 0))
    return f"{size} {hashlib.sha1(file.read(), usedforsecurity=False).hexdigest()}"
