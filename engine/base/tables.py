"""Tables of results. Each is a DataFrame, which also knows its title and how many decimals to show."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import isnan
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

Cell = str | int | float


def make_table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[Cell]], decimals: int = 2
) -> DataFrame:
    import pandas as pd  # it takes a third of a second, and a batch does without it

    cells = pd.DataFrame(list(rows), columns=list(headings), dtype=object)
    # Counts above percentages would otherwise become decimals.
    has_counts = [int in set(map(type, column.to_numpy())) for _, column in cells.items()]
    table = cells.infer_objects()
    for position, dtype in enumerate(table.dtypes):
        if has_counts[position] and dtype.kind == "f":
            table.isetitem(position, cells.iloc[:, position])  # type: ignore[arg-type]
    return with_title(table, title, decimals)


def with_title(table: DataFrame, title: str, decimals: int | None = None) -> DataFrame:
    titled = table.copy(deep=False)
    titled.attrs.update(title=title, decimals=decimals_of(table) if decimals is None else decimals)
    return titled


def title_of(table: DataFrame) -> str:
    return table.attrs.get("title", "")


def decimals_of(table: DataFrame) -> int:
    return table.attrs.get("decimals", 2)


def rows_of(table: DataFrame) -> list[list[Any]]:
    return table.to_numpy(object).tolist()


def cell_text(cell: object, decimals: int = 2) -> str:
    """A cell as people read it. Missing is blank."""
    if isinstance(cell, float):
        return "" if isnan(cell) else f"{cell:.{decimals}f}"
    return str(cell)


def table_text(table: DataFrame) -> str:
    """The whole table under its title, for a terminal."""
    decimals = decimals_of(table)
    texts = table.astype(object).map(lambda cell: cell_text(cell, decimals))
    if len(texts):
        first = texts.iloc[:, 0]
        width = max(first.str.len().max(), len(texts.columns[0]))
        texts.isetitem(0, first.str.ljust(width))  # type: ignore[arg-type]
        texts.columns = [texts.columns[0].ljust(width), *texts.columns[1:]]
    return f"{title_of(table)}\n{texts.to_string(index=False) if len(texts) else ''}"
