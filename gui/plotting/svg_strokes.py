"""Lines of a fixed width, written so that every program draws them alike.

Qt marks them as non-scaling strokes, which many readers of SVG ignore: a chart's line then becomes as wide as
one unit of its data. Here each such shape is given in the page's own coordinates instead.
"""

import re
from xml.etree import ElementTree

from PySide6.QtCore import QPointF
from PySide6.QtGui import QTransform

_SVG = "http://www.w3.org/2000/svg"
_NUMBER = r"[-+]?[\d.]+(?:e[-+]?\d+)?"
_CONTROL_CODES = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")  # a name may hold one, and XML may not
_POINT = re.compile(f"({_NUMBER}),({_NUMBER})")


def place_strokes_on_page(drawing: bytes) -> bytes:
    """`drawing` is as Qt wrote it: groups that each have one matrix, and hold shapes."""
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
