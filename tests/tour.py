"""Drives the real window through an interpreter's day on the Panoma wells, and photographs every view.

It ends with the synthetic reservoir, for curves and plugs, and fails if a view or a dialog was missed.

python tests/tour.py DATA OUT
"""

import sys
from itertools import count
from pathlib import Path
from unittest import mock

from driver import DIALOGS, Driver, private_application
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog

from lithoscope.gui.app import start
from lithoscope.gui.shell.commands import PANES


class Tour(Driver):
    def __init__(self, window, panoma, out):
        super().__init__(window)
        self.panoma, self.out, self._numbers = panoma, out, count(1)
        self.seen = set()
        """The names of the views, and the classes of the dialogs, that have been photographed."""

    def shot(self, name):
        self.settle()
        (self.dialog or self.window).grab().save(str(self.out / f"{next(self._numbers):02}-{name}.png"))
        if self.dialog:
            self.seen.add(type(self.dialog).__name__)
        else:
            self.seen |= {name for name, holder in self.window.pages.holders.items() if holder.isVisible()}

    def run(self):
        for chapter in self.walk_through, self.prepare, self.check, self.correct, self.papers, self.hand_over:
            chapter()
        self.other_dialogs()
        self.curves_and_plugs()
        assert not (missed := {*PANES, *DIALOGS.values()} - self.seen), f"never photographed: {missed}"

    def walk_through(self):
        self.shot("welcome")
        self.drop(self.panoma / "las", self.panoma / "uncored")
        self.import_table("Tops", self.panoma / "tops.csv")
        self.import_table("Zones", self.panoma / "zones.csv")
        with self.choosing(self.panoma / "core.csv"):
            self.command("Core")
        self.shot("import-core")
        self.confirm()
        self.shot("cored-well")
        for view in "Overview", "Inventory", "Header", "Values", "Assumptions":
            self.pane(view)
            self.shot(view.lower())
        self.command("Train").scheme.setCurrentText("council-grove-9")
        self.shot("train")
        self.confirm()
        self.select("NOLAN")
        self.shot("scores")
        self.select("STUART")
        self.command("Classify the selected wells")
        self.canvas.zoom(3)
        QTest.mouseMove(self.canvas.viewport(), self.at_depth(2930))
        self.shot("classified")
        self.command("Dark")
        self.shot("classified-dark")
        self.command("Light")
        self.command("Facies logs")
        self.shot("export")
        with self.choosing(self.out / "las"):
            self.confirm()
        self.drop(self.out / "las" / "STUART.las")
        self.shot("export-opened-again")

    def prepare(self):
        self.select("NOLAN")
        roles = self.command("Curves and roles")
        self.click_cell(roles.table, 2, 2)
        self.shot("roles")
        roles.reject()
        shift = self.command("Shift core")
        self.click(shift.use)
        self.shot("core-shift")
        shift.reject()
        self.command("Normalise a log")
        self.shot("normalise")
        self.confirm()
        self.workspace.history.undo()
        self.command("Leave out samples").ranges.setText("2960 to 2968")
        self.shot("leave-out")
        self.confirm()
        self.command("Edit scheme")
        self.shot("scheme")
        self.dialog.reject()

    def check(self):
        results = self.pane("Scores")
        self.click_cell(results.tables[0], 7, 6)
        self.shot("pivot-cell-selected")
        for view in "summary", "wells", "facies", "thin", "within", "reliability", "importance", "recipe":
            self.pick(results.view, view)
            self.shot(f"results-{view}")
        crossplot = self.pane("Crossplot")
        self.click(crossplot.preset)
        self.lasso(crossplot.figure, crossplot.box, 0.0, 0.1, 2.55, 2.72)
        self.shot("crossplot-lasso")
        self.pane("Matrix")
        self.shot("matrix")
        self.pane("Histograms")
        self.shot("histograms")
        self.workspace.highlight_samples({})
        self.pane("Statistics")
        self.shot("statistics")
        self.command("Classify all wells")
        self.pane("Review")
        self.shot("review")
        self.pane("Against core")
        self.shot("against-core")
        self.pane("Why")
        self.click(self.canvas.viewport(), self.at_depth(2930))
        self.shot("why")
        self.beside_logs("Crossplot")
        self.shot("crossplot-beside-logs")
        self.command("This view as a figure")
        self.shot("figure")
        self.dialog.reject()
        self.command("Dark")
        self.pane("Crossplot")
        self.shot("crossplot-dark")
        self.command("Light")
        self.window.pages.reset()
        self.pane("Correlation")
        self.shot("correlation")
        logs = self.pane("Logs")
        self.pick(logs.template, "Triple combo")
        self.canvas.zoom(2)
        self.shot("triple-combo")
        next(action for action in logs.actions() if action.text() == "Edit tracks").trigger()
        self.shot("track-editor")
        self.dialog.reject()
        self.pick(logs.template, "Dubois 2004")

    def correct(self):
        self.select("CRAWFORD")
        self.canvas.show_all()
        self.pick(self.pane("Logs").brush, "Dolomite")
        self.drag_depths("paint", 3030, 3040)
        assert self.workspace.well.paint
        self.drag_depths("tops", self.workspace.well.tops[2].depth, self.workspace.well.tops[2].depth + 3)
        with mock.patch.object(QInputDialog, "getItem", return_value=("Marker bed", True)):
            QTest.mouseDClick(self.canvas.viewport(), Qt.MouseButton.LeftButton, pos=self.at_depth(3140))
        self.shot("painted-and-stale")
        self.command("Facies logs")
        self.shot("export-stale")
        self.dialog.reject()
        self.workspace.history.undo()
        self.command("Classify the selected wells")

    def papers(self):
        boosted = self.workspace.run.key
        self.command("Comparison study")
        self.shot("study-dialog")
        self.confirm()
        results = self.pane("Scores")
        for view in "across", "pivots", "split":
            self.pick(results.view, view)
            self.shot(f"study-{view}")
        membership = self.beside_logs("Membership")
        self.drag_depths("select", 3060, 3062)
        self.shot("membership-all")
        self.pick(membership.input, 0)
        self.shot("membership")
        self.command("Find electrofacies")
        bench = self.pane("Electrofacies")
        self.pick(bench.controls.method, "som")
        self.click(bench.find_button)
        for number, name in enumerate(("electrofacies", "how-many", "against-core", "naming")):
            bench.tabs.setCurrentIndex(number)
            self.shot(name)
        som = self.pane("Self-organising map")
        self.lasso(som.figure, som.boxes[0], 0.1, 3.9, 0.1, 3.9)
        self.shot("som")
        self.pick(som.planes, "planes")
        self.shot("som-planes")
        self.workspace.highlight_samples({})
        self.window.pages.reset()
        self.select("SHRIMPLIN")
        self.command("Classify with every run")
        self.shot("methods-side-by-side")
        self.click(self.window.menus.compare)
        self.pick(self.window.menus.run, boosted)

    def hand_over(self):
        properties = self.command("Rock properties")
        properties.rw.setText("0.04")
        properties.matrix.choose("limestone")
        self.shot("rock-properties")
        self.confirm()
        parameters = self.command("Parameters")
        QApplication.clipboard().setText(
            "Zone\tFacies\tRW\tM\n\t\t0.04\t2\nB1 LM\t\t0.09\t\n\tDolomite\t\t2.2\n"
        )
        self.click(parameters.paste)
        self.shot("parameters")
        self.confirm()
        pay = self.pane("Pay")
        self.shot("pay")
        self.click(pay.choices)
        self.dialog.reservoir.setText("PHIE > 0.08")
        self.dialog.pay.setText("SW < 0.6")
        self.shot("cut-offs")
        self.confirm()
        for measure in "pay", "sweep":
            self.pick(pay.measure, measure)
            self.shot(f"pay-{measure}")
        self.pick(self.pane("Logs").template, "Automatic")
        self.shot("cpi")
        self.beside_logs("Histograms")
        self.shot("shale-lines")
        self.window.pages.reset()
        # The Panoma files have no locations, so the map is shown with invented ones.
        places = self.out / "invented-locations.csv"
        rows = (
            f"{w.name},{300000 + n * 7919 % 23 * 4000},{4100000 + n * 8000}"
            for n, w in enumerate(self.workspace.wells)
        )
        places.write_text("\n".join(["Well,X,Y", *rows]))
        self.import_table("Locations", places)
        well_map = self.pane("Map")
        self.shot("map-invented-locations")
        self.pick(well_map.measure, "Net")
        self.shot("map-net")
        geomodel = self.pane("Geomodel")
        for view in "zones", "vertical", "beds", "Porosity":
            self.pick(geomodel.view, view)
            self.shot(f"geomodel-{view.lower()}")
        self.command("Hand over")
        self.shot("hand-over-dialog")
        with self.choosing(self.out / "hand-over"):
            self.confirm()
        self.select("NOLAN", "CRAWFORD")
        self.command("Log plots as PDF")
        self.shot("plot-dialog")
        with self.choosing(self.out / "logs.pdf", self.out / "report.pdf", self.out / "panoma.lithoscope"):
            self.confirm()
            self.command("Report")
            self.confirm()
            self.command("Save project")
        assert self.dialog is None, self.dialog.text()

    def other_dialogs(self):
        levels = self.out / "invented-levels.csv"
        rows = (
            "NEWBY,Council Grove,2826,Group",
            "NEWBY,Speiser,2826,Formation",
            "NEWBY,Funston,2850,Formation",
        )
        levels.write_text("\n".join(["Well,Zone,Top (ft),Level", *rows]))
        with self.choosing(levels):
            dialog = self.command("Tops")
        self.shot("import-overlapping-tops")
        self.pick(dialog.existing, "replace")
        self.confirm()
        self.select("NOLAN", "NEWBY")
        self.pane("Logs")
        for name, kind in DIALOGS.items():
            if kind not in self.seen:
                self.command(name)
                self.shot(name.lower().replace(" ", "-"))
                self.dialog.reject()
                self.settle()

    def curves_and_plugs(self):
        with self.answering("Discard"):
            self.command("Clayey reservoir")
        dialog = self.command("Predict a curve")
        dialog.target.choose("DT")
        dialog.methods.tick(["linear"])
        self.confirm()
        self.shot("predicted-curves")
        # The synthetic reservoir has no plugs, so the chart is shown with invented ones.
        well, plugs = self.workspace.well, self.out / "invented-plugs.csv"
        rows = (
            f"{well.name},{d},{5 + n % 20},{1.5 ** (n % 20 + n % 3):.1f}"
            for n, d in enumerate(well.depth[20:200:3])
        )
        plugs.write_text("\n".join(["Well,Depth,Porosity (%),Permeability (mD)", *rows]))
        self.import_table("Core plugs", plugs)
        pane = self.pane("Plugs")
        self.shot("plugs-invented")
        self.click(pane.make_curve)
        self.shot("plugs-curve")
        self.dialog.reject()
        for kind in "porosity", "types":
            self.pick(pane.kind, kind)
            self.shot(f"plugs-{kind}")


def main(data, out):
    out.mkdir(parents=True, exist_ok=True)
    with private_application():
        tour = Tour(start(), data / "panoma" if (data / "panoma").is_dir() else data, out)
        tour.size()
        try:
            tour.run()
        finally:
            tour.close()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
