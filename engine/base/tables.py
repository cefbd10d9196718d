"""A small table of results, the same for the window, the terminal, spreadsheets and reports."""

from collections.abc import Sequence
from typing import NamedTuple

Cell = str | int | float


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    decimals: int = 2

    def text(self, cell: Cell) -> str:
        """A cell as people read it. Missing is blank."""
        if isinstance(cell, float):
            return "" if cell != cell else f"{cell:.{self.decimals}f}"
        return str(cell)

    def __str__(self) -> str:
        lines = [[heading.replace("\n", " ") for heading in self.headings]]
        lines += [[self.text(cell) for cell in row] for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        worded = [any(isinstance(row[i], str) and row[i] for row in self.rows) for i in range(len(widths))]
        aligned = (
            "  ".join(
                cell.ljust(width) if left else cell.rjust(width)
                for cell, width, left in zip(line, widths, worded, strict=True)
            ).rstrip()
            for line in lines
        )
        return "\n".join([self.title, *aligned])
