"""The report's section of each well's CPI."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from PySide6.QtGui import QPainter

from lithoscope.engine.base.arrays import Ints
from lithoscope.engine.base.progress import steps
from lithoscope.engine.wells.well import Well
from lithoscope.engine.workflows.hand_over.study import Study
from lithoscope.gui.plotting.tracks.contents import Contents
from lithoscope.gui.plotting.tracks.pdf import SCALES, PaperPlot, count_pages
from lithoscope.gui.plotting.tracks.template import built_in, template_of
from lithoscope.gui.report.pages import PROSE, Pages

_MOST_WELLS_AT_TWO_PAGES = 60
_MOST_SAMPLES_KEPT = 500_000
_LARGEST_SCALE = 100
_INDEX_COLUMNS = 3


def write_cpi(pages: Pages, study: Study) -> None:
    project, template = study.project, template_of(study.project.layout)
    own_template = None if template in built_in().values() else template
    contents = Contents(project, own_template, [], project.layout.get("depth", "MD"), has_flags=True)

    # A plot holds its curves, so those of a large field are made again when their pages are painted.
    @lru_cache(maxsize=None if sum(well.row_count for well in study.wells) <= _MOST_SAMPLES_KEPT else 1)
    def make_plot(key: str) -> PaperPlot:
        well = project.wells[key]
        return PaperPlot(well, contents, pages.size, _rows_to_plot(study, well))

    def paint_page(key: str, number: int, painter: QPainter) -> None:
        make_plot(key).paint_page(painter, scale, number)

    fitting = [make_plot(well.key).scale_for_one_page for well in steps(study.wells)]
    scale = project.hand_over_options.scale or _choose_scale(fitting)
    unlumped = " The facies are not lumped." if study.lumping else ""
    pages.keep_room(PROSE.line * (len(study.wells) / _INDEX_COLUMNS + 5))
    pages.prose(
        f"Every well is drawn at 1:{scale}, which is true on paper of the actual size, and over the depths "
        f"that have facies.{unlumped}"
    )
    first_pages: list[tuple[str, int]] = []
    pages.index(first_pages, len(study.wells), _INDEX_COLUMNS)
    for well, own in zip(study.wells, fitting, strict=True):
        first_pages.append((well.name, len(pages.pages) + 1))
        for number in range(count_pages(own, scale)):
            pages.whole_page(partial(paint_page, well.key, number))


def _choose_scale(scales_for_one_page: Sequence[float]) -> int:
    """The largest at which three wells in four take two pages at most, or in a large field one."""
    allowed = 2 if len(scales_for_one_page) <= _MOST_WELLS_AT_TWO_PAGES else 1
    needed = max(float(np.quantile(scales_for_one_page, 0.75)) / allowed, _LARGEST_SCALE)
    return next((scale for scale in SCALES if scale >= needed), SCALES[-1])


def _rows_to_plot(study: Study, well: Well) -> Ints:
    """Those within the limits that have a facies or, if none has, all within the limits."""
    is_within = study.limit.mask(well)
    assert well.facies_in_use
    has_facies = is_within & ~np.isnan(well.facies_in_use.final_facies(well).codes)
    return np.flatnonzero(has_facies if has_facies.any() else is_within)
