"""Facies schemes: codes, names, looks, neighbours and key facies."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import name_key
from lithoscope.engine.wells.intervals import Intervals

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
_ROCK_PATTERNS = {
    **dict.fromkeys(("sand", "sandstone"), "dots"),
    **dict.fromkeys(("clay", "claystone", "shale"), "dashes"),
    "limestone": "bricks",
    "dolomite": "slanted-bricks",
}


@dataclass(frozen=True)
class Facies:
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
        """A facies that looks unlike those at other positions. Only its name can give it a rock's pattern."""
        neutral = _NEUTRAL[position % len(_NEUTRAL)]
        pattern = _ROCK_PATTERNS.get(name.casefold(), neutral)
        return cls(code, name, COLOURS[position % len(COLOURS)], pattern)


@dataclass(frozen=True)
class Scheme:
    name: str
    facies: tuple[Facies, ...]

    def __post_init__(self) -> None:
        if not 0 < len(self.facies) <= MOST_FACIES:
            raise LithoscopeError(
                f"A scheme holds 1 to {MOST_FACIES} facies, but {self.name} would have {len(self.facies)}. "
                "Check that the labels are facies, and not a measurement or free text."
            )
        for what, values in ("code", list(self.codes)), ("name", [name_key(f.name) for f in self.facies]):
            for facies, value in zip(self.facies, values, strict=True):
                if values.count(value) > 1:  # type: ignore[arg-type]
                    raise LithoscopeError(f"{facies.name} shares its {what} with another facies. Change one.")
        for facies in self.facies:
            if strangers := set(facies.neighbours) - set(self.codes):
                raise LithoscopeError(
                    f"{facies.name} has neighbour {min(strangers)}, which is no facies here."
                )

    @classmethod
    def from_labels(cls, labels: Iterable[str]) -> Self:
        """Codes keep their numbers and neighbour the next number; names are numbered alphabetically."""
        names = {_label_key(label): label for label in sorted(set(labels), reverse=True)}
        codes = sorted({int(key) for key in names if re.fullmatch(r"-?\d+", key)})
        names = {key: label for key, label in names.items() if not re.fullmatch(r"-?\d+", key)}
        named = enumerate((names[key] for key in sorted(names)), start=max(codes, default=0) + 1)
        pairs = [*((code, f"Facies {code}") for code in codes), *named]
        facies = [Facies.with_default_look(position, *pair) for position, pair in enumerate(pairs)]
        for position, code in enumerate(codes):
            facies[position] = replace(facies[position], neighbours=tuple({code - 1, code + 1} & set(codes)))
        return cls("From the labels", tuple(facies))

    @cached_property
    def codes(self) -> tuple[int, ...]:
        return tuple(facies.code for facies in self.facies)

    @cached_property
    def _by_label(self) -> dict[str, int]:
        by_name = {_label_key(facies.name): facies.code for facies in self.facies}
        by_code = {_label_key(label): f.code for f in self.facies for label in f.merges or [str(f.code)]}
        return by_name | by_code

    @cached_property
    def close(self) -> Mask:
        """Which pairs are within one facies. A neighbour named by either side counts for both."""
        named = np.array([[code in (f.code, *f.neighbours) for code in self.codes] for f in self.facies])
        return named | named.T

    def __getitem__(self, code: float) -> Facies:
        return self.facies[self.codes.index(int(code))]

    def code_of(self, label: str) -> float:
        """The code that a core label stands for, or NaN."""
        return self._by_label.get(_label_key(label), np.nan)

    def unknown(self, labels: Iterable[str]) -> list[str]:
        return sorted(label for label in labels if _label_key(label) not in self._by_label)

    def codes_at(self, intervals: Intervals, depth: Floats) -> Floats:
        """The code at each depth; NaN outside the intervals, and for labels that the scheme lacks."""
        codes = {label: self.code_of(label) for label in intervals.labels}
        return np.array([*(codes[item.label] for item in intervals), np.nan])[intervals.index_at(depth)]

    def positions(self, codes: np.ndarray) -> Ints:
        """Where each code stands in `facies`; -1 for NaN."""
        order = np.argsort(self.codes)
        ranked = np.array(self.codes)[order]
        found = np.searchsorted(ranked, codes).clip(max=len(order) - 1)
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

        def relinked(facies: Facies) -> Facies:
            neighbours = {first.code if code in codes else code for code in facies.neighbours}
            return replace(facies, neighbours=tuple(sorted(neighbours - {facies.code})))

        kept = [whole if f is first else f for f in self.facies if f is first or f.code not in codes]
        return replace(self, facies=tuple(map(relinked, kept)))


def _label_key(label: str) -> str:
    """Punctuation in a name means nothing, but a code keeps its sign. "Facies 3" is the code 3."""
    code = re.fullmatch(r"(?i)(?:facies )?(-?[\d.]+)", label)
    return code[1] if code else name_key(label)
