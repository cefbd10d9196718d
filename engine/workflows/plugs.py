"""What is made of core plugs, for the window, the command line and scripts alike."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.logs.inputs.formulas import digest_fit_inputs
from lithoscope.engine.logs.inputs.parameter_values import FaciesCategories
from lithoscope.engine.project.project import Project
from lithoscope.engine.summaries.permeability_curve import PermeabilityCurve
from lithoscope.engine.summaries.plug_fits import (
    PlugSamples,
    gather_porosity_and_permeability,
    refuse_impossible_porosity,
    warn_of,
)
from lithoscope.engine.summaries.rock_types import RockTypes
from lithoscope.engine.wells.labels import is_rock_type
from lithoscope.engine.wells.well import Well


def with_permeability_fits(
    project: Project,
    porosity: str = "",
    permeability: str = "",
    log_porosity: str = "PHIE",
    name: str = "PERM",
) -> Project:
    """With a formula that gives the expected permeability in mD, and its parameters by facies.

    The lines are fitted to the `porosity` and `permeability` of the selected plugs, by their final facies,
    and calibrated so that the curve's mean at those plugs is their own. A warning names the facies that
    have no line of their own.
    """
    curve = fit_permeability_curve(project, porosity, permeability, log_porosity)
    changed = with_permeability_curve(project, curve, name)
    warn_of(curve.remarks)
    return changed


def fit_permeability_curve(
    project: Project, porosity: str, permeability: str, log_porosity: str
) -> PermeabilityCurve:
    """By the facies that its formula will read: those of the run in use, or else of the core."""
    scheme = project.scheme_in_use
    names = [facies.name for facies in scheme.facies] if scheme else []

    def labels_of(well: Well) -> Ints:
        own = FaciesCategories.of(well)
        found = [scheme and scheme.find(name) for name in own.names]
        places = [names.index(facies.name) if facies else len(names) for facies in found]
        return np.array([*places, len(names)])[own.positions]

    wells = list(project.wells.values())
    plugs = gather_porosity_and_permeability(wells, porosity, permeability, labels_of, project.selection)
    curve = PermeabilityCurve.fit(plugs, names, log_porosity)
    if not any(map(is_rock_type, names)):
        return curve
    remark = (
        "These rock types were made from permeability, so their fits look better than they are. "
        "Where the type is predicted, the curve of most wells is too low."
    )
    return curve._replace(remarks=[*curve.remarks, remark])


def with_permeability_curve(project: Project, curve: PermeabilityCurve, name: str) -> Project:
    """No row of an earlier fit is kept, as it would outrank the new row for all facies."""
    cells = curve.cells(name)
    parameters = project.parameters.without({cell.name for cell in cells}).with_cells(cells)
    project, formula = project.with_parameters(parameters, alone=True), curve.formula(name)
    return project.with_formula(replace(formula, fitted_to=digest_fit_inputs(formula, project.settings)))


def with_rock_types(
    project: Project,
    index: str = "FZI",
    limits: Sequence[float] = (),
    porosity: str = "",
    permeability: str = "",
    replace: bool = False,
) -> Project:
    """With each plug's rock type, by limits on FZI or R35 in microns, as the core facies, and their scheme.

    Without `limits`, they are suggested from the selected plugs. The rock types take the place of all core
    descriptions, so wells that have any are refused unless `replace` is true.
    """
    wells = list(project.wells.values())
    if not replace and (described := described_wells(wells)):
        raise LithoscopeError(
            f"Rock types would take the place of the core descriptions of {list_first_few(described)}. "
            "Allow that with replace=True or --replace core, and keep the old project."
        )
    types, plugs = find_rock_types(project, index, limits, porosity, permeability)
    refuse_impossible_porosity(plugs)
    warn_of(plugs.remarks)
    labelled = [new for well in wells if (new := types.label_core(well, plugs.x, plugs.y)) is not well]
    return project.with_wells(labelled).with_scheme(types.scheme, keep=True)


def find_rock_types(
    project: Project, index: str, limits: Sequence[float], porosity: str, permeability: str
) -> tuple[RockTypes, PlugSamples]:
    """The rock types, and the selected plugs."""
    plugs = gather_porosity_and_permeability(
        list(project.wells.values()),
        porosity,
        permeability,
        lambda well: np.zeros(well.row_count, int),
        project.selection,
    )
    return RockTypes.of(index, limits, plugs), plugs


def described_wells(wells: Sequence[Well]) -> list[str]:
    """The names of those whose core facies could not be made again from their plugs."""
    return [well.name for well in wells if not all(map(is_rock_type, well.core.descriptions.labels))]
