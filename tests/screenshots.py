"""Remakes the manual's pictures, from the synthetic demo field.

python tests/screenshots.py
"""

from pathlib import Path

from driver import Driver, private_application
from PySide6.QtGui import QImage

from lithoscope.gui.app import start

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def shot(app, name):
    app.settle()
    picture = (app.dialog or app.window).grab().toImage()
    picture.convertToFormat(QImage.Format.Format_RGB888).save(str(IMAGES / f"{name}.png"), quality=0)


with private_application():
    IMAGES.mkdir(exist_ok=True)
    app = Driver(start(demo=True))
    app.size()
    app.pane("Inventory")
    shot(app, "inventory")
    app.command("Train")
    shot(app, "train")
    app.confirm()
    app.beside_logs("Scores")
    app.select(
        next(well.name for well in app.workspace.wells if well.core.descriptions and "PE" in well.roles)
    )
    app.window.pages.holders["Wells"].hide()  # as F9 does, which leaves room for every track
    app.settle()
    app.canvas.zoom(2)
    shot(app, "scores")
    app.window.pages.reset()
    app.command("Dark")
    crossplot = app.pane("Crossplot")
    app.click(crossplot.preset)
    app.lasso(crossplot.figure, crossplot.box, 0.0, 0.1, 2.5, 2.72)
    shot(app, "crossplot")
    app.command("Light")
    app.workspace.highlight_samples({})
    app.command("Classify all wells")
    app.pane("Review")
    shot(app, "review")
    app.pane("Pay")
    shot(app, "pay")
    app.select(*(well.name for well in app.workspace.wells[6:10]))
    app.pane("Correlation")
    shot(app, "correlation")
    app.select(app.workspace.wells[0].name)
    bench = app.pane("Electrofacies")
    app.click(bench.find_button)
    app.click(bench.name)
    shot(app, "electrofacies")
    app.close()
