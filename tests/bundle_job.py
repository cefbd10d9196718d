"""Does the main job with a built bundle's two programs, on any system and with no display.

python tests/bundle_job.py dist/lithoscope DATA
"""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
from PySide6.QtCore import QStandardPaths

BUNDLE, DATA = (Path(argument).resolve() for argument in sys.argv[1:3])
PANOMA = DATA / "panoma"
DLIS = DATA / "dlis" / "F-11_WLC_PETROPHYSICAL_COMPOSITE_1.DLIS"
LIS = DATA / "dlis" / "DILLSON-1_WELL_LOGS_FILE-013.LIS"
BATCH_COPIES = 120  # of each Panoma well: enough work to repay starting workers
PATIENCE_SECONDS = 900


def start(program, *arguments, **settings):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    with Path("out.txt").open("wb") as out, Path("errors.txt").open("wb") as errors:
        return subprocess.Popen(
            [BUNDLE / program, *arguments], stdout=out, stderr=errors, env=environment | settings
        )


def run_command(*arguments):
    """What it printed, and the most processes that it had under it at once."""
    process, most_children = start("lithoscope-cli", *arguments), 0
    while process.poll() is None:
        most_children = max(most_children, len(psutil.Process().children(recursive=True)) - 1)
        time.sleep(0.2)
    errors = Path("errors.txt").read_text(errors="replace")
    assert process.returncode == 0 and "Traceback" not in errors, errors
    return Path("out.txt").read_text(errors="replace"), most_children


def check_training():
    tables = [part for kind in ("tops", "zones", "core") for part in (f"--{kind}", PANOMA / f"{kind}.csv")]
    run_command("train", PANOMA / "las", *tables, "-o", "panoma.lithomodel")
    run_command("classify", "panoma.lithomodel", PANOMA / "uncored", *tables[:2], "-o", "facies")
    assert b"FACIES_CONF" in Path("facies", "STUART.las").read_bytes()
    print("It trains, classifies and exports.")


def check_formats():
    printed, _ = run_command("inspect", DLIS, LIS, "--json")
    assert [well["rows"] > 100 for well in json.loads(printed)] == [True, True]
    run_command("convert", DLIS, "-o", "well.xlsx")
    printed, _ = run_command("inspect", "well.xlsx", "--json")
    assert json.loads(printed)[0]["rows"] == 1637
    print("It reads DLIS and LIS, and writes and reads a workbook.")


def check_batch():
    for copy in range(BATCH_COPIES):
        Path("field").mkdir(exist_ok=True)
        for source in (PANOMA / "las").iterdir():
            shutil.copyfile(source, Path("field", f"{copy}-{source.name}"))
    _, workers = run_command(
        "classify", "panoma.lithomodel", "field", "--tops", PANOMA / "tops.csv", "-o", "batch"
    )
    written = len(list(Path("batch").glob("*.las")))
    assert workers >= 2 and written, (workers, written)
    print(f"It classifies {written} files in parallel.")


def check_window():
    """The window keeps a spare copy of unsaved work, which shows that it has opened the wells."""
    os.environ["XDG_DATA_HOME"] = str(Path.cwd())
    root = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    folder = Path(root, "Lithoscope", "Lithoscope")
    assert not list(folder.glob("unsaved-*")), f"{folder} holds unsaved work, which the window would offer"
    window = start("lithoscope", DLIS, PANOMA / "uncored", QT_QPA_PLATFORM="offscreen")
    deadline, log = time.monotonic() + PATIENCE_SECONDS, folder / "lithoscope.log"
    try:
        while not (copies := list(folder.glob("unsaved-*.lithoscope"))):
            assert not log.exists(), log.read_text("utf-8")
            assert window.poll() is None and time.monotonic() < deadline, "the window opened no wells"
            time.sleep(0.5)
        with zipfile.ZipFile(copies[0]) as project:
            saved = b"".join(project.read(name) for name in project.namelist() if ".json" in name)
    finally:
        for process in psutil.Process(window.pid).children(recursive=True):
            process.kill()
        window.kill()
        window.wait()
        for path in folder.glob("unsaved-*"):
            path.unlink()
    assert b"F-11" in saved and b"STUART" in saved and not log.exists()
    print("Its window opens LAS and DLIS.")


def check_manual():
    docs = Path(__file__).parents[1] / "docs"
    bundled = BUNDLE / "_internal" / "lithoscope" / "docs"
    assert {path.name for path in docs.rglob("*.md")} <= {path.name for path in bundled.rglob("*.md")}
    assert list(bundled.glob("images/*.png"))
    print("It holds the manual.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for check in check_manual, check_formats, check_training, check_batch, check_window:
            check()
