"""A facies stays itself through grouping, renaming, merging and training again, and so does its paint."""

from dataclasses import replace

import numpy as np
import pytest

from lithoscope import engine
from lithoscope.engine import LithoscopeError, Project, Recipe, Scheme
from lithoscope.engine.cli.main import main
from lithoscope.engine.wells.cored_well import with_core_facies
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.scheme import suggest_groups


def relabel(wells, names):
    """Core facies 1 and 2 get the first two names, and all the others the third."""

    def beds(well):
        labels = dict(zip("12", names, strict=False))
        return (bed._replace(label=labels.get(bed.label, names[2])) for bed in well.core.descriptions)

    return [with_core_facies(well, Intervals(tuple(beds(well)))) for well in wells]


def painted_codes(model, well):
    log = model.classify(well).with_paint(well)
    return None if log.edited is None else set(log.codes[log.edited])


@pytest.fixture(scope="module")
def clusters(field):
    return engine.find_electrofacies(field[:4], 6)


@pytest.mark.parametrize(
    ("labels", "count"),
    [
        (("M/W", "MW"), 2),
        (("Sm", "SM"), 2),
        (("Gmm", "GMM"), 2),
        (("MS/WS", "MSWS"), 2),
        (("Sand", "SAND"), 1),
        (("Mud", "MUD"), 1),
        (("M/W", "M-W", "M / W"), 2),
        (("F-1", "F1"), 1),
    ],
)
def test_short_codes_differ_by_case_and_strokes_but_words_do_not(labels, count):
    scheme = Scheme.from_labels(labels)
    assert len(scheme.facies) == len(set(map(scheme.code_of, labels))) == count


def test_a_lone_short_code_still_matches_in_any_case():
    assert Scheme.from_labels(["Sm", "Fl"]).code_of("SM") == 2


def test_training_keeps_twin_codes_apart_and_says_how_to_merge_them(field, tmp_path):
    wells = relabel(field[:3], ("Sm", "SM", "Fl"))
    run = engine.evaluate(wells, Recipe("bayes"))
    assert [facies.name for facies in run.model.scheme.facies] == ["Fl", "SM", "Sm"]
    assert run.model.class_counts.sum(axis=0).all() and "SM and Sm are kept apart" in run.notes[0]
    with pytest.raises(LithoscopeError, match="both SM and Sm"):
        engine.train(wells, Recipe("bayes"), Scheme.from_labels(["Sm", "Fl"]))
    (tmp_path / "merged.csv").write_text("Code,Name,Merges\n1,Fl,\n2,Sand,Sm|SM\n")
    assert engine.train(wells, Recipe("bayes"), engine.load_scheme(tmp_path / "merged.csv")).class_codes == (
        1,
        2,
    )


def test_grouping_with_nothing_changed_changes_nothing(scheme):
    labels = [*map(str, scheme.codes[:5]), "Sucrosic dolomite"]
    assert Scheme.from_groups(*suggest_groups(labels, scheme)) == scheme
    assert Scheme.from_groups(*suggest_groups(["10", "2", "3"], None)) == Scheme.from_labels(["10", "2", "3"])


def test_grouping_keeps_the_codes_and_flags_of_the_facies_that_remain(scheme):
    groups, like = suggest_groups([*map(str, scheme.codes), "Black coal"], scheme)
    grouped = Scheme.from_groups(groups | {"5": scheme[4].name, "7": "Good rock"}, like)
    assert grouped.codes == (1, 2, 3, 4, 6, 7, 8, 9) and grouped[9].name == "Coal"
    assert (grouped.code_of("5"), grouped[7].name, grouped[7].key) == (4, "Good rock", True)
    assert grouped[1] == scheme[1] and grouped[8] == replace(scheme[8], neighbours=grouped[8].neighbours)


@pytest.mark.parametrize("labels", [("10", "2", "30"), ("Sm", "SM", "A"), ("channel", "levee", "tidal bar")])
def test_labels_that_name_no_rock_are_not_grouped_into_one(field, labels, tmp_path):
    well = field[0]
    engine.convert(well, tmp_path / "well.las")
    rows = [
        f"{well.name},{well.depth[20 * n]},{well.depth[20 * n + 20]},{each}" for n, each in enumerate(labels)
    ]
    (tmp_path / "core.csv").write_text("\n".join(["Well,Top (ft),Base (ft),Facies", *rows]))
    paths = [str(tmp_path / name) for name in ("well.las", "core.csv", "rocks.csv")]
    assert main(["group-core", paths[0], "--core", paths[1], "-o", paths[2]]) == 0
    codes = list(map(engine.load_scheme(paths[2]).code_of, labels))
    assert len(set(codes)) == 3 and (labels[0] != "10" or codes == [10, 2, 30])


@pytest.mark.parametrize("thinnest", [0, 1])
def test_merging_electrofacies_moves_no_other_sample(clusters, field, thinnest):
    model = replace(clusters, recipe=replace(clusters.recipe, min_bed=thinnest))
    merged = engine.merge_electrofacies(model, [2, 4, 5])
    for well in field[4:]:
        before = model.classify(well).codes
        np.testing.assert_array_equal(
            merged.classify(well).codes, np.where(np.isin(before, [4, 5]), 2, before)
        )


def test_paint_holds_for_every_model_of_its_scheme_and_no_other(run, field, scheme, clusters, tmp_path):
    well = engine.paint_facies(field[9], run.model, *field[9].depth[[5, 50]], "Sucrosic dolomite")
    assert painted_codes(engine.train(field[:4], Recipe("fuzzy"), scheme), well) == {6}
    assert painted_codes(run.model.with_scheme(replace(scheme, name="A copy")), well) == {6}
    other = engine.train(relabel(field[:3], ("Coal", "Salt", "Sucrosic dolomite")), Recipe("bayes"))
    for model in other, engine.restyle_electrofacies(clusters, 1, "Sucrosic dolomite"):
        assert painted_codes(model, well) is None
        notes = engine.export_las(well, model.classify(well), tmp_path / "out.las")
        assert "painted with Sucrosic dolomite in another scheme" in notes[0]


def test_paint_follows_its_name_when_a_new_label_renumbers_the_facies(field):
    first = engine.train(relabel(field[:3], ("Silt", "Silt", "Lime")), Recipe("bayes"))
    later = engine.train(relabel(field[:3], ("Coal", "Silt", "Lime")), Recipe("bayes"))
    well = engine.paint_facies(field[9], first, *field[9].depth[[5, 50]], "Silt")
    assert (painted_codes(first, well), painted_codes(later, well)) == ({2}, {3})
    assert not engine.paint_facies(well, later, 0, 1e5, "").paint


def test_paint_follows_facies_that_are_merged_and_trained_again(run, field, scheme):
    well = engine.paint_facies(field[9], run.model, *field[9].depth[[5, 50]], "Wackestone")
    merged = replace(scheme.merge_facies([4, 5], "Muddy lime"), name="Mine")
    project = Project().with_wells([well]).with_runs([run]).with_scheme_edited(scheme, merged, {5: 4})
    [well], model = project.wells.values(), engine.train(field[:4], Recipe("bayes", use_edits=True), merged)
    assert (painted_codes(run.model, well), painted_codes(model, well)) == ({5}, {4})
    assert well.name in engine.train([*field[:4], well], model.recipe, merged).wells


def test_paint_follows_electrofacies_that_a_script_renames_merges_and_splits(clusters, field):
    well = engine.paint_facies(field[9], clusters, *field[9].depth[[5, 50]], "Electrofacies 6")
    renamed = engine.restyle_electrofacies(clusters, 6, "Shale")
    assert painted_codes(engine.restyle_electrofacies(renamed, 1, "Electrofacies 6"), well) == {6}
    split = engine.split_electrofacies(engine.merge_electrofacies(renamed, [5, 6]), field[:4], 1)
    assert painted_codes(split, well) == {5}
    assert painted_codes(split, engine.paint_facies(well, split, 0, 1e5, "Electrofacies 6")) == {6}


def test_a_table_of_core_samples_keeps_twin_codes_apart_and_says_so(field, tmp_path):
    well = field[0]
    engine.convert(well, tmp_path / "well.las")
    rows = [f"{well.name},{well.depth[n]},{each}" for n, each in enumerate(["Sm", "SM", "Sand", "SAND"])]
    (tmp_path / "core.csv").write_text("\n".join(["Well,Top (ft),Facies", *rows]))
    with pytest.warns(engine.LithoscopeWarning) as notes:
        (well,) = engine.open_wells(tmp_path / "well.las", core=tmp_path / "core.csv")
    assert [bed.label for bed in well.core.descriptions] == ["Sm", "SM", "Sand"]
    assert any("SM and Sm are separate facies" in str(note.message) for note in notes)
