"""A hand-over's folder. It changes all at once or not at all, and loses nothing that it did not write."""

import hashlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.atomic import (
    StrPath,
    cannot_write,
    new_draft,
    numbered_draft,
    remove_abandoned_drafts,
)
from lithoscope.engine.formats.las.stamp import Stamp, read_stamp

CHECKSUMS = "checksums.txt"
SUPERSEDED = "superseded"
_OPENING = "# SHA-256 of the files of a hand-over from Lithoscope"


class HandOverFolder:
    """Files are written as drafts, under names relative to the folder, and then published together."""

    def __init__(self, path: Path, drafts: Path, sources: Iterable[StrPath]) -> None:
        self.path, self._drafts, self.notes = path, drafts, list[str]()
        self._sources = {Path(source).resolve() for source in sources}
        self._own = self._find_own_files()
        self._stamps = {name: stamp for name in self._own if (stamp := read_stamp(path / name))}
        self._kept_names: dict[tuple[str, ...], str] = {}
        self._names: dict[str, Stamp | None] = {}
        self._taken = {CHECKSUMS}

    @classmethod
    @contextmanager
    def writing(cls, path: StrPath, sources: Iterable[StrPath]) -> Iterator["HandOverFolder"]:
        """However the work ends, no draft stays."""
        path = Path(path)
        if path.is_file():
            raise BadFile(f"{path} is a file. Name a folder for the hand-over.")
        try:
            path.mkdir(parents=True, exist_ok=True)
            remove_abandoned_drafts(path)
            lock_file, lock = new_draft(path)
            with lock:
                yield cls(path, numbered_draft(lock_file, 0), sources)
        except OSError as error:
            raise cannot_write(path, error) from error
        finally:
            remove_abandoned_drafts(path)

    def recognise(self, wells: Sequence[Stamp]) -> None:
        """Keep each well's file name for it, as the geomodeller will load it again. Refuse another field."""
        by_identity: dict[str, list[Stamp]] = {}
        for stamp in wells:
            by_identity.setdefault(stamp.identity, []).append(stamp)
        if 2 * sum(stamp.identity in by_identity for stamp in self._stamps.values()) < len(self._stamps):
            raise BadFile(
                f"{self.path} holds a hand-over of other wells, whose report and tables would be replaced. "
                "Choose another folder, or empty it."
            )
        for name, earlier in self._stamps.items():
            if owner := next(filter(earlier.is_of_same_well, by_identity.get(earlier.identity, ())), None):
                self._kept_names.setdefault(owner[:3], name)
        self._taken.update(map(str.casefold, self._kept_names.values()))

    def draft(self, wanted: str, stamp: Stamp | None = None) -> tuple[str, Path]:
        """The first name like `wanted` that is free, and where to write the file that will have it."""
        name = self._kept_names.pop(stamp[:3], "") if stamp else ""
        name = name or next(filter(self._is_free, _numbered_names(wanted)))
        if name != wanted and wanted not in self._own and (self.path / wanted).exists():
            self.notes.append(f"{wanted} is another file, or has been edited, so the new one is {name}.")
        self._names[name] = stamp
        self._taken.add(name.casefold())
        (self._drafts / name).parent.mkdir(parents=True, exist_ok=True)
        return name, self._drafts / name

    def publish(self) -> list[Path]:
        """Put the drafts in place. An earlier file that has no successor, or holds paint, is set aside."""
        sums = {name: _checksum(self._drafts / name) for name in steps(self._names, "Finishing")}
        lines = [_OPENING, *(f"{checksum}  {name}" for name, checksum in sums.items())]
        (self._drafts / CHECKSUMS).write_bytes("".join(f"{line}\n" for line in lines).encode())
        changed = [name for name in sums if sums[name] != self._own.get(name)]
        kept = [name for name in self._own if name not in sums or (name in changed and self._must_keep(name))]
        replaced = [
            name for name in (*changed, CHECKSUMS) if name not in kept and (self.path / name).exists()
        ]
        moves = [(self.path / name, self._name_superseded(name)) for name in kept]
        moves += [(self.path / name, self._drafts / "replaced" / name) for name in replaced]
        _move_all(moves + [(self._drafts / name, self.path / name) for name in (*changed, CHECKSUMS)])
        if kept:
            self.notes.append(f"These earlier files are now in {SUPERSEDED}: {list_first_few(kept)}.")
        return [self.path / name for name in (*sums, CHECKSUMS)]

    def _find_own_files(self) -> dict[str, str]:
        """By name, the checksum of each file of the last hand-over that is still as it was written."""
        if not (listing := self.path / CHECKSUMS).exists():
            return {}
        lines = listing.read_text("utf-8", errors="replace").splitlines()
        if lines[:1] != [_OPENING]:
            raise BadFile(f"{listing} is not from a hand-over, and would be replaced. Choose another folder.")
        own, folder = {}, self.path.resolve()
        for checksum, _, name in (line.partition("  ") for line in steps(lines[1:])):
            path = (folder / name).resolve()
            is_inside = path.is_file() and folder in path.parents and path not in self._sources
            if is_inside and _checksum(path) == checksum:
                own[name] = checksum
        return own

    def _is_free(self, name: str) -> bool:
        return name.casefold() not in self._taken and (name in self._own or not (self.path / name).exists())

    def _must_keep(self, name: str) -> bool:
        """As for any export, a LAS file gives way only to the same well's, and only if it holds no paint."""
        stamp = self._names[name]
        return bool(stamp and not ((earlier := self._stamps.get(name)) and stamp.may_replace(earlier)))

    def _name_superseded(self, name: str) -> Path:
        paths = (self.path / SUPERSEDED / each for each in _numbered_names(name))
        return next(path for path in paths if not path.exists())


def _numbered_names(name: str) -> Iterator[str]:
    """The name itself, and then with _2, _3 and so on."""
    yield name
    path = PurePosixPath(name)
    yield from (str(path.with_stem(f"{path.stem}_{number}")) for number in itertools.count(2))


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """If one file cannot move, as when Excel has it open, those before it move back."""
    for done, (old, new) in enumerate(moves):
        try:
            new.parent.mkdir(parents=True, exist_ok=True)
            old.replace(new)
        except BaseException as error:
            for earlier, moved in reversed(moves[:done]):
                with suppress(OSError):
                    moved.replace(earlier)
            raise cannot_write(old, error) if isinstance(error, OSError) else error from None


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
