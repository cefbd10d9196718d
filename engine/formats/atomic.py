"""Writes that either finish or leave the old file whole."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.drafts import new_draft, remove_abandoned_drafts

StrPath = str | os.PathLike[str]


@contextmanager
def atomic_write(path: StrPath, sources: Iterable[StrPath] = (), durable: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete, unless `path` is one of the `sources`.

    A durable write also survives a power cut. Exports, which can be made again, skip that wait.
    """
    path = Path(path)
    refuse_source(path, sources)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if durable:
            remove_abandoned_drafts(path.parent)
        draft, file = new_draft(path.parent)
        try:
            with file:
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from error


def cannot_write(path: Path, error: OSError) -> BadFile:
    remedy = " Close it if another program has it open." if isinstance(error, PermissionError) else ""
    return BadFile(f"Cannot write {path}: {error.strerror or error}. Nothing was changed there.{remedy}")


def refuse_source(path: StrPath, sources: Iterable[StrPath]) -> None:
    """Raise if `path` is, under any name, a file that the data came from."""
    if Path(path).exists() and any(
        Path(source).exists() and Path(source).samefile(path) for source in sources
    ):
        raise BadFile(f"{path} is a source file, which is never overwritten. Choose another name or folder.")
