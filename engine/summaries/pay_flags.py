"""Which samples of a well are net, net reservoir and net pay. A flag is 1, 0, or NaN where it is unknown."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from lithoscope.engine.base.arrays import Floats, Mask
from lithoscope.engine.base.errors import LithoscopeError, MissingCurve
from lithoscope.engine.logs.inputs.expressions import both
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.standard import standard_input
from lithoscope.engine.logs.inputs.values import InputReader
from lithoscope.engine.logs.processing.bad_hole import left_out_mask
from lithoscope.engine.logs.roles.values import role_curves
from lithoscope.engine.logs.vertical import depth_references, vertical_depth
from lithoscope.engine.summaries.pay_options import PayOptions
from lithoscope.engine.summaries.zone_slices import slice_zones
from lithoscope.engine.wells.curve import has_value
from lithoscope.engine.wells.depths import METRES, TOLERANCE, stretch_numbers
from lithoscope.engine.wells.final_facies import FaciesSource, facies_in_use
from lithoscope.engine.wells.settings import Formula
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import ZONE_INPUTS

LEVELS = ("Net", "Net reservoir", "Net pay")
"""Each is a part of the one before."""
FLAGS = ("NET_FLAG", "RES_FLAG", "PAY_FLAG")
"""The names of their flags, as curves."""
_WELLS_TRIED = 12


class PayFlags:
    """What is known of each sample of one well, which has been given its `facies_in_use`."""

    def __init__(self, well: Well, options: PayOptions, net_facies: Mask | None) -> None:
        assert well.facies_in_use
        self.well, self._options, scheme = well, options, well.facies_in_use.scheme
        self.codes, self.sources = well.facies_in_use.final_facies(well)
        self.positions = scheme.positions(self.codes)
        self.reader = InputReader(well)
        """Shared with the curves that are summed, so that no formula is worked out twice."""
        self.is_sound = ~left_out_mask(well)
        self.is_logged = _has_logs(well) | (self.positions >= 0)
        self.remarks: list[str] = []
        net_facies = np.zeros(len(scheme.facies), bool) if net_facies is None else net_facies
        # Paint vouches for the facies of rock that is left out, but not for its logs.
        is_trusted = self.is_sound | (self.sources == FaciesSource.PAINT)
        has_say = (self.is_logged if net_facies.all() else self.positions >= 0) & is_trusted
        self.could_be_net = has_say if net_facies.all() else has_say & net_facies[self.positions]
        """Where the rock is of a net facies, and is not left out."""
        self.is_known = options.cut_offs.can_judge(well) & (self.is_sound | (not options.cut_offs))
        """Where it is known whether the rock passes the cut-offs for net."""
        self.passes = options.cut_offs.mask(well) & self.is_known
        self.is_unjudged = self.could_be_net & ~self.is_known
        """Where it could be net, but lacks a log that a cut-off needs."""
        net = self.drop_thin_beds(
            np.where(has_say & ~self.is_unjudged, self.could_be_net & self.passes, np.nan)
        )
        reservoir = self._narrow(net, [self._judge(options.reservoir)])
        pay = self._narrow(
            reservoir, [self._judge(options.pay), self._find_above(options.water_contact, 1.0)]
        )
        self.levels = net, reservoir, pay
        self.is_gas = self._find_above(options.gas_contact, 0.0)
        """None if there is no gas contact."""
        if options.water_contact and options.gas_contact:
            water, gas = map(self._contact_depths, options.contacts)
            if (gas > water).any():
                raise LithoscopeError(
                    f"In {well.name}, the gas contact lies below the water contact. Swap them."
                )

    @property
    def reference(self) -> str:
        """That of its thicknesses. TVDSS gives the same ones as TVD, and may need no elevation."""
        wanted = self._options.depth
        return "TVDSS" if wanted == "TVD" and depth_references(self.well) == ("MD", "TVDSS") else wanted

    @cached_property
    def thickness(self) -> Floats:
        """Of each sample, whatever its zone."""
        whole = slice_zones(replace(self.well, tops=()), Selection(), self.reference, 0.0)[0]
        return whole.by_sample(self.well.row_count)

    def drop_thin_beds(self, flag: Floats) -> Floats:
        """A thin bed beside unknown rock may be thick enough, and so is unknown too."""
        if not self._options.min_bed:
            return flag
        is_flagged = flag == 1
        is_thin, stays_thin = self._find_thin(is_flagged), self._find_thin(flag != 0)
        return np.where(is_flagged & is_thin, np.where(stays_thin, 0.0, np.nan), flag)

    def _find_thin(self, mask: Mask) -> Mask:
        """The samples of runs that are too thin. A bed reaches across a top, but not across a gap."""
        is_new_run = (mask[1:] != mask[:-1]) | (np.diff(stretch_numbers(self.well.depth)) > 0)
        runs = np.append(0, np.cumsum(is_new_run))
        return np.bincount(runs, self.thickness)[runs] < self._options.min_bed / self.well.metres - TOLERANCE

    def _narrow(self, flag: Floats, conditions: list[Floats | None]) -> Floats:
        narrowed = flag
        for condition in conditions:
            narrowed = narrowed if condition is None else both(narrowed, condition)
        return flag if narrowed is flag else self.drop_thin_beds(narrowed)

    def _judge(self, cut_off: str) -> Floats | None:
        if not cut_off:
            return None
        passes = self.reader.compute(self._options.formula_of(cut_off)).values
        if (passes % 1 > 0).any():
            raise LithoscopeError(f'"{cut_off}" is not a condition. Give it a limit, as in SW < 0.5.')
        return np.where(self.is_sound, passes, np.nan)

    def _find_above(self, text: str, where_none: float) -> Floats | None:
        """A flag of the rock above a contact. `where_none` holds where the parameters give no contact."""
        if not text:
            return None
        well, formula = self.well, self._options.contact_of(text)
        contact = self._contact_depths(formula)
        if np.isnan(contact).all():
            self.remarks.append(f"The parameters give it no {text}.")
            return np.full(well.row_count, where_none)
        if "TVDSS" not in depth_references(well):
            self.remarks.append("It has no TVDSS, so the contact cannot be placed.")
            return np.where(np.isnan(contact), where_none, np.nan)
        depth = vertical_depth(well, "TVDSS")
        if 0 < np.min(depth, where=~np.isnan(depth), initial=np.inf) <= -np.nanmin(contact):
            raise LithoscopeError(
                f"The contact {text} is negative, and so above sea level, but {well.name} is logged below "
                "it. TVDSS is positive downward: drop the sign."
            )
        return np.where(np.isnan(contact), where_none, np.where(np.isnan(depth), np.nan, depth < contact))

    def _contact_depths(self, formula: Formula) -> Floats:
        """In the well's own unit."""
        metres = METRES.get(formula.depth_unit, self.well.metres)
        return self.reader.compute(formula).values * (metres / self.well.metres)


def try_options(options: PayOptions, wells: Sequence[Well]) -> None:
    """Refuse at once a cut-off or a contact that the first few wells show to be impossible."""
    for well in wells[:_WELLS_TRIED] if options.reservoir or options.pay or options.contacts else ():
        if facies := facies_in_use(well):
            with suppress(MissingCurve):  # a fault of that well alone
                PayFlags(replace(well, facies_in_use=facies), replace(options, min_bed=0.0), None)


def _has_logs(well: Well) -> Mask:
    """Where any log of the rock has a value. Depth and position are no logs."""
    roles = {curve: role for role in well.roles for curve in role_curves(well, role)}
    curves = [curve for curve, role in roles.items() if standard_input(role) and role not in ZONE_INPUTS]
    found = np.zeros(well.row_count, bool)
    for curve in curves or set(well.headings) - {well.core.curve, *roles}:
        found |= has_value(well.values(curve))
    return found
