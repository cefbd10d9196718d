"""A well's curves and header items, as they were delivered: a LAS file, a logging run or a DLIS frame."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count
from typing import NamedTuple, Self

from lithoscope.engine.base.digests import digest_bytes
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.wells.curve import Curve, Heading, Samples, SampleSource
from lithoscope.engine.wells.depths import common_axis, resample


class Parameter(NamedTuple):
    """One item of a header. Its value stays text, so that 0012 is never 12."""

    mnemonic: str
    unit: str = ""
    value: str = ""
    description: str = ""

    @property
    def number(self) -> float:
        """The number with which the value starts, or NaN."""
        try:
            return float(self.value.split()[0].replace(",", "."))
        except (ValueError, IndexError):
            return math.nan


def find_parameter(parameters: Iterable[Parameter], *mnemonics: str) -> Parameter:
    """The first of the upper-case mnemonics that has a value; else an empty parameter."""
    found = [each for each in parameters if each.value and each.mnemonic.upper() in mnemonics]
    return min(found, key=lambda each: mnemonics.index(each.mnemonic.upper()), default=Parameter(""))


@dataclass(frozen=True, eq=False, repr=False)
class LogSet:
    """Curves on one depth axis, which is in the well's depth unit."""

    index: Heading
    """The depth curve."""
    headings: Mapping[str, Heading]
    """By a name that is unique in the well: the mnemonic, then GR:2 for a second GR."""
    data: SampleSource
    name: str = ""
    """What to call it, such as the name of its file or frame."""
    source: str = ""
    """The path of its file. It is set once a well has several."""
    parameters: tuple[Parameter, ...] = ()
    """What its header says, such as the field, the elevation and the neutron matrix."""

    @property
    def curves(self) -> dict[str, Curve]:
        return {name: Curve(name, heading, self.data) for name, heading in self.headings.items()}

    @property
    def is_predicted(self) -> bool:
        return all(heading.origin == "model" for heading in self.headings.values())

    def without(self, names: Collection[str]) -> Self:
        return self.with_names({name: name for name in self.headings if name not in names})

    def with_names(self, new_names: Mapping[str, str]) -> Self:
        """With its curves called as the mapping says. Those that it leaves out are dropped."""
        if list(new_names.values()) == list(new_names) == list(self.headings):
            return self
        samples = self.data.load()
        return replace(
            self,
            headings={new: self.headings[old] for old, new in new_names.items()},
            data=replace(samples, columns={new: samples.columns[old] for old, new in new_names.items()}),
        )

    def __repr__(self) -> str:
        return f"<LogSet {self.name}: {self.data.count} rows of {len(self.headings)} curves>"


@dataclass(frozen=True, eq=False)
class LogSets:
    """All of a well's log sets. As a source of samples, it gives every curve on one common axis."""

    items: tuple[LogSet, ...]
    metres: float
    """The length of their depth unit."""

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[LogSet]:
        return iter(self.items)

    def __getitem__(self, position: int) -> LogSet:
        return self.items[position]

    @cached_property
    def headings(self) -> Mapping[str, Heading]:
        return {name: heading for log_set in self.items for name, heading in log_set.headings.items()}

    @cached_property
    def count(self) -> int:
        return self.items[0].data.count if len(self.items) == 1 else self.load().count

    @cached_property
    def digest(self) -> str:
        digests = "".join(log_set.data.digest for log_set in self.items)
        return digests if len(self.items) == 1 else digest_bytes(digests.encode())

    def load(self) -> Samples:
        return (
            self.items[0].data.load() if len(self) == 1 else _sample_on_common_axis(self.items, self.metres)
        )


def unique_names(headings: Mapping[str, Heading], taken: Collection[str]) -> dict[str, str]:
    """For each curve, a name that is not taken: its own, or else GR:2, GR:3 and so on."""
    names: dict[str, str] = {}
    for name, heading in headings.items():
        numbered = (f"{heading.mnemonic}:{number}" for number in count(2))
        used = {*taken, *headings, *names.values()}
        names[name] = next(free for free in numbered if free not in used) if name in taken else name
    return names


@lru_cache(maxsize=16)
def _sample_on_common_axis(log_sets: tuple[LogSet, ...], metres: float) -> Samples:
    parts = [log_set.data.load() for log_set in log_sets]
    axis = common_axis(parts, metres)
    columns = {}
    for part in parts:
        for name, values in part.columns.items():
            checkpoint()
            columns[name] = resample(part.depth, values, axis)
    return Samples(axis, columns, _join_headers(log_sets, parts))


def _join_headers(log_sets: tuple[LogSet, ...], parts: list[Samples]) -> str:
    """The first header, and the others as comments. That of an export is only a copy."""
    headers: dict[str, str] = {}
    for log_set, part in zip(log_sets, parts, strict=True):
        is_export = any(heading.legend for heading in log_set.headings.values())
        if part.header and not (headers and is_export):
            headers.setdefault(part.header, log_set.name)
    joined = next(iter(headers), "")
    for header, name in list(headers.items())[1:]:
        joined += f"~Other\n# The header of {name}\n" + "".join(f"# {line}\n" for line in header.splitlines())
    return joined
