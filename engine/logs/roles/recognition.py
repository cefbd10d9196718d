"""Works out which curve plays each role, in which unit and on which matrix."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.logs.roles import matrix as matrices
from lithoscope.engine.logs.roles import mnemonics
from lithoscope.engine.logs.roles.curve_units import VERTICAL_ROLES, judged_unit
from lithoscope.engine.logs.roles.mnemonics import DOSE_RATE, SPECTRAL_ROLES, Evidence, Suggestion
from lithoscope.engine.logs.roles.units import ROLES, unit_key
from lithoscope.engine.wells.curve import Heading, kind_of
from lithoscope.engine.wells.well import Assignment, Well

NO_ROLE_NOTE = "These look like logs, but have no role: "

# Each is judged with the help of those before it: RHOB shows the matrix of DPHI and the unit of DT.
_JUDGED_LAST = ("DT", "DTS", "BS", "CALI", "DPHI", "NPHI")

Candidates = Mapping[str, Mapping[str, Suggestion]]
"""For each role, the curves whose header lines suggest it, best first."""


def recognise_roles(well: Well) -> Well:
    """The well with its roles worked out, apart from the user's, and notes on what was assumed."""
    roles = {role: chosen for role, chosen in well.roles.items() if chosen.by_user}
    notes = list(well.notes)
    candidates = _find_candidates(well)
    so_far = replace(well, roles=roles)  # it sees each role as that is added
    for role in [*sorted(candidates.keys() - _JUDGED_LAST), *_JUDGED_LAST]:
        checkpoint()
        if role not in candidates or role in roles:
            continue
        if chosen := _choose_curve(so_far, role, candidates, notes):
            roles[role] = chosen
    if _is_porosity_at_odds_with_density(so_far):  # only now, as it still suggests the neutron's matrix
        notes.append(
            f"{roles.pop('DPHI').curve} is not the porosity that {roles['RHOB'].curve} gives, "
            "and may be corrected for shale. DPHI is computed from RHOB."
        )
    in_order = {role: roles[role] for role in ROLES if role in roles}
    return note_logs_without_role(replace(well, roles=in_order, notes=tuple(notes)))


def note_logs_without_role(well: Well) -> Well:
    """The well with an up-to-date note of the logs that have no role."""
    notes = [note for note in well.notes if not note.startswith(NO_ROLE_NOTE)]
    if unknown := logs_without_role(well):
        notes.append(f"{NO_ROLE_NOTE}{list_first_few(unknown, 20)}. Give them one, or use them by name.")
    return replace(well, notes=tuple(dict.fromkeys(notes)))


def recognise_role(well: Well, role: str) -> Assignment | None:
    """The best curve for one role, judged with the help of the well's other roles."""
    candidates = _find_candidates(well)
    others = {name: chosen for name, chosen in well.roles.items() if chosen.curve in well.headings}
    return _choose_curve(replace(well, roles=others), role, candidates, []) if role in candidates else None


def role_of(curve: Heading) -> str:
    """The role that a curve's name, unit and description suggest, or ""."""
    suggestion = mnemonics.suggest_role(curve)
    return suggestion.role if suggestion else ""


def is_preferred_version(well: Well, curve: str, other: str) -> bool:
    """Whether a curve is marked as more final than another, as DPHI_EDIT is beside RHOB."""
    return mnemonics.version_rank(well.headings[curve]) < mnemonics.version_rank(well.headings[other])


def logs_without_role(well: Well) -> list[str]:
    """The curves that look like logs, and of which nothing is known."""
    used = {well.core.curve, *(chosen.curve for chosen in well.roles.values())}
    return [
        name
        for name, curve in well.headings.items()
        if name not in used
        and not role_of(curve)
        and not mnemonics.is_auxiliary(curve)
        and (mnemonics.has_logging_unit(curve) or not any(map(str.isalnum, curve.unit)))
        and _is_measurement(well.values(name))
    ]


def _is_measurement(values: np.ndarray) -> bool:
    some = values[:: len(values) // 2000 + 1]
    return kind_of(some) == "continuous" and bool(np.fmin.reduce(some) < np.fmax.reduce(some))


def valid_values(well: Well, role: str, curve: str, unit: str) -> Floats:
    """A curve in the role's fixed unit, on its own matrix, without impossible values."""
    return ROLES[role].blank_impossible(ROLES[role].to_fixed_unit(well.values(curve), unit))


def judged_matrix(well: Well, role: str, chosen: Assignment) -> tuple[str, str]:
    """The matrix of a porosity curve, and a note unless it is plainly limestone."""
    curve = well.headings[chosen.curve]
    header = next(each.parameters for each in well.log_sets if chosen.curve in each.headings)
    named = matrices.curve_matrix(curve)
    if role == "DPHI":
        fitted = _fitted_grain_density(well, chosen)
        if grain := fitted or (None if named else matrices.stated_grain_density(curve, header)):
            matrix, exact = matrices.nearest_matrix(grain)
            if not exact:
                return matrix, f"{chosen.curve} is for a {grain:.2f} g/cm3 matrix, and is taken as {matrix}."
            return matrix, _conversion_note(chosen, matrix, "RHOB shows" if fitted else "the header says")
    if matrix := named or matrices.header_matrix(header):
        return matrix, _conversion_note(chosen, matrix, "the header says")
    other = well.roles.get("DPHI") if role == "NPHI" else None
    if other and other.matrix not in ("", matrices.LIMESTONE):
        return other.matrix, _conversion_note(chosen, other.matrix, f"{other.curve} suggests")
    return matrices.LIMESTONE, f"{chosen.curve} states no matrix, and is taken as limestone."


def _conversion_note(chosen: Assignment, matrix: str, evidence: str) -> str:
    if matrix == matrices.LIMESTONE:
        return ""
    return f"{chosen.curve} is on {matrix} matrix, as {evidence}, and is converted to limestone."


def _fitted_grain_density(well: Well, porosity: Assignment) -> float | None:
    if (density := _density_covering(well, 0)) is None:
        return None
    return matrices.fitted_grain_density(valid_values(well, "DPHI", porosity.curve, porosity.unit), density)


def _find_candidates(well: Well) -> Candidates:
    ranked = []
    for position, (name, curve) in enumerate(well.headings.items()):
        found = mnemonics.suggest_role(curve)
        if not found or name == well.core.curve:
            continue
        if found.role == DOSE_RATE and not curve.unit and _is_too_high_for_dose(well.values(name)):
            found = found._replace(role="GR", rank=len(ROLES["GR"].mnemonics))
        version = mnemonics.version_rank(curve)
        matrix = matrices.curve_matrix(curve) if ROLES[found.role].has_matrix else ""
        is_converted = matrix not in ("", matrices.LIMESTONE)
        preference = version > 0, found.evidence, is_converted, found.rank, version, position
        ranked.append((preference, name, found))
    candidates: dict[str, dict[str, Suggestion]] = {}
    for _, name, found in sorted(ranked):
        candidates.setdefault(found.role, {})[name] = found
    return candidates


def _is_too_high_for_dose(values: np.ndarray) -> bool:
    if values.dtype.kind != "f":
        return False
    return bool(2 * np.sum(values > ROLES[DOSE_RATE].typical[2]) > np.sum(~np.isnan(values)))


def _find_objection(curve: Heading, values: Floats, found: Suggestion, candidates: Candidates) -> str:
    """Why a curve is not what its mnemonic suggests."""
    role, entry = found.role, ROLES[found.role]
    if objection := mnemonics.find_objection(role, curve):
        return objection
    if found.key in entry.doubtful and entry.unit_spelled(curve.unit) is None:
        # A table has no descriptions, but there U beside both Th and K is uranium, and N-D is by PHI.
        company = SPECTRAL_ROLES if role in SPECTRAL_ROLES else {"PHI"} if role == "N-D" else None
        has_company = company and not unit_key(curve.unit) and company <= candidates.keys()
        is_fraction = entry.has_matrix and not curve.unit and np.nanmax(values) < 1  # as no count rate is
        if not (mnemonics.is_confirmed(role, curve) or has_company or is_fraction):
            return "its name has other meanings, and no unit confirms this one"
    return ""


def _choose_curve(well: Well, role: str, candidates: Candidates, notes: list[str]) -> Assignment | None:
    """The first candidate that has at least half as many valid values as the fullest."""
    entry = ROLES[role]
    usable, refusals = [], []
    for name, found in candidates[role].items():
        if well.values(name).dtype.kind != "f":
            refusals.append(f"{name} is not used as {role}: it holds text, not plain numbers.")
            continue
        present = np.count_nonzero(~np.isnan(well.values(name)))
        if not present:
            continue
        objection = _find_objection(well.headings[name], well.values(name), found, candidates)
        if not objection:
            unit, typical = judged_unit(well, role, name)
            valid = int(np.count_nonzero(~np.isnan(valid_values(well, role, name, unit))))
            is_named = found.evidence <= Evidence.FAMILY
            if valid and (typical or (is_named and 2 * valid > present)):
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
    if role == "DPHI" and (grain := _odd_grain_density(well, chosen, valid)):
        notes.append(f"{chosen.curve} is for a {grain:.2f} g/cm3 matrix, so DPHI is computed from RHOB.")
        return None
    notes += _unit_notes(role, chosen, well.headings[chosen.curve], typical)
    if candidates[role][chosen.curve].evidence == Evidence.DESCRIPTION:
        description = well.headings[chosen.curve].description
        notes.append(f'{chosen.curve} is taken as {role}, as it is described as "{description}".')
    if valid < present:
        notes.append(f"Impossible values of {chosen.curve} count as missing: {present - valid:,}.")
    if entry.has_matrix:
        matrix, note = judged_matrix(well, role, chosen)
        notes += filter(None, [note])
        return chosen._replace(matrix=matrix)
    return chosen


def _odd_grain_density(well: Well, porosity: Assignment, valid: int) -> float | None:
    """The grain density of a DPHI that is on none of the usual matrices, where RHOB can stand in for it."""
    grain = _fitted_grain_density(well, porosity)
    if grain is None or matrices.nearest_matrix(grain)[1]:
        return None
    return grain if _density_covering(well, valid) is not None else None


def _is_porosity_at_odds_with_density(well: Well) -> bool:
    """Whether the DPHI that was recognised is not the porosity of a RHOB that can stand in for it."""
    chosen = well.roles.get("DPHI")
    if not chosen or chosen.by_user:
        return False
    porosity = valid_values(well, "DPHI", chosen.curve, chosen.unit)
    density = _density_covering(well, int(np.count_nonzero(~np.isnan(porosity))))
    if density is None or is_preferred_version(well, chosen.curve, well.roles["RHOB"].curve):
        return False
    on_limestone = matrices.on_limestone("DPHI", porosity, chosen.matrix)
    return matrices.porosities_differ(on_limestone, matrices.density_porosity(density))


def _density_covering(well: Well, samples: int) -> Floats | None:
    """RHOB, if it has nearly so many valid samples."""
    chosen = well.roles.get("RHOB")
    if not chosen or not chosen.curve:
        return None
    density = valid_values(well, "RHOB", chosen.curve, chosen.unit)
    return density if np.count_nonzero(~np.isnan(density)) >= 0.9 * samples else None


def _unit_notes(role: str, chosen: Assignment, curve: Heading, typical: bool) -> list[str]:
    entry = ROLES[role]
    if not typical:
        return [f"{chosen.curve} has unusual values for {role} in {chosen.unit}. Check its unit."]
    if role in VERTICAL_ROLES or not chosen.unit or entry.unit_spelled(curve.unit) == chosen.unit:
        return []
    if any(map(str.isalnum, curve.unit)) or curve.unit == "%":
        return [f"{chosen.curve} is labelled {curve.unit}, but is read as {chosen.unit}."]
    if len(entry.guesses) > 1:
        return [f"{chosen.curve} states no unit; its values suggest {chosen.unit}."]
    return []
