"""What is painted, as an image or as a PNG, SVG or PDF file."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import (
    QColor,
    QImage,
    QPageLayout,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QTransform,
)
from PySide6.QtSvg import QSvgGenerator

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.formats.atomic import StrPath, atomic_write
from lithoscope.gui.widgets.theme import ink

Paint = Callable[[QPainter, QRectF], None]
"""Paints in a box, in pixels at 96 to the inch."""
FORMATS = {".png": "PNG", ".svg": "SVG", ".pdf": "PDF"}
PIXELS_PER_CM = 96 / 2.54
_MOST_PIXELS = 120_000_000
_LONGEST_SIDE = 32_000
_MARGIN = 6
PIXEL = 0.0254 / 96
"""Metres of paper in one unit of drawing."""
PAPERS = {"A4": QPageSize.PageSizeId.A4, "Letter": QPageSize.PageSizeId.Letter, "A3": QPageSize.PageSizeId.A3}
_SVG = "http://www.w3.org/2000/svg"
_NUMBER = r"[-+]?[\d.]+(?:e[-+]?\d+)?"
_CONTROL_CODES = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")  # a name may hold one, and XML may not
_POINT = re.compile(f"({_NUMBER}),({_NUMBER})")


def figure_image(paint: Paint, size: QSize, dpi: float) -> QImage:
    pixels = size * (dpi / 96)
    if (
        pixels.width() * pixels.height() > _MOST_PIXELS
        or max(pixels.width(), pixels.height()) > _LONGEST_SIDE
    ):
        raise LithoscopeError(
            f"That would be {pixels.width():,} by {pixels.height():,} pixels, which is too many. "
            "Choose a smaller size or resolution, or SVG or PDF."
        )
    image = QImage(pixels, QImage.Format.Format_RGB32)
    image.fill(QColor(ink().paper))
    # Painters scale by the pixel ratio unseen, but Qt ignores one below 1.
    image.setDevicePixelRatio(max(dpi / 96, 1))
    for set_resolution in image.setDotsPerMeterX, image.setDotsPerMeterY:
        set_resolution(round(96 / 0.0254))
    _paint_on(image, paint, size, min(dpi / 96, 1))
    image.setDevicePixelRatio(1)
    for set_resolution in image.setDotsPerMeterX, image.setDotsPerMeterY:
        set_resolution(round(dpi / 0.0254))  # so that it is pasted at the chosen size
    return image


def figure_bytes(paint: Paint, size: QSize, suffix: str, dpi: float, title: str) -> bytes:
    """`suffix` is a key of `FORMATS`. Only a PNG has a resolution."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        figure_image(paint, size, dpi).save(buffer, "PNG")  # type: ignore[call-overload]
    elif suffix == ".svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip patterns
        svg.setOutputDevice(buffer)
        svg.setResolution(96)
        svg.setSize(size)
        svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
        svg.setTitle(title)
        svg.setDescription("Made with Lithoscope")
        _paint_on(svg, paint, size)
        return place_strokes_on_page(bytes(buffer.data().data()))
    else:
        pdf = _begin_pdf(buffer, title)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(QSizeF(size) / 96, QPageSize.Unit.Inch, "", exactly))
        pdf.setPageMargins(QMarginsF())
        _paint_on(pdf, paint, size)
    return bytes(buffer.data().data())


def _begin_pdf(buffer: QBuffer, title: str) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    writer.setTitle(title)
    writer.setCreator("Lithoscope")
    return writer


def _paint_on(device: QPaintDevice, paint: Paint, size: QSize, scale: float = 1.0) -> None:
    box = QRectF(0, 0, size.width(), size.height())
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.fillRect(box, QColor(ink().paper))
        paint(painter, box.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN))


@contextmanager
def pdf_file(path: StrPath, title: str, paper: str, sources: Iterable[StrPath]) -> Iterator[QPdfWriter]:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = _begin_pdf(buffer, title)
    writer.setPageSize(QPageSize(PAPERS[paper]))
    writer.setPageMargins(QMarginsF(12, 12, 12, 12), QPageLayout.Unit.Millimeter)
    yield writer
    with atomic_write(path, sources, kind="PDF") as file:
        file.write(bytes(buffer.data().data()))


def place_strokes_on_page(drawing: bytes) -> bytes:
    """Give each line of a fixed width in the page's own coordinates, so that every program draws it alike.

    Qt marks them as non-scaling strokes, which many readers of SVG ignore: a chart's line then becomes as
    wide as one unit of its data. `drawing` is as Qt wrote it: groups that each have one matrix, and shapes.
    """
    ElementTree.register_namespace("", _SVG)
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    root = ElementTree.fromstring(_CONTROL_CODES.sub(b"", drawing))
    for group in root.iter(f"{{{_SVG}}}g"):
        if "transform" in group.attrib and any(map(_has_fixed_width, group)):
            matrix = group.attrib.pop("transform")
            transform = QTransform(*map(float, re.findall(_NUMBER, matrix)))
            for shape in group:
                if not (_has_fixed_width(shape) and _place_shape(shape, transform)):
                    shape.set("transform", f"{matrix} {shape.get('transform', '')}".strip())
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)


def _has_fixed_width(shape: ElementTree.Element) -> bool:
    return shape.get("vector-effect") == "non-scaling-stroke"


def _place_shape(shape: ElementTree.Element, transform: QTransform) -> bool:
    """Whether it is a kind of shape that could be placed."""

    def place_point(point: re.Match[str]) -> str:
        placed = transform.map(QPointF(float(point[1]), float(point[2])))
        return f"{placed.x():.2f},{placed.y():.2f}"

    if shape.tag == f"{{{_SVG}}}rect":
        x, y, width, height = (float(shape.attrib.pop(name)) for name in ("x", "y", "width", "height"))
        shape.tag = f"{{{_SVG}}}polygon"
        shape.set("points", f"{x},{y} {x + width},{y} {x + width},{y + height} {x},{y + height}")
    for name in shape.attrib.keys() & {"d", "points"}:
        shape.set(name, _POINT.sub(place_point, shape.attrib[name]))
        del shape.attrib["vector-effect"]
        return True
    return False
