"""A table of parameters by well, zone and facies. `formats/parameters.py` reads its cells."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.names import list_first_few, name_key, zone_key
from lithoscope.engine.formats.cells import GAPS, SPACES, is_number
from lithoscope.engine.formats.parameters import (
    KEY_HEADINGS,
    holds_words,
    join_heading,
    key_of,
    place_of,
    read_parameters,
    split_heading,
)
from lithoscope.engine.formats.tables.guess import ColumnGuess, has_fields
from lithoscope.engine.formats.tables.headings import columns_for
from lithoscope.engine.formats.tables.kinds.contract import AnyProject, TableKind
from lithoscope.engine.formats.tables.layout import Layout
from lithoscope.engine.formats.tables.owners import Names, Owners, keys_met
from lithoscope.engine.formats.tables.table import Columns, RowsByWell, Table, Unusable, once_per_table
from lithoscope.engine.logs.inputs.formulas import check_parameters
from lithoscope.engine.wells.matching import Key, WellFinder, keys_sought, uwi_key, well_key
from lithoscope.engine.wells.parameters import ParameterCell, ParameterTable
from lithoscope.engine.wells.settings import FieldSettings
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import with_parameters

_DEPTH = re.compile(r"(top|base|bottom|from|to)(md|depth)?|depth?(top|base|from|to)?|md")
_TOO_SMALL_FOR_A_DEPTH = re.compile(r"[1-9]|\d?[.,]\d{1,2}|0[.,]\d+|.*%")
_USUAL_NAME = re.compile(
    r"(?i)r(w|mf|sh|cl)([\W_].*)?|(owc|goc|gwc|fwl)([\W_].*)?|.*[\W_]cut(\W?off)?|cement\w*"
    r"|(rho|dt|gr|nphi|phi)b?[\W_]?(ma|matrix|fl?|fluid|sh|shale|cl|clay|clean|sand|min|max)"
)


class ParametersKind(TableKind):
    name = "parameters"
    fields = ("well", "uwi", "zone", "facies")
    needed = ((),)  # any of the keys may be absent
    is_by_well = False  # a row may be for every well

    def recognises(self, layout: Layout) -> bool:
        """It has numbers, a row for each key, and some sign that they are not depths or another kind's."""
        keys = key_columns(layout.headings, layout.sample)
        chosen = [at for at in keys.values() if at is not None]
        numeric = [at for at in range(len(layout.headings)) if layout.is_numeric(at) and at not in chosen]
        places = [tuple(key_of(row[at]) for at in chosen) for row in layout.sample]
        if not numeric or 2 * len(set(places)) <= len(places) - 1 or _has_fields_of_another_kind(layout):
            return False
        names = [split_heading(layout.headings[at])[0] for at in numeric]
        if any(map(_USUAL_NAME.fullmatch, names)) or None not in (keys["well"], keys["zone"], keys["facies"]):
            return True
        if not chosen or has_fields(layout, "environment") or has_fields(layout, "elevation"):
            return False
        if (keys["well"] is None and keys["uwi"] is None) or not any(places[0]):
            return True
        # Tops may have a column for each zone, and a heading of depth may be one that is not known.
        cells = [cell for at in numeric for cell in layout.column(at)]
        return 2 * sum(bool(_TOO_SMALL_FOR_A_DEPTH.fullmatch(cell)) for cell in cells) >= len(cells)

    def rate_sheet(self, layout: Layout) -> int:
        keys = key_columns(layout.headings, layout.sample).values()
        is_named = "param" in layout.sheet.casefold()
        return 8 * is_named + 4 * self.recognises(layout) + sum(at is not None for at in keys)

    def guess_columns(self, guess: ColumnGuess) -> None:
        guess.columns.update(key_columns(guess.layout.headings, guess.layout.sample))

    def measurements(self, table: Table) -> dict[str, tuple[int, str]]:
        try:
            headings = _read(table).headings
        except Unusable:
            return {}
        return {split_heading(text)[0]: (at, split_heading(text)[1]) for at, text in headings.items()}

    def apply(self, table: Table, rows: RowsByWell) -> list[Well]:
        parameters = parameters_for(table, list(rows))
        for own in {id(well.settings): well.settings for well in rows}.values():
            _check_against(parameters, own)
            if lost := _count_overruled(parameters, own.parameters):
                table.assumptions.append(f"It overrules {lost:,} of the values that the parameters had.")
        return [_with_parameters(well, parameters) for well in rows]

    def apply_in_batch(self, table: Table, wells: Sequence[Well]) -> list[Well]:
        read = _read(table)
        new_names = read.new_names(wells, are_all=False)
        parameters = _named(read.rows_for(wells, new_names), new_names) if new_names else read.parameters
        for well in wells:
            if any(each.name.casefold() in parameters.columns for each in well.formulas):
                _check_against(parameters, well.settings)
        return [_with_parameters(well, parameters) for well in wells]

    def batch_notes(self, table: Table, met: Collection[Key]) -> list[str]:
        read = _read(table)
        unmet = [
            label for label, names in read.wells.items() if not any(k in met for k in keys_sought(*names))
        ]
        return [*read.notes, *_unmatched_notes(read.parameters, unmet, met)]

    def apply_to_project(self, table: Table, project: AnyProject) -> AnyProject:
        return project.with_parameters(parameters_for(table, list(project.wells.values())))


KIND = ParametersKind()


def key_columns(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Columns:
    """Where the well, UWI, zone and facies are. A column that is filled comes before an empty one."""
    columns: Columns = {}
    for field in KEY_HEADINGS:
        found = [at for at in _columns_of_key(field, headings, rows) if at not in columns.values()]
        columns[field] = min(found, key=lambda at: not any(row[at] for row in rows), default=None)
    return columns


def _columns_of_key(field: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[int]:
    def holds_keys(at: int) -> bool:
        cells = [cell for row in rows if (cell := key_of(row[at]))]
        if field == "uwi":  # API may as well be the oil's gravity
            return bool(cells) and all(len(cell) > 8 for cell in cells)
        return bool(cells) and holds_words("", cells)

    named = [at for at, text in enumerate(headings) if KEY_HEADINGS[field].fullmatch(name_key(text))]
    named.sort(key=lambda at: name_key(headings[at]) != field)
    return named + [at for at in columns_for(field, headings) if at not in named and holds_keys(at)]


def _has_fields_of_another_kind(layout: Layout) -> bool:
    others = ("top",), ("md",), ("x", "y"), ("latitude", "longitude"), ("colour",), ("code", "name")
    return any(has_fields(layout, *fields) for fields in others)


def parameters_for(table: Table, wells: Sequence[Well]) -> ParameterTable:
    """With each of these wells under its own name. The table gets notes of the rows that match none."""
    read = _read(table)
    table.notes += read.notes
    if not wells:
        return read.parameters
    parameters = _named(read.parameters, read.new_names(wells, are_all=True))
    met = {key for well in wells for key in keys_met(well)}
    labels = dict.fromkeys(cell.well for cell in parameters.cells if cell.well)
    unmet = [label for label in labels if ("name", well_key(label)) not in met]
    table.notes += _unmatched_notes(parameters, unmet, met)
    return parameters


def _unmatched_notes(parameters: ParameterTable, wells: Sequence[str], met: Collection[Key]) -> list[str]:
    absent = set(wells)
    cells = [cell for cell in parameters.cells if cell.zone and cell.well not in absent]
    zones = [
        zone for zone in dict.fromkeys(cell.zone for cell in cells) if ("zone", zone_key(zone)) not in met
    ]
    notes = [f"No open well matches {list_first_few(wells)}, so those rows are not used."] if wells else []
    if zones:
        notes.append(f"No open well has the zone {list_first_few(zones)}, so those rows are not used.")
    return notes


def _with_parameters(well: Well, parameters: ParameterTable) -> Well:
    return with_parameters(well, parameters.over(well.settings.parameters))


def _count_overruled(new: ParameterTable, old: ParameterTable) -> int:
    joined = new.over(old)
    return sum(joined.value_at(cell) != cell.value for cell in old.cells)


def _check_against(parameters: ParameterTable, own: FieldSettings) -> None:
    try:
        check_parameters(parameters.over(own.parameters), own.formulas)
    except LithoscopeError as error:
        raise Unusable(str(error).rstrip(".")) from None


def _named(parameters: ParameterTable, new_names: dict[str, str]) -> ParameterTable:
    """One well may have had rows under both its name and its UWI."""
    if not new_names:
        return parameters
    kept: dict[object, ParameterCell] = {}
    for cell in parameters.cells:
        named = cell._replace(well=new_names.get(cell.well, cell.well))
        if (first := kept.setdefault(named.key, named)).value != cell.value:
            raise Unusable(
                f"it gives {cell.name} as {first.value:.12g} and {cell.value:.12g} for {named.place}, "
                "which it names in two ways. Keep one"
            )
    return ParameterTable(tuple(kept.values()))


class _Read:
    """What a table says, whichever wells it is used on."""

    def __init__(self, table: Table) -> None:
        self.notes: list[str] = []
        self.headings = _parameter_headings(table, self.notes)
        """Of the parameters, by position."""
        rows = range(len(table.body))
        keys = zip(*(table.cells(rows, field) for field in KIND.fields), strict=True)
        places, uwis = [], []
        for row, (well, uwi, zone, facies) in enumerate(keys):
            places.append(place_of(table.row_number(row), well, zone, facies))
            uwis.append(place_of(table.row_number(row), uwi, "", "").well)
        self.wells: dict[str, Names] = {}
        """The name and the UWI of each, by what the cells call it."""
        for row, (place, uwi) in enumerate(zip(places, uwis, strict=True)):
            label, known = place.well or uwi, uwi_key(self.wells.get(place.well, ("", ""))[1])
            if known and uwi_key(uwi) not in ("", known):  # two wells of one name
                label = uwi
            if label and (uwi or label not in self.wells):
                self.wells[label] = place.well, uwi
            places[row] = place._replace(well=label)
        columns = [(text, [cells[at] for _, cells in table.body]) for at, text in self.headings.items()]
        self.parameters = read_parameters(places, columns, table.layout.separator, self.notes)
        if not self.parameters.cells:
            raise Unusable("no column holds numbers. Give each parameter a column, headed by its name")
        self.wells = {
            label: names for label, names in self.wells.items() if self.parameters.cells_of_well(label)
        }
        self._labels, self._owners = list(self.wells), Owners(self.wells.values(), carry_down=False)
        self._labels_by_key = {well_key(label): label for label in self.wells}
        by_value = sorted(self.parameters.cells, key=lambda cell: cell.value)
        self._extremes = [
            cell
            for cells in (by_value, by_value[::-1])
            for cell in {each.name: each for each in cells}.values()
        ]

    def new_names(self, wells: Sequence[Well], are_all: bool) -> dict[str, str]:
        """For the rows that name one of the wells by its UWI or its file, and those of a mere namesake."""
        match = self._owners.match(WellFinder(wells)) if are_all else self._owners.match_only(wells)
        namesakes: dict[tuple[str, ...], list[Well]] = {}
        for well in wells:
            namesakes.setdefault(well_key(well.name), []).append(well)
        found = {self._labels[at]: well for well, own in match.rows.items() for at in own}
        for label, well in found.items():
            if len(namesakes[well_key(well.name)]) > 1:
                raise Unusable(
                    f"it has rows for {label}, but several wells are called {well.name}. Rename one"
                )
        new_names = {label: w.name for label, w in found.items() if well_key(label) != well_key(w.name)}
        for key in namesakes:
            label = self._labels_by_key.get(key, "")
            if label and label not in found and (uwi := self.wells[label][1]):
                new_names[label] = uwi
        return new_names

    def rows_for(self, wells: Sequence[Well], labels: Collection[str]) -> ParameterTable:
        """Without most of the other wells' rows, which a batch would spend its time in copying.

        Each parameter's extremes stay, so that it is still known, and its unit is judged as in any well.
        """
        names = ["", *labels, *(well.name for well in wells)]
        cells = [cell for name in names for cell in self.parameters.cells_of_well(name)]
        return ParameterTable(tuple(dict.fromkeys([*cells, *self._extremes])))


_read = once_per_table(_Read)


def _parameter_headings(table: Table, notes: list[str]) -> dict[int, str]:
    """Those of the columns that hold parameters, each with any unit from the row below it."""
    _check_rows(table)
    layout, headings = table.layout, {}
    for at, heading in enumerate(layout.headings):
        cells = [row[at] for _, row in table.body]
        if at in table.columns.values() or not any(cells):
            continue
        name, unit = split_heading(heading)
        if _is_spare_key(table, at):
            notes.append(f"The column {heading} is passed over, as another gives the same key.")
        elif holds_words(heading, cells):
            if re.fullmatch(r"param(eter)?s?(name)?|property|variable", name_key(name)):
                raise Unusable("it lists its parameters down a column. Give each a column of its own instead")
            notes.append(f"The column {table.headings[at]} holds words, so it is passed over.")
        elif not heading or is_number(heading):
            raise Unusable(f"column {at + 1} has numbers, but no name above them. Give it a heading")
        else:
            below = split_heading(f"_ ({layout.units[at].strip('()[] ')})")[1]
            if re.match(r"[\d.,]+(?!/)", layout.units[at]) or (unit and below and unit != below):
                raise Unusable(f'it has "{layout.units[at]}" under {heading}. Correct it')
            headings[at] = join_heading(name, unit or below)
    depths = [text for text in headings.values() if _DEPTH.fullmatch(name_key(split_heading(text)[0]))]
    if depths and (len(depths) == len(headings) or not table.has("zone")):
        raise Unusable(
            f"it is by depth, as its column {depths[0]} shows. Parameters are by well, zone and facies, "
            "so import the depths as tops, and name the zones here"
        )
    if depths:
        notes.append(f"{depths[0]} is read as a parameter. Each row holds in the whole of its zone.")
    return headings


def _is_spare_key(table: Table, at: int) -> bool:
    """Such as a facies' code beside its name. A row that has only the spare must not pass for all."""
    layout = table.layout
    for field in KIND.fields:
        if table.has(field) and at in _columns_of_key(field, layout.headings, layout.sample):
            for row, (number, cells) in enumerate(table.body):
                if key_of(cells[at]) and not key_of(table.cell(row, field)):
                    if not KEY_HEADINGS[field].fullmatch(name_key(layout.headings[at])):
                        return False
                    raise Unusable(
                        f"row {number} has {cells[at]} under {layout.headings[at]}, but nothing under "
                        f"{table.heading(field)}. Keep one column for the {field}"
                    )
            return True
    return False


def _check_rows(table: Table) -> None:
    """Refuse the layouts in which a blank cell, or a row's place in the table, would be misread."""
    layout = table.layout
    if not (table.has("well") or table.has("uwi")) and (named := set(table.caption_of_each_row()) - {""}):
        raise Unusable(
            f"it names the well {min(named)} above its rows. Add a column headed Well, blank for all wells"
        )
    for at, text in enumerate(layout.units):
        if at in table.columns.values() and key_of(text) and any(map(str.isdigit, "".join(layout.units))):
            raise Unusable(f"the row of {text}, under the headings, has no plain number. Correct it")
    for number, cells in layout.title:
        if sum(map(is_number, cells)) > 1 and len(cells) == len(layout.headings):
            raise Unusable(f"row {number} has numbers, but stands above the headings. Move it below them")
    shortest = min((len(cells) for _, cells in table.body), default=0)
    for number, cells in table.body:
        if layout.separator in (SPACES, GAPS) and not cells[-1] and any(map(is_number, cells)):
            raise Unusable(
                f"row {number} has blank cells, and spaces do not show which. Save it with commas or tabs"
            )
        is_long = layout.separator == "," and len(cells) > max(shortest, len(layout.headings))
        if is_long and any(left.isdigit() and right.isdigit() for left, right in pairwise(cells)):
            raise Unusable(f"row {number} has more cells than headings. Write its decimals with a point")
