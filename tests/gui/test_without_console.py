"""The installed window runs under pythonw on Windows, where there is no standard output or error."""

import os
import subprocess
import sys
from pathlib import Path

from lithoscope.engine import Project, save_project

CLASSIFY_ALL = """
import joblib, multiprocessing, sys, traceback
from pathlib import Path

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    if sys.platform != "win32":
        sys.stdout = sys.stderr = None
    try:
        from driver import Driver, private_application
        from lithoscope.engine.base import parallel
        from lithoscope.gui import app

        assert sys.stderr is None
        parallel._WORTH_STARTING = 0  # so that ten wells count as a large job
        joblib.effective_n_jobs = lambda _: 2
        started, start = [], multiprocessing.process.BaseProcess.start
        multiprocessing.process.BaseProcess.start = lambda process: (started.append(process), start(process))
        with private_application():
            driver = Driver(app.start([folder / "field.lithoscope"]))
            driver.settle()
            assert driver.command("Classify all wells") is None, driver.dialog.text()
            (results,) = driver.workspace.project.results.values()
            outcome = f"{len(results)} wells, {len(started)} workers"
            driver.close()
    except BaseException:
        outcome = traceback.format_exc()
    (folder / "outcome.txt").write_text(outcome, "utf-8")
"""


def test_classify_all_uses_workers_without_a_console(field, run, scheme, tmp_path):
    save_project(Project(scheme=scheme).with_wells(field).with_runs([run]), tmp_path / "field.lithoscope")
    script = tmp_path / "classify_all.py"
    script.write_text(CLASSIFY_ALL, "utf-8")
    search_path = [str(Path(__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(search_path)}
    if sys.platform == "win32":
        no_streams = subprocess.STARTUPINFO(dwFlags=subprocess.STARTF_USESTDHANDLES)
        pythonw = Path(sys.executable).with_name("pythonw.exe")
        subprocess.run([pythonw, script, tmp_path], env=environment, startupinfo=no_streams, timeout=300)
    else:
        subprocess.run([sys.executable, script, tmp_path], env=environment, timeout=300)
    assert (tmp_path / "outcome.txt").read_text("utf-8") == "10 wells, 2 workers"
