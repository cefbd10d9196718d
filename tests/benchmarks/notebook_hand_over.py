"""The hand-over that a notebook user would write: lasio, pandas and matplotlib, on all cores.

It starts from LAS files that have their FACIES and its probabilities, as a project does.

python notebook_hand_over.py WELLS OUT TOPS
"""

import sys
from pathlib import Path

import lasio
import numpy as np
import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

TRACKS = "GR", "ILD", "NPHI", "VSH", "PHIE", "SW", "PERM"
FLAGS = ["NET_FLAG", "RES_FLAG", "PAY_FLAG"]


def hand_over(wells, out, tops):
    files, out, workers = sorted(Path(wells).glob("*.las")), Path(out), effective_n_jobs(-1)
    out.mkdir(exist_ok=True)
    tops = pd.read_csv(tops)
    parts = Parallel(workers, "multiprocessing")(
        delayed(_some)(files[n::workers], tops, out, n) for n in range(workers)
    )
    logs = pd.concat(parts, ignore_index=True)
    beds = logs.groupby(["well", "ZONE", "bed", "FACIES"]).h.sum()
    beds.to_csv(out / "intervals.csv")
    sums = logs[FLAGS].mul(logs.h, axis=0).assign(hcpt=logs.PAY_FLAG * logs.h * logs.PHIE * (1 - logs.SW))
    by_facies = ["ZONE", "FACIES"]
    sheets = {
        "Pay": sums.groupby([logs.well, logs.ZONE]).sum(),
        "Fractions": pd.crosstab([logs.well, logs.ZONE], logs.FACIES, normalize="index"),
        "Vertical proportions": pd.crosstab([logs.ZONE, logs.layer], logs.FACIES, normalize="index"),
        "Beds": beds.groupby(by_facies).describe([0.1, 0.5, 0.9]),
        "Properties": logs.groupby(by_facies)[["PHIE", "PERM", "SW"]].describe([0.1, 0.5, 0.9]),
    }
    with pd.ExcelWriter(out / "tables.xlsx") as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name)


def _some(files, tops, out, number):
    frames = []
    with PdfPages(out / f"plots-{number}.pdf") as pages:
        for path in files:
            las = lasio.read(path)
            name, logs = las.well.WELL.value, las.df()
            _interpret(logs, tops[tops.iloc[:, 0] == name].iloc[:, -1].to_numpy())
            pages.savefig(_plot(name, logs))
            las.set_data(logs.filter(regex="ZONE|FACIES|VSH|PHIE|SW|PERM|FLAG"))
            las.write(str(out / path.name))
            frames.append(logs.assign(well=name, h=las.well.STEP.value).reset_index())
    return pd.concat(frames)


def _interpret(logs, tops):
    logs["ZONE"] = np.searchsorted(tops, logs.index, side="right")
    logs["VSH"] = ((logs.GR - 20) / 100).clip(0, 1)
    logs["PHIE"] = ((logs.NPHI + logs.DPHI) / 2).clip(lower=0.01)
    logs["SW"] = (0.05 / (logs.PHIE**2 * logs.ILD)).pow(0.5).clip(upper=1)
    logs["PERM"] = 10 ** (20 * logs.PHIE - 2)
    logs[FLAGS] = np.cumprod([logs.FACIES >= 6, logs.PHIE > 0.05, logs.SW < 0.6], axis=0).T
    logs["bed"] = logs.FACIES.diff().ne(0).cumsum()
    logs["layer"] = np.ceil(10 * logs.groupby("ZONE").cumcount().groupby(logs.ZONE).rank(pct=True))


def _plot(name, logs):
    figure = Figure((8.27, 11.69))
    axes = figure.subplots(1, len(TRACKS) + 2, sharey=True)
    figure.suptitle(name)
    for track, curve in zip(axes, TRACKS, strict=False):
        track.plot(logs[curve], logs.index, linewidth=0.5)
        track.set(title=curve, xscale="log" if curve in ("ILD", "PERM") else "linear")
        track.grid()
    for track, columns in zip(axes[-2:], (["FACIES"], FLAGS), strict=True):
        ends = 0, 1, logs.index[-1], logs.index[0]
        track.imshow(logs[columns], aspect="auto", interpolation="none", extent=ends)
    return figure


if __name__ == "__main__":
    hand_over(*sys.argv[1:])
