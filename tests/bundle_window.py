"""Classifies a large synthetic field by real key presses in a bundle's window, and checks what it saves.

It needs xvfb, xdotool and openbox. COMMAND starts the window: dist/lithoscope/lithoscope, or Wine and the
Windows bundle's lithoscope.exe.

xvfb-run -a -s "-screen 0 1366x768x24" python tests/bundle_window.py COMMAND...
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from lithoscope import engine

WELLS = 1500  # enough work to repay starting workers
PATIENCE_SECONDS = 180


def make_project(path):
    wells, scheme = engine.demo_field(WELLS), engine.load_scheme("council-grove-8")
    run = engine.evaluate(wells[:4], engine.Recipe(), scheme)
    engine.save_project(engine.Project(scheme=scheme).with_wells(wells).with_runs([run]), path)


def count_workers():
    lines = (each.info["cmdline"] or [] for each in psutil.process_iter(["cmdline"]))
    return sum("--multiprocessing-fork" in line and "lithoscope" in line[0] for line in lines)


def wait_until(is_done, failure):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_done():
        assert time.monotonic() < deadline, failure
        time.sleep(0.2)


def has_window(title):
    return subprocess.run(["xdotool", "search", "--onlyvisible", "--name", title], capture_output=True).stdout


def press(keys):
    time.sleep(3)  # for the window to finish drawing
    subprocess.run(["xdotool", "key", keys], check=True)


def classify_and_save(path):
    wait_until(lambda: has_window(path.stem), "the project did not open")
    press("shift+F5")
    wait_until(lambda: count_workers() >= 2, "no workers started")
    wait_until(lambda: not count_workers(), "the workers did not finish")
    before = path.stat().st_mtime_ns
    press("ctrl+s")
    wait_until(lambda: path.stat().st_mtime_ns != before, "the project was not saved")
    time.sleep(3)


def check_results(path):
    project = engine.load_project(path)
    [run] = project.runs.values()
    assert len(project.results[run.key]) == WELLS
    for well in list(project.wells.values())[::100]:
        found = project.current_log(run.key, well.key).probabilities
        np.testing.assert_allclose(found, run.model.classify(well).probabilities, atol=2e-3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as running:
        project_path = Path(scratch, "many-wells.lithoscope")
        make_project(project_path)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        environment |= {"XDG_DATA_HOME": scratch, "XDG_CONFIG_HOME": scratch}
        for command in ["openbox"], [*sys.argv[1:], project_path]:
            process = running.enter_context(subprocess.Popen(command, env=environment))
            running.callback(process.kill)
        classify_and_save(project_path)
        check_results(project_path)
    print(f"Its window classifies {WELLS:,} wells in parallel, and saves them.")
