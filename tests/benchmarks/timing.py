"""What the speed benchmarks share."""

import os
import subprocess
import sys
import warnings
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import NamedTuple

import numpy as np
import psutil

from lithoscope import engine
from lithoscope.engine.wells.core import Core
from lithoscope.engine.wells.curve import Samples
from lithoscope.engine.workflows.demo import write_field

LABEL = "FORCE_2020_LITHOFACIES_LITHOLOGY"
_SCRATCH = TemporaryDirectory(prefix="lithoscope-benchmark-")
SCRATCH = Path(_SCRATCH.name)
warnings.simplefilter("ignore", engine.LithoscopeWarning)


class Ratio(NamedTuple):
    work: str
    baseline: float
    ours: float
    goal: float | None = None

    def __str__(self):
        goal = "" if self.goal is None else f"goal {self.goal:.3g}x"
        times = f"{self.baseline:9.3f} s {self.ours:9.3f} s"
        return f"{self.work:<62}{times} {self.baseline / self.ours:7.1f}x  {goal}"


def figure(work, value, unit="s", goal=""):
    return f"{work:<62}{'':11} {value:9.3f} {unit:<11} {goal and f'goal {goal}'}"


def seconds(work, repeats=1):
    """The least of several times."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


def python(*arguments):
    return subprocess.run(
        [sys.executable, *map(str, arguments)], check=True, capture_output=True, text=True
    ).stdout


def command_line(*arguments, meanwhile=None):
    """Run `lithoscope-cli`. `meanwhile` is called with its process now and then."""
    program, quiet = Path(sys.executable).with_name("lithoscope-cli"), subprocess.DEVNULL
    process = psutil.Popen([program, *map(str, arguments)], stdout=quiet, stderr=quiet)
    while meanwhile and process.poll() is None:
        meanwhile(process)
        sleep(0.1)
    assert process.communicate() and process.returncode == 0, f"lithoscope-cli {arguments[0]} failed"


def watched(*arguments):
    """The seconds that `lithoscope-cli` takes, and the most memory of its main process in MB."""
    memory = []
    took = seconds(
        lambda: command_line(*arguments, meanwhile=lambda each: memory.append(each.memory_info().rss))
    )
    return took, max(memory) / 2**20


def data():
    if not os.environ.get("LITHOSCOPE_DATA"):
        sys.exit("Set LITHOSCOPE_DATA to the folder that holds panoma/ and north-sea/.")
    return Path(os.environ["LITHOSCOPE_DATA"])


@cache
def synthetic_field(wells):
    """A folder of Panoma-sized synthetic wells in las/, with their tables."""
    write_field(engine.demo_field(wells), SCRATCH / f"field-{wells}")
    return SCRATCH / f"field-{wells}"


@cache
def synthetic_model():
    model = engine.train(engine.demo_field(8), scheme=engine.load_scheme("council-grove-8"))
    engine.save_model(model, SCRATCH / "synthetic.lithomodel")
    return model, SCRATCH / "synthetic.lithomodel"


@cache
def north_sea():
    return engine.open_wells(data() / "north-sea" / "las", label=LABEL)


@cache
def panoma():
    tables = {kind: data() / "panoma" / f"{kind}.csv" for kind in ("tops", "zones", "core")}
    return engine.open_wells(data() / "panoma" / "las", **tables)


@cache
def long_well(count):
    well = next(well for well in engine.demo_field(14, seed=5) if "PE" in well.roles)
    random, depth = np.random.default_rng(0), 1000 + 0.01 * np.arange(count)
    columns = {
        name: np.resize(v, count) * random.normal(1, 0.02, count) for name, v in well.samples.columns.items()
    }
    return replace(well.with_samples(Samples(depth, columns)), tops=(), core=Core())
