import random
from dataclasses import replace

import numpy as np
import pytest

from lithoscope.engine import Formula, LithoscopeError, Project, define
from lithoscope.engine.logs.inputs.formula_functions import READY_MADE
from lithoscope.engine.logs.inputs.values import has_input, input_values
from lithoscope.engine.wells.curve import Heading, Samples
from lithoscope.engine.wells.log_sets import LogSet
from lithoscope.engine.wells.well import Assignment, Top, Well

NAN = np.nan
COLUMNS = {
    "GR": ("API", [20, 70, 120, NAN]),
    "RHOB": ("g/cm3", [2.32, 2.65, 2.485, 2.4]),
    "NPHI": ("v/v", [0.2, 0.1, 0.3, 0.2]),
    "DT": ("us/ft", [100, 57, 80, 90]),
    "PE": ("b/e", [2, 5, 3, 3]),
    "RT": ("ohm.m", [20, 2, 1, 5]),
    "Sigma-2": ("cu", [10, 20, 30, 40]),
    "LITH": ("", ["sand", "Shale", "", "shale"]),
}
LOGS = LogSet(
    Heading("DEPT"),
    {name: Heading(name, unit) for name, (unit, _) in COLUMNS.items()},
    Samples(
        np.arange(100.0, 104),
        {n: np.array(v, str if n == "LITH" else float) for n, (_, v) in COLUMNS.items()},
    ),
)
ROLES = {name: Assignment(name, COLUMNS[name][0]) for name in list(COLUMNS)[:6]}
WELL = Well.from_log_set("Teasel", "m", LOGS, roles=ROLES, tops=(Top("A1 SH", 101), Top("B", 103)))


def compute(*definitions):
    (well,) = define([WELL], *definitions)
    return input_values(well, well.formulas[-1].name)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("(gr - 20) / 100", [0, 0.5, 1, NAN]),
        ("2 * 3^2 + -2**2", [14] * 4),
        ("[Sigma-2] / 1e1", [1, 2, 3, 4]),
        ("1 / (GR - 20)", [NAN, 0.02, 0.01, NAN]),
        ("GR < 80", [1, 1, 0, NAN]),
        ("20 < GR <= 70", [0, 1, 0, NAN]),
        ("GR < 80 AND NOT DT = 57", [1, 0, 0, NAN]),
        ("GR < 80 and DT < 60", [0, 1, 0, 0]),
        ("GR > 80 | DT >= 90", [1, 0, 1, 1]),
        ("IF(GR > 50, DT, 0)", [0, 57, 80, NAN]),
        ("DT if (GR > 50) else 0", [0, 57, 80, NAN]),
        ("fill(GR, 0) + missing(GR)", [20, 70, 120, 1]),
        ("max(GR, DT, 110)", [110, 110, 120, NAN]),
        ("GR - percentile(GR, 50)", [-50, 0, 50, NAN]),
        ('zone = "a1sh"', [NAN, 1, 1, 0]),
        ("Zone not in ('B', 'b')", [NAN, 1, 1, 0]),
        ("LITH == 'shale'", [0, 1, NAN, 1]),
        ("depth - 100", [0, 1, 2, 3]),
        ("(GR − 20) ÷ 100 × 2 ≥ 1", [0, 1, 1, NAN]),
        ("9^9^9^9^9", [NAN] * 4),
    ],
)
def test_an_expression_gives(expression, expected):
    np.testing.assert_allclose(compute(f"X = {expression}"), expected)


@pytest.mark.parametrize(
    ("title", "row", "expected"),
    [
        ("Shale volume, linear", 1, 0.5),
        ("Shale volume, Larionov (Tertiary)", 1, 0.2162),
        ("Shale volume, Larionov (older rocks)", 1, 0.33),
        ("Shale volume, Clavier", 1, 0.3072),
        ("Density porosity", 0, 0.2),
        ("Effective porosity", 2, 0.0),
        ("Water saturation, Archie", 0, 0.2336),
        ("M", 1, 0.8),
        ("N", 0, 0.6061),
        ("RHOmaa", 0, 2.6795),
        ("Umaa", 0, 5.8543),
        ("Acoustic impedance", 0, 7071.36),
    ],
)
def test_a_ready_made_formula_gives_the_value_worked_by_hand(title, row, expected):
    assert compute(READY_MADE[title])[row] == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ("X = GRR * 2", "no input or curve called GRR"),
        ("X = SP * 2", "No well has SP"),
        ("X = (GR", "not a complete formula"),
        ("X = GR * 0,5", "decimals with a point"),
        ("X = log(GR)", "ln or log10"),
        ("X = archie(RT)", r"archie\(resistivity, porosity"),
        ("X = sqrt(GR, DT)", r"sqrt\(value\)"),
        ("X = ZONE + 1", "where it needs a number"),
        ("X = 'a' * 1000000", "where it needs a number"),
        ("X = GR#2 * 5", "not a complete formula"),
        ("X = clip(GR, low=1, low=2, high=3)", "twice"),
        ("X = percentile(GR, 150)", "0 to 100"),
        ("X = GR = 'sand'", "where it needs a number"),
        ("X = X + 1", "defined by itself"),
        ("GR = DT", "already means"),
        ("just words", "not a definition"),
        ("X = GR.__class__", "formula"),
        ("X = __import__('os')", "no function"),
        ("X = " + "1+" * 500 + "1", "too many terms"),
        ("X = " + "(" * 900 + "1" + ")" * 900, "formula"),
        ("X = " + "1" * 3000, "characters at most"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_formula_is_refused_with_its_cause(definition, message):
    with pytest.raises(LithoscopeError, match=message):
        compute(definition)


def test_a_condition_on_text_is_unknown_in_a_well_that_lacks_the_curve():
    bare = WELL.with_log_sets([LOGS.with_names({name: name for name in ROLES})])
    wells = define([bare, WELL], "X = LITH = 'shale'")
    np.testing.assert_array_equal([input_values(well, "X") for well in wells], [[NAN] * 4, [0, 1, NAN, 1]])


def test_a_formula_that_builds_on_one_with_fill_needs_only_one_of_its_logs():
    well = WELL.with_settings(formulas=(Formula("A", "fill(SP, GR)"), Formula("B", "2 * A")))
    assert has_input(well, "B")


def test_a_long_well_gives_the_same_in_every_block():
    depth = np.arange(100_000.0)
    well = replace(WELL.with_samples(Samples(depth, {"Q": depth % 7})), roles={}, tops=(Top("A", 50_000),))
    (well,) = define([well], "X = Q * (ZONE = 'A')", "Y = depth - percentile(depth, 0)")
    np.testing.assert_array_equal(input_values(well, "X"), np.where(depth < 50_000, NAN, depth % 7))
    np.testing.assert_array_equal(input_values(well, "Y"), depth)


def test_formulas_that_double_at_each_step_are_worked_out_once():
    doubling = [f"F{n + 1} = F{n} + F{n}" for n in range(45)]
    assert compute("F0 = 1", *doubling)[0] == 2.0**45


def test_a_loop_in_someone_elses_project_is_refused():
    well = WELL.with_settings(formulas=(Formula("A", "B + 1"), Formula("B", "A + 1")))
    with pytest.raises(LithoscopeError, match="defined by itself"):
        input_values(well, "A")


def test_a_formula_reaches_wells_opened_later_and_cannot_be_deleted_while_needed():
    project = Project().with_wells([WELL]).with_formula("A [v/v] = GR / 100").with_formula("B = 2 * A")
    later = project.with_wells([replace(WELL, key="later")]).wells["later"]
    assert input_values(later, "b")[0] == 0.4 and project.formulas[0].unit == "v/v"
    with pytest.raises(LithoscopeError, match="B is computed from A"):
        project.without_formula("A")
    assert not project.without_formula("B").without_formula("A").wells[WELL.key].formulas


def test_random_text_gives_values_or_a_clear_error():
    pieces = [
        "GR",
        "zone",
        "LITH",
        "X",
        "[N-D]",
        "1",
        "0",
        "1e999",
        ".5",
        "'a'",
        '"',
        "'",
        "(",
        ")",
        "(",
        ")",
        ",",
        "+",
        "-",
        "*",
        "/",
        "^",
        "**",
        "=",
        "==",
        "<",
        ">",
        "!",
        "&",
        "|",
        ".",
        ":",
        "[",
        "]",
        "{",
        "}",
        "\\",
        "#",
        "%",
        "@",
        "and",
        "or",
        "not",
        "in",
        "if",
        "else",
        "where(",
        "min(",
        "percentile(",
        "archie(",
        "fill(",
        "rw=",
        "lambda",
        "_0",
        "...",
        "²",
        "٣",
        "\x00",
    ]
    draws, computed = random.Random(0), 0
    for _ in range(4000):
        try:
            values = compute("X = " + " ".join(draws.choices(pieces, k=draws.randint(1, 7))))
        except LithoscopeError:
            continue
        computed += 1
        assert values.shape == (4,) and not np.isinf(values).any()
    assert computed > 50
