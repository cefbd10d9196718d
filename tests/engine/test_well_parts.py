"""Whatever a well holds survives merging, splitting, reloading and a change of depth unit."""

import random
from dataclasses import fields, replace

import numpy as np
import pytest
from las_samples import made, noted
from well_changes import shift_all

from lithoscope.engine import combine_wells, edit_log, open_wells, splice_runs, split_well, with_role
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.learning.input_choice import refuse_facies_as_input
from lithoscope.engine.logs.inputs.values import input_for
from lithoscope.engine.logs.merging.parts import PARTS
from lithoscope.engine.logs.merging.wells import merge_wells
from lithoscope.engine.logs.roles.values import curve_values, role_values
from lithoscope.engine.wells.core import Core, CoreShift, Measurement, Photo, Plugs
from lithoscope.engine.wells.cored_well import with_core_curve
from lithoscope.engine.wells.curve import Heading, Samples
from lithoscope.engine.wells.depths import METRES
from lithoscope.engine.wells.intervals import Interval, Intervals
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.paint import Paint, painted_labels
from lithoscope.engine.wells.parameters import ParameterTable
from lithoscope.engine.wells.settings import FieldSettings, Formula, Normalisation
from lithoscope.engine.wells.survey import Survey
from lithoscope.engine.wells.well import Alias, Assignment, Exclusions, Location, Top, Well

STEP_M = 0.1524
UWI = "UWI. 15-067-20311 :"


def logged(name, first_row, rows=400, unit="m", **columns):
    """A well with a gamma ray, whose rows are counted from 1000 m."""
    depth = ((1000 + STEP_M * np.arange(first_row, first_row + rows)) / METRES[unit]).round(6)
    columns = {"GR": np.random.default_rng(first_row).uniform(30, 120, rows), **columns}
    logs = LogSet(Heading("DEPT", unit), {each: Heading(each) for each in columns}, Samples(depth, columns))
    roles = {"GR": Assignment("GR", "API")}
    return Well.from_log_set(name, unit, logs, roles=roles, sources=(f"/{name}.las",))


def beds(*items):
    return Intervals(tuple(Interval(*each) for each in items))


def plugs(depth, unit="%", **measured):
    measurements = {
        name: Measurement(unit, np.array(values, float), np.zeros(len(values), bool))
        for name, values in measured.items()
    }
    return Plugs(np.array(depth, float), measurements)


def filled(name, first_row, unit, rng):
    """A well with something in every part, all of it inside its own logs."""
    well = logged(name, first_row, unit=unit, **{f"{name}_X": np.arange(400) / 7})
    top, metre = float(well.depth[0]), 1 / METRES[unit]

    def depths(count):
        return [top + each * metre for each in sorted(rng.sample(range(5, 55), count))]

    def some_beds():
        edges = depths(4)
        return beds((*edges[:2], f"{name} sand"), (*edges[2:], f"{name} shale"))

    groups, formations = (
        (Top(f"{name} {n} {level}", at) for n, at in enumerate(depths(2))) for level in "GF"
    )
    levels = {"Group": tuple(groups), "Formation": tuple(formations)}
    well = edit_log(well, "GR", "gain", *depths(2), offset=rng.randint(1, 9))
    well = edit_log(well, f"{name}_X", "shift", shift=round(3 * STEP_M * metre, 6))
    return replace(
        well,
        uwi="15-067-20311",
        aliases=(Alias(f"{name}_GROUP", (f"{name}_X",)),),
        exclusions=Exclusions(
            (f"{name} 0 F",), (tuple(depths(2)),), 2.0, 0.15, ((depths(1)[0], 8.5),), False
        ),
        tops=levels["Formation"],
        levels=levels,
        level="Formation",
        core=Core(
            some_beds(),
            plugs=plugs(depths(4), Por=rng.sample(range(5, 30), 4)),
            shifts=(CoreShift(top + metre, top + 58 * metre, rng.choice([-1.5, 1, 2]) * metre, True),),
            photos=(Photo(*depths(2), f"{name}.jpg", 0, 0),),
        ),
        location=Location(500.0, 700.0),
        survey=Survey(np.array([0.0, 2000]) * metre, np.array([0.0, 1900]) * metre),
        elevation=25 * metre,
        paint=(Paint(None, some_beds()),),
        settings=FieldSettings(
            ParameterTable.of_environments({name.lower(): True}),
            (Formula(f"{name}_F", "GR / 2"),),
            (Normalisation(f"{name}_X", name, (("", 1.0, 2.0),)),),
        ),
        tables=(f"/{name}.csv",),
        notes=(f"A note on {name}.",),
    )


def at_depths(well):
    """All that lies at a depth, other than tops, at its log depth in metres."""

    def fact(what, *depths):
        return what, *(round(float(depth) * well.metres, 3) + 0.0 for depth in depths)

    core = well.core.at_log_depth()
    found = [fact(("core", label), top, base) for top, base, label in core.descriptions]
    found += [fact(("paint", label), top, base) for top, base, label in painted_labels(well.paint)]
    found += [fact(photo.name, photo.top, photo.base) for photo in core.photos]
    found += [fact(("shift", each.fitted), *each[:3]) for each in well.core.shifts]
    found += [fact("left out", *ends) for ends in well.exclusions.ranges]
    found += map(fact, core.plugs.measurements["Por"].values.tolist(), core.plugs.depth)
    found += map(fact, role_values(well, "GR").round(6).tolist(), well.depth)
    for name in [name for name in well.headings if name.endswith("_X")]:
        values = curve_values(well, name)
        rows = np.flatnonzero(~np.isnan(values))[:390]  # a shift carries the last few past its own logs
        found += [fact((name, values[row]), well.depth[row]) for row in rows]
    return sorted(map(repr, found))


def of_whole_well(well):
    def metres(depth):
        return round(depth * well.metres, 3)

    rules, levels = well.exclusions, {**well.levels, well.level: well.tops}
    return {
        *((level, top.name, metres(top.depth)) for level, tops in levels.items() for top in tops),
        *((metres(top), size) for top, size in rules.bit_sizes),
        *rules.zones,
        (rules.washout, rules.density_correction, rules.screen),
        (well.uwi, well.level, well.location, metres(well.elevation), metres(well.survey.tvd[-1])),
        *well.aliases,
        *well.settings.parameters.cells,
        *well.settings.normalisations,
        *map(repr, well.formulas),
        *well.tables,
    }


def test_every_field_belongs_to_exactly_one_part():
    expected = [each.name for each in fields(Well)]
    expected += [f"core.{each.name}" for each in fields(Core)]
    expected += [f"exclusions.{each.name}" for each in fields(Exclusions)]
    assert sorted(name for part in PARTS for name in part.fields) == sorted(expected)


@pytest.mark.parametrize("seed", range(20))
def test_merging_loses_nothing_and_splitting_gives_each_half_its_own(seed):
    rng = random.Random(seed)
    units = rng.sample(["m", "ft"], 2)
    wells = [filled("Upper", 0, units[0], rng), filled("Lower", rng.choice([400, 450]), units[1], rng)]
    for first, second in wells, wells[::-1]:
        well = combine_wells(first, second)
        assert (well.name, well.key, well.depth_unit) == (first.name, first.key, first.depth_unit)
        assert at_depths(well) == sorted(at_depths(first) + at_depths(second))
        assert of_whole_well(well) == of_whole_well(first) | of_whole_well(second)
        assert set(well.notes) == {*first.notes, *second.notes, f"Merged with {second.name}.las."}
        for half, source in zip(split_well(well), (first, second), strict=True):
            assert (at_depths(half), half.sources) == (at_depths(source), source.sources)
            assert of_whole_well(half) == of_whole_well(well)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("unit", ["m", "ft"])
def test_a_well_merged_with_its_copy_in_either_unit_is_unchanged(seed, unit):
    well, copy = (filled("A", 0, each, random.Random(seed)) for each in ("m", unit))
    merged = combine_wells(well, copy)
    assert (at_depths(merged), of_whole_well(merged)) == (at_depths(well), of_whole_well(well))
    assert (merged.notes, merged.log_edits) == (well.notes, well.log_edits)


def test_a_bare_well_takes_all_that_the_second_holds():
    second = filled("B", 400, "ft", random.Random(0))
    well = combine_wells(logged("A", 0), second)
    assert of_whole_well(well) == of_whole_well(second) and set(at_depths(second)) < set(at_depths(well))


def test_where_wells_conflict_the_first_wins_and_a_note_says_so():
    def interpreted(name, label, number):
        return replace(
            logged(name, 0),
            tops=(Top("A", 1000 + number), Top(label, 1020 + number), Top("C", 1040)),
            core=Core(
                beds((1010, 1020, label)),
                plugs=plugs([1011], Por=[number]),
                shifts=(CoreShift(1010, 1020, number),),
                photos=(Photo(1010, 1011, label, 0, 0),),
            ),
            paint=(Paint(None, beds((1030, 1040, label))),),
            exclusions=Exclusions(washout=number, bit_sizes=((-np.inf, 8.0 + number),)),
            elevation=10.0 * number,
            settings=FieldSettings(formulas=(Formula("F", f"GR * {number}"),)),
        )

    first = interpreted("A", "sand", 1.0)
    well = combine_wells(first, interpreted("B", "shale", 2.0))
    assert at_depths(well) == at_depths(first)
    for name in "tops", "exclusions", "elevation", "formulas":
        assert getattr(well, name) == getattr(first, name)
    words = "tops", "core (", "plugs", "core shifts", "photo", "paint", "limit", "bit", "elevation", "formula"
    assert [word for word in words if not noted(well, f"B.las differs in its {word}")] == []


@pytest.mark.parametrize("order", [1, -1])
def test_a_note_says_that_one_well_s_washout_limit_now_reaches_the_other(order):
    def with_caliper(name, first_row):
        return with_role(logged(name, first_row, CALI=np.linspace(8.5, 9, 400)), "CALI", "CALI", "in")

    ruled = replace(with_caliper("B", 400), exclusions=Exclusions(washout=2.0))
    well = combine_wells(*[with_caliper("A", 0), ruled][::order])
    assert well.exclusions.washout == 2 and noted(well, "limit of washout of B.las now applies to A.las")
    assert not noted(combine_wells(*[logged("A", 0), ruled][::order]), "now applies")


@pytest.mark.parametrize("order", [1, -1])
def test_overlapping_core_is_joined_and_shifted_once(order):
    shifted = Core(
        beds((1010, 1020, "sand")),
        plugs=plugs([1011, 1015], Por=[10, 20]),
        shifts=(CoreShift(1010, 1030, 2.0, True),),
    )
    plain = Core(beds((1015, 1020, "sand"), (1020, 1030, "shale")), plugs=plugs([1015, 1025], Por=[20, 30]))
    well = combine_wells(
        *[replace(logged("A", 0), core=shifted), replace(logged("B", 9), core=plain)][::order]
    )
    core = well.core.at_log_depth()
    labels = [
        core.descriptions.items[at].label for at in core.descriptions.index_at(np.r_[1012.0, 1021, 1031])
    ]
    assert labels == ["sand", "sand", "shale"] and well.core.shifts == shifted.shifts
    assert core.plugs.depth.tolist() == [1013, 1017, 1027]
    assert core.plugs.measurements["Por"].values.tolist() == [10, 20, 30]
    assert not noted(well, "differs in") and noted(well, "takes the shifts") == (order < 0)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("held", [{"plugs": None}, {"descriptions": Intervals()}, {}])
def test_core_that_is_at_log_depth_already_is_neither_doubled_nor_shifted_again(order, held):
    described = beds((1010, 1015, "sand"), (1015, 1020, "shale"))
    core = Core(described, "", plugs([1011, 1014, 1018], Por=[10, 20, 30]), (CoreShift(1010, 1020, 2.0),))
    wells = (
        replace(logged("A", 0), core=core),
        replace(logged("B", 9), core=replace(core.at_log_depth(), **held)),
    )
    merged = combine_wells(*wells[::order]).core.at_log_depth()
    assert merged.descriptions == core.facies and merged.plugs.depth.tolist() == [1013, 1016, 1020]


@pytest.mark.parametrize("order", [1, -1])
def test_the_shifts_of_plugs_do_not_move_a_curve_of_facies(order):
    curved = with_core_curve(logged("A", 0, F=np.arange(400.0) // 50), "F")
    sampled = Core(plugs=plugs([1011], Por=[10]), shifts=(CoreShift(1010, 1020, 2.0),))
    core = combine_wells(*[curved, replace(logged("B", 9), core=sampled)][::order]).core
    assert (core.curve, core.facies) == ("F", curved.core.facies)
    assert core.to_log_depth(core.plugs.depth) == [1013]


def test_one_shift_for_all_depths_moves_only_its_own_core():
    upper = replace(logged("A", 0), core=Core(beds((1010, 1020, "sand")), shifts=shift_all(2.0)))
    lower = replace(logged("B", 400), core=Core(beds((1070, 1080, "shale"))))
    assert list(combine_wells(upper, lower).core.facies) == [(1012, 1022, "sand"), (1070, 1080, "shale")]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("offsets", [(5, 5), (5, 7), (0, 7), (5, 0)])
def test_each_run_has_its_own_edits_once_where_runs_overlap(order, offsets):
    gamma = np.where(np.arange(400) // 10 == 35, np.nan, np.linspace(40, 90, 400))
    wells = logged("A", 0, GR=gamma), logged("B", 300)
    upper, lower = (
        edit_log(w, "GR", "gain", offset=by) if by else w for w, by in zip(wells, offsets, strict=True)
    )
    expected = np.append(role_values(upper, "GR"), np.full(300, np.nan))
    expected[300:] = np.where(np.isnan(expected[300:]), role_values(lower, "GR"), expected[300:])
    np.testing.assert_allclose(role_values(combine_wells(*[upper, lower][::order]), "GR"), expected)


def test_the_users_order_of_the_seconds_runs_is_kept():
    second = splice_runs(combine_wells(logged("B", 400), logged("C", 600)), "GR", ["GR:2", "GR"])
    well = combine_wells(logged("A", 0), second)
    np.testing.assert_array_equal(role_values(well, "GR")[400:], role_values(second, "GR"))


@pytest.mark.parametrize("order", [1, -1])
def test_each_run_keeps_the_bit_size_that_was_typed_for_it(order):
    sizes = (logged("A", 0), 12.25), (logged("B", 350), 8.5)
    wells = [replace(well, exclusions=Exclusions(bit_sizes=((-np.inf, size),))) for well, size in sizes]
    assert combine_wells(*wells[::order]).exclusions.bit_sizes == ((-np.inf, 12.25), (1060.96, 8.5))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("start", [1015, 1020, 1023])
def test_a_zone_carries_on_from_one_files_column_to_the_next(order, start, tmp_path):
    wells = []
    for first in 1000, start:
        rows = (
            f"A-1,{depth},{depth % 37 + 40},{'ABC'[(depth >= 1010) + (depth >= 1030)]}\n"
            for depth in range(first, first + 20)
        )
        (tmp_path / f"{first}.csv").write_text("Well,Depth (m),GR,Formation\n" + "".join(rows))
        wells += open_wells(tmp_path / f"{first}.csv")
    well = combine_wells(*wells[::order])
    assert well.tops == (("A", 1000), ("B", 1010), ("C", 1030), ("BASE", start + 20))
    assert not noted(well, "differs in")


def test_a_split_cuts_beds_where_the_logs_change_hands():
    well, across = combine_wells(logged("A", 0), logged("B", 400)), beds((1050, 1070, "sand"))
    core = Core(across, plugs=plugs([1055, 1060], Por=[10, 20]), shifts=(CoreShift(1050, 1070, 2.0),))
    halves = split_well(replace(well, core=core, paint=(Paint(None, across),)))
    paint = [painted_labels(half.paint).items[0][:2] for half in halves]
    np.testing.assert_allclose(paint, [(1050, 1060.96), (1060.96, 1070)])
    np.testing.assert_allclose(
        [h.core.facies.items[0][:2] for h in halves], [(1052, 1060.96), (1060.96, 1072)]
    )
    assert [half.core.plugs.depth.tolist() for half in halves] == [[1055], [1060]]


def test_where_files_overlap_core_goes_with_the_one_that_it_came_in():
    cored = with_core_curve(logged("B", 0, GR=np.linspace(40, 90, 400), F=np.arange(400.0) // 50), "F")
    first, second = split_well(combine_wells(logged("A", 0), cored))
    assert (first.core, second.core) == (Core(), cored.core)


def test_reloading_one_of_two_files_leaves_each_curve_its_name_and_its_edits(tmp_path):
    upper = made(tmp_path, {"SIGMA.CU": [10.5, 11, 12]}, items=UWI)
    lower = made(tmp_path, {"SIGMA.CU": [20.5, 21, 22]}, [101.5, 102, 102.5], items=UWI)
    known = edit_log(merge_wells([], [upper, lower])[0], "SIGMA:2", "gain", offset=100)
    path = tmp_path / "0.las"
    path.write_text(path.read_text().replace("10.5", "15.5").replace(UWI, f"{UWI}\nEKB.FT 30 :"))
    (well,) = merge_wells([known], open_wells(path))
    assert curve_values(well, "SIGMA").tolist() == [15.5, 11, 12, 120.5, 121, 122]
    assert well.elevation == 30 and split_well(well)[0].sources == upper.sources


def test_reloading_keeps_every_part(tmp_path):
    work, read = filled("A", 0, "ft", random.Random(0)), made(tmp_path, {"GR.API": [45.5, 60, 75]}, items=UWI)
    known = replace(work, name=read.name, log_sets=read.log_sets, sources=read.sources, log_edits=())
    path = tmp_path / "0.las"
    path.write_text(path.read_text().replace("45.5", "49.5"))
    (well,) = merge_wells([known], open_wells(path))
    assert well.values("GR")[0] == 49.5 and of_whole_well(well) == of_whole_well(known)
    assert (well.core, well.paint, well.exclusions) == (known.core, known.paint, known.exclusions)


def test_a_role_chosen_by_hand_for_a_copy_goes_to_the_curve_that_it_repeats():
    well, copy = (logged(name, 0, GAMMA=np.linspace(40, 90, 400)) for name in "AB")
    chosen = with_role(copy, "GR", "GAMMA")
    merged = combine_wells(well, chosen)
    assert list(merged.headings) == ["GR", "GAMMA"] and merged.roles == chosen.roles
    np.testing.assert_array_equal(role_values(merged, "GR"), well.values("GAMMA"))
    assert np.isnan(role_values(combine_wells(well, with_role(copy, "GR", None)), "GR")).all()
    assert not noted(combine_wells(merged, chosen), "differs")

    merged = combine_wells(with_role(well, "GR", "GR"), chosen)
    assert merged.roles["GR"].curve == "GR" and noted(merged, "differs in its choice of GR")


def test_a_role_chosen_for_a_copy_of_one_run_leaves_the_other_run_in_use():
    upper, lower = logged("A", 0), logged("B", 400, GAMMA=np.linspace(40, 90, 400))
    merged = combine_wells(upper, lower, with_role(lower, "GR", "GAMMA"))
    np.testing.assert_array_equal(role_values(merged, "GR"), [*upper.values("GR"), *lower.values("GAMMA")])


@pytest.mark.parametrize("mnemonic", ["LITH", "FACIES"])
def test_the_core_curves_of_both_wells_are_barred_as_inputs_even_after_a_reload(mnemonic, tmp_path):
    upper = made(tmp_path, {"GR.API": [45.5, 60, 75], "FACIES.": [1, 1, 2]}, items=UWI)
    lower = made(
        tmp_path, {"GR.API": [50.5, 65, 80], f"{mnemonic}.": [2, 3, 3]}, [102, 102.5, 103], items=UWI
    )
    merged = combine_wells(with_core_curve(upper, "FACIES"), with_core_curve(lower, mnemonic))
    path = tmp_path / "1.las"
    assert merge_wells([merged], open_wells(path)) == []
    path.write_text(path.read_text().replace("50.5", "55.5"))
    (reloaded,) = merge_wells([merged], open_wells(path))
    for well in merged, reloaded:
        _, first, _, second = well.headings
        for curve in first, second:
            with pytest.raises(LithoscopeError, match="the label, so it cannot be an input"):
                refuse_facies_as_input([well], input_for(well, curve))
        refuse_facies_as_input([well], input_for(well, "GR"))
