"""A self-organising map: U-matrix, hits, facies and component planes. Its nodes select samples."""

from collections.abc import Iterator, Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from lithoscope.engine.base.arrays import Mask
from lithoscope.engine.learning.clusters.maps import map_nodes, node_map
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.summaries.statistics import Pool, pool_samples
from lithoscope.gui.plotting.figure import Figure, LassoBox, Points, patterned_boxes
from lithoscope.gui.plotting.legend import Legend, entries_of
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import Choice, label, row
from lithoscope.gui.widgets.pane import Pane
from lithoscope.gui.widgets.theme import HIGHLIGHT

_MOST_WELLS = 100


class SomMap(Pane):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, [workspace.selected])
        self.planes = Choice({"map": "Facies, U-matrix and hits", "planes": "Component planes"})
        self.planes.currentIndexChanged.connect(self.outdate)
        self.figure, self.legend, self.caption = Figure(), Legend(), label("", muted=True)
        self.body.add(row(self.planes, None), self.figure, self.legend, self.caption, main=self.figure)
        self.boxes: list[LassoBox] = []
        self._pool: Pool | None = None
        self._rings: list[Points] = []
        workspace.highlighted.connect(self._light_up)

    def refresh(self) -> str | None:
        if not (run := self.workspace.find_run(lambda model: model.recipe.method == "som")):
            return "Train the som method, or find electrofacies with it, to see the map."
        selected_first = dict.fromkeys([*self.workspace.selection, *self.workspace.wells])
        wells = list(selected_first)[:_MOST_WELLS]
        self.caption.setText(
            f"{run.name}. Click a node or draw around several to light up their depths; Ctrl adds."
        )
        self.workspace.jobs.quietly(
            self,
            lambda: pool_samples(wells, [], lambda well: map_nodes(run.model, well)),
            lambda pool: self.workspace.jobs.in_turns(self, self._draw(run.model, pool)),
        )
        return None

    def _draw(self, model: Model, pool: Pool) -> Iterator[None]:
        nodes = node_map(model)
        shape = nodes.hits.shape
        self._pool, self._centres = pool, np.argwhere(np.ones(shape))[:, ::-1] + 0.5
        planes: Mapping[str, np.ndarray | None] = nodes.planes
        across = 3
        if self.planes.value == "map":
            planes = {"Facies": None, "U-matrix": nodes.u_matrix, "Hits": nodes.hits}
        self.figure.begin()
        self.boxes, self._rings = [], []
        for place, (title, plane) in enumerate(planes.items()):
            self.boxes.append(box := LassoBox())
            box.lassoed.connect(lambda lasso: self._select(lasso.contains(*self._centres.T), False))
            box.clicked.connect(
                lambda x, y, adding: self._select((abs(self._centres - (x, y)) < 0.5).all(axis=1), adding)
            )
            extent = "" if plane is None else f"{plane.min():.3g} to {plane.max():.3g}"
            chart = self.figure.chart(
                extent or " ", title=title, box=box, row=place // across, col=place % across
            )
            chart.hideAxis("left")
            chart.getAxis("bottom").setTicks([])
            chart.getAxis("bottom").setHeight(18)
            chart.setMouseEnabled(False, False)
            chart.hideButtons()
            chart.invertY()
            chart.setRange(QRectF(0, 0, shape[1], shape[0]), padding=0)
            if plane is None:
                best = nodes.facies.ravel()
                cells = [
                    (facies, [QRectF(x - 0.5, y - 0.5, 1, 1) for x, y in self._centres[best == position]])
                    for position, facies in enumerate(model.scheme.facies)
                ]
                chart.addItem(patterned_boxes(cells, self.figure.colours.paper))
            else:
                chart.addItem(pg.ImageItem(plane.T.astype(float), colorMap=pg.colormap.get("viridis")))
            self._rings.append(Points(size=0.6, pxMode=False, brush=HIGHLIGHT, pen="w"))
            chart.addItem(self._rings[-1])
            yield
        self.legend.show_entries(entries_of([model.scheme]) if self.planes.value == "map" else [])
        self.caption.setText(self.caption.text() + " Dark is low, yellow high.")
        self._light_up()

    def _lit_nodes(self) -> Mask:
        lit = (
            self._pool.labels[self._pool.among(self.workspace.highlight)] if self._pool else np.empty(0, int)
        )
        return np.isin(np.arange(len(self._centres)), lit)

    def _select(self, nodes: Mask, adding: bool) -> None:
        if self._pool:
            nodes = nodes | self._lit_nodes() if adding else nodes
            self.workspace.highlight_samples(self._pool.rows_by_well(nodes[self._pool.labels]))

    def _light_up(self) -> None:
        if self._rings:
            lit = self._centres[self._lit_nodes()]
            for rings in self._rings:
                rings.setData(pos=lit)
