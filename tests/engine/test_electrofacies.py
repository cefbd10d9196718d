from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from well_changes import with_columns

from lithoscope.engine import (
    LithoscopeError,
    LithoscopeWarning,
    Recipe,
    demo_reservoir,
    explain_depth,
    find_electrofacies,
    load_model,
    merge_electrofacies,
    open_wells,
    review_well,
    save_model,
    split_electrofacies,
    suggest_counts,
    summarise_electrofacies,
    with_role,
)
from lithoscope.engine.cli.main import main
from lithoscope.engine.methods.registry import CLUSTER_METHODS, clusterer_class
from lithoscope.engine.wells.core import Core

pytestmark = pytest.mark.filterwarnings("ignore:.*that well's calibration")
BLOBS = make_blobs([900, 300, 120, 60], 2, centers=[(0, 0), (9, 0), (0, 9), (9, 9)], random_state=0)


def table_of(points, path):
    rows = "".join(f"A,{100 + 0.15 * row:.2f},{a:.4f},{b:.4f}\n" for row, (a, b) in enumerate(points))
    path.write_text("Well,Depth (m),AAA,BBB\n" + rows)
    return open_wells(path)


@pytest.mark.parametrize("method", CLUSTER_METHODS)
def test_each_method_finds_and_suggests_four_unequal_blobs(method):
    points, labels = BLOBS
    clusterer = clusterer_class(method)(4)
    assert adjusted_rand_score(labels, clusterer.fit(points).labels_) > 0.98
    assert np.nanargmax(clusterer.evidence(points, range(2, 7))) == 2


@pytest.mark.parametrize("seed", range(4))
def test_mrgc_parts_two_interlocking_moons_in_a_well(tmp_path, seed):
    points, labels = make_moons(1000, noise=0.05, random_state=seed)
    wells = table_of(points, tmp_path / "moons.csv")
    model = find_electrofacies(wells, 2, Recipe("mrgc", inputs=("AAA", "BBB")))
    assert adjusted_rand_score(labels, model.classify(wells[0]).codes) == 1


@pytest.mark.parametrize("method", CLUSTER_METHODS)
def test_each_method_gives_a_model_for_other_wells(field, method, tmp_path):
    model = find_electrofacies(field[:8], 6, Recipe(method))
    save_model(model, tmp_path / "model")
    log, gamma = load_model(tmp_path / "model").classify(field[9]), field[9].values("GR")
    np.testing.assert_array_equal(log.codes, model.classify(field[9]).codes)
    assert len(model.wells) == 8 and model.class_counts.sum(axis=0).min() > 0
    assert gamma[log.codes <= 2].mean() < gamma[log.codes >= 5].mean() and 0.4 < log.confidence.mean() < 1
    strange = model.classify(with_columns(field[9], ILD=field[9].values("ILD") * 200))
    assert log.unfamiliar.mean() < 0.1 < 0.8 < strange.unfamiliar.mean()


def test_core_plays_no_part(field):
    bare = [replace(well, core=Core()) for well in field]
    assert find_electrofacies(field, 5).id == find_electrofacies(bare, 5).id


def test_a_well_with_one_log_takes_part(field):
    bare = field[9]
    for role in "RT", "NPHI", "DPHI", "PE":
        bare = with_role(bare, role, None)
    model = find_electrofacies([*field[:3], bare], 4)
    assert bare.name in model.wells and not np.isnan(model.classify(bare).codes).any()


def test_north_sea_wells_without_pe_take_part(data):
    names = "31_2-1", "31_2-9", "31_2-10", "31_3-1"
    model = find_electrofacies(open_wells([data / "north-sea" / "las" / f"{name}.las" for name in names]), 12)
    assert (
        "PE" in model.recipe.inputs and len(model.wells) == 4 and model.class_counts.sum(axis=1).min() > 2000
    )


@pytest.mark.parametrize("method", ["gmm", "kmeans"])
def test_spikes_get_no_cluster_of_their_own(method):
    wells, spikes = demo_reservoir(), np.arange(20, 1600, 40)
    slowness = wells[0].values("DT").copy()
    slowness[spikes] = 220
    wells[0] = with_columns(wells[0], DT=slowness)
    codes = find_electrofacies(wells, 8, Recipe(method)).classify(wells[0]).codes
    assert max((codes[spikes] == code).sum() / (codes == code).sum() for code in set(codes[spikes])) < 0.2


def test_a_cluster_that_is_one_well_is_pointed_out(field):
    odd = with_columns(field[0], ILD=field[0].values("ILD") * 300)
    with pytest.warns(LithoscopeWarning, match="is in SYNTHETIC 01"):
        find_electrofacies([odd, *field[1:]], 8)


def test_twenty_colours_can_be_told_apart(field):
    colours = [
        list(bytes.fromhex(f.colour[1:]))
        for f in find_electrofacies(field, 20, Recipe("kmeans")).scheme.facies
    ]
    assert min(np.linalg.norm(np.subtract(*pair)) for pair in combinations(colours, 2)) > 20


@pytest.mark.parametrize("method", CLUSTER_METHODS)
def test_a_split_parts_one_electrofacies_and_a_merge_joins_it_again(field, method):
    model = find_electrofacies(field, 4, Recipe(method))
    before, split = model.classify(field[0]).codes, split_electrofacies(model, field, 2)
    assert split.class_counts.sum(axis=0)[[1, 4]].min() > 0 and split.scheme.codes == (1, 2, 5, 3, 4)
    assert (merge_electrofacies(split, [2, 5]).classify(field[0]).codes == before).mean() > 0.85


def test_naming_is_scored_without_the_wells_own_core(field, scheme):
    model = find_electrofacies(field, 8)
    summary = summarise_electrofacies(model, field, scheme)
    others = summarise_electrofacies(model, field[1:], scheme).name_from_core()
    names = [others.scheme[code].name.partition(" (E")[0] for code in others.classify(field[0]).codes]
    truth = [scheme[code].name for code in scheme.codes_at(field[0].core.facies, field[0].depth)]
    first, *_, overall = summary.naming_score().itertuples(index=False)
    assert first.Correct == pytest.approx(np.mean(np.array(names) == truth)) and overall[2] > overall[3]
    assert summary.table()["Samples"].sum() == sum(well.row_count for well in field)


def test_counts_are_suggested_with_their_evidence(tmp_path):
    table = suggest_counts(
        table_of(BLOBS[0], tmp_path / "blobs.csv"), Recipe("kmeans", inputs=("AAA", "BBB"))
    )
    suggested = table["Electrofacies"][table["Suggested"] == "yes"].tolist()
    assert len(suggested) == 4 and suggested[0] == 4


def test_impossible_requests_are_explained(field):
    with pytest.raises(LithoscopeError, match="bayes cannot find electrofacies"):
        find_electrofacies(field, 4, Recipe("bayes"))
    with pytest.raises(LithoscopeError, match="4 nodes, which cannot make 5"):
        find_electrofacies(field, 5, Recipe("som", {"rows": 2, "columns": 2}))


def test_the_command_line_names_electrofacies_from_core(field_files, tmp_path, capsys):
    choices = [
        "--method",
        "ward",
        "--groups",
        "6",
        "--suggest",
        "--name-from-core",
        "--scheme",
        "council-grove-8",
    ]
    files = [str(field_files / "las"), "--core", str(field_files / "core.csv"), "-o", str(tmp_path / "m")]
    assert main(["electrofacies", *files, *choices]) == 0
    assert "Step in the dendrogram" in capsys.readouterr().out
    assert any("Nonmarine" in facies.name for facies in load_model(tmp_path / "m").scheme.facies)


def test_both_halves_of_a_split_can_be_reviewed_and_explained(field):
    model = split_electrofacies(find_electrofacies(field[:4], 3), field[:4], 3)
    codes = model.classify(field[0]).codes
    assert review_well(model, field[0]).classified > 0
    for code in 3, 4:
        assert explain_depth(model, field[0], field[0].depth[codes == code][0]).drivers


def test_a_split_in_other_wells_counts_the_samples_of_those_wells(field):
    model = split_electrofacies(find_electrofacies(field[:4], 3), field[2:5], 1)
    assert model.wells == tuple(sorted(well.name for well in field[2:5])) and len(model.class_counts) == 3
