"""What is made of core plugs, for the window, the command line and scripts alike."""

import warnings

import numpy as np

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.base.errors import LithoscopeWarning
from lithoscope.engine.logs.inputs.parameter_values import FaciesCategories, facies_called
from lithoscope.engine.project.project import Project
from lithoscope.engine.summaries.permeability_curve import PermeabilityCurve
from lithoscope.engine.summaries.plug_fits import gather_porosity_and_permeability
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
    for remark in curve.remarks:
        warnings.warn(remark, LithoscopeWarning, stacklevel=2)
    return changed


def fit_permeability_curve(
    project: Project, porosity: str, permeability: str, log_porosity: str
) -> PermeabilityCurve:
    """By the facies that its formula will read: those of the run in use, or else of the core."""
    scheme = project.run_in_use.model.scheme if project.run_in_use else project.core_scheme
    names = [facies.name for facies in scheme.facies] if scheme else []

    def labels_of(well: Well) -> Ints:
        own = FaciesCategories.of(well)
        found = [scheme and facies_called(scheme, name) for name in own.names]
        places = [names.index(facies.name) if facies else len(names) for facies in found]
        return np.array([*places, len(names)])[own.positions]

    wells = list(project.wells.values())
    plugs = gather_porosity_and_permeability(wells, porosity, permeability, labels_of, project.selection)
    return PermeabilityCurve.fit(plugs, names, log_porosity)


def with_permeability_curve(project: Project, curve: PermeabilityCurve, name: str) -> Project:
    """No row of an earlier fit is kept, as it would outrank the new row for all facies."""
    cells = curve.cells(name)
    parameters = project.parameters.without({cell.name for cell in cells}).with_cells(cells)
    return project.with_parameters(parameters, alone=True).with_formula(curve.formula(name))
