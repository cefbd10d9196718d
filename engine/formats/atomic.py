"""Writes that either finish or leave the old file whole, and clearing away a killed program's drafts."""

import codecs
import json
import os
import re
import shutil
import sys
import uuid
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lithoscope.engine.base.errors import BadFile

StrPath = str | os.PathLike[str]

SUFFIXES = {"project": ".lithoscope", "model": ".lithomodel", "LAS file": ".las", "PDF": ".pdf"}


@contextmanager
def atomic_write(
    path: StrPath, sources: Iterable[StrPath] = (), durable: bool = True, kind: str = ""
) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete, unless `path` is one of the `sources`.

    A durable write also survives a power cut. Exports, which can be made again, skip that wait.
    `kind` is as for `refuse_other_kind`.
    """
    path = Path(path)
    refuse_source(path, sources)
    refuse_other_kind(path, kind)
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


def refuse_other_kind(path: StrPath, kind: str = "") -> None:
    """Raise if a file of this kind, a key of SUFFIXES or "" for any other, would replace one of another."""
    path = Path(path)
    named = next((each for each, suffix in SUFFIXES.items() if path.suffix.lower() == suffix), "")
    remedy = f"End the name with {SUFFIXES[kind]}." if kind else "Choose another name."
    if path.is_file() and path.stat().st_size:
        found = _read_kind(path) or named
        if found != kind:
            remedy = "Choose another name." if named == kind else remedy
            raise BadFile(
                f"{path} is {f'a {found}' if found else 'another kind of file'}, and is kept. {remedy}"
            )
    if named in ("project", "model") and named != kind:
        raise BadFile(f"{path.name} would be taken for a {named}, which it is not. {remedy}")


def _read_kind(path: Path) -> str:
    """What a file's contents show it to be, if they show it."""
    with suppress(OSError, LookupError, TypeError, ValueError, zipfile.BadZipFile, zlib.error):
        with path.open("rb") as file:
            start = file.read(64).removeprefix(codecs.BOM_UTF8).lstrip()
        if start.startswith(b"PK"):
            with zipfile.ZipFile(path) as archive, archive.open("manifest.json") as manifest:
                return str(json.loads(manifest.read(4096))["format"]).removeprefix("lithoscope-")
        return "PDF" if start.startswith(b"%PDF") else "LAS file" if start.startswith(b"~") else ""
    return ""


_DRAFT = re.compile(r"\.([0-9a-f]{32})(-\d+)?\.part")


def new_draft(folder: Path) -> tuple[Path, BinaryIO]:
    """A hidden file, open for writing. While it is open, no other program takes it for abandoned."""
    path = folder / f".{uuid.uuid4().hex}.part"
    file = path.open("wb")
    with suppress(OSError):  # some network drives have no locks
        _lock(file)
    return path, file


def numbered_draft(draft: Path, number: int) -> Path:
    """A name for one of many files, or for a folder of them, that an open draft stands guard over."""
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
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _lock(file: BinaryIO) -> None:
    """Raise OSError if another program holds the file. Windows needs no lock: it deletes no open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
