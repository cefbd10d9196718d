"""The tracks in vertical depth and with photographs, and depth matching."""

from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image
from speed_window import _views, long_well, window
from timing import SCRATCH, Ratio, data, figure, seconds

from lithoscope import engine
from lithoscope.engine.formats.images import read_photo
from lithoscope.engine.storage.curve_store import Stored
from lithoscope.engine.wells.core import Core, Photo
from lithoscope.engine.wells.survey import Survey


def _frame_seconds(canvas):
    views = _views(*canvas.extent)

    def scroll():
        for view in views:
            canvas.set_range(*view)
            canvas.viewport().repaint()

    return seconds(scroll, 2) / len(views)


def vertical_depth():
    well = long_well(1_000_000)
    md = np.linspace(0, well.depth[-1], 300)
    well = replace(well, survey=Survey.from_angles(md, np.linspace(0, 95, 300), np.zeros(300)))
    with window() as app:
        app.workspace.begin(engine.Project().with_wells([well]), None)
        logs = app.pane("Logs")
        in_md = _frame_seconds(app.canvas)
        took = seconds(partial(app.pick, logs.reference, "TVD"))
        yield figure("Window: a million samples from MD to TVD, redrawn", took, goal="under 0.2")
        yield Ratio("A frame in TVD, against one in MD", in_md, _frame_seconds(app.canvas), 1 / 1.5)


def core_photographs():
    well, path = long_well(200_000), SCRATCH / "noise.jpg"
    Image.effect_noise((300, 3000), 20).save(path)
    jpegs = read_photo(path)
    tops = np.arange(well.depth[0], well.depth[-1] - 4, 4.0).tolist()
    photos = tuple(
        Photo(top, top + 4, "synthetic", *(Stored.put(bytes, jpeg) for jpeg in jpegs)) for top in tops
    )
    with window() as app:
        app.workspace.begin(engine.Project().with_wells([well]), None)
        app.pane("Logs")
        app.workspace.edit_wells("", [replace(well, core=Core(photos=photos))])
        yield figure(f"Window: first drawing of {len(photos)} photographs", seconds(app.settle))
        yield figure("Window: a frame with them", 1000 * _frame_seconds(app.canvas), "ms", "under 33")


def depth_matching():
    wells = engine.open_wells(data() / "fields" / "q204" / "logs.csv", label="FACIES")
    yield figure("Suggest core shifts for 11 wells", seconds(partial(engine.core_shift_table, wells), 2))
