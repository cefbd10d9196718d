import numpy as np
import pytest

from lithoscope.engine.evaluation.metrics import Comparison, six_metrics
from lithoscope.engine.evaluation.score_tables import pivot_table
from lithoscope.engine.formats.schemes import load_scheme
from lithoscope.engine.wells.scheme import Facies, Scheme

SCHEME = Scheme(
    "three",
    (
        Facies(1, "Shale", "#000000", neighbours=(2,)),
        Facies(2, "Silt", "#000000"),
        Facies(5, "Sand", "#000000", key=True),
    ),
)


def compared(actual, predicted, confidence=None, rows=None):
    count = len(actual)
    rows = np.arange(count) if rows is None else np.array(rows)
    confidence = np.ones(count) if confidence is None else np.array(confidence)
    return Comparison(
        3, np.zeros(count, int), rows, np.full(count, 0.5), np.array(actual), np.array(predicted), confidence
    )


def test_six_metrics_of_a_worked_pivot():
    metrics = six_metrics(np.array([[6, 3, 1], [1, 2, 2], [1, 0, 4]]), SCHEME)
    assert metrics.correct == pytest.approx(12 / 20)
    assert metrics.close == pytest.approx(16 / 20)
    assert metrics.key_correct == metrics.key_close == pytest.approx(4 / 5)
    assert metrics.key_ratio == pytest.approx(7 / 5)
    assert metrics.ratio_sd == pytest.approx(0.305505, abs=1e-6)  # of 0.8, 1.0 and 1.4


def test_key_metrics_are_undefined_without_key_facies_in_core():
    metrics = six_metrics(np.array([[2, 0, 1], [0, 2, 0], [0, 0, 0]]), SCHEME)
    assert np.isnan([metrics.key_correct, metrics.key_close, metrics.key_ratio]).all()
    assert metrics.ratio_sd == pytest.approx(np.std([2 / 3, 1], ddof=1))


def test_the_reports_neighbour_rules():
    close = load_scheme("council-grove-8").close
    pairs = {(a + 1, b + 1) for a, b in np.argwhere(np.triu(close, 1))}
    assert pairs == {(1, 2), (3, 4), (4, 5), (5, 6), (5, 7), (6, 7), (6, 8), (7, 8)}


def test_unclassified_samples_are_counted_apart():
    score = compared([0, 0, 1, 2], [0, -1, 2, 2])
    assert score.pivot.tolist() == [[1, 0, 0], [0, 0, 1], [0, 0, 1]]
    assert score.unclassified == 1


@pytest.mark.parametrize(
    ("mode", "cells"), [("counts", [1, 3, 0]), ("rows", [25, 75, 0]), ("columns", [100, 75, 0])]
)
def test_pivot_table_modes(mode, cells):
    table = pivot_table(compared([0, 0, 0, 0, 1, 2], [0, 1, 1, 1, 1, 2]), SCHEME, mode)
    assert list(table.to_numpy(object)[0]) == ["Shale", *cells, 4, 25.0]
    assert list(table.to_numpy(object)[-2]) == ["Total samples", 1, 4, 1, 6, 50.0]
    assert list(table.to_numpy(object)[-1][1:4]) == [25.0, 400.0, 100.0]


def test_calibration_error():
    score = compared([0] * 10, [0, 0, 0, 1, 1, 1, 0, 0, 0, 0], [0.75] * 6 + [0.95] * 4)
    assert score.calibration_error == pytest.approx(0.6 * 0.25 + 0.4 * 0.05)


def test_thin_beds_found_and_real():
    core = [0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    ours = [0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0]
    assert compared(core, ours).thin_beds(1.0) == (2, 0.5, 3, pytest.approx(1 / 3))


def test_a_bed_cut_by_a_gap_is_not_thin():
    assert compared([0, 0, 1, 1, 0, 0], [0] * 6, rows=[0, 1, 2, 9, 10, 11]).thin_beds(5).in_core == 0
