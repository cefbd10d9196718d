"""Projects on disk: one zip that needs none of the source files."""

import os
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from lithoscope.engine.base.digests import digest_bytes
from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.atomic import StrPath, atomic_write
from lithoscope.engine.project.project import Project
from lithoscope.engine.storage.archives import (
    check_draft,
    open_archive,
    pack,
    read_line,
    read_part,
    read_record,
    write_line,
    write_manifest,
    write_record,
)
from lithoscope.engine.storage.migrations import upgrade_project
from lithoscope.engine.storage.old_digests import fill_in_digests
from lithoscope.engine.storage.parts import Parts
from lithoscope.engine.storage.records import Record
from lithoscope.engine.storage.schemas import VERSION
from lithoscope.engine.wells.settings import FieldSettings

_TAIL_BYTES = 1 << 16


class SavedElsewhere(BadFile):
    """Saving would wipe out what was saved to the file meanwhile."""


def save_project(project: Project, path: StrPath, overwrite: bool = False) -> None:
    """Write the whole project. Whatever goes wrong, the file at `path` stays as it was.

    If another window or program has saved that file since this project was loaded from it or saved to it,
    `SavedElsewhere` is raised, unless `overwrite` is true.
    """
    path = Path(path)
    with atomic_write(path, project.sources, kind="project") as file:
        _write_project(project, file)
        check_draft(file, path, _read_back)
        os.fsync(file.fileno())  # first, so that the least time passes between the check and the replacing
        if not overwrite:
            _refuse_newer_file(project, path)
    project.revisions[str(path.resolve())] = read_revision(path)


def _write_project(project: Project, file: BinaryIO) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        write_manifest(archive, "project")
        parts = Parts(archive)
        to_record = parts.converter().unstructure
        wells = [replace(well, settings=FieldSettings()) for well in project.wells.values()]  # the project's
        # Wells and results are many, so each is a line, and no one step is long enough to stall the window.
        lines = {
            "wells": [write_line(to_record(well)) for well in steps(wells, "Saving")],
            "runs": [write_line(parts.add(pack(to_record(run)))) for run in project.runs.values()],
            "results": [
                write_line([run_key, well_key, to_record(result)])
                for run_key, results in project.results.items()
                for well_key, result in results.items()
            ],
        }
        for name, texts in lines.items():
            archive.writestr(f"{name}.jsonl", "\n".join(texts), zipfile.ZIP_DEFLATED, 1)
        rest = to_record(replace(project, wells={}, runs={}, results={}))
        write_record(archive, {key: value for key, value in rest.items() if key not in lines})


def load_project(path: StrPath) -> Project:
    """Open a project saved by this or any earlier Lithoscope."""
    revisions = {str(Path(path).resolve()): read_revision(Path(path))}
    with open_archive(path, "project") as (archive, version):
        parts = Parts(archive)
        record = upgrade_project(_read_project_record(archive, parts), parts, version)
        project = parts.converter().structure(record, Project)
        wells = {key: replace(well, settings=project.settings) for key, well in project.wells.items()}
        project = replace(project, wells=wells)
        return replace(project if version == VERSION else fill_in_digests(project), revisions=revisions)


def _read_back(path: str) -> None:
    with open_archive(path, "project") as (archive, _):
        parts = Parts(archive, keeps_bulk=False)
        parts.converter().structure(_read_project_record(archive, parts), Project)


def _read_project_record(archive: zipfile.ZipFile, parts: Parts) -> Record:
    wells = {well["key"]: well for well in _read_lines(archive, "wells")}
    runs = {run["key"]: run for run in map(parts.read, _read_lines(archive, "runs"))}
    results: dict[str, Record] = {key: {} for key in runs}
    for run_key, well_key, result in _read_lines(archive, "results"):
        results[run_key][wells[well_key]["key"]] = result
    return {**read_record(archive), "wells": wells, "runs": runs, "results": results}


def _read_lines(archive: zipfile.ZipFile, name: str) -> Iterator[Any]:
    return map(read_line, steps(read_part(archive, f"{name}.jsonl").splitlines(), "Opening the project"))


def read_revision(path: Path) -> str | None:
    """What tells one save from another, but not from a copy of itself; None if there is no file to read."""
    try:
        with path.open("rb") as file:
            # A zip ends with the checksums of its parts, and a project's last parts describe all the others.
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - _TAIL_BYTES, 0))
            return f"{size} {digest_bytes(file.read())}"
    except OSError:
        return None


def _refuse_newer_file(project: Project, path: Path) -> None:
    known = project.revisions.get(str(path.resolve()))
    if known and read_revision(path) not in (known, None):
        raise SavedElsewhere(
            f"{path.name} has been saved by another window or program since this project was opened or "
            "saved, and saving now would wipe out that work. Save under another name, or in a script pass "
            "overwrite=True."
        )
