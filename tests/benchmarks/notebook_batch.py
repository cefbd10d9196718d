"""The script that a notebook user would write: lasio.read, the SEG 2016 recipe, lasio's write, on all cores.

python notebook_batch.py MODEL.pickle WELLS OUT [TOPS ZONES]
"""

import csv
import pickle
import sys
from collections import defaultdict
from pathlib import Path

import lasio
import numpy as np
from joblib import Parallel, delayed, effective_n_jobs


def inputs(las, curves, tops):
    depth, absent = las.index, np.full(len(las.index), np.nan)
    columns = [las[name] if name in las.curves else absent for name in curves]
    if tops:
        depths, marine = np.array(tops).T
        zone = (np.searchsorted(depths, depth, side="right") - 1).clip(0, len(depths) - 2)
        columns += [marine[zone], (depths[zone + 1] - depth) / np.diff(depths)[zone]]
    return depth, np.column_stack(columns)


def read_tops(tops=None, zones=None):
    by_well = defaultdict(list)
    if tops:
        marine = {zone: kind == "marine" for zone, kind in _rows(zones)}
        for well, zone, depth in _rows(tops):
            by_well[well].append((float(depth), 1 + marine.get(zone, 0)))
    return by_well


def classify(model, wells, out, *tables):
    files, tops, workers = sorted(Path(wells).glob("*.las")), read_tops(*tables), effective_n_jobs(-1)
    Path(out).mkdir(exist_ok=True)
    # Forked workers, which are the quickest to start.
    Parallel(workers, "multiprocessing")(
        delayed(_some)(model, files[n::workers], out, tops) for n in range(workers)
    )


def _some(model, files, out, tops):
    curves, predict = pickle.loads(Path(model).read_bytes())
    for path in files:
        las = lasio.read(path)
        codes, confidence = predict(*inputs(las, curves, tops[las.well.WELL.value]))
        las.append_curve("FACIES", codes)
        las.append_curve("FACIES_CONF", confidence)
        las.write(str(Path(out, path.name)), version=2.0)


def _rows(path):
    return list(csv.reader(Path(path).read_text("utf-8-sig").splitlines()))[1:]


if __name__ == "__main__":
    classify(*sys.argv[1:])
