"""A painted figure as an image, or as the bytes of a PNG, SVG or PDF file."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.gui.plotting.svg_strokes import place_strokes_on_page
from lithoscope.gui.widgets.theme import ink

Paint = Callable[[QPainter, QRectF], None]
"""Paints in a box, in pixels at 96 to the inch."""
FORMATS = {".png": "PNG", ".svg": "SVG", ".pdf": "PDF"}
PIXELS_PER_CM = 96 / 2.54
_MOST_PIXELS = 120_000_000
_LONGEST_SIDE = 32_000
_MARGIN = 6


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
        pdf = QPdfWriter(buffer)
        pdf.setResolution(96)
        pdf.setTitle(title)
        pdf.setCreator("Lithoscope")
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(QSizeF(size) / 96, QPageSize.Unit.Inch, "", exactly))
        pdf.setPageMargins(QMarginsF())
        _paint_on(pdf, paint, size)
    return bytes(buffer.data().data())


def _paint_on(device: QPaintDevice, paint: Paint, size: QSize, scale: float = 1.0) -> None:
    box = QRectF(0, 0, size.width(), size.height())
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.fillRect(box, QColor(ink().paper))
        paint(painter, box.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN))
