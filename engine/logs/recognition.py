"""Works out which curve plays each role, in which unit and on which matrix."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs import matrix as matrices
from lithoscope.engine.logs.units import ROLES, TABLE, Role, keys_of, unit_key, words_of
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.well import Assignment, Well

_BY_MNEMONIC = {key: (name, rank) for name, role in ROLES.items() for rank, key in enumerate(role.mnemonics)}
_VERSIONS = frozenset(keys_of(TABLE["versions"]))
_FOREIGN = frozenset(map(unit_key, TABLE["foreign"].split()))
_SPECTRAL = {"TH", "K", "U"}
_VERTICAL = {"TVD", "TVDSS"}
_HIGHEST_LOGS = 1500  # above sea level; logs further from it than this are taken to be below it
_ENOUGH = 1000  # samples from which to take a median


def recognise_roles(well: Well) -> Well:
    """The well with its roles worked out, apart from the user's, and notes on what was assumed."""
    roles = {role: chosen for role, chosen in well.roles.items() if chosen.by_user}
    notes = list(well.notes)
    candidates = _candidates(well)
    # RHOB shows the matrix of DPHI, which in turn suggests that of NPHI.
    for role in sorted(candidates.keys() - roles.keys(), key=lambda r: (r == "NPHI", r == "DPHI", r)):
        checkpoint()
        if chosen := _best(well, role, candidates, roles, notes):
            roles[role] = chosen
    ordered = {role: roles[role] for role in ROLES if role in roles}
    return replace(well, roles=ordered, notes=tuple(dict.fromkeys(notes)))


def role_of(curve: Heading) -> str:
    """The role that a mnemonic suggests, or ""."""
    return _BY_MNEMONIC.get(_known_key(curve.mnemonic), ("", 0))[0]


def valid_values(well: Well, role: str, curve: str, unit: str) -> Floats:
    """A curve in the role's fixed unit, on its own matrix, without impossible values."""
    return ROLES[role].blank_impossible(ROLES[role].to_fixed_unit(well.values(curve), unit))


def judged_unit(well: Well, role: str, name: str) -> tuple[str, bool]:
    """The unit that a curve is really in, and whether its values are typical of the role in that unit."""
    entry, curve, values = ROLES[role], well.headings[name], well.values(name)
    values = values[~np.isnan(values)]
    stated = _stated_unit(entry, curve)
    if not len(values):
        return stated or entry.unit, False
    if role in _VERTICAL:
        unit = stated or ("ft" if well.depth_unit == "ft" else "m")
        return unit + (", upward" if _is_elevation(role, values) else ""), True
    values = values[:: len(values) // _ENOUGH + 1]
    lowest, usual, highest = entry.typical
    if role == "DRHO" and ((values > 1.2) & (values < 3.2)).mean() > 0.9:
        return entry.unit, False  # bulk density under the wrong name; a correction in kg/m3 ranges widely

    def sizes(unit: str) -> tuple[float, float]:
        ranked = np.sort(np.abs(entry.to_fixed_unit(values, unit)))
        return ranked[len(ranked) // 2], ranked[len(ranked) * 9 // 10]

    if stated is not None:
        median, high = sizes(stated)
        if median <= highest and high >= lowest:  # tight rock has a low median in any unit
            return stated, True
    medians = {unit: sizes(unit)[0] for unit in entry.guesses}
    fitting = [unit for unit, median in medians.items() if lowest <= median <= highest]
    if not fitting:
        return stated or entry.unit, False
    return min(fitting, key=lambda unit: abs(math.log(medians[unit] / usual + 1e-12))), True


def _is_elevation(role: str, values: Floats) -> bool:
    """A hole may climb at its end, so the direction tells only where the sign cannot."""
    if role == "TVD" or np.abs(values).min() > _HIGHEST_LOGS:
        return bool(np.median(values) < 0)
    return bool(values[-1] < values[0])


def judged_matrix(
    well: Well, role: str, chosen: Assignment, roles: Mapping[str, Assignment]
) -> tuple[str, str]:
    """The matrix of a porosity curve, and a note unless it is plainly limestone."""
    curve, header = well.headings[chosen.curve], well.samples.header
    named = matrices.curve_matrix(curve)
    if role == "DPHI":
        fitted = _fitted_grain_density(well, chosen, roles)
        if grain := fitted or (None if named else matrices.stated_grain_density(curve, header)):
            matrix, exact = matrices.nearest_matrix(grain)
            if not exact:
                return matrix, f"{chosen.curve} is for a {grain:.2f} g/cm3 matrix, and is taken as {matrix}."
            return matrix, _converted(chosen, matrix, "RHOB shows" if fitted else "the header says")
    if matrix := named or matrices.header_matrix(header):
        return matrix, _converted(chosen, matrix, "the header says")
    other = roles.get("DPHI") if role == "NPHI" else None
    if other and other.matrix not in ("", matrices.LIMESTONE):
        return other.matrix, _converted(chosen, other.matrix, f"{other.curve} suggests")
    return matrices.LIMESTONE, f"{chosen.curve} states no matrix, and is taken as limestone."


def _converted(chosen: Assignment, matrix: str, evidence: str) -> str:
    if matrix == matrices.LIMESTONE:
        return ""
    return f"{chosen.curve} is on {matrix} matrix, as {evidence}, and is converted to limestone."


def _fitted_grain_density(well: Well, porosity: Assignment, roles: Mapping[str, Assignment]) -> float | None:
    density = roles.get("RHOB")
    if not density or not density.curve:
        return None
    return matrices.fitted_grain_density(
        valid_values(well, "DPHI", porosity.curve, porosity.unit),
        valid_values(well, "RHOB", density.curve, density.unit),
    )


@lru_cache(4096)
def _known_key(mnemonic: str) -> str:
    """The mnemonic as the table lists it, without endings such as _EDIT or a porosity's _LIM."""
    words = words_of(mnemonic)
    of_matrix = False
    while len(words) > 1 and "".join(words) not in _BY_MNEMONIC:
        of_matrix |= words[-1] in matrices.MATRIX_WORDS
        if words.pop() not in _VERSIONS | matrices.MATRIX_WORDS:
            return ""
    key = "".join(words)
    return key if key in _BY_MNEMONIC and (ROLES[_BY_MNEMONIC[key][0]].has_matrix or not of_matrix) else ""


def _stated_unit(role: Role, curve: Heading) -> str | None:
    spelled, implied = role.unit_spelled(curve.unit), role.implied.get(_known_key(curve.mnemonic))
    if implied and (not spelled or role.conversions[spelled].form != role.conversions[implied].form):
        return implied
    return spelled


def _candidates(well: Well) -> dict[str, list[str]]:
    """For each role, the curves whose mnemonics suggest it, best first."""
    ranked = []
    for position, (name, curve) in enumerate(well.headings.items()):
        key = _known_key(curve.mnemonic)
        if key and name != well.core.curve:
            role, rank = _BY_MNEMONIC[key]
            matrix = matrices.curve_matrix(curve) if ROLES[role].has_matrix else ""
            ranked.append((matrix not in ("", matrices.LIMESTONE), rank, position, role, name))
    candidates: dict[str, list[str]] = {}
    for *_, role, name in sorted(ranked):
        candidates.setdefault(role, []).append(name)
    return candidates


def _objection(role: str, curve: Heading, candidates: Mapping[str, list[str]]) -> str:
    """Why the header line shows that a curve is not what its mnemonic suggests."""
    entry, words, unit = ROLES[role], set(words_of(curve.description)), unit_key(curve.unit)
    if unit in _FOREIGN or (entry.has_matrix and unit in ("api", "gapi")):
        return f"it is in {curve.unit}"
    if words & entry.unless:
        return f'it is described as "{curve.description}"'
    if _known_key(curve.mnemonic) in entry.doubtful and entry.unit_spelled(curve.unit) is None:
        # A table has no descriptions, but there U beside both Th and K is uranium, and N-D is by PHI.
        company = _SPECTRAL if role in _SPECTRAL else {"PHI"} if role == "N-D" else None
        if not words & entry.described and not (company and not unit and company <= candidates.keys()):
            return "its name has other meanings, and no unit confirms this one"
    return ""


def _best(
    well: Well,
    role: str,
    candidates: Mapping[str, list[str]],
    roles: Mapping[str, Assignment],
    notes: list[str],
) -> Assignment | None:
    """The first candidate that has at least half as many valid values as the fullest."""
    entry = ROLES[role]
    usable, refusals = [], []
    for name in candidates[role]:
        if well.values(name).dtype.kind != "f":
            refusals.append(f"{name} is not used as {role}: it holds text, not plain numbers.")
            continue
        present = np.count_nonzero(~np.isnan(well.values(name)))
        if not present:
            continue
        objection = _objection(role, well.headings[name], candidates)
        if not objection:
            unit, typical = judged_unit(well, role, name)
            valid = int(np.count_nonzero(~np.isnan(valid_values(well, role, name, unit))))
            if valid and (typical or 2 * valid > present):
                usable.append((Assignment(name, unit), valid, present, typical))
                if 2 * valid >= well.row_count:
                    break
                continue
            objection = "most of its values are impossible"
        refusals.append(f"{name} is not used as {role}: {objection}.")
    if not usable:
        notes += refusals
        return None
    fullest = max(item[1] for item in usable)
    chosen, valid, present, typical = next(item for item in usable if 2 * item[1] >= fullest)
    if role == "DPHI" and (grain := _odd_grain_density(well, chosen, roles, valid)):
        notes.append(f"{chosen.curve} is for a {grain:.2f} g/cm3 matrix, so DPHI is computed from RHOB.")
        return None
    notes += _unit_notes(role, chosen, well.headings[chosen.curve], typical)
    if valid < present:
        notes.append(f"Impossible values of {chosen.curve} count as missing: {present - valid:,}.")
    if entry.has_matrix:
        matrix, note = judged_matrix(well, role, chosen, roles)
        notes += filter(None, [note])
        return chosen._replace(matrix=matrix)
    return chosen


def _odd_grain_density(
    well: Well, porosity: Assignment, roles: Mapping[str, Assignment], valid: int
) -> float | None:
    """The grain density of a DPHI that is on none of the usual matrices, where RHOB can stand in for it."""
    grain = _fitted_grain_density(well, porosity, roles)
    if grain is None or matrices.nearest_matrix(grain)[1]:
        return None
    density = valid_values(well, "RHOB", *roles["RHOB"][:2])
    return grain if np.count_nonzero(~np.isnan(density)) >= 0.9 * valid else None


def _unit_notes(role: str, chosen: Assignment, curve: Heading, typical: bool) -> list[str]:
    entry = ROLES[role]
    if not typical:
        return [f"{chosen.curve} has unusual values for {role} in {chosen.unit}. Check its unit."]
    if role in _VERTICAL or not chosen.unit or entry.unit_spelled(curve.unit) == chosen.unit:
        return []
    if any(map(str.isalnum, curve.unit)) or curve.unit == "%":
        return [f"{chosen.curve} is labelled {curve.unit}, but is read as {chosen.unit}."]
    if len(entry.guesses) > 1:
        return [f"{chosen.curve} states no unit; its values suggest {chosen.unit}."]
    return []
