"""What went wrong when whole jobs were done in the window, from files to figures."""

import re
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from PySide6.QtCore import QLineF, QRectF, QSize
from PySide6.QtGui import QColor, QPen

from lithoscope import engine
from lithoscope.engine.wells.scheme import Facies
from lithoscope.gui.plotting.figure_files import figure_bytes
from lithoscope.gui.plotting.patterns import fill_facies

SVG = "{http://www.w3.org/2000/svg}"


def words_of(pane):
    drawing = figure_bytes(pane.paint_figure, pane.figure_size(), ".svg", 96, "")
    return " ".join(ElementTree.fromstring(drawing).itertext())


def test_an_svg_keeps_every_facies_colour(application):
    def paint(painter, _):
        painter.setClipRect(QRectF(0, 0, 90, 90))
        for number, colour in enumerate(("#ff0000", "#00ff00")):
            fill_facies(painter, [QRectF(10, 10 + 20 * number, 5, 5)], Facies(1, "Shale", colour, "dashes"))

    root = ElementTree.fromstring(figure_bytes(paint, QSize(100, 100), ".svg", 96, ""))
    clips = {
        group.get("fill"): clipped.get("clip-path")
        for clipped in root.iter(SVG + "g")
        for group in clipped.findall(SVG + "g")
        if group.find(SVG + "path") is not None
    }
    outlines = {f"url(#{clip.get('id')})": clip[0].get("d") for clip in root.iter(SVG + "clipPath")}
    assert "90,90" in outlines[clips["#ff0000"]] and "90,90" in outlines[clips["#00ff00"]]
    assert "15,35" in outlines[clips["none"]], "the pattern is clipped to its own box"


def test_an_svg_line_keeps_its_width_in_any_reader(application):
    def paint(painter, _):
        painter.scale(40, 10)
        painter.setPen(QPen(QColor("red"), 0))
        painter.drawLine(QLineF(0, 1, 2, 5))

    root = ElementTree.fromstring(figure_bytes(paint, QSize(100, 100), ".svg", 96, ""))
    (group,) = (each for each in root.iter(SVG + "g") if each.find(SVG + "polyline") is not None)
    assert group[0].attrib["points"].split() == ["0.00,10.00", "80.00,50.00"]
    assert not {"transform", "vector-effect"} & {*group.attrib, *group[0].attrib}


def test_no_line_of_a_chart_is_clipped_to_a_label(classified):
    crossplot = classified.pane("Crossplot")
    classified.click(crossplot.preset)
    root = ElementTree.fromstring(
        figure_bytes(crossplot.figure.paint_figure, QSize(800, 600), ".svg", 96, "")
    )
    widths = {}
    for clip in root.iter(SVG + "clipPath"):
        across = [float(x) for x in re.findall(r"([-\d.]+),", clip[0].get("d"))]
        widths[f"url(#{clip.get('id')})"] = max(across) - min(across)
    groups = [each for each in root.iter(SVG + "g") if each.get("clip-path")]
    lines = [each for each in groups if each.findall(f"*/{SVG}path") or each.findall(f"*/{SVG}polyline")]
    assert lines and min(widths[each.get("clip-path")] for each in lines) > 600
    assert max(widths.values()) <= 800


def test_shift_core_lists_the_other_cored_wells_too(classified, field):
    classified.select(field[2].name)
    dialog = classified.command("Shift core")
    assert (
        dialog.windowTitle() == "Shift the core of 8 wells"
        and dialog.table.item(0, 0).text() == field[2].name
    )
    dialog.reject()


def test_the_inventory_and_electrofacies_are_figures(classified, field):
    assert field[0].name in words_of(classified.pane("Inventory"))
    bench = classified.beside_logs("Electrofacies")
    classified.click(bench.find_button)
    assert bench.width() < 500 and bench.table.isVisible() and not bench.controls.isVisible()
    assert bench.has_figure() and "Electrofacies 8" in words_of(bench)
    classified.click(bench.name)
    named = bench.run.model.scheme.facies[0]
    rock = next(f for f in classified.workspace.project.scheme.facies if named.name.startswith(f.name))
    assert named.colour == rock.colour


def test_no_tab_is_crowded_out(classified, field):
    classified.workspace.edit_wells("", [replace(field[0], name="16/2-16 Johan Sverdrup Appraisal")])
    pages = classified.window.pages
    classified.beside_logs("Overview")
    for name, page in pages.pages.items():
        classified.command(f"{name} page")
        assert page.tabs.tabBar().width() >= page.tabs.tabBar().sizeHint().width(), name


def test_a_narrow_page_folds_its_buttons_into_a_menu(classified):
    page = classified.window.pages.pages["Logs"]
    page.setFixedWidth(page.tabs.tabBar().sizeHint().width() + page.more.sizeHint().width() + 20)
    classified.settle()
    assert page.tabs.tabBar().width() >= page.tabs.tabBar().sizeHint().width()
    texts = [action.text().replace("&", "") for action in page.more.menu().actions()]
    assert page.more.isVisible() and texts == [
        "Rock properties…",
        "Log plots as PDF…",
        "Figure…",
        "Split view",
    ]


def test_the_pay_table_shows_the_columns_that_go_with_its_bars(classified, scheme):
    pay = classified.pane("Pay")

    def shown():
        return {name for at, name in enumerate(pay.table.table.columns) if not pay.table.isColumnHidden(at)}

    assert "Net" in shown() and not {"K-h", scheme.facies[0].name} & shown()
    classified.pick(pay.measure, "thickness")
    assert scheme.facies[0].name in shown() and "Net" not in shown()


def test_absent_facies_take_no_room(app, field, scheme):
    scheme = replace(scheme, facies=(*scheme.facies, Facies(99, "Halite", "#ffeeee")))
    app.workspace.begin(engine.Project(scheme=scheme).with_wells(field[:3]), None)
    app.train("bayes")
    pivot = app.pane("Scores").tables[0]
    assert pivot.isRowHidden(len(scheme.facies) - 1) and not pivot.isRowHidden(1)
    names = [facies.name for _, facies in app.pane("Logs").legend.entries]
    assert scheme.facies[1].name in names and "Halite" not in names


def test_photographs_are_dropped_alone_or_in_a_folder(app, field_files, tmp_path):
    path = min((field_files / "las").iterdir())
    top = int(engine.open_wells(path)[0].depth[0]) + 5
    shutil.copy(path, tmp_path)
    for name in f"{top}-{top + 3}ft.jpg", "logo 2020-2021.png":
        Image.new("RGB", (20, 200), "tan").save(tmp_path / name)
    app.drop(tmp_path)
    assert app.dialog is None and len(app.workspace.well.core.photos) == 1
    Image.new("RGB", (20, 200), "tan").save(photo := tmp_path / f"{top + 3}-{top + 6}.jpg")
    app.drop(photo)
    assert len(app.workspace.well.core.photos) == 2


def test_plugs_lead_to_predicting_a_curve(app, field, tmp_path):
    well = field[9]
    rows = "".join(f"{well.name},{depth},12,3\n" for depth in well.depth[10:40])
    (tmp_path / "plugs.csv").write_text("Well,Depth,Porosity (%),Permeability (mD)\n" + rows)
    app.workspace.begin(engine.Project().with_wells([well]), None)
    app.import_table("Core plugs", tmp_path / "plugs.csv")
    browser = app.pane("Wells")
    assert browser.next.text() == "Next: Predict a curve…" and browser.list.index(0, 1).data() == "plugs"


def test_review_passes_over_a_flat_line_outside_the_models_depths(field, scheme):
    well = field[9]
    gamma = np.where(np.arange(well.row_count) < 120, 55.0, well.values("GR"))
    well = well.with_samples(replace(well.samples, columns={**well.samples.columns, "GR": gamma}))
    for first, is_flagged in (0, True), (130, False):
        selection = engine.Selection(depths=((well.depth[first], 1e5),))
        model = engine.train(field[:8], engine.Recipe("bayes", selection=selection), scheme)
        assert ("flat-lined" in " ".join(engine.review_well(model, well).reasons)) == is_flagged


def test_grouping_leaves_coded_core_in_its_facies(classified, scheme):
    dialog = classified.command("Group core descriptions")
    offered = {dialog.table.item(row, 2).text() for row in range(dialog.table.rowCount())}
    assert offered == {facies.name for facies in scheme.facies}
    dialog.reject()
