"""Columns of core: its photographs, and the cored intervals with their shifts."""

import math
from collections import OrderedDict
from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QBuffer, QByteArray, QRectF
from PySide6.QtGui import QColor, QImage, QImageReader, QPainter

from lithoscope.engine.base.progress import steps
from lithoscope.engine.wells.core import Core, ImageSource
from lithoscope.engine.wells.cored_well import cored_intervals
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.patterns import on_paper
from lithoscope.gui.plotting.tracks.column import Column, View, write
from lithoscope.gui.widgets.theme import translucent

_PHOTO_WIDTH = 64


class CoredIntervalColumn(Column):
    width = 38
    title = "Shift"
    help = "Each cored interval, and how far down it was moved. Drag it with the Shift core tool."

    def __init__(self, well: Well) -> None:
        self._well, self.subtitle = well, well.depth_unit
        self.move_core(well.core)

    def move_core(self, core: Core) -> None:
        self._intervals = cored_intervals(replace(self._well, core=core))

    def paint(self, painter: QPainter, box: QRectF, view: View) -> None:
        for top, base, shift, _ in self._intervals:
            upper, lower = view.y_of(np.array([top, base]) + shift)
            band = QRectF(box.left() + 2, upper, box.width() - 4, lower - upper)
            painter.setPen(QColor(view.ink.frame))
            painter.setBrush(translucent(view.ink.accent, 45))
            painter.drawRect(band)
            if (seen := band.intersected(box)).height() > 12:
                write(painter, seen, f"{shift:+.1f}" if shift else "0", view.ink.text, 10)

    def readout(self, depth: float, sample: int) -> list[tuple[str, str]]:
        shifts = [each.shift for each in self._intervals if each.top <= depth - each.shift < each.base]
        return [("Core depth", f"{depth - shift:.2f}") for shift in shifts[:1] if shift]


class PhotoColumn(Column):
    width = _PHOTO_WIDTH
    stretch = 0.2
    title = "Photo"

    def __init__(self, well: Well) -> None:
        self._photos = well.core.photos
        self._thumbnails = [_read_thumbnail(photo.thumbnail) for photo in steps(self._photos)]
        self._sharp: OrderedDict[tuple[int, int], QImage] = OrderedDict()
        self.move_core(well.core)

    def move_core(self, core: Core) -> None:
        ends = np.array([(photo.top, photo.base) for photo in self._photos])
        middles = ends.mean(axis=1)
        self._tops, self._bases = (ends + (core.to_log_depth(middles) - middles)[:, None]).T

    def paint(self, painter: QPainter, box: QRectF, view: View) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        seen = np.flatnonzero((self._bases > view.top) & (self._tops < view.base))
        seen = seen[~view.scale.hides(self._tops[seen])]
        uppers, lowers = view.y_of(self._tops[seen]).tolist(), view.y_of(self._bases[seen]).tolist()
        for number, upper, lower in zip(seen.tolist(), uppers, lowers, strict=True):
            if on_paper(painter) or round(upper) < round(lower) or len(seen) < view.rows:
                place = QRectF(box.left(), upper, box.width(), max(lower - upper, 1 / view.density))
                painter.drawImage(place, self._image(number, place.height() * view.density))

    def readout(self, depth: float, sample: int) -> list[tuple[str, str]]:
        here = np.flatnonzero((self._tops <= depth) & (depth < self._bases))
        return [("Photo", self._photos[number].name) for number in here[-1:]]

    def _image(self, number: int, rows: float) -> QImage:
        """Only a few photographs at a time can be taller than a thumbnail, so only those are read again."""
        if rows <= self._thumbnails[number].height():
            return self._thumbnails[number]
        key = number, 2 ** math.ceil(math.log2(min(rows, 4096)))
        if key not in self._sharp:
            self._sharp[key] = _read_image(self._photos[number].image, key[1])
        self._sharp.move_to_end(key)
        if len(self._sharp) > 48:
            self._sharp.popitem(last=False)
        return self._sharp[key]


@lru_cache(maxsize=4096)
def _read_thumbnail(source: ImageSource) -> QImage:
    return QImage.fromData(source.read_bytes())


def _read_image(source: ImageSource, rows: int) -> QImage:
    """At most so many rows high, which a JPEG decoder gives much faster than the whole."""
    buffer = QBuffer()
    buffer.setData(QByteArray(source.read_bytes()))
    reader = QImageReader(buffer, b"jpeg")
    size = reader.size()
    if size.height() > rows:
        size.setWidth(min(size.width(), max(size.width() * rows // size.height(), 2 * _PHOTO_WIDTH)))
        size.setHeight(rows)
        reader.setScaledSize(size)
    return reader.read()
