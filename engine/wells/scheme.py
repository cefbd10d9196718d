"""Facies schemes: codes, names, looks, neighbours and key facies."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few, name_key
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.labels import label_key, signless_key
from lithoscope.engine.wells.rocks import rock_in, shade_of

PATTERNS = (
    *("dots", "dashes", "bricks", "slanted-bricks", "dot-dash", "circles", "crosses"),
    *("diagonals", "waves", "vees", "grid", "triangles", "solid", "none"),
)
COLOURS = (
    *("#f4d03f", "#8d9a6b", "#5dade2", "#b58ad1", "#eb984e", "#48c9b0", "#ec7f9b"),
    *("#a9714b", "#2e6da4", "#a3d977", "#c0504d", "#95a5a6"),
)
MOST_FACIES = 100
_NEUTRAL = "none", "diagonals", "circles", "waves", "crosses", "grid", "vees", "triangles", "dot-dash"
_NO_ROCK_COLOURS = "#d9d9d9", "#a3d977", "#a9714b", "#2e6da4", "#ec7f9b", "#2f8f5b"
_CODE = re.compile(r"-?\d{1,15}")


@dataclass(frozen=True)
class Facies:
    """One class of rock: its code, name and look, and the core labels that stand for it."""

    code: int
    name: str
    colour: str
    """As #rrggbb."""
    pattern: str = "none"
    neighbours: tuple[int, ...] = ()
    key: bool = False
    """Whether it is pay, and so counts in the key metrics and in net."""
    merges: tuple[str, ...] = ()
    """Core labels that count as this facies, besides its name. If there are none, its code does."""

    @property
    def label(self) -> str:
        """Code and name, unless the name already ends in the code."""
        return self.name if self.name.endswith(f" {self.code}") else f"{self.code} {self.name}"

    @classmethod
    def with_default_look(cls, position: int, code: int, name: str) -> Self:
        """A facies that looks unlike those at other positions, and like no rock in particular."""
        return cls(code, name, COLOURS[position % len(COLOURS)], _NEUTRAL[position % len(_NEUTRAL)])


def facies_with_looks(names: Iterable[tuple[int, str]]) -> list[Facies]:
    """A facies for each code and name, drawn as the rock that the name speaks of, in a shade of its own."""
    names = list(names)
    rocks = [rock_in(name) for _, name in names]
    shades = Counter[str]()
    facies = []
    for position, ((code, name), rock) in enumerate(zip(names, rocks, strict=True)):
        shade = shades[rock.name if rock else ""]
        shades[rock.name if rock else ""] += 1
        if rock:
            facies.append(Facies(code, name, shade_of(rock.colour, shade), rock.pattern))
        elif any(rocks):
            colour = _NO_ROCK_COLOURS[shade % len(_NO_ROCK_COLOURS)]
            facies.append(Facies(code, name, shade_of(colour, shade // len(_NO_ROCK_COLOURS))))
        else:
            facies.append(Facies.with_default_look(position, code, name))
    return facies


@dataclass(frozen=True, repr=False)
class Scheme:
    """The facies that a field is described with, which give core labels their meaning."""

    name: str
    facies: tuple[Facies, ...]
    ignores_signs: bool = field(default=False, compare=False)
    """Whether labels match without their signs, so that 2+ is 2, as in a scheme saved in format 1."""

    UNGROUPED = "Other"

    def __post_init__(self) -> None:
        if not 0 < len(self.facies) <= MOST_FACIES:
            raise LithoscopeError(
                f"A scheme holds 1 to {MOST_FACIES} facies, but {self.name} would have {len(self.facies)}. "
                "Check that the labels are facies, and not a measurement or free text."
            )
        codes = Counter(self.codes)
        names = Counter(map(_name_identity, self.facies))
        for facies in self.facies:
            if codes[facies.code] > 1 or names[_name_identity(facies)] > 1:
                what = "code" if codes[facies.code] > 1 else "name"
                raise LithoscopeError(f"{facies.name} shares its {what} with another facies. Change one.")
        for facies in self.facies:
            if unknown_codes := set(facies.neighbours) - set(self.codes):
                raise LithoscopeError(
                    f"{facies.name} has neighbour {min(unknown_codes)}, which is no facies here."
                )

    @classmethod
    def from_labels(cls, labels: Iterable[str]) -> Self:
        """Codes keep their numbers and neighbour the next number; names are numbered alphabetically."""
        names = {label_key(label): label for label in sorted(set(labels), reverse=True)}
        codes = sorted({int(key) for key in names if _CODE.fullmatch(key)})
        worded = [names[key] for key in sorted(names) if not _CODE.fullmatch(key)]
        named = enumerate(worded, start=max(codes, default=0) + 1)
        facies = facies_with_looks([*((code, f"Facies {code}") for code in codes), *named])
        for position, code in enumerate(codes):
            facies[position] = replace(facies[position], neighbours=tuple({code - 1, code + 1} & set(codes)))
        return cls("From the labels", tuple(facies))

    @classmethod
    def from_groups(cls, groups: Mapping[str, str]) -> Self:
        """From the name of the facies that each core label belongs to. Those given "" are Other."""
        members: dict[str, list[str]] = {}
        names: dict[str, str] = {}
        for label, name in groups.items():
            name = names.setdefault(label_key(name or cls.UNGROUPED), name or cls.UNGROUPED)
            members.setdefault(name, []).append(label)
        facies = facies_with_looks(enumerate(sorted(members), start=1))
        return cls(
            "Grouped by rock", tuple(replace(each, merges=tuple(members[each.name])) for each in facies)
        )

    @cached_property
    def codes(self) -> tuple[int, ...]:
        return tuple(facies.code for facies in self.facies)

    @cached_property
    def _ranked_codes(self) -> tuple[Floats, Ints]:
        """The codes in ascending order, and where each stands in `facies`."""
        order = np.argsort(self.codes)
        return np.array(self.codes, float)[order], order

    @cached_property
    def _by_label(self) -> dict[str, int]:
        by_name = {self._key(facies.name): facies.code for facies in self.facies}
        by_code = {self._key(label): f.code for f in self.facies for label in f.merges or [str(f.code)]}
        return by_name | by_code

    @cached_property
    def close(self) -> Mask:
        """Which pairs are within one facies. A neighbour named by either side counts for both."""
        named = np.array([[code in (f.code, *f.neighbours) for code in self.codes] for f in self.facies])
        return named | named.T

    def __getitem__(self, code: float) -> Facies:
        return self.facies[self.codes.index(int(code))]

    def has_facies_of(self, other: "Scheme") -> bool:
        """Whether the two differ in nothing but their colours and patterns."""

        def without_looks(scheme: Scheme) -> list[Facies]:
            return [replace(facies, colour="", pattern="") for facies in scheme.facies]

        return self.name == other.name and without_looks(self) == without_looks(other)

    def code_of(self, label: str) -> float:
        """The code that a core label stands for, or NaN."""
        return self._by_label.get(self._key(label), np.nan)

    def unknown(self, labels: Iterable[str]) -> list[str]:
        """The labels that no facies here stands for."""
        return sorted(label for label in labels if self._key(label) not in self._by_label)

    def codes_at(self, intervals: Intervals, depth: Floats) -> Floats:
        """The code at each depth; NaN outside the intervals, and for labels that the scheme lacks."""
        codes = {label: self.code_of(label) for label in intervals.labels}
        return np.array([*(codes[item.label] for item in intervals), np.nan])[intervals.index_at(depth)]

    def positions(self, codes: np.ndarray) -> Ints:
        """Where each code stands in `facies`; -1 for NaN."""
        ranked, order = self._ranked_codes
        found = np.minimum(ranked.searchsorted(codes), len(order) - 1)
        return np.where(ranked[found] == codes, order[found], -1)

    def merge_facies(self, codes: Collection[int], name: str = "") -> Self:
        """One facies in place of several. It has the first one's code and look, and all their neighbours."""
        parts = [facies for facies in self.facies if facies.code in codes]
        first = parts[0]
        whole = replace(
            first,
            name=name or " + ".join(part.name for part in parts),
            neighbours=tuple(code for part in parts for code in part.neighbours),
            key=any(part.key for part in parts),
            merges=tuple(
                label for part in parts for label in (*(part.merges or [str(part.code)]), part.name)
            ),
        )

        def relink_neighbours(facies: Facies) -> Facies:
            neighbours = {first.code if code in codes else code for code in facies.neighbours}
            return replace(facies, neighbours=tuple(sorted(neighbours - {facies.code})))

        kept = [whole if f is first else f for f in self.facies if f is first or f.code not in codes]
        return replace(self, facies=tuple(map(relink_neighbours, kept)))

    def __repr__(self) -> str:
        return f"<Scheme {self.name}: {list_first_few([facies.label for facies in self.facies])}>"

    def _key(self, label: str) -> str:
        return signless_key(label) if self.ignores_signs else label_key(label)


def _name_identity(facies: Facies) -> tuple[str, str]:
    return name_key(facies.name), label_key(facies.name)
