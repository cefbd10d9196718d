"""The summation that a notebook user would write: lasio.read, the SEG 2016 recipe and pandas, on all cores.

python notebook_pay.py MODEL.pickle WELLS OUT.csv TOPS ZONES
"""

import pickle
import sys
from pathlib import Path

import lasio
import numpy as np
import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs
from notebook_batch import inputs, read_tops


def summarise(model, wells, out, *tables):
    files, tops, workers = sorted(Path(wells).glob("*.las")), read_tops(*tables), effective_n_jobs(-1)
    parts = Parallel(workers, "multiprocessing")(
        delayed(_some)(model, files[n::workers], tops) for n in range(workers)
    )
    pd.concat(parts).to_csv(out)


def _some(model, files, tops):
    (curves, predict), frames = pickle.loads(Path(model).read_bytes()), []
    for las in map(lasio.read, files):
        name = las.well.WELL.value
        zone = np.searchsorted([depth for depth, _ in tops[name]], las.index, side="right")
        codes, _ = predict(*inputs(las, curves, tops[name]))
        frames.append(las.df().assign(well=name, zone=zone, facies=codes, h=las.well.STEP.value))
    logs = pd.concat(frames)
    vsh, phi = ((logs.GR - 20) / 100).clip(0, 1), ((logs.NPHI + logs.DPHI) / 2).clip(lower=0.01)
    sw = (0.04 / (phi ** np.where(logs.facies == 6, 2.2, 2) * logs.ILD)).pow(0.5).clip(upper=1)
    perm, sums = 10 ** (20 * phi - 2), logs[["well", "zone", "h"]].copy()
    net = logs.facies >= 6
    for level, flag in {
        "net": net,
        "res": net & (phi > 0.08),
        "pay": net & (phi > 0.08) & (sw < 0.6),
    }.items():
        summed = {"h": 1, "vsh": vsh, "phi": phi, "k": perm, "log_k": np.log(perm), "hc": phi * (1 - sw)}
        for name, values in summed.items():
            sums[f"{level}_{name}"] = logs.h * flag * values
    return sums.groupby(["well", "zone"]).sum()


if __name__ == "__main__":
    summarise(*sys.argv[1:])
