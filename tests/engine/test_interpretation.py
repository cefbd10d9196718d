from dataclasses import replace

import numpy as np
import pytest
from well_changes import environments_of, with_columns, with_environments, with_paint

from lithoscope.engine import (
    Project,
    Recipe,
    classify_wells,
    demo_reservoir,
    evaluate,
    export_wells,
    load_scheme,
    open_wells,
    train,
    with_role,
)
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.formats.las.legend import exported_logs
from lithoscope.engine.logs.inputs.values import input_values, measured_values
from lithoscope.engine.logs.processing.bad_hole import left_out_mask
from lithoscope.engine.logs.processing.normalisation import normalisation_to
from lithoscope.engine.summaries.statistics import facies_statistics
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.curve import Heading, Samples
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.engine.wells.well import Assignment, Exclusions, Top, Well
from lithoscope.engine.wells.zones import in_zones, with_tops

SCHEME = Scheme("two", (Facies(1, "Shale", "#000000"), Facies(2, "Sand", "#ffffff", key=True)))


def small_well(depth, **curves):
    units = {"GR": "API", "CALI": "in", "BS": "in", "DRHO": "g/cm3"}
    samples = Samples(
        np.array(depth, float), {name: np.array(values, float) for name, values in curves.items()}
    )
    roles = {name: Assignment(name, units[name]) for name in curves}
    return Well.from_log_set(
        "Teasel",
        "m",
        LogSet(Heading("DEPT", "M"), {name: Heading(name) for name in curves}, samples),
        roles=roles,
    )


def test_nm_m_and_rpos_follow_the_tops():
    well = with_environments(small_well(range(7)), {"a": False, "b": True})
    well = with_tops(well, [Top("BASE", 6), Top("A", 1), Top("B", 5)])
    np.testing.assert_array_equal(input_values(well, "NM-M"), [np.nan, 1, 1, 1, 1, 2, np.nan])
    np.testing.assert_array_equal(input_values(well, "RPos"), [np.nan, 1, 0.75, 0.5, 0.25, 1, np.nan])


def test_paint_overlays_and_erases():
    edits = Intervals().paint(0, 10, "Sand").paint(4, 6, "Shale").paint(8, 12, "")
    assert list(edits) == [(0, 4, "Sand"), (4, 6, "Shale"), (6, 8, "Sand")]


def test_bad_hole_is_left_out():
    well = small_well(range(4), CALI=[8.5, 12, 9, 8.6], BS=[8.5] * 4, DRHO=[0, 0, -0.2, np.nan])
    for rules, expected in (Exclusions(washout=2), [1]), (Exclusions(density_correction=0.15), [2]):
        assert np.flatnonzero(left_out_mask(replace(well, exclusions=rules))).tolist() == expected
    no_bit_size = replace(with_role(well, "BS", None), exclusions=Exclusions(washout=2))
    assert np.flatnonzero(left_out_mask(no_bit_size)).tolist() == [1]


def test_normalising_matches_the_reference_in_the_chosen_zone_alone(field):
    reference, zone = field[0], field[0].tops[1].name
    well = field[1].with_settings(
        normalisations=(normalisation_to(reference, "GR", measured_values(reference, "GR"), [zone]),),
    )
    inside, after = in_zones(well, [zone]), input_values(well, "GR")
    wanted = np.percentile(input_values(reference, "GR")[in_zones(reference, [zone])], (10, 90))
    np.testing.assert_allclose(np.percentile(after[inside], (10, 90)), wanted)
    np.testing.assert_array_equal(after[~inside], well.values("GR")[~inside])


def test_a_model_normalises_new_wells_as_it_did_its_own(field, scheme):
    normalisation = normalisation_to(field[0], "GR", measured_values(field[0], "GR"))
    project = Project().with_wells(field[:4]).with_normalisation("GR", normalisation)
    run = evaluate(project.wells.values(), Recipe("bayes"), scheme)
    new = field[9]
    columns = {**new.samples.columns, "GR": 1.5 * new.values("GR") + 20}
    miscalibrated = with_columns(new, **columns)
    np.testing.assert_array_equal(run.model.classify(miscalibrated).codes, run.model.classify(new).codes)
    assert field[0].key not in run.held_out  # its log set the scale


def test_statistics_by_facies():
    well = replace(
        small_well(range(5), GR=[100, 120, 20, 40, 70]),
        core=Core(Intervals().paint(0, 2, "1").paint(2, 4, "Sand")),
    )
    rows = facies_statistics([well], SCHEME, ["GR"]).to_numpy(object)
    assert [list(row[:3]) for row in rows] == [["All", 4, 70], ["Shale", 2, 110], ["Sand", 2, 30]]
    assert rows[1][3] == pytest.approx(200**0.5)


def test_merging_facies_keeps_their_labels_and_neighbours(scheme):
    merged = scheme.merge_facies([4, 5], "Mud")
    assert [merged.code_of(label) for label in ("4", "5", scheme[5].name, "mud")] == [4] * 4
    assert merged[4].neighbours == (3, 6, 7) and 4 in merged[7].neighbours


@pytest.fixture
def project(field, run):
    return (
        Project().with_wells(field).with_runs([run]).with_results(run.key, classify_wells(run.model, field))
    )


def test_a_result_is_stale_only_when_its_inputs_change(project, run, field, tmp_path):
    well = field[9]
    moved = with_tops(well, [top._replace(depth=top.depth + (n == 2)) for n, top in enumerate(well.tops)])
    harmless = with_environments(
        with_paint(well, Intervals().paint(0, 1e5, "3"), run.model.scheme),
        {**environments_of(well), "other": True},
    )
    assert not project.with_wells([harmless]).is_stale(run.key, well.key)
    for changed in (
        moved,
        with_role(well, "RT", None),
        replace(well, exclusions=Exclusions(zones=(well.tops[0].name,))),
    ):
        stale = project.with_wells([changed])
        assert stale.is_stale(run.key, well.key) and stale.final_codes(run.key, well.key) is None
        with pytest.raises(LithoscopeError, match="have changed"):
            export_wells(stale, run.key, [changed], tmp_path)
    assert not list(tmp_path.iterdir())


def test_edits_survive_classifying_again_and_are_marked_in_the_export(project, run, field, tmp_path):
    well = with_paint(
        field[9],
        Intervals().paint(field[9].depth[3], field[9].depth[9], run.model.scheme[8].name),
        run.model.scheme,
    )
    project = project.with_wells([well]).with_results(run.key, classify_wells(run.model, [well]))
    export_wells(project, run.key, [well], tmp_path)
    (log,) = exported_logs(open_wells(tmp_path)[0]).values()
    assert np.flatnonzero(log.edited).tolist() == list(range(3, 9)) and (log.codes[3:9] == 8).all()
    assert (project.facies_log(run.key, well.key).codes[3:9] != 8).all()


def test_an_export_never_replaces_a_file_that_is_not_an_export(project, run, field, tmp_path):
    theirs = tmp_path / f"{field[9].name}.las"
    theirs.write_text("someone's only copy")
    for _ in range(2):
        notes = export_wells(project, run.key, field[9:], tmp_path)
    assert theirs.read_text() == "someone's only copy" and "is another file" in notes[0]
    assert len(list(tmp_path.iterdir())) == 2


def test_new_names_reach_a_run_but_a_merge_waits_for_training(project, run, scheme, field):
    renamed = replace(scheme, facies=(replace(scheme.facies[0], name="Loess"), *scheme.facies[1:]))
    edited = project.with_scheme_edited(scheme, renamed, {})
    assert edited.facies_log(run.key, field[0].key).scheme[1].name == "Loess"
    merged = project.with_scheme_edited(scheme, scheme.merge_facies([1, 2]), {2: 1})
    assert len(merged.scheme.facies) == 7 and merged.runs[run.key].model.scheme == scheme


def test_paint_made_before_the_facies_had_names_still_counts(scheme):
    unnamed = Scheme.from_labels(["10", "Facies 2", "sand", "SAND"])
    assert [(facies.code, facies.name) for facies in unnamed.facies] == [
        (2, "Facies 2"),
        (10, "Facies 10"),
        (11, "SAND"),
    ]
    assert scheme.code_of(unnamed[2].name) == 2


def test_a_scheme_that_numbers_the_rocks_otherwise_does_not_rename_a_runs_facies():
    project = Project().with_wells(demo_reservoir())
    run, other = Run(train(project.wells.values(), Recipe("bayes"))), load_scheme("clayey-reservoir")
    assert run.model.scheme.codes == other.codes and run.model.scheme[1].name != other[1].name
    edited = project.with_runs([run]).with_scheme_edited(project.core_scheme, other, {})
    assert edited.scheme == other and edited.runs[run.key].model.scheme == run.model.scheme
