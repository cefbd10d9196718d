"""Text tables that are not simply delimited: Petrel's tops, columns under a rule, and RMS wells."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.tables.headings import is_vertical, rank_as
from lithoscope.engine.formats.tables.workbooks import Row

_RULE = re.compile(r"[#\s]*([-=]{2,}\s+)+[-=]{2,}\s*")
_PETREL_TYPE = re.compile(r"^(REAL|STRING|INT|INTEGER|FLOAT|DOUBLE|BOOL|BOOLEAN|DATE)[ ,]\s*")
_RMS_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?([eE][-+]?\d+)?")
_RMS_NULL = -999.0
_RMS_NULLS = (_RMS_NULL, -999.25, -9999.0, -99999.0)
_HIGHEST_RIG_FLOOR = 20_000.0  # in feet, and so in metres too
_UPRIGHT = math.cos(math.radians(3))


def quoted_words(line: str) -> list[str]:
    """The words of a line. What stands between double quotes is one word."""
    return [word.strip('"') for word in re.findall(r'"[^"]*"|\S+', line)]


def is_petrel(opening: Sequence[str]) -> bool:
    return "BEGIN HEADER" in map(str.strip, opening)


def petrel_rows(lines: Iterable[str]) -> Iterator[Row]:
    """Petrel lists the headings one a line, between BEGIN HEADER and END HEADER, some after their type."""
    headings: list[str] | None = None
    for number, line in enumerate(map(str.strip, lines), 1):
        if line == "BEGIN HEADER":
            headings = []
        elif headings is None:
            yield number, [line] if line.startswith(("#", "VERSION")) else quoted_words(line)
        elif line == "END HEADER":
            yield number, headings
            headings = None
        elif line:
            heading = _PETREL_TYPE.sub("", line).rpartition(",")[2]
            # In version 1, Depth is the elevation.
            headings.append("Z" if line == "REAL Depth" else heading)


def column_starts(opening: Sequence[str]) -> list[int]:
    """Where the columns start, if a broken rule under the headings marks them out."""
    at = next((at for at, line in enumerate(opening) if at and _RULE.fullmatch(line)), None)
    if at is None or "\t" in "".join(opening):
        return []
    starts = [0, *[found.start() for found in re.finditer(r"[-=]+", opening[at])][1:]]
    below = [line for line in opening[at + 1 :] if re.search(r"\S\s{2,}\S", line)]
    is_cut = any(re.fullmatch(r"\S\S", line[start - 1 : start + 1]) for line in below for start in starts[1:])
    return [] if is_cut else starts


def fixed_width_rows(lines: Iterable[str], starts: Sequence[int]) -> Iterator[Row]:
    limits = list(pairwise([*starts, None]))
    for number, line in enumerate(lines, 1):
        if any(re.fullmatch(r"\S\S", line[start - 1 : start + 1]) for start in starts[1:]):
            yield number, [line]  # a title, which does not keep to the columns
        else:
            yield number, [line[start:stop] for start, stop in limits]


def is_rms_well(opening: Sequence[str]) -> bool:
    """A version, a type, the well's name and place, and the number of logs."""
    if len(opening) < 5 or not re.fullmatch(r"1\.0+", opening[0].strip()):
        return False
    has_place = re.fullmatch(r"\S.*( [-+\d.eE]+){2}", " ".join(opening[2].split()))
    return bool(has_place and re.fullmatch(r"\d{1,4}", opening[3].strip()))


def rms_rows(lines: Iterable[str], file_name: str) -> Iterator[Row]:
    """An RMS well as a table of logs, with names in place of the codes of its discrete logs."""
    numbered = enumerate(lines, 1)
    _, _, place, count = (line for _, line in islice(numbered, 4))
    logs = [quoted_words(line) or ["LOG"] for _, line in islice(numbered, int(count))]
    numbered_rows = ((number, line) for number, line in numbered if line.strip())
    first_row = list(islice(numbered_rows, 1))
    well_name, elevation = _rms_place(place, first_row[0][1] if first_row else "")
    code_names = [_code_names(log) for log in logs]
    names = [log[0] for log in logs]
    names = ["MD" if name.casefold() in ("mdepth", "m_mdepth", "q_mdepth") else name for name in names]
    has_md = any(rank_as("md", name) is not None and not is_vertical(name) for name in names)
    if elevation is not None:
        yield 3, [f"KB: {elevation}"]
    yield 4, ["Well", "X", "Y", "TVDSS", *names, *([] if has_md else ["MD"])]
    path = _PathLength(elevation, file_name)
    for number, line in chain(first_row, numbered_rows):
        cells = line.split()
        try:
            values = [float(cell) for cell in cells]
        except ValueError:
            values = []
        if len(values) != len(logs) + 3 or not all(map(math.isfinite, values)):
            raise BadFile(f"{file_name}, line {number}, should hold {len(logs) + 3} numbers. Correct it.")
        for at, codes in enumerate(code_names, 3):
            cells[at] = "" if values[at] == _RMS_NULL else codes.get(values[at], cells[at])
        if not has_md:
            cells.append(f"{path.extend_to(values[:3]):.4f}")
        yield number, [well_name, *cells]


def _rms_place(line: str, first_row: str) -> tuple[str, float | None]:
    """The well's name, which may end in a number, and the elevation that may follow its X and Y."""
    words = line.split()
    count = 0
    while count < min(3, len(words) - 1) and _RMS_NUMBER.fullmatch(words[-1 - count]):
        count += 1
    elevation = None
    if count == 3 and _ends_with_place([float(word) for word in words[-3:]], first_row):
        count = 2
    elif count == 3 and float(words[-1]) not in _RMS_NULLS:
        elevation = float(words[-1])
    name = " ".join(words[:-count]) if count > 1 else words[0]
    return name.strip('"'), elevation


def _ends_with_place(numbers: list[float], first_row: str) -> bool:
    """Whether X and Y are the last two of three numbers, and not the first two. The path starts near them."""
    start = [float(word) for word in first_row.split()[:2] if _RMS_NUMBER.fullmatch(word)]
    if len(start) == 2:
        as_first, as_last = math.dist(start, numbers[:2]), math.dist(start, numbers[1:])
        if max(as_first, as_last) > 2 * min(as_first, as_last):
            return as_last < as_first
    is_unplaced = numbers[0] != 0 and numbers[1] == numbers[2] == 0
    return is_unplaced or numbers[2] > _HIGHEST_RIG_FLOOR


def _code_names(log: Sequence[str]) -> dict[float, str]:
    pairs = zip(log[2::2], log[3::2], strict=False) if "DISC" in map(str.upper, log[1:2]) else ()
    return {float(code): name for code, name in pairs if re.fullmatch(r"-?\d+", code)}


class _PathLength:
    """Without a log of it, measured depth is the length of the path, which must then start upright."""

    def __init__(self, elevation: float | None, file_name: str) -> None:
        self._elevation, self._file_name = elevation, file_name
        self._last: Sequence[float] = ()
        self._count, self._md = 0, 0.0

    def extend_to(self, point: Sequence[float]) -> float:
        """The measured depth at the next X, Y and TVDSS."""
        step = math.dist(self._last, point) if self._count else 0.0
        starts_slanted = self._count == 1 and point[2] - self._last[2] < _UPRIGHT * step
        if self._elevation is None or starts_slanted:
            raise BadFile(
                f"{self._file_name} has no log of measured depth, and its path does not give one. "
                "Export it from RMS again with MD."
            )
        self._md = self._md + step if self._count else point[2] + self._elevation
        self._last, self._count = point, self._count + 1
        return self._md
