from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from well_changes import with_columns, with_paint

from lithoscope.engine import (
    LithoscopeError,
    PayOptions,
    Recipe,
    Selection,
    Well,
    define,
    load_scheme,
    open_wells,
    pay_summary,
    permeability_fits,
    realisations,
    save_model,
    train,
)
from lithoscope.engine.base.arrays import equal_runs
from lithoscope.engine.cli.main import main
from lithoscope.engine.logs.inputs.values import InputReader
from lithoscope.engine.summaries.pay import PaySummer
from lithoscope.engine.summaries.pay_curves import permeabilities_in
from lithoscope.engine.summaries.zone_pay import pay_table
from lithoscope.engine.wells.core import Core, Measurement, Plugs
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.engine.wells.survey import Survey

NAN = np.nan
SCHEME = Scheme("Two", (Facies(1, "Shale", "#000000"), Facies(2, "Sand", "#ffff00", key=True)))
CODES = np.array([1, 2, 2, NAN, 2, 1])
LOGS = {"GR": [90, 30, 50, 60, 20, 99], "PHIE": [5, 20, 10, 9, 30, 4], "PERM": [0.1, 100, 10, 1, 400, 0.1]}
WELL = Well.from_dataframe(
    pd.DataFrame(LOGS, [0.0, 1, 2, 3, 50, 51]),
    "Teasel",
    "m",
    units={"PHIE": "%", "PERM": "mD"},
    tops={"A": 0, "B": 2.5, "C": 60, "BASE": 70},
)


def summary(well=WELL, codes=CODES, scheme=SCHEME, **options):
    zones = PaySummer.for_scheme(scheme, PayOptions(**options)).sum_well(well, codes)
    return pay_table(zones, scheme).set_index("Zone")


def test_a_zone_shares_a_cut_sample_and_counts_its_unlogged_rock():
    figures = summary()[["Top", "Base", "Gross", "Unlogged", "Unclassified", "Net", "Shale", "Sand"]]
    np.testing.assert_array_equal(
        figures.loc[["All zones", "A", "B", "C"]],
        [
            [0, 70, 70, 64, 1, 3, 2, 3],
            [0, 2.5, 2.5, 0, 0, 1.5, 1, 1.5],
            [2.5, 60, 57.5, 54, 1, 1.5, 1, 1.5],
            [60, 70, 10, 10, 0, NAN, 0, 0],
        ],
    )


def test_porosity_and_permeability_are_summed_over_net():
    figures = summary().loc["A", ["Net to gross", "Mean porosity", "Phi-h", "K-h"]]
    assert figures.tolist() == pytest.approx([0.6, 0.25 / 1.5, 0.25, 105], abs=1e-4)


@pytest.mark.parametrize(
    ("options", "net"),
    [
        ({"selection": Selection(where="PHIE > 15")}, 2),
        ({"selection": Selection(where="GR < 70"), "net": "all"}, 4),
        ({"net": ["shale"]}, 2),
        ({"selection": Selection(zones="B")}, 1.5),
        ({"selection": Selection(depths=((0, 2), (1, 2.25)))}, 1.25),
    ],
)
def test_net_is_facies_or_cut_offs_or_both(options, net):
    assert summary(**options).loc["All zones", "Net"] == net


def test_rock_that_lacks_a_cut_offs_log_is_neither_net_nor_passed_over():
    well = with_columns(WELL, PHIE=np.array([5, NAN, 10, 9, 30, 4]))
    assert summary(well, selection=Selection(where="PHIE > 8")).loc[
        "A", ["Net", "Unclassified"]
    ].tolist() == [0.5, 1]


def test_vertical_thickness_is_half_in_a_hole_at_sixty_degrees():
    slanted = replace(WELL, survey=Survey.from_angles(np.array([0.0, 100]), np.full(2, 60.0), np.zeros(2)))
    columns = ["Gross", "Net", "Phi-h"]
    np.testing.assert_allclose(summary(slanted, depth="tvd")[columns], summary()[columns] / 2, atol=1e-3)
    with pytest.raises(LithoscopeError, match="no deviation survey"):
        summary(depth="TVD")


def test_unlogged_rock_of_a_real_zone_is_counted(panoma):
    well = next(well for well in panoma if well.name == "CHURCHMAN BIBLE")
    scheme = load_scheme("council-grove-9")
    zone = summary(well, scheme.codes_at(well.core.facies, well.depth), scheme).loc["C LM"]
    assert (zone["Gross"], zone["Unlogged"]) == pytest.approx((62, 40), abs=0.6)


def test_the_range_holds_net_and_paint_is_certain(run, field):
    table = pay_summary(run.model, field[8:], totals=True)
    assert (table["Net low"] <= table["Net"]).all() and (table["Net"] <= table["Net high"]).all()
    assert (table["Net high"] - table["Net low"]).max() > 2 and (table["Net high"] <= table["Gross"]).all()
    painted = with_paint(field[9], Intervals().paint(0, 1e5, "Packstone"), run.model.scheme)
    table = pay_summary(run.model, [painted])
    assert table["Net low"].tolist() == table["Net high"].tolist() == table["Gross"].tolist()


def test_the_range_holds_the_truth_in_most_zones_of_held_out_real_wells(panoma):
    scheme, held = load_scheme("council-grove-9"), []
    cored = [well for well in panoma if well.core.descriptions]
    for fold in range(3):
        model = train([well for at, well in enumerate(cored) if at % 3 != fold], Recipe("bayes"), scheme)
        for well in cored[fold::3]:
            ours = pay_summary(model, [replace(well, core=Core())]).set_index("Zone")
            truth = summary(well, scheme.codes_at(well.core.facies, well.depth), scheme)["Net"][ours.index]
            held += truth.between(ours["Net low"], ours["Net high"])[ours["Net"] > 0].tolist()
    assert 0.68 < np.mean(held) < 0.92


def test_summarise_works_with_a_model_trained_without_tops(field, field_files, scheme, tmp_path, capsys):
    bare = define([replace(well, tops=()) for well in field], "SHALY = GR > 60")
    model = train(bare, Recipe("bayes", inputs=("GR", "PHI", "SHALY"), scales={"SHALY": "linear"}), scheme)
    save_model(model, tmp_path / "m")
    command = ["summarise", str(tmp_path / "m"), str(field_files / "las"), "-o", str(tmp_path / "pay.csv")]
    assert main([*command, "--tops", str(field_files / "tops.csv"), "--where", "not SHALY"]) == 0
    written = pd.read_csv(tmp_path / "pay.csv")
    wells = open_wells(field_files / "las", tops=field_files / "tops.csv")
    expected = pay_summary(model, wells, selection=Selection(where="GR <= 60"))
    columns = ["Well", "Zone", "Gross", "Net", "Net low", "Net high"]
    pd.testing.assert_frame_equal(written[columns], expected[columns], check_dtype=False)
    assert len(written) == 80 and main([*command, "--zone-thickness", "20"]) == 0
    assert pd.read_csv(tmp_path / "pay.csv")["Gross"].max() == pytest.approx(20 / 0.3048, abs=1e-3)
    assert main([*command, "--net", "Granite"]) == 1 and "no facies Granite" in capsys.readouterr().err


def test_realisations_are_seeded_and_honour_the_probabilities_in_beds_like_the_cores(run, field):
    well, log = field[9], run.model.classify(field[9])
    drawn = realisations(run.model, well, 200, seed=3)
    assert drawn.iloc[:, :2].equals(realisations(run.model, well, 2, seed=3))
    assert not drawn.iloc[:, :2].equals(realisations(run.model, well, 2, seed=4))
    shares = np.column_stack([(drawn == code).mean(axis=1) for code in log.scheme.codes])
    assert np.abs(shares - log.probabilities).mean() < 0.02
    beds = np.mean([len(equal_runs(drawn[name].to_numpy())[0]) for name in drawn]) / well.row_count
    in_core = np.mean([len(each.core.descriptions) / each.row_count for each in field[:8]])
    assert beds == pytest.approx(in_core, rel=0.3)


def test_each_facies_gets_its_own_line_through_the_plugs(field, scheme):
    well, depth = field[0], field[0].depth[::2]
    codes, porosity = (
        scheme.codes_at(well.core.facies, depth),
        np.random.default_rng(0).uniform(2, 25, len(depth)),
    )
    exact = np.zeros(len(depth), bool)
    measurements = {
        "Porosity": Measurement("%", porosity, exact),
        "Kh": Measurement("mD", 10 ** (codes / 4 - 2 + 0.1 * porosity), exact),
    }
    plugged = replace(well, core=replace(well.core, plugs=Plugs(depth, measurements)))
    fits = permeability_fits([plugged], scheme=scheme).set_index("Facies")
    assert fits.loc[scheme[2].name, ["Intercept", "Slope", "R²"]].tolist() == pytest.approx(
        [-1.5, 0.1, 1], abs=0.01
    )
    assert fits.loc["All", "Plugs"] == len(depth) and fits.loc["All", "R²"] < 0.9


def test_a_permeability_formula_in_darcies_is_summed_in_millidarcies():
    (well,) = define([WELL], "KD [D] = PERM / 1000")
    np.testing.assert_allclose(summary(well, permeability="KD")["K-h"], summary()["K-h"])


@pytest.mark.parametrize(("name", "is_used"), [("BULK_PRED", False), ("K_PRED", False), ("CKHG_PRED", True)])
def test_only_a_predicted_permeability_is_taken_for_one(name, is_used):
    well = Well.from_dataframe(pd.DataFrame({name: LOGS["PERM"]}, WELL.depth), "Teasel", "m")
    assert list(permeabilities_in(InputReader(well))) == ([name] if is_used else [])
