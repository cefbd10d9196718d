"""Taking up the correction that a review offers for a miscalibrated log."""

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.learning.log_checks import DENSITY_PER_POROSITY, Correction
from lithoscope.engine.logs.editing import edit_log
from lithoscope.engine.wells.well import Well

# A well may carry a tool's reading in other forms too. Each moves by so much for one unit of the tool's own.
_FORMS = {
    "NPHI": {"PHI": 50.0, "N-D": 100.0},
    "RHOB": {
        "DPHI": 1 / DENSITY_PER_POROSITY,
        "PHI": 50 / DENSITY_PER_POROSITY,
        "N-D": -100 / DENSITY_PER_POROSITY,
    },
}


def correct_log(well: Well, correction: Correction | None) -> Well:
    """The well with a review's `correction` as a gain-and-offset edit. Given None, the well as it is."""
    if correction is None:
        return well
    forms = {correction.role: 1.0, **_FORMS.get(correction.role, {})}
    if not (roles := [role for role in forms if role in well.roles and well.roles[role].curve]):
        raise LithoscopeError(f"{well.name} has no {correction.role} to correct. Review the well again.")
    for role in roles:
        well = edit_log(well, role, "gain", gain=correction.gain, offset=correction.offset * forms[role])
    return well
