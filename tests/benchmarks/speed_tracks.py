"""The tracks after a change and with photographs, and depth matching."""

from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image
from speed_inputs import EXPRESSION
from speed_window import _views, long_well, window
from timing import SCRATCH, Ratio, data, figure, seconds

from lithoscope import engine
from lithoscope.engine.formats.images import read_photo
from lithoscope.engine.logs.merging.wells import combine_wells
from lithoscope.engine.storage.curve_store import Stored
from lithoscope.engine.wells.core import Core, Photo
from lithoscope.engine.wells.curve import Samples
from lithoscope.engine.wells.survey import Survey
from lithoscope.gui.plotting.tracks.plot_pane import contents_of
from lithoscope.gui.plotting.tracks.template import Template, Trace


def _frame_seconds(canvas):
    views = _views(*canvas.extent)

    def scroll():
        for view in views:
            canvas.set_range(*view)
            canvas.viewport().repaint()

    return seconds(scroll, 2) / len(views)


def _as_two_runs(well):
    """The well as two files would give it, with a tenth of its length in both."""
    tenth, runs = well.row_count // 10, []
    for number, rows in enumerate((np.s_[: 6 * tenth], np.s_[5 * tenth :])):
        columns = {name: values[rows] for name, values in well.samples.columns.items()}
        runs.append(replace(well.with_samples(Samples(well.depth[rows], columns)), key=str(number)))
    return combine_wells(*runs)


def redrawing():
    """From the click that applies a change until every track is drawn again."""
    well = long_well(1_000_000)
    md = np.linspace(0, well.depth[-1], 300)
    well = replace(well, survey=Survey.from_angles(md, np.linspace(0, 95, 300), np.zeros(300)))
    with window() as app:
        app.workspace.begin(engine.Project().with_wells([well]), None)
        logs = app.pane("Logs")
        in_md = _frame_seconds(app.canvas)
        yield app.timed(
            "a million samples from MD to TVD (goal 0.2 s)", partial(app.pick, logs.reference, "TVD")
        )
        yield Ratio("A frame in TVD, against one in MD", in_md, _frame_seconds(app.canvas), 1 / 1.5)

        project = engine.Project().with_wells([well]).with_formula("X = GR / 150")
        tracks = *contents_of(app.workspace).template_for([well]).tracks, (Trace("X", 0, 1, "#000000"),)
        app.workspace.begin(project.with_layout(template=Template("With X", tracks).to_json()), None)
        calculator = app.command("Calculator")
        calculator.formulas.setCurrentRow(1)
        calculator.expression.setPlainText(EXPRESSION)
        calculator.preview()
        yield app.timed("a million samples, a formula changed (goal 0.2 s)", app.confirm)

        app.workspace.begin(engine.Project().with_wells([_as_two_runs(well)]), None)
        app.command("Splice runs").depths.setText(f"{np.quantile(well.depth, 0.55):.0f}")
        yield app.timed("a million samples, every log spliced (goal 0.2 s)", app.confirm)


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
