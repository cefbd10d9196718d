"""The bulk of a project file: samples and facies logs, which are copied in and out without being parsed."""

import os
import zipfile
from typing import Any

import cattrs

from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.project.results import SavedLog
from lithoscope.engine.storage.archives import pack, read_part, unpack
from lithoscope.engine.storage.curve_store import Stored, StoredSamples, T, store_samples
from lithoscope.engine.storage.records import Record, new_converter
from lithoscope.engine.wells.core import ImageSource
from lithoscope.engine.wells.curve import Samples, SampleSource
from lithoscope.engine.wells.predictions import FaciesLog


class Parts:
    """The numbered parts of an open project file."""

    def __init__(self, archive: zipfile.ZipFile, keeps_bulk: bool = True) -> None:
        """Without `keeps_bulk`, samples, facies logs and photographs are looked for, but are not read."""
        self._archive, self._keeps_bulk = archive, keeps_bulk
        self._count = 0
        self._rewritten: dict[str, Stored[Any]] = {}

    def converter(self) -> cattrs.Converter:
        """One that puts samples and facies logs in parts, and only their names in the record."""
        converter = new_converter()
        converter.register_unstructure_hook_func(lambda kind: kind is SavedLog, self._write_log)
        converter.register_structure_hook_func(lambda kind: kind is SavedLog, self._read_log)
        converter.register_unstructure_hook_func(lambda kind: kind is SampleSource, self._write_samples)
        converter.register_structure_hook_func(lambda kind: kind is SampleSource, self._read_samples)
        converter.register_unstructure_hook_func(lambda kind: kind is ImageSource, self._write_image)
        converter.register_structure_hook_func(lambda kind: kind is ImageSource, self._read_image)
        return converter

    def add(self, packed: bytes, extension: str = "zip") -> str:
        """Write a packed record, and return the name of its part."""
        checkpoint()
        self._count += 1
        name = f"parts/{self._count}.{extension}"
        self._archive.writestr(name, packed)
        return name

    def read(self, name: str) -> Record:
        return unpack(self._read_packed(name))

    def rewrite(self, name: str, record: Record) -> None:
        """For migrations: have the part read as this record from now on. The file stays as it is."""
        self._rewritten[name] = Stored.put(dict, pack(record))

    def _read_packed(self, name: str) -> bytes:
        checkpoint()
        return (
            self._rewritten[name].read_bytes() if name in self._rewritten else read_part(self._archive, name)
        )

    def _keep(self, kind: type[T], name: str) -> Stored[T]:
        if self._keeps_bulk:
            return Stored.put(kind, self._read_packed(name))
        return Stored(kind, os.getpid(), 0, self._archive.getinfo(name).file_size)

    def _write_log(self, log: Stored[FaciesLog]) -> str:
        return self.add(log.read_bytes())

    def _read_log(self, name: str, _: object) -> Stored[FaciesLog]:
        return self._keep(FaciesLog, name)

    def _write_image(self, image: ImageSource) -> str:
        return self.add(image.read_bytes(), "jpg")

    def _read_image(self, name: str, _: object) -> ImageSource:
        return self._keep(bytes, name)

    def _write_samples(self, data: SampleSource) -> Record:
        part = self.add(store_samples(data).stored.read_bytes())
        return {"rows": data.count, "digest": data.digest, "part": part}

    def _read_samples(self, record: Record, _: object) -> StoredSamples:
        stored = self._keep(Samples, record["part"])
        return StoredSamples(int(record["rows"]), str(record["digest"]), stored)
