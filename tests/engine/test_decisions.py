import numpy as np
import pytest

from lithoscope.engine import CostTable, LithoscopeError, Recipe, load_costs, load_scheme
from lithoscope.engine.learning.facies.decisions import choose_facies, decision_costs
from lithoscope.engine.wells.scheme import Scheme

SAND_MATTERS = CostTable(("Sand", "Shale"), ((0, 5), (1, 0)))
ROCKS = Scheme.from_labels(["Shale", "Sand"])


def decided(probabilities, recipe, scheme, thinnest=0.0):
    probabilities = np.array(probabilities, np.float32)
    depth = np.arange(len(probabilities), dtype=float)
    return choose_facies(probabilities, depth, decision_costs(recipe, scheme), thinnest).tolist()


def test_a_costly_miss_lowers_the_bar():
    probabilities = [[0.1, 0.9], [0.2, 0.8], [np.nan, np.nan]]
    assert decided(probabilities, Recipe(), ROCKS) == [1, 1, -1]
    assert decided(probabilities, Recipe(costs=SAND_MATTERS), ROCKS) == [1, 0, -1]


def test_costs_and_a_minimum_bed_work_together():
    probabilities = [[0.3, 0.7]] * 3 + [[0.1, 0.9]] + [[0.3, 0.7]] * 3
    assert decided(probabilities, Recipe(costs=SAND_MATTERS), ROCKS, 3.0) == [0] * 7


def test_neighbours_lend_their_support_but_not_to_a_facies_never_learnt():
    scheme, recipe = Scheme.from_labels("12345"), Recipe(decision="neighbours")
    assert decided([[0.33, 0, 0.2, 0.27, 0.2]], recipe, scheme) == [3]
    costs = CostTable("123", ((0, 1, 9), (1, 0, 1), (9, 1, 0)))
    assert decided([[0.6, 0, 0.4]], Recipe(costs=costs), Scheme.from_labels("123")) == [0]


def test_a_rule_that_cannot_work_is_refused():
    with pytest.raises(LithoscopeError, match="has a neighbour"):
        decision_costs(Recipe(decision="neighbours"), ROCKS)
    with pytest.raises(LithoscopeError, match=r"no row for 1 Coal"):
        decision_costs(Recipe(costs=SAND_MATTERS), Scheme.from_labels(["Coal", "Sand", "Shale"]))
    with pytest.raises(LithoscopeError, match="needs a cost table"):
        Recipe(decision="costs")
    with pytest.raises(LithoscopeError, match="costs, not scores"):
        CostTable(("Sand", "Shale"), ((0, -5), (-1, 0)))


def test_merged_facies_share_their_mean_cost():
    costs = CostTable("123", ((0, 1, 2), (1, 0, 4), (6, 8, 0)))
    merged = Scheme.from_labels("123").merge_facies([1, 2])
    assert costs.in_order_of(merged).tolist() == [[0, 3], [7, 0]]


@pytest.mark.parametrize(
    "text",
    [
        ",Sand,Shale\nSand,0,5\nShale,1,0\n",
        "Costs for the field\n\nRock;Sand;Shale;\nSHALE;1,0;;\nsand;-;5,0;\nAgreed in May\n",
    ],
)
def test_a_table_is_read_by_its_headings(tmp_path, text):
    (tmp_path / "costs.csv").write_text(text)
    assert load_costs(tmp_path / "costs.csv") == SAND_MATTERS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",Sand,Shale\nSand,0,high\nShale,1,0\n", 'row 2 has "high" under Shale'),
        (",Sand,Shale\nSand,0,5\nShale,1,0\nSand,0,2\n", "heads two rows"),
        ("Well,Top\nA,100\n", "not a cost table"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "costs.csv").write_text(text)
    with pytest.raises(LithoscopeError, match=cause):
        load_costs(tmp_path / "costs.csv")


def test_the_force_penalties_are_read(data):
    costs = load_costs(data / "north-sea/penalty.csv").in_order_of(scheme := load_scheme("force-2020"))
    assert costs[scheme.codes.index(30000), scheme.codes.index(65000)] == 3.5
