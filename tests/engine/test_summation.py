"""Net reservoir and net pay, contacts, thin beds, totals, and what lets a summary be checked."""

from dataclasses import replace

import lasio
import numpy as np
import pandas as pd
import pytest
from well_changes import with_columns

from lithoscope import engine
from lithoscope.engine import LithoscopeError, PayOptions, Project, Selection, Well
from lithoscope.engine.cli.main import main
from lithoscope.engine.logs.inputs.expressions import split_conditions
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.summaries.pay import PaySummer
from lithoscope.engine.summaries.zone_pay import pay_table, total_field
from lithoscope.engine.wells.core import Core, Measurement, Plugs
from lithoscope.engine.wells.parameters import ParameterCell, ParameterTable
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.engine.wells.survey import Survey
from lithoscope.engine.workflows.pay import net_flags

pytestmark = pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")

NAN = np.nan
SCHEME = Scheme(
    "Three",
    (
        Facies(1, "Shale", "#000000"),
        Facies(2, "Sand", "#ffff00", key=True),
        Facies(3, "Lime", "#0000ff", key=True),
    ),
)
CODES = np.array([1, 2, 2, 2, 3, 3, 1, 2.0])
LOGS = {
    "GR": [90, 30, 50, 60, 20, 25, 99, 40],
    "PHIE": [0.02, 0.2, 0.3, 0.05, 0.1, 0.2, 0.02, 0.25],
    "SW": [1, 0.2, 0.4, 0.3, 0.8, 0.5, 1, 0.1],
    "VSH": [0.9, 0.1, 0.2, 0.3, 0, 0.1, 0.8, 0.2],
    "PERM": [0.01, 10, 1000, 1, 5, 20, 0.01, 100],
}
UPRIGHT = Survey(np.array([0, 2000.0]), np.array([0, 2000.0]))
WELL = replace(
    Well.from_dataframe(
        pd.DataFrame(LOGS, 1000.0 + np.arange(8)),
        "Teasel",
        "m",
        units={"PERM": "mD"},
        tops={"A": 1000, "B": 1004},
    ),
    survey=UPRIGHT,
    elevation=30.0,
)
CUT_OFFS = {"reservoir": "PHIE >= 0.1", "pay": "SW <= 0.5"}


def rows(well=WELL, by_facies=False, **options):
    summer = PaySummer.for_scheme(SCHEME, PayOptions(**CUT_OFFS | options).settle([well]))
    return summer.sum_well(well, CODES, by_facies)


def summary(well=WELL, **options):
    return pay_table(rows(well, **options), SCHEME).set_index("Zone")


def with_cells(well, *cells):
    return well.with_settings(parameters=ParameterTable(tuple(ParameterCell(*cell) for cell in cells)))


def test_each_level_has_its_own_thickness_and_properties():
    expected = {
        **{"Net": 6, "Net reservoir": 5, "Net pay": 4, "Reservoir to gross": 5 / 8, "Pay to gross": 0.5},
        **{"Mean Vsh": 0.15, "Reservoir Vsh": 0.12, "Pay Vsh": 0.15},
        **{"Phi-h": 1.1, "Reservoir phi-h": 1.05, "Pay phi-h": 0.95, "Pay porosity": 0.2375},
        **{"K-h": 1136, "Reservoir k-h": 1135, "Pay k-h": 1130, "Pay permeability": 282.5},
        **{"Pay geometric permeability": 2e7**0.25, "Geometric permeability": 1e8 ** (1 / 6)},
        **{"Mean Sw": 0.285 / 0.95, "HCPT": 0.665, "Pay unknown": 0},
        **{"Top MD": 1000, "Base MD": 1008, "Top TVDSS": 970, "Base TVDSS": 978},
    }
    assert summary().loc["All zones", list(expected)].to_dict() == pytest.approx(expected, abs=1e-4)


def test_units_of_saturation_and_depth_change_nothing():
    in_per_cent = with_columns(WELL, SW=100 * WELL.values("SW"), PHIE=100 * WELL.values("PHIE"))
    pd.testing.assert_frame_equal(summary(in_per_cent), summary())
    assert summary(water_contact=f"{975 / 0.3048 - 0.1} ft")["Net pay"].tolist() == [2, 2, 0]


def test_a_cut_off_may_differ_by_zone_and_facies():
    well = with_cells(WELL, ("SW_CUT", 0.3), ("SW_CUT", 0.9, "", "B"), ("SW_CUT", 0.05, "", "B", "Sand"))
    assert summary(well, pay="SW <= SW_CUT")["Net pay"].tolist() == [3, 1, 2]


def test_rock_without_a_saturation_is_unknown_and_not_wet():
    table = summary(with_columns(WELL, SW=np.array([NAN, 0.2, NAN, NAN, NAN, NAN, NAN, NAN])))
    np.testing.assert_array_equal(table[["Net pay", "Pay unknown"]], [[1, 4], [1, 1], [NAN, 3]])
    assert table["Reservoir unknown"].tolist() == [0, 0, 0]
    assert "3.0 m could be pay" in table.loc["B", "Remarks"] and np.isnan(table.loc["B", "HCPT"])


def test_no_pay_is_zero_where_that_is_known():
    assert summary(pay="SW < 0").loc["A", ["Net pay", "HCPT", "Pay phi-h", "Pay k-h"]].tolist() == [0] * 4


def test_a_total_saturation_is_not_put_with_effective_porosity():
    logs = pd.DataFrame({"PHIE": LOGS["PHIE"], "SWT": LOGS["SW"]}, WELL.depth)
    well = Well.from_dataframe(logs, "Teasel", "m")
    assert summary(well, pay="")["HCPT"].isna().all()
    assert summary(well, pay="", saturation="SWT")["HCPT"].iloc[0] == pytest.approx(0.685)


def test_contacts_end_the_pay_and_part_gas_from_oil():
    table = summary(water_contact="976.5", gas_contact="971.5")
    columns = ["Net reservoir", "Net pay", "Gas pay", "Oil pay", "Gas HCPT", "Oil HCPT"]
    assert table.loc["All zones", columns].tolist() == pytest.approx([5, 3, 1, 2, 0.16, 0.28])
    by_zone = with_cells(WELL, ("OWC", 971.5, "", "A"))
    assert summary(by_zone, water_contact="OWC")["Net pay"].tolist() == [3, 1, 2]
    assert "Gas pay" not in summary()


def test_a_contact_that_cannot_be_placed_is_never_ignored():
    with pytest.raises(LithoscopeError, match="positive downward"):
        summary(water_contact="-976")
    with pytest.raises(LithoscopeError, match="neither a depth nor a parameter"):
        summary(water_contact="OWC")
    with pytest.raises(LithoscopeError, match="no well can give"):
        summary(replace(WELL, elevation=None), water_contact="976")
    summer = PaySummer.for_scheme(SCHEME, PayOptions(water_contact="976 m"))
    whole = summer.sum_well(replace(WELL, elevation=None), CODES)[0]
    assert np.isnan(whole.pay.thickness) and "no TVDSS" in whole.remarks


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"water_contact": "972", "gas_contact": "975"}, "below the water contact"),
        ({"pay": "SW"}, "not a condition"),
    ],
)
def test_impossible_choices_are_refused(options, cause):
    with pytest.raises(LithoscopeError, match=cause):
        summary(**options)


def test_a_field_sums_only_what_its_wells_have_and_says_so():
    blank = [each._replace(well="Other") for each in rows(with_columns(WELL, SW=np.full(8, NAN)), pay="")]
    total = total_field([*rows(pay=""), *blank])[0]
    assert total.fluids.hcpt == pytest.approx(0.685) and "Left out of HCPT: Other" in total.remarks


def test_an_empty_curve_of_vertical_depth_stops_no_sum_along_hole():
    well = Well.from_dataframe(
        pd.DataFrame({**LOGS, "TVDSS": 970.0 + np.arange(8)}, WELL.depth), "Teasel", "m"
    )
    whole = summary(with_columns(well, TVDSS=np.full(8, NAN))).iloc[0]
    assert whole["Net pay"] == 4 and np.isnan(whole["Top TVDSS"])


def test_thin_beds_do_not_count_and_a_bed_reaches_across_a_top():
    levels = ["Net", "Net reservoir", "Net pay"]
    assert summary(min_bed=2).loc["All zones", levels].tolist() == [5, 4, 2]
    assert summary(min_bed=5).loc["All zones", levels].tolist() == [5, 0, 0]
    slanted = replace(WELL, survey=Survey(np.array([0, 2000.0]), np.array([0, 1000.0])))
    assert summary(slanted, min_bed=2, depth="TVD").loc["All zones", levels].tolist() == [2.5, 0, 0]


def test_the_rows_of_facies_add_up_to_their_zone():
    table = pay_table(rows(by_facies=True), SCHEME).query("Zone == 'B'").set_index("Facies")
    columns = ["Gross", "Net", "Net pay", "Pay k-h", "HCPT"]
    assert table.loc["Lime", columns].tolist() == pytest.approx([2, 2, 1, 20, 0.1])
    assert table[columns].iloc[1:].sum().tolist() == pytest.approx(table.loc["All facies", columns].tolist())


def test_field_totals_convert_units_and_weigh_their_means():
    wetter = with_columns(WELL, SW=np.full(8, 0.5))
    in_feet = [each._replace(unit="ft") for each in rows(wetter)]
    blank = rows(with_columns(WELL, SW=np.full(8, NAN)))
    total = pay_table(total_field([*rows(), *in_feet, *blank]), SCHEME).set_index("Zone").loc["All zones"]
    pores, hydrocarbons = 0.95 + 1.05 * 0.3048, 0.665 + 0.525 * 0.3048
    expected = [8 * 2.3048, 4 + 5 * 0.3048, (4 + 5 * 0.3048) / (8 * 1.3048), 5, hydrocarbons]
    columns = ["Gross", "Net pay", "Pay to gross", "Pay unknown", "HCPT"]
    assert total[columns].tolist() == pytest.approx(expected, abs=1e-4)
    assert total["Mean Sw"] == pytest.approx(1 - hydrocarbons / pores, abs=1e-4)
    assert "Net pay is unknown in Teasel" in total["Remarks"] and np.isnan(total["Net low"])


def test_k_h_adds_up_the_expected_value_of_a_prediction():
    typical = np.array(LOGS["PERM"])
    curves = {"KH_PRED": typical, "KH_LOW": typical, "KH_HIGH": typical, "KH_MEAN": 3 * typical}
    well = Well.from_dataframe(
        pd.DataFrame(curves, WELL.depth), "Teasel", "m", units=dict.fromkeys(curves, "mD")
    )
    (well,) = engine.define(
        [well], "PERM [mD] = [KH_MEAN in mD]", "KP [mD] = KH_PRED", "KQ [mD] = KH_PRED * 1.1"
    )
    assert (
        "K-h from it is too low" in summary(well, reservoir="", pay="", permeability="KQ")["Remarks"].iloc[0]
    )
    for named in "", "kh_pred", "KH_MEAN", "KP":
        whole = summary(well, reservoir="", pay="", permeability=named).iloc[0]
        assert whole[["K-h", "Geometric permeability"]].tolist() == pytest.approx(
            [3 * 1136, 1e8 ** (1 / 6)], 1e-4
        )


@pytest.fixture(scope="module")
def project(field, run, scheme):
    cells = (
        ("RW", 0.03),
        ("CEMENT", 2),
        ("CEMENT", 1.7, "", "", "Packstone"),
        ("CUT", 8),
        ("CUT", 5, "", "A1 LM"),
    )
    project = Project().with_wells(field[6:]).with_scheme(scheme).with_runs([run])
    project = project.with_parameters(ParameterTable(tuple(ParameterCell(*cell) for cell in cells)))
    for formula in (
        "VSH [v/v] = vsh_linear(GR, 20, 150)",
        "PHIE [v/v] = max(PHI / 100, 0.01)",
        "SW [v/v] = archie(RT, PHIE, RW, 1, CEMENT)",
        "PERM [mD] = 10 ^ (20 * PHIE - 2)",
    ):
        project = project.with_formula(formula)
    project = project.with_results(run.key, engine.classify_wells(run.model, field[6:]))
    return project.with_pay_options(
        net=["5", "6", "7", "8"], reservoir="PHIE > CUT", pay="SW < 0.7 and VSH < 0.5"
    )


def test_the_final_facies_is_summed_and_core_has_no_range(project, run, field, scheme):
    cored = project.wells[field[6].key]
    codes = scheme.codes_at(cored.core.facies, cored.depth)
    row = engine.pay_summary(project, [cored], totals=True).iloc[0]
    assert row["Net"] == row["Net low"] == row["Net high"] == 0.5 * np.count_nonzero(codes >= 5)
    uncored = engine.pay_summary(project, [replace(cored, core=Core())], totals=True).iloc[0]
    assert uncored["Net"] != row["Net"] and uncored["Net low"] < uncored["Net high"]
    painted = engine.paint_facies(cored, run.model, 0, 1e5, "Mudstone")
    assert engine.pay_summary(project, [painted])["Net"].sum() == 0


def test_pay_is_apart_from_the_selection_of_the_charts(project, tmp_path):
    table = engine.pay_summary(project)
    engine.save_project(project.with_selection(Selection(where="GR < 30")), tmp_path / "p.lithoscope")
    pd.testing.assert_frame_equal(engine.pay_summary(engine.load_project(tmp_path / "p.lithoscope")), table)
    assert 0 < table["Net pay"].sum() < table["Net reservoir"].sum() < table["Net"].sum()
    with pytest.raises(LithoscopeError, match="The pay summary uses CUT"):
        project.with_parameters(project.parameters.without(["CUT"]), alone=True)


def test_pandas_alone_gives_the_table_again_from_the_exported_las(project, tmp_path):
    saved, book = str(tmp_path / "p.lithoscope"), tmp_path / "pay.xlsx"
    engine.save_project(project, saved)
    assert (
        main(["summarise", saved, saved, "--min-bed", "0.3", "--las", str(tmp_path / "las"), "-o", str(book)])
        == 0
    )
    table, checked = pd.read_excel(book).set_index(["Well", "Zone"]), 0
    for path in (tmp_path / "las").glob("*.las"):
        las = lasio.read(path)
        names = {item.value: item.descr for item in las.params if item.mnemonic.startswith("TEXT")}
        for code, samples in las.df().groupby("ZONE"):
            row = table.loc[las.well.WELL.value, names[code]]
            for flag, net, prefix in (
                ("RES_FLAG", "Net reservoir", "Reservoir"),
                ("PAY_FLAG", "Net pay", "Pay"),
            ):
                own = samples[samples[flag] == 1]
                h = own["SUM_H"]
                figures = {
                    net: h.sum(),
                    f"{prefix} to gross": h.sum() / samples["SUM_H"].sum(),
                    f"{prefix} phi-h": h @ own["PHIE"],
                    f"{prefix} k-h": h @ own["SUM_PERM"],
                }
                if len(own):
                    figures[f"{prefix} Vsh"] = h @ own["SUM_VSH"] / h.sum()
                    figures[f"{prefix} geometric permeability"] = np.exp(
                        h @ np.log(own["SUM_KGEO"]) / h.sum()
                    )
                assert row[list(figures)].to_dict() == pytest.approx(figures, rel=1e-3, abs=1e-4)
            pores = own["SUM_PHI"] * h
            assert row["Net"] == samples["NET_FLAG"] @ samples["SUM_H"]
            assert row["HCPT"] == pytest.approx(pores @ (1 - own["SW"]), abs=1e-4)
            if len(own):
                assert row["Mean Sw"] == pytest.approx(pores @ own["SUM_SW"] / pores.sum(), abs=1e-4)
                assert (own["SW"] < 0.7).all() and own["SUM_FAC"].isin([5, 6, 7, 8]).all()
                checked += 1
    assert checked >= 8


def test_the_workbook_states_what_the_table_rests_on(project, run, tmp_path):
    engine.save_project(project, tmp_path / "p.lithoscope")
    engine.summarise_files(project, tmp_path / "p.lithoscope", tmp_path / "pay.xlsx")
    sheets = pd.read_excel(tmp_path / "pay.xlsx", sheet_name=None)
    basis = dict(sheets["Cut-offs and model"].to_numpy())
    assert basis["Net reservoir"] == "Net where PHIE > CUT" and run.model.id in basis["Model"]
    assert basis["Range"].startswith("Only Net has a range")
    assert sheets["Formulas"].set_index("Name").loc["SW", "Formula"] == "archie(RT, PHIE, RW, 1, CEMENT)"
    assert sheets["Parameters"].set_index("Facies").loc["Packstone", "CEMENT"] == 1.7
    totals = sheets["Field"].set_index("Zone")["HCPT"].iloc[1:]
    assert totals.to_dict() == pytest.approx(sheets["Pay"].groupby("Zone")["HCPT"].sum().to_dict(), abs=1e-3)


def test_the_flags_that_are_drawn_are_those_that_are_exported(project, run, field, tmp_path):
    well = project.wells[field[9].key]
    engine.export_wells(project, run.key, [well], tmp_path / "a", curves=["net-flags"])
    engine.save_project(project, tmp_path / "p.lithoscope")
    command = ["classify", str(tmp_path / "p.lithoscope"), str(next((tmp_path / "a").iterdir()))]
    engine.convert(field[9], command[2] + "_logs.las")
    assert (
        main([*command[:2], command[2] + "_logs.las", "--curves", "net-flags", "-o", str(tmp_path / "b")])
        == 0
    )
    for path in command[2], next((tmp_path / "b").glob("*.las")):
        for name, flag in net_flags(project, well).items():
            assert 0 < np.nansum(flag) < len(flag)
            np.testing.assert_array_equal(lasio.read(path)[name], flag)
    with pytest.raises(LithoscopeError, match="own prediction"):
        engine.open_wells(path, label="SUM_FAC")


def test_a_large_batch_refuses_a_misspelt_curve_or_well_and_notes_an_unread_parameter(
    run, field, tmp_path, capsys
):
    for number in range(22):
        engine.convert(replace(field[9], name=f"W{number}", uwi=""), tmp_path / "las" / f"{number}.las")
    engine.save_model(run.model, tmp_path / "m")
    (tmp_path / "p.csv").write_text("Well,Zone,Rww\n,,0.1\n")
    command = [
        "summarise",
        str(tmp_path / "m"),
        str(tmp_path / "las"),
        "--jobs",
        "1",
        "-o",
        str(tmp_path / "a.csv"),
    ]
    for options, status, message in (
        (["--saturation", "SWW"], 1, "no input or curve called SWW"),
        (["--only-wells", "W3,W99"], 1, "W99"),
        (["--parameters", str(tmp_path / "p.csv")], 0, "No formula or cut-off reads Rww"),
    ):
        assert main([*command, *options]) == status and message in capsys.readouterr().err


def test_pay_says_when_a_fit_to_plugs_is_out_of_date(project, field):
    well = project.wells[field[6].key]
    porosity = input_values(well, "PHIE")[::2]
    measured = {"Porosity": ("v/v", porosity), "Kh": ("mD", 10 ** (20 * porosity))}
    plugs = Plugs(
        well.depth[::2], {name: Measurement(*each, porosity < 0) for name, each in measured.items()}
    )
    fitted = engine.with_permeability_fits(
        project.with_wells([replace(well, core=replace(well.core, plugs=plugs))])
    )

    def is_stale(changed):
        return engine.pay_summary(changed)["Remarks"].str.contains("Fit it again").all()

    assert not is_stale(fitted.with_parameters(ParameterTable((ParameterCell("RW", 0.1),))))
    assert is_stale(fitted.with_formula("PHIE [v/v] = PHI / 100 * 0.9"))
    shifted = fitted.with_wells([engine.shift_core(fitted.wells[well.key], 0.5)])
    assert is_stale(shifted) and not is_stale(engine.with_permeability_fits(shifted))


def test_a_limit_that_cannot_be_taken_out_is_not_varied(project):
    with pytest.raises(LithoscopeError, match="cannot be taken out"):
        engine.vary_cut_off(project, "PHIE", reservoir="PHIE > 0.1 or PERM > 100")


@pytest.mark.parametrize("min_bed", [0, 0.5])
def test_a_limit_is_varied_in_place_of_the_cut_offs_own(project, min_bed):
    swept = engine.vary_cut_off(project, "sw", min_bed=min_bed).set_index("sw < (v/v)")
    for limit in swept.index[[10, -3]]:
        table = engine.pay_summary(project, pay=f"VSH < 0.5 and SW < {limit}", min_bed=min_bed)
        levels = ["Net", "Net reservoir", "Net pay"]
        assert swept.loc[limit, levels].tolist() == pytest.approx(table[levels].sum().tolist())
    assert swept["Net pay"].is_monotonic_increasing and swept["Net pay"].nunique() > 5


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        (
            "(A > 1 AND (B < 2 && C = 'x and (')) and max(A, B) > 1",
            ["A > 1", "B < 2", "C = 'x and ('", "max(A, B) > 1"],
        ),
        ("A > 1 and B < 2 or C", ["A > 1 and B < 2 or C"]),
        ("(A > 1) and(B or [C and D])", ["(A > 1)", "(B or [C and D])"]),
    ],
)
def test_a_cut_off_is_split_only_where_each_part_must_hold(text, conditions):
    assert split_conditions(text) == conditions
