"""Facies schemes: codes, names, looks, neighbours and key facies; and the cost of mistaking them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few, name_key
from lithoscope.engine.wells.intervals import Intervals, label_of
from lithoscope.engine.wells.labels import (
    describe_twins,
    find_twins,
    is_code,
    label_key,
    signless_key,
    spelling_key,
)
from lithoscope.engine.wells.looks import (
    COLOURS,
    JUST_APART,
    NEUTRAL_PATTERNS,
    PLAINLY_APART,
    Look,
    choose_look,
    patterns_like,
    shades_of,
)
from lithoscope.engine.wells.rocks import group_by_rock, is_dark, is_free_text, rock_in

MOST_FACIES = 100
NO_FACIES = "No facies"
"""What a table by facies calls the rock that has none."""
_NO_ROCK_COLOURS = "#d9d9d9", *COLOURS[1:]  # without the yellow of sand
_DARK_ROCK = "#36322e"
_FROM_LABELS, _GROUPED = "From the labels", "Grouped by rock"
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
        pattern = NEUTRAL_PATTERNS[position % len(NEUTRAL_PATTERNS)]
        return cls(code, name, COLOURS[position % len(COLOURS)], pattern)

    @property
    def look(self) -> Look:
        return Look(self.colour, self.pattern)


def facies_with_looks(names: Iterable[tuple[int, str]], beside: Iterable[Facies] = ()) -> list[Facies]:
    """A facies for each code and name, drawn as the rock that the name speaks of, in a look of its own.

    They also look unlike the facies that they will stand `beside`.
    """
    names, taken = list(names), [facies.look for facies in beside]
    rocks = [rock_in(name) for _, name in names]
    if not (taken or any(rocks)) or len(names) > MOST_FACIES:
        return [Facies.with_default_look(position, *each) for position, each in enumerate(names)]
    # The first facies of each rock chooses before the others, so that it is drawn as that rock usually is.
    are_dark = [is_dark(name) for _, name in names]
    kinds = list(zip(rocks, are_dark, strict=True))
    firsts = sorted((kinds.index(kind) for kind in dict.fromkeys(kinds) if kind[0]), key=are_dark.__getitem__)
    looks = {}
    for at in dict.fromkeys([*firsts, *range(len(names))]):
        if rock := rocks[at]:
            is_usual = all(look.pattern != rock.pattern for look in taken)
            enough = JUST_APART if is_usual else PLAINLY_APART
            shades = shades_of(_DARK_ROCK if are_dark[at] else rock.colour)
            looks[at] = choose_look(shades, patterns_like(rock.pattern), taken, enough)
        else:
            looks[at] = choose_look(_NO_ROCK_COLOURS, NEUTRAL_PATTERNS, taken)
        taken.append(looks[at])
    return [Facies(code, name, *looks[at]) for at, (code, name) in enumerate(names)]


@dataclass(frozen=True, repr=False)
class Scheme:
    """The facies that a field is described with, which give core labels their meaning."""

    name: str
    facies: tuple[Facies, ...]
    ignores_signs: bool = field(default=False, compare=False)
    """Whether labels match without their signs, so that 2+ is 2, as in a scheme saved in format 1."""
    found_by: str = ""
    """For electrofacies, the id of the model that found them. Their names mean nothing to any other."""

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
        names = {spelling_key(label): label for label in sorted(set(labels), reverse=True)}
        codes = sorted({int(key) for key in names if _CODE.fullmatch(key)})
        worded = [names[key] for key in sorted(names) if not _CODE.fullmatch(key)]
        named = enumerate(worded, start=max(codes, default=0) + 1)
        facies = facies_with_looks([*((code, f"Facies {code}") for code in codes), *named])
        for position, code in enumerate(codes):
            facies[position] = replace(facies[position], neighbours=tuple({code - 1, code + 1} & set(codes)))
        return cls(_FROM_LABELS, tuple(facies))

    @classmethod
    def from_groups(cls, groups: Mapping[str, str], like: "Scheme | None" = None) -> "Scheme":
        """From the name of the facies that each core label belongs to. Those given "" are Other.

        Facies that are in the scheme `like` keep their codes, looks, neighbours and key flags.
        """
        members: dict[str, list[str]] = {}
        names = {spelling_key(facies.name): facies.name for facies in like.facies} if like else {}
        for label, name in groups.items():
            name = names.setdefault(spelling_key(name or cls.UNGROUPED), name or cls.UNGROUPED)
            members.setdefault(name, []).append(label)
        if like:
            return like._regroup(members)
        facies = facies_with_looks(enumerate(sorted(members), start=1))
        return cls(_GROUPED, tuple(replace(each, merges=tuple(members[each.name])) for each in facies))

    def _regroup(self, members: Mapping[str, list[str]]) -> Self:
        """With each of the core's labels moved to the facies that it is listed under."""
        was_in = {label: self.code_of(label) for labels in members.values() for label in labels}
        moved = set(map(self._key, was_in))
        names = {facies.code: facies.name for facies in self.facies}
        emptied = [code for code in self.codes if code in was_in.values() and names[code] not in members]
        for name in sorted(members.keys() - names.values()):
            # A new name for the labels of a facies that has no others is that facies, renamed.
            renamed = [code for code in emptied if code in map(was_in.get, members[name])]
            code = renamed[0] if renamed else max(names) + 1
            names[code], emptied = name, [other for other in emptied if other != code]
        staying = [replace(each, name=names[each.code]) for each in self.facies if each.code not in emptied]
        added = facies_with_looks((item for item in names.items() if item[0] not in self.codes), staying)
        kept = []
        for new in *staying, *added:
            facies = self[new.code] if new.code in self.codes else new
            labels = members.get(new.name, [])
            had = [label for label, code in was_in.items() if code == new.code]
            if set(labels) != set(had) or new.name != facies.name:
                others = [label for label in facies.merges if self._key(label) not in moved]
                old_names = [self[code].name for code in emptied if code in map(was_in.get, labels)]
                old_names += [facies.name] if new.name != facies.name else []
                facies = replace(facies, merges=tuple(dict.fromkeys([*labels, *others, *old_names])))
            neighbours = tuple(code for code in facies.neighbours if code not in emptied)
            kept.append(replace(facies, name=new.name, neighbours=neighbours))
        is_changed = tuple(kept) != self.facies and self.name == _FROM_LABELS
        return replace(self, name=_GROUPED if is_changed else self.name, facies=tuple(kept))

    @cached_property
    def codes(self) -> tuple[int, ...]:
        return tuple(facies.code for facies in self.facies)

    @cached_property
    def _twin_keys(self) -> set[str]:
        """Of the short codes that stand for several facies, and so must be spelled exactly."""
        codes = {label: facies.code for facies in self.facies for label in (facies.name, *facies.merges)}
        return {label_key(twins[0]) for twins in find_twins(codes) if len(set(map(codes.get, twins))) > 1}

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

    def is_version_of(self, other: "Scheme") -> bool:
        """Whether it is the same scheme, perhaps with facies added, renamed or merged."""
        if self.found_by or other.found_by:
            return self.found_by == other.found_by
        pairs = (self, other), (other, self)
        return self.name == other.name or any(
            all(one._facies_called(facies.name) for facies in two.facies) for one, two in pairs
        )

    def name_for(self, label: str, earlier: "Scheme | None") -> str:
        """The name here of a facies of another version of this scheme; "" if it has none."""
        old = next((each for each in earlier.facies if each.name == label), None) if earlier else None
        if not (earlier and old):
            return "" if self.unknown([label]) else self[self.code_of(label)].name
        if self.found_by:
            # Their codes outlast their names, though a split may take a code that a merger has freed.
            found = [each for each in self.facies if each.code == old.code]
            if not earlier._merged_into(old.code):
                found = self._merged_into(old.code) or found
        else:
            named = self._facies_called(label)
            found = [each for each in named if each.code == old.code] or named
            if not found and self._is_table_of(earlier):
                found = [self[old.code]]
        return next((each.name for each in found or self._facies_called(label)), "")

    def _is_table_of(self, earlier: "Scheme") -> bool:
        """Whether it is the same table with some facies renamed. In a made scheme, codes follow the names."""
        if self.name != earlier.name or self.name in (_FROM_LABELS, _GROUPED) or self.codes != earlier.codes:
            return False
        return 2 * sum(each.name == earlier[each.code].name for each in self.facies) >= len(self.codes)

    def _merged_into(self, code: int) -> list[Facies]:
        return [each for each in self.facies if each.code != code and str(code) in each.merges]

    def _facies_called(self, name: str) -> list[Facies]:
        """Those that have the name or, as they were renamed or merged, once had it."""
        key = self._key(name)
        return [each for each in self.facies if key in map(self._key, (each.name, *each.merges))]

    def code_of(self, label: str) -> float:
        """The code that a core label stands for, or NaN."""
        return self._by_label.get(self._key(label), np.nan)

    def headings_beside(self, others: Sequence[str]) -> list[str]:
        """A heading for each facies, in a table that has those other columns."""
        return [f"{each.name} (facies)" if each.name in others else each.name for each in self.facies]

    def find(self, text: str) -> Facies | None:
        """The facies that a user means: by its own code or name, or else by a core label of it."""
        own = (facies for facies in self.facies if label_of(text) in (str(facies.code), facies.name))
        return next(own, None) or (None if self.unknown([text]) else self[self.code_of(text)])

    def unknown(self, labels: Iterable[str]) -> list[str]:
        """The labels that no facies here stands for."""
        return sorted(label for label in labels if self._key(label) not in self._by_label)

    def note_twins(self, labels: Iterable[str]) -> list[str]:
        """A note on short codes, such as Sm and SM, that are separate facies in a scheme made from labels."""
        found = find_twins(labels) if self.name == _FROM_LABELS else []
        twins = [each for each in found if not self.unknown(each) and len(set(map(self.code_of, each))) > 1]
        if not twins:
            return []
        return [
            f"{describe_twins(twins)} are kept apart as facies. If they are the same, merge them in "
            "Facies > Edit scheme, or list both under Merges in a scheme."
        ]

    def unlisted_twins(self, labels: Iterable[str]) -> list[list[str]]:
        """The short codes among the labels that would become one facies without the scheme saying so."""
        listed = {spelling_key(label) for each in self.facies for label in (each.name, *each.merges)}
        twins = [] if self.ignores_signs else find_twins(labels)
        return [each for each in twins if not listed >= set(map(spelling_key, each))]

    def codes_at(self, intervals: Intervals, depth: Floats) -> Floats:
        """The code at each depth; NaN outside the intervals, and for labels that the scheme lacks."""
        codes = {label: self.code_of(label) for label in intervals.labels}
        return np.array([*(codes[item.label] for item in intervals), np.nan])[intervals.index_at(depth)]

    def positions(self, codes: np.ndarray) -> Ints:
        """Where each code stands in `facies`; -1 for NaN."""
        ranked, order = np.sort(self.codes).astype(float), np.argsort(self.codes)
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
        if self.ignores_signs:
            return signless_key(label)
        return spelling_key(label) if label_key(label) in self._twin_keys else label_key(label)


def _name_identity(facies: Facies) -> tuple[str, str]:
    return name_key(facies.name), spelling_key(facies.name)


def suggest_groups(labels: Collection[str], chosen: Scheme | None) -> tuple[dict[str, str], Scheme | None]:
    """The name of a facies for each label, and the scheme whose codes and key facies the groups should keep.

    A label stays in the facies that the `chosen` scheme gives it. Any other joins the rock that it names.
    A label that names no rock stays a facies of its own, unless it is free text.
    """
    groups = group_by_rock(labels)
    if chosen and is_free_text([facies.name for facies in chosen.facies]):
        chosen = None
    is_wordy = is_free_text(labels)
    alone = [label for label, rock in groups.items() if not rock and (is_code(label) or not is_wordy)]
    present = chosen
    with suppress(LithoscopeError):  # there are none, or too many to be facies
        own = Scheme.from_labels(alone if is_wordy else labels)
        groups |= {label: own[own.code_of(label)].name for label in alone}
        present = chosen or own
    if chosen:
        known = set(labels) - set(chosen.unknown(labels))
        groups |= {label: chosen[chosen.code_of(label)].name for label in known}
    return groups, present


@dataclass(frozen=True, repr=False)
class CostTable:
    """The cost of each call: one row for each facies in the rock, and one column for each facies predicted.

    `CostTable(("Sand", "Shale"), ((0, 5), (1, 0)))` makes missed sand five times as costly as false sand.
    """

    labels: tuple[str, ...]
    """The facies of the rows and of the columns, by code or by name."""
    costs: tuple[tuple[float, ...], ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", tuple(map(str, self.labels)))
        object.__setattr__(self, "costs", tuple(tuple(map(float, row)) for row in self.costs))
        count = len(self.labels)
        if count < 2 or len(self.costs) != count or any(len(row) != count for row in self.costs):
            raise LithoscopeError("A cost table needs two facies or more, with a row and a column for each.")
        costs = np.array(self.costs)
        if not np.isfinite(costs).all():
            raise LithoscopeError("Every cell of a cost table must hold a number.")
        for position, label in enumerate(self.labels):
            if costs[position].min() < costs[position, position]:
                raise LithoscopeError(
                    f"In the row of {label}, a wrong facies costs less than the right one. "
                    "Write costs, not scores: 0 for the right facies, and more for a worse mistake."
                )
        if (costs == costs.diagonal()[:, None]).all():
            raise LithoscopeError(
                "No mistake in this cost table costs anything. Give mistakes a cost above 0."
            )

    def __repr__(self) -> str:
        return f"<CostTable of {len(self.labels)} facies>"

    def in_order_of(self, scheme: Scheme) -> Floats:
        """The costs by position in the scheme. Labels that the scheme merges share their mean cost."""
        codes = [scheme.code_of(label) for label in self.labels]
        absent = [facies.label for facies in scheme.facies if facies.code not in codes]
        if absent:
            raise LithoscopeError(
                f"The cost table has no row for {', '.join(absent[:6])}. "
                "Give every facies a row and a column, headed by its code or its name."
            )
        members = np.equal.outer(codes, scheme.codes)
        costs, shares = np.array(self.costs), members / members.sum(axis=0)
        merged = shares.T @ costs @ shares
        np.fill_diagonal(merged, costs.diagonal() @ shares)  # a mistake within a merged facies is none
        return merged
