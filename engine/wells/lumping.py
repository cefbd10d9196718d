"""Facies lumped for delivery, such as nine into four. The model, its scores and pay keep the whole scheme."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.rocks import rock_in
from lithoscope.engine.wells.scheme import Facies, Scheme

Lumps = Mapping[str, Sequence[str | int]]
"""By the name of each lump, its facies by name or code."""


class Lump(NamedTuple):
    name: str
    facies: tuple[str, ...]
    """By name."""


@dataclass(frozen=True)
class Lumping:
    """A lump has the code of its first facies. A facies that is in no lump stays as it is."""

    scheme: Scheme
    lumps: tuple[Lump, ...] = ()

    @classmethod
    def of(cls, scheme: Scheme, lumps: Lumps) -> Self:
        lump_of: dict[str, str] = {}
        for name, members in lumps.items():
            members = [members] if isinstance(members, str | int) else members
            if not (name.strip() and members):
                raise LithoscopeError("Each lump needs a name, and one facies or more.")
            for member in members:
                if not (facies := scheme.find(str(member))):
                    known = ", ".join(each.label for each in scheme.facies)
                    raise LithoscopeError(f"There is no facies {member} to lump. Choose from {known}.")
                if lump_of.setdefault(facies.name, name.strip()) != name.strip():
                    raise LithoscopeError(
                        f"{facies.name} is in both {lump_of[facies.name]} and {name}. Put it in one lump."
                    )
        grouped: dict[str, list[str]] = {}
        for facies in (each for each in scheme.facies if each.name in lump_of):
            grouped.setdefault(lump_of[facies.name], []).append(facies.name)
        made = cls(scheme, tuple(Lump(name, tuple(own)) for name, own in grouped.items() if own != [name]))
        made.lumped  # noqa: B018 (it refuses a lump that is named like another facies)
        return made

    def __bool__(self) -> bool:
        return bool(self.lumps)

    def __str__(self) -> str:
        return "; ".join(f"{name} is {', '.join(facies)}" for name, facies in self.lumps)

    def lumps_in(self, scheme: Scheme) -> dict[str, list[str]]:
        """Under the names of a later version of the scheme, without any facies that it has lost."""
        renamed = {
            name: [new for old in facies if (new := scheme.name_for(old, self.scheme))]
            for name, facies in self.lumps
        }
        return {name: facies for name, facies in renamed.items() if facies}

    @cached_property
    def lumped(self) -> Scheme:
        """The scheme whose facies are the lumps."""
        if not self.lumps:
            return self.scheme
        merged, changes = self.scheme, dict[int, dict[str, Any]]()
        for name, facies in self.lumps:
            members = [each for each in self.scheme.facies if each.name in facies]
            merged, like = merged.merge_facies([each.code for each in members]), _most_typical(name, members)
            changes[members[0].code] = {"name": name, "colour": like.colour, "pattern": like.pattern}
        named = (replace(each, **changes.get(each.code, {})) for each in merged.facies)
        return replace(merged, name=f"{self.scheme.name}, lumped", facies=tuple(named))

    @cached_property
    def _new_codes(self) -> Floats:
        """For each facies of the scheme, and then NaN for none."""
        codes = {each.name: each.code for each in self.scheme.facies}
        lumped = {name: codes[facies[0]] for _, facies in self.lumps for name in facies}
        return np.array([*(codes | lumped).values(), np.nan])

    def lump_codes(self, codes: Floats) -> Floats:
        return self._new_codes[self.scheme.positions(codes)] if self else codes

    def lump_log(self, log: FaciesLog) -> FaciesLog:
        """Probabilities are added. Each sample keeps its facies, so that the log still agrees with pay."""
        if not self:
            return log
        members = np.equal.outer(self._new_codes[:-1], self.lumped.codes)
        codes, probabilities = self.lump_codes(log.codes), np.minimum(log.probabilities @ members, 1)
        return replace(log, scheme=self.lumped, codes=codes, probabilities=probabilities)


def _most_typical(name: str, members: Sequence[Facies]) -> Facies:
    """The first that is of the rock which the lump's name speaks of, or else of the commonest rock."""
    rocks = [rock_in(each.name) for each in members]
    named = rock_in(name)
    wanted = named if named and named in rocks else max(rocks, key=rocks.count)
    return members[rocks.index(wanted)]
