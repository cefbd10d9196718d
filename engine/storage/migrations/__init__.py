"""Older files brought up to date, one format version at a time, from record to record.

A migration uses no type of today's program, so it needs no care once its version is released.
"""

from lithoscope.engine.storage.migrations import version_1
from lithoscope.engine.storage.parts import Parts
from lithoscope.engine.storage.records import Record
from lithoscope.engine.storage.schemas import VERSION

_FROM_VERSION = {1: version_1}


def upgrade_model(model: Record, version: int) -> Record:
    for old in range(version, VERSION):
        model = _FROM_VERSION[old].upgrade_model(model)
    return model


def upgrade_project(project: Record, parts: Parts, version: int) -> Record:
    for old in range(version, VERSION):
        project = _FROM_VERSION[old].upgrade_project(project, parts)
    return project
