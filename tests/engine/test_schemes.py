"""Which labels are one facies, how facies look, and grouping descriptions."""

from pathlib import Path

import pytest

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.export.tops import export_legend
from lithoscope.engine.formats.schemes import load_scheme, write_scheme
from lithoscope.engine.storage.model_file import load_model
from lithoscope.engine.wells.intervals import label_of
from lithoscope.engine.wells.rocks import group_by_rock, is_free_text
from lithoscope.engine.wells.scheme import Scheme

DESCRIPTIONS = {
    "Light grey sandy clay.": "Claystone",
    "sandstone, red; with shale clasts": "Sandstone",
    "Sst.lt-Brn.M-gr.Cl/Mic-lam": "Sandstone",
    "clay-prone sandstone": "Sandstone",
    "grey, fine sand w/ coal streaks": "Sandstone",
    "Shale with thin limestone beds": "Shale",
    "dark silty shale": "Shale",
    "lime mudstone": "Limestone",
    "skeletal wackestone": "Limestone",
    "calcarenite": "Limestone",
    "灰色粉砂岩": "Siltstone",
    "no recovery": "",
}


@pytest.mark.parametrize(
    "labels",
    [
        ("Sand (>20% clay)", "Sand (<20% clay)"),
        ("2+", "2-", "2", "-2"),
        ("F2", "F2'", "F2''", "F2*", "F2?"),
        ("1-2", "12", "1_2", "1.2", "1/2"),
        ("2/3", "23", "1E2", "100"),
    ],
)
def test_distinct_labels_stay_distinct(labels, tmp_path):
    labels = list(map(label_of, labels))
    write_scheme(Scheme.from_labels(labels), tmp_path / "scheme.csv")
    scheme = load_scheme(tmp_path / "scheme.csv")
    assert not scheme.unknown(labels)
    assert len({scheme.code_of(label) for label in labels}) == len(labels)


def test_spelling_does_not_split_a_facies():
    assert len(Scheme.from_labels(["Fine sand", "FINE_SAND", "fine-sand", "Facies 3", "3"]).facies) == 2


def test_a_format_1_scheme_matches_labels_as_it_did():
    scheme = load_model(Path(__file__).parent / "formats" / "synthetic-1.lithomodel").scheme
    assert scheme.code_of("2+") == scheme.code_of("2-") == 2
    assert Scheme(scheme.name, scheme.facies).unknown(["2+"]) == ["2+"]


def test_facies_look_like_their_rocks():
    scheme = Scheme.from_labels(["Shale", "COAL", "Chalk", "Sandstone", "oil-stained sandstone", "Unknown"])
    looks = {facies.name: (facies.colour, facies.pattern) for facies in scheme.facies}
    assert (looks["COAL"], looks["Shale"]) == (("#222222", "solid"), ("#7f8c7a", "dashes"))
    assert (looks["Chalk"][1], looks["oil-stained sandstone"][1]) == ("bricks", "dots")
    assert len({colour for colour, _ in looks.values()}) == 6


def test_descriptions_are_grouped_by_their_main_rock():
    assert group_by_rock(DESCRIPTIONS) == DESCRIPTIONS
    scheme = Scheme.from_groups(DESCRIPTIONS)
    assert all(scheme[scheme.code_of(text)].name == (rock or "Other") for text, rock in DESCRIPTIONS.items())
    assert is_free_text(DESCRIPTIONS)
    assert not is_free_text([facies.name for facies in load_scheme("council-grove-9").facies])


def test_legend_reads_back_and_no_source_is_overwritten(tmp_path):
    scheme, path = load_scheme("force-2020"), tmp_path / "legend.csv"
    export_legend(scheme, path)
    assert path.read_text().splitlines()[1] == "30000,Sandstone,#f7e26b,247,226,107,dots,yes"
    assert [facies.colour for facies in load_scheme(path).facies] == [each.colour for each in scheme.facies]
    with pytest.raises(BadFile):
        write_scheme(scheme, path, [path])
