import json
import os
import subprocess
import sys
from pathlib import Path

import lasio
import numpy as np
import pytest

from lithoscope.engine.cli.main import main
from lithoscope.engine.storage.model_file import load_model

CASES = Path(__file__).parent / "las_cases"


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def labelled(field_files):
    return field_files / "las", *(
        part for kind in ("tops", "zones", "core") for part in (f"--{kind}", field_files / f"{kind}.csv")
    )


def test_train_then_classify(cli, labelled, field_files, tmp_path):
    assert (
        cli(
            "train",
            *labelled,
            "--method",
            "rbf",
            "--inputs",
            "gr, phi,RT,nm_m",
            "--seed",
            4,
            "-o",
            tmp_path / "m",
        )[0]
        == 0
    )
    assert load_model(tmp_path / "m").recipe.inputs == ("GR", "PHI", "Rta", "NM-M")
    source = sorted((field_files / "las").iterdir())[-1]
    assert (
        cli(
            "classify",
            tmp_path / "m",
            source,
            "--tops",
            field_files / "tops.csv",
            "--probabilities",
            "-o",
            tmp_path / "o",
        )[0]
        == 0
    )
    before, after = lasio.read(source), lasio.read(tmp_path / "o" / source.name)
    np.testing.assert_array_equal(after.data[:, : len(before.curves)], before.data)
    assert (
        set(after["FACIES"]) <= set(range(1, 9))
        and ((after["FACIES_CONF"] > 0) & (after["FACIES_CONF"] <= 1)).all()
    )


def test_evaluate_prints_json(cli, labelled):
    status, out, _ = cli(
        "evaluate", *labelled, "--method", "bayes", "--method", "rbf", "--scheme", "council-grove-8", "--json"
    )
    records = json.loads(out)
    assert status == 0 and len({(r["method"], r["variant"], r["set"]) for r in records}) == len(records) == 12
    for record in records:
        assert record["correct"] == pytest.approx(np.trace(record["pivot"]) / np.sum(record["pivot"]))
        assert {"close", "key_correct", "key_close", "key_ratio", "ratio_sd"} < set(record)


def test_the_random_split_is_called_optimistic(cli, labelled):
    assert (
        "optimistic" in cli("evaluate", *labelled, "--method", "bayes", "--split", "random", "--seeds", 2)[1]
    )


def test_study(cli, field_files):
    files = sorted((field_files / "las").iterdir())[:2]
    records = json.loads(
        cli("study", *files, "--core", field_files / "core.csv", "--inputs", "GR,PE,Rta", "--json")[1]
    )
    assert {r["name"] for r in records} == {"bayes", "fuzzy", "ann", "ann (no log10)", "ann (equalised)"}
    assert (
        len({str(np.sum(r["pivot"], axis=1)) for r in records if (r["set"], r["variant"]) == ("test", "all")})
        == 1
    )


def test_electrofacies_need_no_core(cli, field_files, tmp_path):
    source = next((field_files / "las").iterdir())
    cli("electrofacies", source, "--groups", 3, "--set", "rows=6", "-o", tmp_path / "m")
    cli("classify", tmp_path / "m", source, "-o", tmp_path / "o")
    assert set(lasio.read(tmp_path / "o" / source.name)["FACIES"]) == {1, 2, 3}


def test_inspect_and_convert(cli, tmp_path):
    (record,) = json.loads(cli("inspect", CASES / "24_undeclared_null.las", "--json")[1])
    assert (record["well"], record["rows"], record["depth_unit"]) == ("TEASEL 1", 3, "ft")
    assert record["roles"] == {"GR": "GR", "NPHI": "NPHI"} and record["notes"]
    cli("convert", CASES / "15_descending.las", "-o", tmp_path / "out.csv")
    assert np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1)[:, :2].tolist() == [
        [100, 45],
        [100.5, 60],
        [101, 75],
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train {las} -o {tmp}/m", "No well has core"),
        ("train {las} --label LITH -o {tmp}/m", "no curve called LITH"),
        ("train {las} --label GR -o {tmp}/m", "facies"),
        ("train {las} --method forest -o {tmp}/m", "no method called forest"),
        ("train {las} --set depth -o {tmp}/m", "is no setting"),
        ("train {las} --core {core} --scheme nonesuch -o {tmp}/m", "nonesuch"),
        ("train {las} --core {core} -o {core}", "never overwritten"),
        ("evaluate {tmp}/absent", "no file or folder"),
        ("classify {core} {las} -o {tmp}/o", "not a Lithoscope model"),
        ("inspect {cases}/20_no_data_marker.las", "~A"),
    ],
)
def test_a_users_error_is_one_line(cli, field_files, tmp_path, arguments, cause):
    places = {"las": field_files / "las", "core": field_files / "core.csv", "tmp": tmp_path, "cases": CASES}
    status, out, err = cli(*(word.format(**places) for word in arguments.split()))
    assert (status, out, err.count("\n")) == (1, "", 1) and cause in err


@pytest.mark.parametrize(
    "option", ["--zones", "--elevations", "--locations", "--core-shifts", "--costs", "--scheme"]
)
def test_a_second_table_is_refused_where_only_one_is_read(cli, capsys, option):
    with pytest.raises(SystemExit) as refusal:
        cli("evaluate", "wells", option, "north.csv", option, "south.csv")
    out, err = capsys.readouterr()
    assert (refusal.value.code, out, err.count("\n")) == (2, "", 1)
    assert f"{option}: takes one table, but was given north.csv and south.csv" in err


def test_listing_the_commands_loads_no_numerical_library():
    script = (
        "import sys; from lithoscope.engine.cli.main import parser; parser().format_help(); "
        "assert not {'numpy', 'pandas', 'scipy', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_demo_runs_on_the_command_line(tmp_path):
    blind = {
        key: value
        for key, value in os.environ.items()
        if key not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    script = Path(__file__).parents[2] / "main.py"
    done = subprocess.run(
        [sys.executable, script, "--demo"],
        env=blind | {"TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "no display" in done.stdout and "Synthetic" in done.stdout
    assert len(list(tmp_path.glob("*/*.las"))) == 14


def test_the_panoma_tables_from_end_to_end(cli, data, tmp_path):
    panoma = data / "panoma"
    cli(
        "train",
        panoma / "facies_vectors.csv",
        "--scheme",
        "council-grove-9-to-8",
        "--method",
        "bayes",
        "-o",
        tmp_path / "m",
    )
    cli("classify", tmp_path / "m", panoma / "validation_data_nofacies.csv", "-o", tmp_path / "table")
    cli("classify", tmp_path / "m", panoma / "uncored", "--tops", panoma / "tops.csv", "-o", tmp_path / "las")
    table, las = (lasio.read(tmp_path / folder / "STUART.las")["FACIES"] for folder in ("table", "las"))
    assert set(las) <= set(range(1, 9)) and (table == las).mean() > 0.97
