import csv
import os
import shutil
import subprocess
import sys
import warnings
from dataclasses import replace
from functools import partial
from itertools import count
from types import SimpleNamespace

import joblib
import numpy as np
import pytest

from lithoscope.engine import LithoscopeError, classify_files, classify_wells, convert, open_wells
from lithoscope.engine.base import parallel
from lithoscope.engine.base.progress import Cancelled, checkpoint, watching
from lithoscope.engine.formats.las.legend import exported_logs
from lithoscope.engine.storage.curve_store import spill_to_disk

pytestmark = pytest.mark.filterwarnings("ignore::lithoscope.engine.base.errors.LithoscopeWarning")


@pytest.fixture
def wells(field_files, tmp_path):
    return shutil.copytree(field_files / "las", tmp_path / "wells")


@pytest.fixture
def classify(run, field_files, tmp_path):
    def go(source, name="out", **options):
        return classify_files(run.model, [source], tmp_path / name, field_files / "tops.csv", **options)

    return go


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def summary(folder):
    return list(csv.DictReader((folder / "summary.csv").read_text("utf-8-sig").splitlines()))


def codes_in(path):
    return exported_logs(open_wells(path)[0])["FACIES"].codes


def test_one_bad_file_stops_no_other(classify, wells, run, field, tmp_path):
    names = sorted(contents(wells))
    (wells / "broken.las").write_text("~Version\nnonsense")
    (wells / "stranger.las").write_text((wells / names[0]).read_text().replace(field[0].name, "Stranger"))
    classify(wells)
    assert sorted(contents(tmp_path / "out")) == [*names, "summary.csv"]
    rows = list(csv.DictReader((tmp_path / "out" / "summary.csv").read_text("utf-8-sig").splitlines()))
    assert [row["Outcome"] for row in rows[:2]] == ["failed"] * 2 and len(rows) == 12
    assert "has no tops" in rows[1]["Why"]
    assert (codes_in(tmp_path / "out" / names[-1]) == run.model.classify(field[-1]).codes).mean() > 0.99


def test_the_sources_folder_is_refused_and_a_subfolder_is_not_read_again(classify, wells):
    before = contents(wells)
    with pytest.raises(LithoscopeError, match="never overwritten"):
        classify(wells, "wells")
    assert [len(classify(wells, "wells/out")) for _ in range(2)] == [10, 10]
    assert contents(wells) == before


def test_files_of_one_name_in_two_folders_both_come_out(classify, wells, tmp_path):
    first, second = sorted(wells.iterdir())[:2]
    (wells / "more").mkdir()
    second.rename(wells / "more" / first.name)
    assert (
        len({review.file for review in classify(wells)}) == len(list((tmp_path / "out").glob("*.las"))) == 10
    )


def test_two_files_of_one_well_are_classified_as_one(classify, field, run, tmp_path):
    well = replace(field[9], tops=())
    for name, kept in ("a.las", ("GR", "ILD")), ("b.las", ("NPHI", "DPHI", "PE")):
        curves = {key: well.values(key) for key in kept}
        convert(well.with_samples(replace(well.samples, columns=curves)), tmp_path / "halves" / name)
    (review,) = classify(tmp_path / "halves")
    assert sorted(contents(tmp_path / "out")) == ["a.las", "summary.csv"] and set(review.missing) <= {"PE"}
    assert (codes_in(tmp_path / "out" / "a.las") == run.model.classify(field[9]).codes).mean() > 0.99


def test_two_wells_of_one_name_do_not_share_tops(classify, field, tmp_path):
    for name, well in ("a.las", field[8]), ("b.las", field[9]):
        convert(replace(well, name=field[9].name, tops=()), tmp_path / "twins" / name)
    assert [review.outcome for review in classify(tmp_path / "twins")] == ["failed", "failed"]
    assert list(contents(tmp_path / "out")) == ["summary.csv"]


def test_a_bad_tops_table_stops_the_batch_before_it_starts(run, wells, tmp_path):
    with pytest.raises(LithoscopeError, match=r"absent\.csv"):
        classify_files(run.model, [wells], tmp_path / "out", tmp_path / "absent.csv")
    assert not (tmp_path / "out").exists()


def test_a_small_job_starts_no_worker(classify, wells, monkeypatch):
    monkeypatch.setattr(joblib, "Parallel", None)
    monkeypatch.setattr(parallel, "time", SimpleNamespace(perf_counter=partial(next, count(step=0.05))))
    assert len(classify(wells)) == 10


def test_workers_give_the_same_results(classify, wells, run, field, tmp_path, monkeypatch):
    classify(wells, "alone", jobs=1)
    monkeypatch.setattr(parallel, "_WORTH_STARTING", 0)
    with pytest.MonkeyPatch.context() as patch:
        started, real = [], joblib.Parallel
        patch.setattr(joblib, "Parallel", lambda *a, **k: started.append(a) or real(*a, **k))
        classify(wells, "together", jobs=2)
        results = classify_wells(run.model, [spill_to_disk(well) for well in field], jobs=2)
    assert len(started) == 2
    assert contents(tmp_path / "together") == contents(tmp_path / "alone")
    np.testing.assert_array_equal(results[field[9].key].log.load().codes, run.model.classify(field[9]).codes)


def test_the_same_call_runs_on_a_dask_cluster(classify, wells, tmp_path):
    from distributed import Client, LocalCluster

    classify(wells, "alone")
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        classify(wells, "cluster")
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 1
    assert contents(tmp_path / "cluster") == contents(tmp_path / "alone")


def test_cancelling_leaves_only_whole_files(classify, wells, tmp_path):
    def watch(*_):
        if len(list(tmp_path.glob("out/*.las"))) == 3:
            raise Cancelled

    with pytest.raises(Cancelled), watching(watch):
        classify(wells)
    assert [len(codes_in(path)) > 100 for path in (tmp_path / "out").glob("*.las")] == [True] * 3
    assert {*contents(tmp_path / "out")} == {
        "summary.csv",
        *(row["File"] for row in summary(tmp_path / "out")),
    }


def test_a_well_gets_its_own_tops_though_its_file_is_named_after_another(classify, field, run, tmp_path):
    convert(replace(field[9], tops=()), tmp_path / "in" / f"{field[8].name}.las")
    classify(tmp_path / "in")
    assert (
        codes_in(tmp_path / "out" / f"{field[8].name}.las") == run.model.classify(field[9]).codes
    ).mean() > 0.99


def test_tops_that_name_no_well_serve_one_well_but_not_a_folder(run, field, tmp_path):
    for well in field[8:]:
        convert(replace(well, tops=()), tmp_path / "in" / f"{well.name}.las")
    (tmp_path / "picks.csv").write_text(
        "Zone,Top\n" + "".join(f"{name},{depth}\n" for name, depth in field[9].tops)
    )
    for source, failed in (
        (tmp_path / "in" / f"{field[9].name}.las", [False]),
        (tmp_path / "in", [True, True]),
    ):
        reviews = classify_files(run.model, [source], tmp_path / "out", tmp_path / "picks.csv")
        assert [bool(review.problem) for review in reviews] == failed


def test_someones_own_summary_is_not_replaced(classify, wells, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "summary.csv").write_text("Well,Net pay")
    with pytest.raises(LithoscopeError, match="not from an earlier batch"):
        classify(wells)
    assert contents(tmp_path / "out") == {"summary.csv": b"Well,Net pay"}


def test_a_top_without_a_depth_makes_its_well_need_a_look(run, field, wells, tmp_path):
    rows = [
        f"{w.name},{top.name},{'' if top is field[9].tops[3] else top.depth}" for w in field for top in w.tops
    ]
    (tmp_path / "tops.csv").write_text("\n".join(["Well,Zone,Top", *rows]))
    reviews = classify_files(run.model, [wells], tmp_path / "out", tmp_path / "tops.csv")
    (doubtful,) = (review for review in reviews if any("its tops" in reason for reason in review.reasons))
    assert (doubtful.well, doubtful.outcome) == (field[9].name, "needs a look")


def _end_this_process(_):
    os._exit(1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
def test_a_worker_that_dies_gives_an_error_and_no_endless_wait(monkeypatch):
    monkeypatch.setattr(parallel, "may_fork", True)
    with pytest.raises(LithoscopeError, match="lack of memory"), warnings.catch_warnings(action="ignore"):
        list(parallel.in_parallel(_end_this_process, range(8), "", jobs=2))


def test_cancelling_work_that_was_shared_out_stops_it_quietly(monkeypatch):
    monkeypatch.setattr(parallel, "_WORTH_STARTING", 0)
    found = []

    def watch(*_):
        if len(found) == 5:
            raise Cancelled

    with pytest.raises(Cancelled), watching(watch):
        found.extend(parallel.in_parallel(abs, range(0, -1000, -1), "", jobs=2))
    assert found == [0, 1, 2, 3, 4]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
def test_forks_do_not_report_to_their_parents_watcher(monkeypatch, tmp_path):
    monkeypatch.setattr(parallel, "may_fork", True)
    with watching(lambda *_: (tmp_path / str(os.getpid())).touch()), warnings.catch_warnings(action="ignore"):
        list(parallel.in_parallel(checkpoint, [0.5] * 8, "", jobs=2))
    assert [path.name for path in tmp_path.iterdir()] == [str(os.getpid())]


KILLED_WITH_WORKERS = """
import os, time
from lithoscope.engine.base import parallel

parallel.may_fork = True
for _ in parallel.in_parallel(time.sleep, [0.01] * 8, "", jobs=2):
    os._exit(3)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
def test_workers_end_with_a_program_that_is_killed():
    # Its output is read to the end, which comes only when every worker has gone.
    assert (
        subprocess.run(
            [sys.executable, "-c", KILLED_WITH_WORKERS], capture_output=True, timeout=60
        ).returncode
        == 3
    )
