"""DLIS and LIS files, against other converters' LAS, and damaged."""

import multiprocessing.connection
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import lasio
import numpy as np
import pytest

from lithoscope import engine
from lithoscope.engine.base import parallel
from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.dlis import frames, isolation
from lithoscope.engine.formats.dlis.isolation import Crashed, run_apart
from lithoscope.engine.formats.well_files import read_wells

DILLSON = "DILLSON-1_WELL_LOGS_FILE-013.LIS"
VOLVE = "F-9A_WLC_PETROPHYSICAL_COMPOSITE_1.DLIS"


@pytest.mark.parametrize(
    ("name", "converted"), [("BASIC_FILE.dlis", "BASIC_FILE_0_50.las"), (DILLSON, f"{DILLSON}_0.las")]
)
def test_values_match_another_converter(data, name, converted):
    (ours,), (theirs,) = (engine.open_wells(data / "dlis" / each) for each in (name, converted))
    samples = ours.log_sets[0].data.load()
    np.testing.assert_allclose(samples.depth * ours.metres, theirs.depth * theirs.metres, atol=0.001)
    assert len(samples.columns) >= 4
    for curve, values in samples.columns.items():
        np.testing.assert_allclose(values, theirs.values(curve), atol=0.00051, rtol=1e-6)


def test_fast_channels_have_depths_of_their_own(data):
    (well,) = engine.open_wells(data / "dlis" / DILLSON)
    slow, fast = (log_set.data.load().depth for log_set in well.log_sets)
    assert len(fast) == 3 * len(slow)
    np.testing.assert_allclose(np.diff(fast), 0.0508, atol=1e-4)


def test_chosen_channels_and_the_header_reach_an_export(data, tmp_path):
    (well,) = engine.open_wells(data / "dlis" / VOLVE, channels="gr_arc,0/P40H")
    assert (list(well.headings), well.depth_unit, well.elevation) == (["GR_ARC", "P40H"], "m", 54.9)
    engine.save_project(engine.Project().with_wells([well]), tmp_path / "a.lithoscope")
    assert engine.open_wells(tmp_path / "a.lithoscope")[0].parameter("EDF").value == "54.9"
    las = well.to_lasio()
    assert isinstance(las, lasio.LASFile)
    assert (las.well["FLD"].value, las.curves[0].unit, las.index[0]) == ("VOLVE", "M", 415.29)
    with pytest.raises(BadFile, match="Choose from 0/A28H"):
        engine.open_wells(data / "dlis" / VOLVE, channels="NONE")


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("206*", "indexed by time"), ("F-7*", "file corrupt"), ("*049.LIS", "cannot decode")],
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, pattern, cause):
    with pytest.raises(BadFile, match=cause):
        engine.open_wells(data / "dlis" / pattern)


@pytest.mark.parametrize("name", ["empty.dlis", "empty.lis"])
def test_a_file_of_another_kind_is_refused(tmp_path, name):
    (tmp_path / name).write_bytes(b"no logs here")
    with pytest.raises(BadFile, match=name):
        engine.open_wells(tmp_path / name)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("way", ["python", "bundled", *(["fork"] if hasattr(os, "fork") else [])])
def test_a_reader_that_dies_hangs_or_swells_takes_nothing_with_it(monkeypatch, way):
    monkeypatch.setattr(parallel, "may_fork", way == "fork")
    monkeypatch.setattr(parallel, "is_bundled", lambda: way == "bundled")
    gigabyte = 1 << 30
    # One from an earlier test may have been started in another way.
    isolation._lasting_helper(os.getpid()).stop()
    isolation._lasting_helper.cache_clear()
    with pytest.raises(Crashed):
        run_apart(partial(os._exit, 1), 60, gigabyte)
    assert run_apart(os.getpid, 60, gigabyte) != os.getpid()
    if sys.platform == "linux":
        with pytest.raises(Crashed):
            run_apart(partial(bytes, 2 * gigabyte), 60, gigabyte)
    with pytest.raises(Crashed):
        run_apart(partial(time.sleep, 60), 0.1, gigabyte)


def test_a_worker_that_has_read_a_file_still_ends(tmp_path):
    (tmp_path / "empty.dlis").write_bytes(b"no logs here")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        with pytest.raises(BadFile, match="cannot be read as DLIS"):
            pool.submit(read_wells, tmp_path / "empty.dlis").result()
        (worker,) = pool._processes.values()
        pool.shutdown(wait=False)
        has_ended = multiprocessing.connection.wait([worker.sentinel], 120)
        worker.kill()
    assert has_ended


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_scripts_forks_do_not_share_a_reader(monkeypatch):
    monkeypatch.setattr(parallel, "may_fork", False)
    find_reader = partial(run_apart, os.getpid, 60, 1 << 30)
    own = find_reader()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(find_reader) != own == find_reader()


@pytest.mark.parametrize(("limit", "cause"), [("MOST_FRAMES", "frames"), ("MOST_VALUES", "--channels")])
def test_a_file_past_a_limit_is_refused(data, monkeypatch, limit, cause):
    monkeypatch.setattr(frames, limit, 0)
    with pytest.raises(BadFile, match=cause):
        frames.extract_frames(data / "dlis" / "BASIC_FILE.dlis", (), "")
