"""Older files brought up to date, one format version at a time, from record to record.

The module `version_N` takes format N to the next, and is imported only when such a file is opened. It uses
no type of today's program, so it needs no care once its version is released.
"""

from __future__ import annotations

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from lithoscope.engine.storage.records import Record
from lithoscope.engine.storage.schemas import VERSION

if TYPE_CHECKING:
    from lithoscope.engine.storage.parts import Parts


STILL_CURRENT = "current"
"""What a migration puts for the records of a result that it found to be up to date."""


def upgrade_model(model: Record, version: int) -> Record:
    for migration in _migrations_from(version):
        model = migration.upgrade_model(model)
    return model


def upgrade_project(project: Record, parts: Parts, version: int) -> Record:
    for migration in _migrations_from(version):
        project = migration.upgrade_project(project, parts)
    return project


def _migrations_from(version: int) -> list[ModuleType]:
    if version < 1:
        raise ValueError(f"there was never a format {version}")
    return [import_module(f"{__name__}.version_{old}") for old in range(version, VERSION)]
