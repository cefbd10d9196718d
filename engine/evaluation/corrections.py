"""Taking up the correction that a review offers for a miscalibrated log."""

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.learning.facies.log_checks import Correction
from lithoscope.engine.logs.processing.edited_values import READY_MADE, edit_as
from lithoscope.engine.logs.processing.editing import edit_log
from lithoscope.engine.logs.roles.values import has_role
from lithoscope.engine.wells.well import LogEdit, Well


def correct_log(well: Well, correction: Correction | None) -> Well:
    """The well with a review's `correction` as a gain-and-offset edit. Given None, the well as it is."""
    if correction is None:
        return well
    role, gain, offset = correction
    if has_role(well, role):
        return edit_log(well, role, "gain", gain=gain, offset=offset)
    # The log may be there only as a part of a ready-made PHI and N-D.
    forms = [form for form in READY_MADE if role in ("NPHI", "RHOB") and has_role(well, form)]
    if not forms:
        raise LithoscopeError(f"{well.name} has no {role} to correct. Review the well again.")
    for form in forms:
        moved = edit_as(form, LogEdit(role, "gain", gain=gain, offset=offset))
        well = edit_log(well, form, "gain", gain=gain, offset=moved.offset)
    return well
