"""The script that a notebook user would write: lasio.read, a random forest, lasio's write, on all cores.

python notebook_predict.py FOREST.joblib WELLS OUT
"""

import sys
from pathlib import Path

import joblib
import lasio
import numpy as np


def inputs(las, curves):
    absent = np.full(len(las.index), np.nan)
    return np.column_stack([las[name] if name in las.curves else absent for name in curves])


def predict(model, wells, out):
    files, workers = sorted(Path(wells).glob("*.las")), joblib.effective_n_jobs(-1)
    Path(out).mkdir(exist_ok=True)
    # Forked workers, which are the quickest to start.
    joblib.Parallel(workers, "multiprocessing")(
        joblib.delayed(predict_some)(model, files[n::workers], out) for n in range(workers)
    )


def predict_some(model, files, out):
    curves, forest = joblib.load(model)
    for path in files:
        las = lasio.read(path)
        las.append_curve("PRED", forest.predict(inputs(las, curves)))
        las.write(str(Path(out, path.name)), version=2.0)


if __name__ == "__main__":
    predict(*sys.argv[1:])
