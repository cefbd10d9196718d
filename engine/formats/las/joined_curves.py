"""A merged well's curves as one table, for export."""

import numpy as np

from lithoscope.engine.logs.processing.splicing import splice_of
from lithoscope.engine.logs.roles.matrix import curve_matrix
from lithoscope.engine.logs.roles.units import unit_key
from lithoscope.engine.wells.curve import Heading, has_value
from lithoscope.engine.wells.well import Well


def joined_curves(well: Well) -> list[tuple[Heading, np.ndarray]]:
    """Each curve as it was logged. Runs of one mnemonic share a column, unless they differ at some depth."""
    if len(well.log_sets) == 1:
        return [(heading, well.values(name)) for name, heading in well.headings.items()]
    runs = {run.curve: run for role in well.roles for run in splice_of(well, role).runs}
    columns: list[tuple[Heading, np.ndarray]] = []
    places: dict[object, list[int]] = {}
    # A reader takes the first of two namesakes, so the preferred run comes first.
    rank = {name: place for place, name in enumerate(runs)}
    first = {heading.mnemonic: at for at, heading in reversed(list(enumerate(well.headings.values())))}
    for name in sorted(
        well.headings, key=lambda each: (first[well.headings[each].mnemonic], rank.get(each, 0))
    ):
        heading, values, run = well.headings[name], well.values(name), runs.get(name)
        if run and run.matrix and curve_matrix(heading) != run.matrix:
            # The header that gave the matrix may stay behind, so the curve must say it.
            heading = heading._replace(description=f"{heading.description} ({run.matrix} matrix)".strip())
        reading = run[1:] if run else unit_key(heading.unit)
        alike = places.setdefault((heading.mnemonic.casefold(), reading, values.dtype.kind), [])
        place = next((place for place in alike if not _conflict(columns[place][1], values)), None)
        if place is None:
            alike.append(len(columns))
            columns.append((heading, values))
        else:
            columns[place] = columns[place][0], np.where(has_value(values), values, columns[place][1])
    return columns


def _conflict(first: np.ndarray, second: np.ndarray) -> bool:
    return bool((has_value(first) & has_value(second) & (first != second)).any())
