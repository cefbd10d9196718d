"""The real window: starting, scrolling, stalls, and a project of thousands of wells."""

import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pyqtgraph as pg
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from stalls import DIALOGS, Stalls, private_application
from timing import SCRATCH, Ratio, data, figure, long_well, python, seconds, synthetic_field, synthetic_model

from lithoscope import engine
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.methods.registry import METHODS
from lithoscope.gui.app import start
from lithoscope.gui.shell.commands import PANES

_SHOWN = (
    "import os\nfrom PySide6.QtTest import QTest\n"
    "QTest.qWaitForWindowExposed(window)\nwindow.repaint()\nos._exit(0)"
)
_EMPTY = f"import pyqtgraph as pg\napp = pg.mkQApp()\nwindow = pg.PlotWidget()\nwindow.show()\n{_SHOWN}"
_OURS = (
    "from PySide6.QtWidgets import QApplication\nfrom lithoscope.gui.app import start\n"
    f"app = QApplication([])\nwindow = start()\n{_SHOWN}"
)


def _line(work, took, stall):
    return f"{figure(f'Window: {work}', took)} longest stall {1000 * stall:.0f} ms"


class Watched(Stalls):
    def timed(self, work, action):
        self.settle()
        self.forget_stalls()
        took = seconds(action)
        assert self.dialog is None, getattr(self.dialog, "text", self.dialog.windowTitle)()
        return _line(work, took, self.stall)

    def cancelled(self, method):
        """The seconds from pressing Cancel in mid-training until the worker is free."""
        dialog = self.command("Train")
        dialog.methods.tick([method])
        dialog.ok.click()
        loop = QEventLoop()
        QTimer.singleShot(400, loop.quit)
        loop.exec()
        assert self.workspace.jobs.current, f"{method} finished too soon to be cancelled"
        return seconds(partial(self.click, self.window.status.cancel))

    def each_view(self, field):
        """Views that have nothing to show in this project are passed over."""
        for name in PANES:
            line = self.timed(f"{name}, {field}", partial(self.pane, name))
            if not self.window.pages.holders[name].pane.hint.text():
                yield line
        self.window.pages.reset()

    def each_dialog(self, field):
        """Each is opened, fills in its preview, and is closed."""
        for name in DIALOGS:
            yield self.timed(f"{name} dialog, {field}", partial(self._open_and_close, name))

    def _open_and_close(self, name):
        self.command(name).reject()
        self.settle()

    def through(self, name, *paths):
        with self.choosing(*paths):
            if self.command(name):
                self.confirm()


@contextmanager
def window():
    with private_application():
        app = Watched(start())
        app.size()
        yield app
        app.close()


def starting():
    with private_application():
        theirs, ours = (seconds(partial(python, "-c", script), 7) for script in (_EMPTY, _OURS))
    yield Ratio("Start to a usable window, against an empty pyqtgraph one", theirs, ours, 1 / 1.5)


def _views(top, base):
    """The whole well, then zooming in to a thousandth of it while scrolling down."""
    spans = (base - top) * np.geomspace(1, 0.001, 30)
    return [
        (start, start + span)
        for start, span in zip(top + (base - top - spans) * np.linspace(0, 1, 30), spans, strict=True)
    ]


def scrolling():
    for count, goal in (200_000, 5), (1_000_000, 20):
        well = long_well(count)
        model = engine.train(
            engine.demo_field(8), engine.Recipe("bayes", inputs=("GR", "PHI", "N-D", "PE", "Rta"))
        )
        with window() as app:
            run = Run(model)
            project = engine.Project().with_wells([well]).with_runs([run])
            app.workspace.begin(project.with_results(run.key, engine.classify_wells(model, [well])), None)
            app.settle()
            stock = pg.GraphicsLayoutWidget(show=True, size=app.canvas.size().toTuple())
            plots = [stock.addPlot() for _ in range(5)]
            for plot, name in zip(plots, model.recipe.inputs, strict=True):
                plot.plot(input_values(well, name), well.depth * well.metres)
            QTest.qWaitForWindowExposed(stock)
            views = _views(*app.canvas.extent)

            def theirs(stock=stock, plots=plots, views=views):
                for view in views:
                    for plot in plots:
                        plot.setYRange(*view, padding=0)
                    stock.viewport().repaint()

            def ours(canvas=app.canvas, views=views):
                for view in views:
                    canvas.set_range(*view)
                    canvas.viewport().repaint()

            baseline = seconds(theirs) / 30
            stock.close()
            app.settle()
            yield Ratio(f"Scroll and zoom {count:,} samples, a frame", baseline, seconds(ours, 2) / 30, goal)


def north_sea_day():
    cold = python(Path(__file__).with_name("stalls.py"), data() / "panoma" / "las")
    yield _line("from cold, open 9 wells and load the libraries", *map(float, cold.split()))
    with window() as app:
        yield app.timed("open 20 North Sea wells", partial(app.drop, data() / "north-sea" / "las"))
        yield app.timed("core from a curve", partial(app.through, "Core from a curve"))
        yield app.timed("validate and train", app.train)
        yield figure(
            "Window: slowest cancel, of each method", max(map(app.cancelled, METHODS)), goal="under 0.5"
        )
        yield app.timed("classify all", partial(app.command, "Classify all wells"))
        app.workspace.select(list(app.workspace.project.wells))
        app.pane("Logs")
        yield from _newer_work(app)
        yield from app.each_view("20 wells")
        yield from app.each_dialog("20 wells")
        yield app.timed("export 20 wells", partial(app.through, "Facies logs", SCRATCH / "exported"))
        yield app.timed("save the project", partial(app.through, "Save project", SCRATCH / "north-sea"))
        yield app.timed("report as PDF", partial(app.through, "Report", SCRATCH / "report"))
        yield app.timed("hand over", partial(app.through, "Hand over", SCRATCH / "handed"))
        app.workspace.select(list(app.workspace.project.wells)[:1])
        yield app.timed(
            "one well as PDF at 1:500", partial(app.through, "Log plots as PDF", SCRATCH / "plot")
        )


def _newer_work(app):
    def predict_sonic():
        app.command("Predict a curve").target.choose("DTC")
        app.settle()
        app.dialog.methods.tick(["linear"])
        app.confirm()
        app.click(app.pane("Predicted curves").predict_all)

    def find_electrofacies():
        bench = app.pane("Electrofacies")
        app.pick(bench.controls.method, "som")  # so that its map is among the views
        app.click(bench.find_button)

    def explain_depth():
        app.pane("Why")
        app.workspace.pick_depth(app.workspace.well.key, np.median(app.workspace.well.depth))
        app.settle()

    def read_manual():
        app.command("Manual")
        manual = next(each for each in QApplication.topLevelWidgets() if hasattr(each, "reader"))
        for page in sorted((Path(__file__).parents[2] / "docs").glob("*.md")):
            manual.reader.follow(page.name)
            app.settle()
        manual.close()

    classifier = app.workspace.run.key
    yield app.timed("train for DTC, and predict it", predict_sonic)
    yield app.timed("find electrofacies", find_electrofacies)
    app.workspace.use_run(classifier)
    yield app.timed("why at a depth", explain_depth)
    yield app.timed("open the manual, and each page", read_manual)


def thousands_of_wells():
    field = synthetic_field(5150)
    with window() as app:
        yield app.timed("open 5,150 wells", partial(app.drop, field / "las"))
        yield app.timed("import their tops", partial(app.import_table, "Tops", field / "tops.csv"))
        yield app.timed("import their core", partial(app.import_table, "Core", field / "core.csv"))
        app.drop(synthetic_model()[1])
        yield app.timed("classify them", partial(app.command, "Classify all wells"))
        yield app.timed("save them as a project", partial(app.through, "Save project", SCRATCH / "basin"))
    yield python(__file__, SCRATCH / "basin.lithoscope").rstrip()


def reopened_basin(path):
    def search():
        for key in "th12":
            QTest.keyClicks(app.pane("Wells").search, key)
            app.settle()

    def save_formula():
        calculator = app.command("Calculator")
        calculator.name.setText("VSH")
        calculator.expression.setPlainText("(GR - 20) / 100")
        app.confirm()

    with window() as app:
        yield app.timed("open that project", partial(app.drop, path))
        yield app.timed("search it", search)
        megabytes = psutil.Process().memory_info().rss / 2**20
        yield figure("Window: memory with it open", megabytes, "MB", "under 1,024")
        app.pane("Wells").search.clear()
        yield from app.each_view("5,150 wells")
        yield from app.each_dialog("5,150 wells")
        yield app.timed("save a formula in them", save_formula)
        yield app.timed("select them all", lambda: (app.pane("Wells").table.selectAll(), app.settle()))
        yield app.timed("undo", lambda: (app.workspace.history.undo(), app.settle()))


if __name__ == "__main__":  # in a process of its own, so that its memory is the project's alone
    print(*reopened_basin(Path(sys.argv[1])), sep="\n")
