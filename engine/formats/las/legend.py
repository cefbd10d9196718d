"""What an export keeps in ~Parameter so that curves read back as text or facies, with their lineage."""

import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import unquote

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.columns import text_column
from lithoscope.engine.formats.las.header import Header, Item, escape_text, parse_item
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.well import Well

MARK = "LITHOSCOPE"
"""The last part of the mnemonic of the parameter that opens a facies curve's legend."""
_LINEAGE = f"_{MARK}_LINEAGE"
_TEXT_CODE = re.compile(r"TEXT(\d+)_(\d+)")
_LEGEND_PART = rf"_({MARK}|MODEL|MODEL_ID|METHOD|SCHEME|TRAINED|(CODE|LOOK|MERGE|VAR)\d+)\s*\."


def encode_text_curve(column: int, values: np.ndarray) -> tuple[Floats, list[str]]:
    """A text curve as codes from 1, since LAS 2.0 holds only numbers, and the lines that name them."""
    codes: dict[str, float] = {"": np.nan}
    numbers = np.empty(len(values))
    for start in range(0, len(values), 50_000):
        checkpoint()
        texts = values[start : start + 50_000].tolist()
        numbers[start : start + len(texts)] = [codes.setdefault(text, len(codes)) for text in texts]
    return numbers, [
        Item(f"TEXT{column}_{code}", "", str(code), escape_text(text)).line
        for text, code in codes.items()
        if text
    ]


def legend_lines(curve: Heading) -> list[str]:
    """A legend's lines lack the curve's name, so that the curve can be renamed."""
    lines = curve.legend.splitlines()
    if curve.lineage:
        names = "|".join(escape_text(name).replace("|", "%7C") for name in curve.lineage)
        lines.append(Item(_LINEAGE, "", names, "What Lithoscope made this curve from").line)
    return [curve.mnemonic + line for line in lines]


def restore_legends(well: Well, header: Header) -> Well:
    """The well with its text curves, legends and lineages, whose lines are taken out of the header."""
    sections = [s for s in header.of_kind("P") if b"TEXT" in (raw := b"".join(s.blocks)) or b"_LITHOS" in raw]
    if not sections:
        return well
    names = list(well.headings)
    legends: dict[str, list[str]] = {n: [] for n in names if f"{n}_{MARK}".upper() in header.by_mnemonic}
    texts: dict[str, dict[float, str]] = {}
    lineages: dict[str, tuple[str, ...]] = {}
    for section in sections:
        kept = []
        for line in section.lines:
            owner = next((n for n in legends if re.match(re.escape(n) + _LEGEND_PART, line)), None)
            item = parse_item(line, "P")
            code = _TEXT_CODE.fullmatch(item.mnemonic) if item else None
            if owner:
                legends[owner].append(line.removeprefix(owner))
            elif item and item.mnemonic.upper().endswith(_LINEAGE):
                lineages[item.mnemonic.upper().removesuffix(_LINEAGE)] = tuple(
                    map(unquote, item.value.split("|"))
                )
            elif item and code and 0 < int(code[1]) <= len(names):
                texts.setdefault(names[int(code[1]) - 1], {})[int(code[2])] = unquote(item.description)
            else:
                kept.append(f"{line}\n")
        section.blocks = ["".join(kept).encode()]
    columns = dict(well.samples.columns)
    columns |= {name: _as_text(columns[name], words) for name, words in texts.items()}
    curves = {
        name: each._replace(
            legend="\n".join(legends.get(name, ())), lineage=lineages.get(each.mnemonic.upper(), ())
        )
        for name, each in well.headings.items()
    }
    rows = b"" if texts else well.samples.rows
    return well.with_samples(replace(well.samples, columns=columns).with_source_text("", rows), curves)


def _as_text(values: np.ndarray, words: Mapping[float, str]) -> np.ndarray:
    """Codes that the table does not all name were changed elsewhere, and stay as they are."""
    if values.dtype.kind != "f" or not np.isin(values[~np.isnan(values)], list(words)).all():
        return values
    return text_column(words.get(value, "") for value in values.tolist())
