"""Digests of what is stored, by which a model is identified and a result is known to be stale."""

import dataclasses
import hashlib
import json
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lithoscope.engine.base.arrays import LONG_BLOCK, blocks
from lithoscope.engine.base.errors import LithoscopeError


class Digests(NamedTuple):
    """What a derived thing read of a well. It is stale once they no longer `hold`."""

    records: str = ""
    """Of all that is stored and could matter. While that is the same, no sample need be loaded."""
    values: str = ""
    """Of the very values that were read. Empty if an older format did not keep it."""

    def hold(self, records: str, digest_values: Callable[[], str]) -> bool:
        try:
            return self.records == records or self.values == digest_values()
        except LithoscopeError:  # the values can no longer be read at all
            return False


def digest(*records: object) -> str:
    """The same for the same stored values, whatever their types are called and however they print."""
    return digest_bytes(json.dumps(records, default=_stored_values, sort_keys=True).encode())


def digest_bytes(content: bytes) -> str:
    return hashlib.sha1(content, usedforsecurity=False).hexdigest()


def digest_numbers(*columns: np.ndarray) -> str:
    """Of columns laid side by side. Single precision hides the last digits, in which machines differ."""
    found = hashlib.sha1(usedforsecurity=False)
    for block in blocks(len(columns[0]), LONG_BLOCK):
        single = np.column_stack([each[block] for each in columns]).astype(np.float32)
        found.update(np.where(np.isnan(single), np.inf, single).tobytes())
    return found.hexdigest()


def _stored_values(record: Any) -> Any:
    if isinstance(record, np.ndarray):
        return digest_bytes(record.tobytes())
    if isinstance(record, np.generic):
        return record.item()
    if hasattr(record, "digest"):  # samples, which may be on disk
        return record.digest
    return [getattr(record, field.name) for field in dataclasses.fields(record)]
