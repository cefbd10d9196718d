"""Projects on disk: one zip that needs none of the source files."""

import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from lithoscope.engine.base.progress import checkpoint, steps
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.formats.atomic import StrPath, atomic_write
from lithoscope.engine.project.project import Project
from lithoscope.engine.project.results import Result, SavedLog
from lithoscope.engine.storage.curve_store import Stored, StoredSamples, spill_to_disk
from lithoscope.engine.storage.records import (
    converter,
    open_archive,
    pack,
    read_part,
    read_record,
    unpack,
    write_manifest,
    write_record,
)
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Normalisation, Samples, SampleSource, Well

VERSION = 1


@dataclass(frozen=True)
class _Settings:
    """The small parts of a project."""

    environments: Mapping[str, bool]
    normalisations: tuple[Normalisation, ...]
    scheme: Scheme | None
    schemes: tuple[Scheme, ...]
    layout: Mapping[str, Any]
    tables: tuple[str, ...] = ()


def save_project(project: Project, path: StrPath) -> None:
    """Write the whole project. Whatever goes wrong, the file at `path` stays as it was."""
    with atomic_write(path, project.sources) as file, zipfile.ZipFile(file, "w") as archive:
        write_manifest(archive, "project", VERSION)
        write_record(
            archive, _Settings(**{item.name: getattr(project, item.name) for item in fields(_Settings)})
        )
        parts = _Parts(archive)
        lines = {
            "wells": [parts.line(spill_to_disk(well)) for well in steps(project.wells.values(), "Saving")],
            "runs": [json.dumps(parts.add(pack(run))) for run in project.runs.values()],
            "results": [
                parts.line((run, well, result))
                for run, results in project.results.items()
                for well, result in results.items()
            ],
        }
        for name, found in lines.items():
            archive.writestr(f"{name}.jsonl", "\n".join(found), zipfile.ZIP_DEFLATED, 1)


def load_project(path: StrPath) -> Project:
    with open_archive(path, "project", VERSION) as archive:
        parts = _Parts(archive)
        wells = {well.key: well for well in parts.read("wells", Well)}
        runs = [unpack(read_part(archive, name), Run) for name in parts.read("runs", str)]
        results: dict[str, dict[str, Result]] = {run.key: {} for run in runs}
        for run, well, result in parts.read("results", tuple[str, str, Result]):
            results[run][wells[well].key] = result
        project = Project(wells=wells, results=results).with_runs(runs)
        return replace(project, **vars(read_record(archive, _Settings)))


class _Parts:
    """Moves bulk between the vault and the archive as it is, so that no curve is parsed to open or save."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._count = archive, 0
        self._converter = made = converter().copy()
        made.register_unstructure_hook_func(lambda kind: kind is SavedLog, lambda log: self.add(log.packed()))
        made.register_structure_hook_func(
            lambda kind: kind is SavedLog, lambda name, _: self._take(FaciesLog, name)
        )
        made.register_unstructure_hook_func(
            lambda kind: kind is SampleSource,
            lambda data: {"rows": data.count, "digest": data.digest, "part": self.add(data.stored.packed())},
        )
        made.register_structure_hook_func(
            lambda kind: kind is SampleSource,
            lambda data, _: StoredSamples(
                int(data["rows"]), str(data["digest"]), self._take(Samples, data["part"])
            ),
        )

    def add(self, packed: bytes) -> str:
        checkpoint()
        self._count += 1
        name = f"parts/{self._count}.zip"
        self._archive.writestr(name, packed)
        return name

    def line(self, value: object) -> str:
        return json.dumps(self._converter.unstructure(value), default=lambda number: number.item())

    def read(self, name: str, kind: Any) -> Iterator[Any]:
        lines: Iterable[bytes] = steps(
            read_part(self._archive, f"{name}.jsonl").splitlines(), "Opening the project"
        )
        for line in lines:
            checkpoint()
            yield self._converter.structure(json.loads(line), kind)

    def _take(self, kind: type, name: str) -> Stored[Any]:
        return Stored.put(kind, read_part(self._archive, name))
