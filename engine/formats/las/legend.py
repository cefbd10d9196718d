"""Facies and text as LAS curves, and back. ~Parameter keeps their legends, and the lineage of any curve."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from urllib.parse import unquote

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.formats.columns import text_column
from lithoscope.engine.formats.las.header import Header, Item, escape_text, parse_item
from lithoscope.engine.wells import predictions as endings
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.looks import PATTERNS
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.scheme import Facies, Scheme
from lithoscope.engine.wells.well import Well

_TAG = "LITHOSCOPE"
"""The last part of the mnemonic of the parameter that opens a facies curve's legend."""
_LINEAGE = f"_{_TAG}_LINEAGE"
_TEXT_CODE = re.compile(r"TEXT(\d+)_(\d+)")
_LEGEND_PART = rf"_({_TAG}|MODEL|MODEL_ID|METHOD|SCHEME|TRAINED|(CODE|LOOK|MERGE|VAR)\d+)\s*\."
_DECIMALS = 4
_SLIGHT = 1e-6  # stands for a probability that was rounded to 0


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
    legends: dict[str, list[str]] = {n: [] for n in names if f"{n}_{_TAG}".upper() in header.by_mnemonic}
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


def facies_curves(
    log: FaciesLog, name: str, probabilities: bool, confidence: bool = True
) -> dict[Heading, Floats]:
    unknown, second = np.isnan(log.codes), log.second
    checkpoint()
    runner_up = log.probabilities[np.arange(len(second)), log.scheme.positions(second)]
    columns = [
        (endings.CONFIDENCE, "Probability of the facies, 0 to 1", log.confidence),
        (endings.SECOND, "Second most likely facies", second),
        (
            endings.SECOND_CONFIDENCE,
            "Probability of the second facies",
            np.where(np.isnan(second), np.nan, runner_up),
        ),
        (
            endings.UNFAMILIAR,
            "1 where the logs are unlike any in training",
            np.where(unknown, np.nan, log.unfamiliar),
        ),
        (
            endings.VARIANT,
            "Variant of the model that classified the sample",
            np.where(log.variant < 0, np.nan, log.variant + 1),
        ),
    ]
    if not confidence:
        columns = []
    if log.edited is not None:
        columns.append(
            (endings.EDITED, "1 where an interpreter set the facies", np.where(unknown, np.nan, log.edited))
        )
    for facies, values in zip(log.scheme.facies, log.probabilities.T, strict=True) if probabilities else ():
        columns.append((endings.probability_ending(facies.code), f"Probability of {facies.name}", values))
    curves = {
        Heading(name + ending, "", what): values.astype(float).round(_DECIMALS)
        for ending, what, values in columns
    }
    checksum = 0
    for values in (log.codes, *curves.values()):
        checksum = zlib.crc32(np.ascontiguousarray(values).data, checksum)
    items = [
        Item(f"_{_TAG}", "", f"x{checksum:08x}", "Checksum of facies classified by Lithoscope"),
        Item("_MODEL", "", escape_text(log.model_name), "Model"),
        Item("_MODEL_ID", "", escape_text(log.model_id), "Identity of the model"),
        Item("_METHOD", "", escape_text(log.method), "Method"),
        Item(
            "_TRAINED", "", "YES" if log.trained_here else "NO", "Whether the model was trained on this well"
        ),
        *(Item(f"_VAR{at}", "", str(at), escape_text(variant)) for at, variant in enumerate(log.variants, 1)),
    ]
    legend = "\n".join([*(item.line for item in items), _scheme_lines(log.scheme)])
    return {
        Heading(name, "", "Facies code, named in the parameters", legend): log.codes.astype(float),
        **curves,
    }


def exported_logs(well: Well) -> dict[str, FaciesLog]:
    """The facies logs in a re-opened export, by curve name. It loads no samples if there are none."""
    logs = {}
    for name, curve in well.headings.items():
        if curve.legend:
            try:
                logs[name] = _log(well, name)
            except (KeyError, ValueError, TypeError, LithoscopeError):
                continue  # another program has changed the legend; the curves remain as plain numbers
    return logs


@lru_cache(16)
def _scheme_lines(scheme: Scheme) -> str:
    items = [Item("_SCHEME", "", escape_text(scheme.name), "Facies scheme")]
    items += [
        Item(f"_CODE{at}", "", str(f.code), escape_text(f.name)) for at, f in enumerate(scheme.facies, 1)
    ]
    for at, f in enumerate(scheme.facies, 1):
        look = " ".join([f.colour, f.pattern, "key" if f.key else "-", *map(str, f.neighbours)])
        items.append(Item(f"_LOOK{at}", "", look, f"Colour, pattern, key and neighbours of {f.code}"))
        if f.merges:
            labels = "|".join(escape_text(label).replace("|", "%7C") for label in f.merges)
            items.append(Item(f"_MERGE{at}", "", labels, f"Core labels that count as {f.code}"))
    return "\n".join(item.line for item in items)


def _facies(items: dict[str, Item], at: str) -> Facies:
    colour, pattern, key, *neighbours = items[f"_LOOK{at}"].value.split()
    code, merges = items[f"_CODE{at}"], items.get(f"_MERGE{at}")
    return Facies(
        *(int(code.value), unquote(code.description), colour, pattern if pattern in PATTERNS else "none"),
        neighbours=tuple(map(int, neighbours)),
        key=key == "key",
        merges=tuple(map(unquote, merges.value.split("|"))) if merges else (),
    )


def _log(well: Well, name: str) -> FaciesLog:
    items = {
        item.mnemonic: item
        for line in well.headings[name].legend.splitlines()
        if (item := parse_item(line, "P"))
    }
    facies = (_facies(items, key.removeprefix("_CODE")) for key in items if key.startswith("_CODE"))
    scheme = Scheme(unquote(items["_SCHEME"].value), tuple(facies))
    variants = tuple(unquote(item.description) for key, item in items.items() if key.startswith("_VAR"))
    columns, count = well.samples.columns, well.row_count

    def column(ending: str) -> Floats:
        return columns.get(name + ending, np.full(count, np.nan)).astype(float)

    codes = np.where(scheme.positions(column("")) < 0, np.nan, column(""))
    probabilities = np.nan_to_num(
        np.column_stack([column(endings.probability_ending(c)) for c in scheme.codes])
    )
    # Rounding must not change which facies comes second.
    runner_up = np.nan_to_num(column(endings.SECOND_CONFIDENCE)) + _SLIGHT
    for which, chance in (column(endings.SECOND), runner_up), (codes, column(endings.CONFIDENCE)):
        rows = np.flatnonzero(scheme.positions(which) >= 0)
        probabilities[rows, scheme.positions(which[rows])] = chance[rows]
    probabilities[np.isnan(codes) | np.isnan(column(endings.CONFIDENCE))] = np.nan
    variant = column(endings.VARIANT) - 1
    return FaciesLog(
        well.key,
        well.digest,
        well.depth,
        scheme,
        codes,
        probabilities,
        unfamiliar=column(endings.UNFAMILIAR) == 1,
        variant=np.where((variant >= 0) & (variant < len(variants)), variant, -1).astype(np.int16),
        variants=variants,
        model_name=unquote(items["_MODEL"].value),
        model_id=unquote(items["_MODEL_ID"].value),
        method=unquote(items["_METHOD"].value),
        trained_here=items["_TRAINED"].value == "YES",
        edited=column(endings.EDITED) == 1 if name + endings.EDITED in columns else None,
    )
