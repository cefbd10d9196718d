import subprocess
import sys

import numpy as np
import pytest

from lithoscope.engine.logs.inputs.standard import PRESETS
from lithoscope.engine.logs.inputs.values import has_input, input_values
from lithoscope.engine.workflows.demo import demo_field, demo_reservoir


def cored(wells, inputs):
    X = np.vstack([np.column_stack([input_values(well, name) for name in inputs]) for well in wells])
    labels = [
        well.core.descriptions.items[at].label
        for well in wells
        for at in well.core.descriptions.index_at(well.depth)
    ]
    return X, np.array(labels)


def test_field_has_eight_cored_wells_five_with_pe_and_says_it_is_synthetic():
    wells = demo_field()
    assert [bool(well.core.descriptions) for well in wells] == [True] * 8 + [False] * 6
    assert sum(has_input(well, "PE") for well in wells[:8]) == 5
    assert {has_input(well, "PE") for well in wells[8:]} == {True, False}
    assert len({well.location for well in wells}) == len({well.name for well in wells}) == 14
    assert list(wells[0].headings) == ["GR", "ILD", "NPHI", "DPHI", "PE"]
    assert all("SYNTHETIC" in well.name and "Synthetic" in well.notes[0] for well in wells + demo_reservoir())


def test_every_sample_has_its_inputs_and_a_facies_that_suits_its_zone():
    wells = demo_field(8)
    X, labels = cored(wells, ["GR", "PHI", "N-D", "Rta", "RPos", "NM-M"])
    assert np.isfinite(X).all()
    assert all(well.core.descriptions.index_at(well.depth).min() == 0 for well in wells)
    assert set(labels) == set("12345678")
    assert np.array_equal(X[:, -1] == 1, np.isin(labels, ["1", "2"]))


@pytest.mark.parametrize(
    ("facies", "share", "means", "deviations"),
    [
        ("1", 950 / 3647, [70.47, 5.58, 3.21, 12.84, 3.72, 0.48], [12.63, 4.66, 0.38, 3.78, 1.35, 0.24]),
        ("3", 280 / 3647, [87.20, 6.05, 3.73, 11.77, 6.27, 0.40], [45.21, 3.62, 0.49, 3.03, 2.09, 0.19]),
        ("6", 147 / 3647, [42.24, 6.30, 3.77, 13.01, 3.30, 0.67], [18.41, 3.93, 0.56, 4.69, 1.59, 0.24]),
    ],
)
def test_field_has_the_statistics_of_table_1(facies, share, means, deviations):
    X, labels = cored(demo_field(8, cycles=150), ["GR", "N-D", "PE", "PHI", "Rta", "RPos"])
    own = X[labels == facies]
    assert len(own) / len(X) == pytest.approx(share, rel=0.2)
    assert np.all(np.abs(np.nanmean(own, axis=0) - means) < 0.3 * np.array(deviations))
    assert np.nanstd(own, axis=0) == pytest.approx(deviations, rel=0.25)
    assert np.corrcoef(own[:, 3], np.log(own[:, 4]))[0, 1] < -0.4


def test_a_seed_gives_the_same_wells_whatever_the_size():
    few, more, other = demo_field(2), demo_field(5), demo_field(2, seed=1)
    assert few[1].digest == more[1].digest != other[1].digest
    assert demo_reservoir()[0].digest == demo_reservoir()[0].digest != demo_reservoir(1)[0].digest
    assert len(demo_field(1, cycles=1)[0].tops) == 3


def test_reservoir_has_eight_logs_thin_beds_and_clay_that_shows():
    wells = demo_reservoir()
    names = ["Sandstone", "Clayey sandstone", "Sandy clay", "Clay"]
    assert len(wells) == 2
    for well in wells:
        X, labels = cored([well], PRESETS["Aliouane 2013"])
        assert np.isfinite(X).all()
        assert set(labels) == set(names)
        assert np.sum(well.core.descriptions.bases - well.core.descriptions.tops < 0.65) > 20
        rising = np.diff([X[labels == name].mean(axis=0) for name in names], axis=0) > 0
        assert rising[:, [0, 1, 2, 3, 6, 7]].all()


def test_importing_the_demo_loads_no_heavy_library():
    code = "import sys, lithoscope.engine.workflows.demo\n"
    code += "print({'pandas', 'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
