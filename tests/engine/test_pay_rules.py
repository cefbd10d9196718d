"""Pay on a synthetic well with 100 ft of sand at a porosity of 0.20, in 100 ft of shale at 0.06."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from well_changes import with_columns

from lithoscope import engine
from lithoscope.engine import LithoscopeError, Project, Recipe, Selection, Well, define
from lithoscope.engine.cli.main import main
from lithoscope.engine.formats.export.beds import facies_intervals
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.engine.wells.survey import Survey

pytestmark = pytest.mark.filterwarnings("ignore::lithoscope.engine.LithoscopeWarning")
SCHEME = Scheme("Two", (Facies(1, "Sand", "#ffff00"), Facies(2, "Shale", "#000000")))
DEPTH = np.arange(1000, 1200, 0.5)
TOPS = {"Upper": 1000, "Lower": 1100, "BASE": 1200}


def made(name="A", porosity=(0.2, 0.06), unit="v/v", depth=DEPTH, tops=None, metric=False, **more):
    """`more` are further curves: the value in sand, the value in shale, and the unit."""
    is_sand, noise = (depth >= 1050) & (depth < 1150), np.random.default_rng(0).normal(0, 1, (4, len(depth)))
    curves = {
        "GR": np.where(is_sand, 30, 110) + 3 * noise[0],
        "RHOB": np.where(is_sand, 2.3, 2.55) + 0.01 * noise[1],
        "NPHI": np.where(is_sand, 0.2, 0.3) + 0.005 * noise[2],
        "RT": np.where(is_sand, 20, 2) + 0.01 * noise[3],
        "CORE": np.where(is_sand, 1.0, 2.0),
    }
    more = {"PHIT": (*porosity, unit), **more}
    curves |= {curve: np.where(is_sand, sand, shale) for curve, (sand, shale, _) in more.items()}
    units, scale = {curve: each[2] for curve, each in more.items()}, 0.3048 if metric else 1.0
    tops = tops and {zone: top * scale for zone, top in tops.items()}
    frame = pd.DataFrame(curves, depth * scale)
    return Well.from_dataframe(frame, name, "m" if metric else "ft", units=units, label="CORE", tops=tops)


@pytest.fixture(scope="module")
def model():
    return engine.train([made()], Recipe("bayes", inputs=("GR", "RHOB")), SCHEME)


def pay(model, *wells, where="", net="all", **options):
    return engine.pay_summary(model, wells, net=net, selection=Selection(where=where), **options)


IN_EVERY_UNIT = [
    made("Fraction"),
    made("Per cent", (20, 6), "%"),
    made("Porosity units", (20, 6), "PU"),
    made("Bare fraction", unit=""),
    made("Bare per cent", (20, 6), ""),
    made("Mislabelled", (20, 6), "V/V"),
]


@pytest.mark.parametrize(
    "where",
    [
        *("PHIT > 0.12", "PHIT > 12", "12 <= phit < 30", "PHIT / 100 > 0.12", "100 * PHIT > 12"),
        *("1 - PHIT < 0.88", "[PHIT in %] - 2 > 10", "archie(RT, PHIT, 0.05) < 0.5", "PHIT > 0 and GR < 70"),
        *(
            "clip(PHIT, 0, 0.4) > 0.1",
            "min(PHIT, 1) > 0.1",
            "fill(PHIT, 5) > 12",
            "PHIT - 0.1 > 0",
            "PHIT - 10 > 0",
        ),
        *("archie(RT, clip(PHIT, 0.01, 0.4), 0.05) < 0.5", "PHIT * (1 - vsh_linear(GR, 30, 900)) > 0.12"),
        *("if(GR < 70, PHIT, 0) > 0.12", "archie(RT, clip(PHI, 0.01, 0.4), 0.05) < 0.5", "max(PHIT, 0) > 12"),
        *("PHI > 0.21", "NPHI < 25", "RHOB < 2400"),
    ],
)
def test_a_cut_off_means_the_same_rock_in_every_well(model, where):
    together = pay(model, *IN_EVERY_UNIT, where=where)
    assert together["Net"].tolist() == pytest.approx([100] * 6, abs=1)
    assert together["Mean porosity"].tolist() == pytest.approx([0.2] * 6, abs=0.002)
    assert [pay(model, well, where=where)["Net"][0] for well in IN_EVERY_UNIT] == together["Net"].tolist()


@pytest.mark.parametrize("where", ["PHIT * RT > 2", "PHIT > 0.8"])
def test_a_cut_off_that_shows_no_unit_is_refused_where_wells_differ(model, where):
    with pytest.raises(LithoscopeError, match=r"Write \[PHIT in"):
        pay(model, *IN_EVERY_UNIT, where=where)


def test_a_formula_reads_later_wells_in_the_unit_that_it_was_defined_in():
    project = Project().with_wells([IN_EVERY_UNIT[1]]).with_formula("KEST = 10 ^ (PHIT / 10)")
    for well in project.with_wells(IN_EVERY_UNIT).wells.values():
        assert input_values(well, "KEST").max() == pytest.approx(100)


@pytest.mark.parametrize(("name", "where"), [("SW", "min(SW, 1) < 0.5"), ("VWCL", "clip(VWCL, 0, 1) < 0.4")])
def test_saturations_and_volumes_are_converted_too(model, name, where):
    wells = [
        made(unit or "Bare", **{name: (0.2 * by, 0.9 * by, unit)})
        for by, unit in ((1, "v/v"), (100, "%"), (100, ""))
    ]
    assert pay(model, *wells, where=where)["Net"].tolist() == [100] * 3


def test_a_curve_of_no_known_name_is_not_taken_for_a_fraction_that_it_cannot_be(model):
    wells = made("A", XQ=(0.2, 0.06, "v/v")), made("B", XQ=(20, 6, ""))
    assert pay(model, *wells, where="XQ > 0.1")["Net"].tolist() == [100, 100]


def test_a_thin_porous_streak_in_tight_rock_leaves_its_unit_in_doubt(model):
    well = with_columns(made(unit=""), PHIT=np.where(DEPTH < 1014, 18, 0.3))
    with pytest.raises(LithoscopeError, match="could be a fraction or in per cent"):
        pay(model, well, where="PHIT > 10")


def test_permeability_cut_offs_are_in_millidarcies(model):
    wells = made("mD", PERM=(50, 0.5, "mD")), made("D", PERM=(0.05, 0.0005, "D"))
    table = pay(model, *wells, where="PERM > 1")
    assert (table["Net"].tolist(), table["K-h"].tolist()) == ([100, 100], [5000, 5000])


def test_tight_rock_in_per_cent_is_not_taken_for_a_fraction(model):
    tight = made(porosity=(0.94, 0.3), unit="")
    assert pay(model, tight, net="Sand")["Mean porosity"][0] == 0.0094
    assert pay(model, tight, where="PHIT > 0.12")["Net"][0] == 0


def test_a_porosity_whose_unit_is_in_doubt_is_not_guessed(model):
    doubtful = made(unit="%")
    with pytest.raises(LithoscopeError, match="could be a fraction or in per cent"):
        pay(model, doubtful, where="PHIT > 0.12")
    table = pay(model, doubtful, net="Sand")
    assert (
        table["Net"][0] == 100 and np.isnan(table["Mean porosity"][0]) and "could be" in table["Remarks"][0]
    )
    assert pay(model, *define([doubtful], "P [v/v] = PHIT"), where="P > 0.12")["Net"][0] == 100


@pytest.mark.parametrize(
    "porosity",
    ["PHI", "PHI / 100", "0.01 * PHI", "max(PHI, 1)", "(NPHI + DPHI) / 2", "PHIX", "PHIY", "PHI * (1 - V)"],
)
def test_a_function_is_given_the_unit_that_it_wants(porosity):
    helpers = "PHIX = PHI * 1", "PHIY [v/v] = PHI", "V = vsh_linear(GR, 500, 600)"
    (well,) = define([made()], *helpers, f"SW = archie(Rta, {porosity}, 0.05, 1, 2, 2)")
    expected = np.sqrt(0.05 / (input_values(well, "PHI") / 100) ** 2 / input_values(well, "Rta"))
    np.testing.assert_allclose(input_values(well, "SW"), np.minimum(expected, 1))


def test_plain_curves_are_converted_for_a_function():
    well = made(MYDEN=(2300, 2550, "kg/m3"), MYCOND=(50, 500, "mS/m"), ANY=(20, 6, ""))
    (well,) = define([well], "P = density_porosity(MYDEN, 2.65)", "S = archie(MYCOND, ANY, 0.05)")
    assert (input_values(well, "P")[150], input_values(well, "S")[150]) == pytest.approx((0.35 / 1.65, 0.25))


def test_rock_that_is_left_out_is_never_net(model):
    by_hand = engine.leave_out(made("Hand"), ranges=[(1050, 1070)])
    caliper = np.where((DEPTH >= 1050) & (DEPTH < 1070), 14, 8.5)
    washed = engine.leave_out(with_columns(made("Washed", CALI=(8.5, 8.5, "in")), CALI=caliper), washout=2)
    table = pay(model, by_hand, washed, where="PHIT > 0.12")
    assert (table["Net"].tolist(), table["Unclassified"].tolist()) == ([80, 80], [20, 20])
    assert pay(model, by_hand)["Net"][0] == 180


def test_a_models_rule_for_bad_hole_holds_for_pay():
    well = with_columns(made(CALI=(8.5, 8.5, "in")), CALI=np.where(DEPTH < 1020, 14, 8.5))
    model = engine.train([engine.leave_out(well, washout=2)], Recipe("bayes", inputs=("GR", "RHOB")), SCHEME)
    assert pay(model, well)["Net"][0] == 180


@pytest.mark.parametrize("steps", [(0.5, 2), (2, 0.5), (0.1, 5), (1, 0.25)])
def test_a_change_of_step_leaves_no_holes(model, steps):
    well = made(depth=np.append(np.arange(1000, 1100, steps[0]), np.arange(1100, 1200, steps[1])).round(6))
    assert pay(model, well, net="Sand")[["Gross", "Unlogged", "Net"]].values.tolist() == [[200, 0, 100]]
    beds = [bed[1:3] for bed in facies_intervals(well, model.classify(well).as_final(well), Selection())]
    assert beds == [(1000, 1050), (1050, 1150), (1150, 1200)]


def test_a_gap_in_a_finely_sampled_part_is_still_a_gap(model):
    fine = np.arange(1000, 1020, 0.5)
    well = made(depth=np.append(fine[(fine < 1008) | (fine >= 1011)], np.arange(1020, 1200, 2)))
    assert pay(model, well)["Unlogged"][0] == 3


def test_a_hole_that_climbs_has_a_vertical_thickness(model):
    path = Survey(np.array([0.0, 1000, 1100, 1200]), np.array([0.0, 1000, 1050, 1029]))
    well = replace(made(tops=TOPS), survey=path)
    table = pay(model, well, net="Sand", depth="TVD", totals=True).set_index("Zone")
    assert table[["Top", "Base", "Gross", "Net"]].values.tolist() == [
        [1000, 1050, 50, 25],
        [1000, 1050, 50, 25],
        [1029, 1050, 21, 10.5],
    ]
    assert "climbs 21.0 ft" in table["Remarks"]["Lower"] and "climbs" not in table["Remarks"]["Upper"]


def test_even_zones_are_even_in_the_chosen_depth(model):
    well = replace(made(metric=True), survey=Survey(np.array([0.0, 1000]), np.array([0.0, 500])))
    table = pay(model, well, depth="TVD", zone_thickness=10)
    assert table["Zone"].tolist() == ["152 to 160", "160 to 170", "170 to 180", "180 to 183"]
    assert table["Gross"].tolist() == pytest.approx([7.6, 10, 10, 2.88], abs=1e-3)


def test_a_zone_that_lacks_the_cut_offs_log_has_an_unknown_net(model):
    well = made(tops=TOPS)
    well = with_columns(well, PHIT=np.where(DEPTH < 1100, well.values("PHIT"), np.nan))
    table = pay(model, well, net="1", where="PHIT > 0.12").set_index("Zone")
    assert table["Net"]["Upper"] == 50 and table.loc["Lower", ["Net", "Net low", "Net high"]].isna().all()
    assert "lacks a log in 50.0 ft" in table["Remarks"]["Lower"]


def test_a_cut_off_reads_the_log_that_the_classifier_reads():
    wells = engine.normalise([made()], "GR", "A")
    model = engine.train(wells, Recipe("bayes", inputs=("GR", "RHOB")), SCHEME)
    hot = with_columns(made("Hot"), GR=made().values("GR") + 50)
    assert pay(model, hot, where="GR < 60")["Net"][0] == 100


def test_a_models_formula_hides_no_curve_of_the_well():
    wells = define([made()], "VSH = vsh_linear(GR, 20, 120)", "CLEAN = 1 - VSH")
    model = engine.train(wells, Recipe("bayes", inputs=("CLEAN", "RHOB")), SCHEME)
    own = with_columns(made(VSH=(0, 1, "v/v")), VSH=np.where((DEPTH >= 1050) & (DEPTH < 1090), 0.1, 0.8))
    nets = [
        pay(model, own, where=where)["Net"][0] for where in ("VSH < 0.4", "CLEAN > 0.6", "VSH_MODEL < 0.4")
    ]
    assert nets == [40, 100, 100]


@pytest.mark.parametrize(("porosity", "unit"), [((0.2, 0.06), "v/v"), ((20, 6), "%"), ((0.2, 0.06), "")])
def test_impossible_porosities_are_unknown(model, porosity, unit):
    well = made(porosity=porosity, unit=unit, PHIE=(np.nan, np.nan, "v/v"))
    values = well.values("PHIT").copy()
    values[[110, 111]], values[[120, 121]] = -1, 9999
    well = with_columns(well, PHIT=values)
    table = pay(model, well, net="Sand")
    assert table[["Net", "Mean porosity"]].values.tolist() == [[100, 0.2]] and "PHIT" in table["Remarks"][0]
    assert pay(model, well, where="PHIT > 0.12")[["Net", "Unclassified"]].values.tolist() == [[98, 2]]


@pytest.mark.parametrize("where", ['ZONE = "Uper"', 'zone != "Uper"', 'ZONE in ("Lower", "Uper")'])
def test_a_zone_that_no_well_has_is_refused(model, where):
    with pytest.raises(LithoscopeError, match=r"No well has any zone called Uper. Choose from Upper, Lower"):
        pay(model, made(tops=TOPS), where=where)
    with pytest.raises(LithoscopeError, match="zone called Uper"):
        define([made(tops=TOPS)], f"FLAG = {where}")


def test_a_large_batch_refuses_a_zone_only_if_no_well_has_it(model, tmp_path):
    for number in range(22):
        well = made(f"W{number:02}", tops={"Last": 1000} if number == 21 else TOPS)
        engine.convert(well, tmp_path / "las" / f"{well.name}.las")

    def summarise(zone):
        selection = Selection(where=f'ZONE = "{zone}"')
        engine.summarise_files(model, tmp_path / "las", tmp_path / f"{zone}.csv", jobs=1, selection=selection)
        return pd.read_csv(tmp_path / f"{zone}.csv")["Net"].sum()

    assert summarise("Last") == 200
    with pytest.raises(LithoscopeError, match="zone called Uper"):
        summarise("Uper")

    (tmp_path / "las" / "Broken.las").write_text("No log")
    assert summarise("Last") == 200
    with pytest.raises(LithoscopeError, match=r"zone called Uper.* failed.*Broken"):
        summarise("Uper")
    assert not (tmp_path / "Uper.csv").exists()


def test_a_formula_never_hides_a_curve(model):
    with pytest.raises(LithoscopeError, match="A has a curve called PHIT"):
        define([made()], "phit = 0.3")
    (meant,) = define([made()], "PHIT = [curve:PHIT] / 2")
    assert pay(model, meant, net="Sand")["Mean porosity"][0] == 0.1
    project = Project().with_wells([made()]).with_formula("VSH = GR / 100")
    later = project.with_wells([made("Later", VSH=(0, 1, ""))]).wells.values()
    with pytest.raises(LithoscopeError, match="Later has a curve called VSH"):
        pay(model, *later, where="VSH < 0.5")


@pytest.fixture
def project(model):
    project = Project().with_wells([made("A"), made("B")]).with_runs([engine.Run(model)])
    selection = Selection(wells="A", where="SHALY < 0.5", depths=((1000, 1100),))
    project = project.with_formula("SHALY = GR / 100")
    return project.with_pay_options(SCHEME, ["Sand"], selection=selection)


def test_the_choices_for_pay_outlast_renaming(project):
    renamed = replace(SCHEME, facies=tuple(replace(each, name=f"My {each.name}") for each in SCHEME.facies))
    model, (first, _) = project.run_in_use.model, project.wells.values()
    project = project.with_wells([engine.paint_facies(first, model, 1000, 1010, "Sand")])
    project = project.with_scheme_edited(SCHEME, renamed, {})
    project = project.with_wells(replace(well, name=f"{well.name} new") for well in project.wells.values())
    assert project.pay_options(renamed).net == ("My Sand",)
    assert engine.pay_summary(project)[["Well", "Net", "My Sand"]].values.tolist() == [["A new", 50, 60]]


def test_a_pay_cut_off_leaves_the_charts_selection_and_keeps_its_formula(project):
    assert not project.selection
    with pytest.raises(LithoscopeError, match="The pay summary uses shaly"):
        project.without_formula("shaly")


def test_the_command_line_sums_a_project_by_its_saved_choices(project, tmp_path):
    saved, out = str(tmp_path / "p.lithoscope"), str(tmp_path / "pay.csv")
    engine.save_project(project, saved)
    engine.convert(made("C"), tmp_path / "c.las")

    def summarise(*arguments):
        assert main(["summarise", saved, *arguments, "-o", out]) == 0
        return pd.read_csv(out)[["Well", "Net"]].values.tolist()

    assert summarise(saved) == [["A", 50]] and summarise(str(tmp_path / "c.las")) == [["C", 50]]
    assert summarise(saved, "--only-wells", "B", "--only-depths", "1000-1060") == [["B", 10]]


@pytest.mark.parametrize("seed", range(12))
def test_pay_depends_on_no_other_well_name_unit_step_or_front_end(model, seed, tmp_path):
    random = np.random.default_rng(seed)
    sand, shale, permeability = random.uniform(0.15, 0.3), random.uniform(0.01, 0.1), random.uniform(5, 900)
    where = random.choice(["PHIT > 0.12", "PHIT > 12 and PERM > 1", "PHIT * 100 >= 11", "PERM > 2"])

    def deliver(name):
        scale, unit = [(1, "v/v"), (1, "dec"), (1, ""), (100, "%"), (100, "pu"), (100, "")][
            random.integers(6)
        ]
        darcies, perm_unit = [(1, "mD"), (1000, "D")][random.integers(2)]
        change, (upper, lower) = random.choice([1050, 1100, 1150]), random.choice([0.25, 0.5, 1, 2, 5], 2)
        depth = np.append(np.arange(1000, change, upper), np.arange(change, 1200, lower))
        perm = permeability / darcies, 0.01 / darcies, perm_unit
        return made(name, (sand * scale, shale * scale), unit, depth, TOPS, random.random() < 0.5, PERM=perm)

    def figures(table):
        feet = np.where(table["Unit"] == "m", 1 / 0.3048, 1)[:, None]
        return table[["Gross", "Unlogged", "Net", "Phi-h", "K-h"]].to_numpy() * feet

    wells = [deliver(f"Well {random.integers(1e6)}") for _ in range(3)]
    expected = [[100, 0, 50, 50 * sand, 50 * permeability]] * 2
    for well in wells:
        engine.convert(well, tmp_path / "las" / f"{well.name}.las")
        np.testing.assert_allclose(figures(pay(model, well, where=where)), expected, rtol=1e-3, atol=1e-3)
    project = Project().with_wells(wells).with_runs([engine.Run(model)])
    engine.save_project(
        project.with_pay_options(SCHEME, "all", selection=Selection(where=where)), tmp_path / "p.lithoscope"
    )
    assert (
        main(
            [
                "summarise",
                str(tmp_path / "p.lithoscope"),
                str(tmp_path / "las"),
                "-o",
                str(tmp_path / "a.csv"),
            ]
        )
        == 0
    )
    for table in pay(model, *wells, where=where), pd.read_csv(tmp_path / "a.csv"):
        np.testing.assert_allclose(figures(table), expected * 3, rtol=1e-3, atol=1e-3)


def test_a_batch_reads_its_formulas_alike_in_every_file(model, tmp_path, capsys):
    for well in IN_EVERY_UNIT[:2]:
        engine.convert(well, tmp_path / "las" / f"{well.name}.las")
    engine.save_model(model, tmp_path / "m")
    command = ["summarise", str(tmp_path / "m"), str(tmp_path / "las"), "-o", str(tmp_path / "pay.csv")]
    command += ["--net", "all", "--where", "GOOD", "--define"]
    assert main([*command, "GOOD = PHIT * RT > 200"]) == 1 and "Write [PHIT in" in capsys.readouterr().err
    assert main([*command, "GOOD = [PHIT in %] * RT > 200"]) == 0
    assert pd.read_csv(tmp_path / "pay.csv")["Net"].tolist() == [100, 100]


def test_a_stale_predicted_curve_is_neither_summed_nor_classified_from(model):
    wells = [made(name, KH=(50, 0.5, "mD")) for name in "AB"]
    run = engine.evaluate(wells, Recipe("linear", target="KH", inputs=("GR", "NPHI")))
    project = engine.predict_in_project(Project().with_wells(wells).with_runs([run]), run.key, jobs=1)
    first, second = project.wells.values()
    user = engine.Run(engine.train([first], Recipe("bayes", inputs=("KH_PRED", "RHOB")), SCHEME))
    project = project.with_runs([user]).with_results(user.key, engine.classify_wells(user.model, [second]))
    project = project.with_wells([engine.edit_log(second, "NPHI", "gain", offset=0.05)])
    table = pay(model, *project.wells.values(), net="Sand")
    assert table["K-h"].notna().tolist() == [True, False] and "KH of B is stale" in table["Remarks"][1]
    assert project.is_stale(user.key, second.key)
    with pytest.raises(LithoscopeError, match="only a stale KH_PRED"):
        user.model.classify(project.wells[second.key])
