"""From a change of parameter or of paint until the CPI is drawn again, in the real window.

LITHOSCOPE_DATA=... python tests/benchmarks/speed_properties.py
"""

import time
from itertools import count

import numpy as np
from PySide6.QtWidgets import QApplication
from stalls import Driver, private_application
from timing import data, figure, north_sea, seconds

from lithoscope import engine
from lithoscope.engine.wells.parameters import ParameterCell
from lithoscope.engine.workflows.opening import with_table
from lithoscope.engine.workflows.properties import set_up_properties, with_gamma_line
from lithoscope.gui.app import start

_REPEATS = 7


def _q204():
    """The first has its plugs."""
    wells = engine.open_wells(data() / "fields" / "q204" / "logs.csv", label="FACIES")
    sheets = {
        path.stem.replace("_", "-").lower(): path for path in (data() / "core/q204-plugs").glob("*.csv")
    }
    well = next(each for each in wells if each.name == "204-24a-6")
    (cored,) = with_table([well], sheets[well.name], "plugs")
    return [cored, *(each for each in wells if each is not well)]


def _interpreted(wells):
    """Classified, with the chain, parameters by well and by facies, and cut-offs for the flags."""
    run = engine.Run(engine.train(wells[:8], engine.Recipe("bayes", inputs=("GR", "RHOB", "NPHI"))))
    scheme, project = run.model.scheme, engine.Project().with_wells(wells).with_runs([run])
    project = project.with_results(run.key, engine.classify_wells(run.model, wells))
    project = set_up_properties(project, 0.05, saturation="simandoux", lines_by_well=True).project
    by_facies = ParameterCell("M", 1.8, facies=scheme.facies[0].name)
    project = project.with_parameters(project.parameters.with_cells([by_facies]), alone=True)
    return project.with_pay_options(scheme, [scheme.facies[0].name], reservoir="PHIE > 0.1", pay="SW < 0.5")


def _timed(app, change):
    """The median seconds, by the clock and of the processor, until the new tracks are on the screen."""
    times, canvas = [], app.canvas
    for _ in range(_REPEATS):
        app.settle()
        shown, started = canvas.panels[0], np.array([time.perf_counter(), time.process_time()])
        change()
        while canvas.panels[0] is shown:
            QApplication.processEvents()
            time.sleep(0.001)
        canvas.viewport().repaint()
        times.append([time.perf_counter(), time.process_time()] - started)
    return np.median(times, axis=0)


def _changes(app, title, wells):
    workspace, numbers = app.workspace, count(1)
    workspace.begin(_interpreted(wells), None)
    app.settle()
    well, model = workspace.well, workspace.run.model

    def move_line():
        workspace.edit("", with_gamma_line(workspace.project, "GR_SHALE", 120 + next(numbers), well.name))

    def paint():
        top = well.depth[well.row_count // 2] + next(numbers)
        painted = engine.paint_facies(workspace.well, model, top, top + 1, model.scheme.facies[0].name)
        workspace.edit_wells("", [painted])

    for work, change in ("parameter", move_line), ("paint", paint), ("line beside the logs", move_line):
        if "beside" in work:
            app.beside_logs("Histograms")
        clock, processor = _timed(app, change)
        line = figure(f"CPI, {title} ({well.row_count:,} rows): {work}", clock, goal="0.2")
        yield f"{line}; processor {processor:.3f} s"
    app.window.pages.reset()


def _editing_a_long_table(app):
    cells = (ParameterCell(name, n, f"W {n // 10}", f"Z{n % 10}") for n in range(5000) for name in "ABC")
    app.workspace.edit("", app.workspace.project.with_parameters(engine.ParameterTable(tuple(cells))))
    dialog, rows = app.command("Parameters"), count()

    def edit():
        dialog.grid.setData(dialog.grid.index(next(rows), 3), "1")
        dialog.table.grab()

    took = seconds(edit, _REPEATS)
    dialog.reject()
    return figure("Parameters: edit a cell among 5,000 rows", took, goal="0.3")


def following():
    longest_first = sorted(north_sea(), key=lambda well: -well.row_count)
    with private_application():
        app = Driver(start())
        app.size()
        yield from _changes(app, "q204", _q204())
        yield from _changes(app, "North Sea", longest_first)
        yield from _changes(app, "500 wells", engine.demo_field(500))
        yield _editing_a_long_table(app)
        app.close()


if __name__ == "__main__":
    for each in following():
        print(each, flush=True)
