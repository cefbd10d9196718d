"""Samples and results kept in a private scratch file, so that memory does not grow with the wells.

An open project reads from here and never from its own file, which may be moved or saved over meanwhile.
"""

import os
import sys
import tempfile
import threading
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import IO, Any, Generic, Self, TypeVar

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.storage.archives import pack, unpack
from lithoscope.engine.storage.records import from_record, to_record
from lithoscope.engine.wells.curve import Samples, SampleSource
from lithoscope.engine.wells.well import Well

T = TypeVar("T")
_lock = threading.Lock()


def pack_object(value: object) -> bytes:
    return pack(to_record(value))


def unpack_object(packed: bytes, kind: type[T]) -> T:
    return from_record(unpack(packed), kind)


@cache
def _scratch(process: int) -> IO[bytes]:
    """Each process writes to a file of its own, as a fork shares its place in those of its parent."""
    return tempfile.TemporaryFile(prefix="lithoscope-")


@dataclass(frozen=True)
class Stored(Generic[T]):
    kind: type[T]
    process: int
    offset: int
    size: int

    @classmethod
    def put(cls, kind: type[T], packed: bytes) -> Self:
        try:
            with _lock:
                file = _scratch(os.getpid())
                offset = file.seek(0, os.SEEK_END)
                file.write(packed)
                file.flush()
        except OSError as error:
            raise BadFile(
                f"Cannot write to {tempfile.gettempdir()}: {error.strerror}. Free some space."
            ) from error
        return cls(kind, os.getpid(), offset, len(packed))

    def read_bytes(self) -> bytes:
        with _lock:
            file = _scratch(self.process)
            if sys.platform != "win32" and self.process != os.getpid():
                return os.pread(file.fileno(), self.size, self.offset)  # leaves the shared place alone
            file.seek(self.offset)
            return file.read(self.size)

    def load(self) -> T:
        return _load_recent(self)


@lru_cache(maxsize=64)
def _load_recent(stored: Stored[Any]) -> Any:
    return unpack_object(stored.read_bytes(), stored.kind)


@dataclass(frozen=True)
class StoredSamples:
    count: int
    digest: str
    stored: Stored[Samples]

    def load(self) -> Samples:
        return self.stored.load()

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker process has no way into this one's scratch file, so it is sent the samples.
        return unpack_object, (self.stored.read_bytes(), Samples)


def spill_to_disk(well: Well) -> Well:
    """The same well, with its samples loaded only when they are needed."""
    if all(isinstance(log_set.data, StoredSamples) for log_set in well.log_sets):
        return well
    return well.with_log_sets(replace(log_set, data=store_samples(log_set.data)) for log_set in well.log_sets)


def store_samples(data: SampleSource) -> StoredSamples:
    if isinstance(data, StoredSamples):
        return data
    return StoredSamples(data.count, data.digest, Stored.put(Samples, pack_object(data.load())))
