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
    """A lump has the code of that of its facies which is first in the scheme.

    A facies that is in no lump stays as it is.
    """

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

    def in_scheme(self, scheme: Scheme) -> "Lumping":
        """For a later version of the scheme. Facies that were merged across lumps then stand alone."""
        lump_of = {each: name for name, facies in self.lumps for each in facies}
        came_from: dict[str, set[str]] = {}
        for old in self.scheme.facies:
            came_from.setdefault(scheme.name_for(old.name, self.scheme), set()).add(lump_of.get(old.name, ""))
        kept = {new: min(names) for new, names in came_from.items() if new and len(names) == 1 and all(names)}
        alone = {facies.name.casefold() for facies in scheme.facies if facies.name not in kept}
        lumps: dict[str, list[str]] = {}
        for facies, name in kept.items():
            lumps.setdefault(f"{name} (lump)" if name.casefold() in alone else name, []).append(facies)
        return Lumping.of(scheme, lumps)

    def find_unlumped(self, scheme: Scheme) -> list[str]:
        """The facies that were in a lump, and in a later version of the scheme no longer are."""
        now = {each for _, facies in self.in_scheme(scheme).lumps for each in facies}
        was = (scheme.name_for(each, self.scheme) for _, facies in self.lumps for each in facies)
        return [
            name for name in dict.fromkeys(was) if name and name not in now and name not in dict(self.lumps)
        ]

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
