"""Sections and header items. lasio reads the items; their values stay text, so that 0012 is never 12."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from urllib.parse import quote

import lasio

from lithoscope.engine.base.names import name_key
from lithoscope.engine.base.progress import checkpoint
from lithoscope.engine.wells.curve import Heading
from lithoscope.engine.wells.log_sets import Parameter
from lithoscope.engine.wells.predictions import MARK

DEPTH_ITEMS = ("STRT", "STOP", "STEP", "NULL")
_UNITLESS = {"VERS", "WRAP", "DLM", "NULL", "WELL", "UWI", "API"}
_WELL_LABELS = {"well", "wellname", "name"}
_STANDARD = {"ver": "V", "wel": "W", "cur": "C", "par": "P", "oth": "O", "asc": "A", "top": "T"}
_LOG_PARTS = {"definition": "C", "parameter": "P", "parameters": "P", "data": "A"}
_LONGEST_ITEM = 2000
_NOT_IN_MNEMONIC = re.compile(r"[\s.:]+")
_NEEDS_ESCAPING = re.compile(r"[:\x00-\x1f]|%(?=[0-9a-fA-F]{2})|[^\S ]|^ | (?= |$)")
_COLON_OUTSIDE_TIME = re.compile(r"((?<!\d)(?<!hh)(?<!HH):|:(?!\d\d|mm|MM))")
_SECOND_DOT = "\ue000"  # stands in for one, since in ~Curve two dots end a mnemonic
_DISGUISE = "\ue001"  # goes before the items that lasio would act on, and may reject
_LINES_AT_A_TIME = 60  # lasio's time grows with the square of a section's length
_MOST_REMEMBERED = 20_000

_Fields = tuple[str, ...]
_FIELDS: dict[str, _Fields] = {}
"""The mnemonic, unit, value and description on each line that lasio has read."""


class Item(Parameter):
    """A parameter that can be written as a line."""

    @property
    def line(self) -> str:
        """As LAS 2.0 writes it."""
        mnemonic = _NOT_IN_MNEMONIC.sub("_", self.mnemonic).lstrip("~#") or "UNNAMED"
        unit, value = "".join(self.unit.replace(":", "").split()), " ".join(self.value.split())
        if "." in unit:  # two dots in a row would end the mnemonic at the second
            unit = re.sub(r"^\.(?=\d)", "0.", re.sub(r"\.+", ".", unit)).lstrip(".")
        description = " ".join(self.description.replace(":", ";").split())
        return f"{mnemonic:<4} .{unit:<5} {value:<12} : {description}".rstrip()


@dataclass(eq=False)
class Section:
    title: str
    """The whole line, or "" for what comes before the first."""
    blocks: list[bytes] = field(default_factory=list)
    kind: str = ""
    """V, W, C, P, O or A as in the standard; T for tops as items; "" for any other."""

    @cached_property
    def name(self) -> str:
        """Such as tops_data[1]."""
        return re.split(r"[\s|]", self.title.lstrip("~ \t"), maxsplit=1)[0].casefold()

    @property
    def text(self) -> str:
        return b"".join(self.blocks).decode()

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if any(self.blocks) else []


class Header:
    """A LAS file, cut into sections."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self.sections = _sections(blocks)
        self.notes: list[str] = []
        self._items: dict[str, list[Item]] = {}
        for section, before in zip(self.sections[1:], self.sections, strict=False):
            section.kind = _kind(section.name)
            if before.kind == "C" and section.kind in ("W", "P") and not curves_of(before):
                before.kind, section.kind = "", "C"
                self.notes.append(f"The curves are listed under {section.title}, and were read from there.")
        _read_with_lasio([_for_lasio(line, s.kind) for s in self.of_kind("VWCPTO") for line in s.lines])
        self.values_last = self._has_values_last()

    def of_kind(self, kinds: str) -> list[Section]:
        return [section for kind in kinds for section in self.sections if section.kind == kind]

    def lines(self, kind: str) -> list[str]:
        return [line for section in self.of_kind(kind) for line in section.lines]

    def item_of(self, line: str, kind: str) -> Item | None:
        return parse_item(line, kind, kind == "W" and self.values_last)

    def items(self, kinds: str) -> list[Item]:
        for kind in set(kinds) - self._items.keys():
            found = (self.item_of(line, kind) for line in self.lines(kind))
            self._items[kind] = [item for item in found if item]
        return [item for kind in kinds for item in self._items[kind]]

    @cached_property
    def by_mnemonic(self) -> dict[str, Item]:
        """The first item that has a value, by upper-case mnemonic, from ~Version, ~Well and ~Parameter."""
        return {item.mnemonic.upper(): item for item in reversed(self.items("VWP")) if item.value}

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The items of ~Well and ~Parameter that have a value, and those that some files put in ~Other."""
        others = [item for item in self.items("O") if re.fullmatch(r"[A-Z][A-Z\d_]*", item.mnemonic)]
        return tuple(Parameter(*item) for item in (*self.items("WP"), *others) if item.value)

    def __getitem__(self, mnemonic: str) -> Item:
        return self.by_mnemonic.get(mnemonic) or Item(mnemonic)

    def first_line(self, section: Section) -> int:
        """The number in the file of the line after a section's title."""
        before = self.sections[: self.sections.index(section)]
        return len(before) + 1 + sum(block.count(b"\n") for other in before for block in other.blocks)

    def definition(self, data: Section) -> Section | None:
        """The section that names the columns of a data section."""
        wanted = data.title.partition("|")[2].strip().casefold() or data.name.replace("_data", "_definition")
        at = self.sections.index(data)
        nearest = [*reversed(self.sections[:at]), *self.sections[at + 1 :]]
        named = (s for s in nearest if s.name == wanted and s.kind != "A")
        return next(named, None) or next((s for s in nearest if s.kind == "C" and data.kind == "A"), None)

    def _has_values_last(self) -> bool:
        """Whether ~Well puts values after the colon, as LAS 1.2 should and some other files do."""
        found = (parse_item(line, kind, False) for kind in "VW" for line in self.lines(kind))
        items = {item.mnemonic.upper(): item for item in found if item}
        old, well = items.get("VERS", Item("")).number < 2, items.get("WELL", Item(""))
        if name_key(well.description) in _WELL_LABELS:
            return False
        if name_key(well.value) in _WELL_LABELS:
            return old or bool(well.description)
        return old and (bool(well.description) or not well.value)


@lru_cache(4096)
def parse_item(line: str, kind: str, values_last: bool = False) -> Item | None:
    """The item on a line of a section of that kind; None for a comment or free text."""
    line = line.strip()
    text = _for_lasio(line, kind)
    if not text:
        return None
    name, unit, value, description = _fields_of(text)
    if not name and not (kind == "C" and any(map(str.isalnum, unit + description))):
        return None
    name = name or "UNNAMED"
    values_last = values_last and name.upper() not in DEPTH_ITEMS and "." in line.partition(":")[0]
    # lasio cuts at the last colon, which may be part of a time or a remark.
    if kind == "C" or values_last:
        value, colon, more = value.partition(":")
    elif kind == "P":
        value, colon, more = (*_COLON_OUTSIDE_TIME.split(value, maxsplit=1), "", "")[:3]
    elif " : " in value and not re.search(r"\s:[^:]*$", line) and name_key(description) not in _WELL_LABELS:
        value, colon, more = value.rpartition(" : ")
    else:
        colon = more = ""
    value, description = value.strip(), f"{more.strip()}:{description}" if colon else description
    if name.endswith(".") and unit.upper() == "1IN":
        name, unit = name[:-1], ".1IN"
    if unit and name.upper() in _UNITLESS and kind in "VW" and not (value and name.upper() == "NULL"):
        unit, value = "", f"{unit} {value}".strip()
    return Item(name, unit, description, value) if values_last else Item(name, unit, value, description)


@lru_cache(4096)
def _for_lasio(line: str, kind: str) -> str:
    """A line in a form that lasio reads as an item, or "" for a comment or free text."""
    line = line.strip()
    if not line or line[0] in "#~" or len(line) > _LONGEST_ITEM or ("." not in line and ":" not in line):
        return ""
    if ":" not in line:
        name, dot, rest = line.partition(".")
        line = name + dot + re.sub(r"\t\t+", " : ", rest, count=1)
    line = " ".join(line.replace("\t", " ").splitlines())
    line = re.sub(r"(?i)^(\W*)(?=VERS|WRAP|DLM|NULL)", rf"\1{_DISGUISE}", line)
    return line if kind == "C" else re.sub(r"(?<=\.)\.", _SECOND_DOT, line)


def _fields_of(line: str) -> _Fields:
    while (fields := _FIELDS.get(line)) is None:
        _read_with_lasio([line])
    return fields


def _read_with_lasio(lines: list[str]) -> None:
    """Remember the fields of the lines that were not met before. Files of one field share most of theirs.

    They are all given as ~Curve, the one section whose values lasio does not turn into numbers.
    """
    new = [line for line in dict.fromkeys(lines) if line and line not in _FIELDS]
    found: dict[str, _Fields] = {}
    for start in range(0, len(new), _LINES_AT_A_TIME):
        checkpoint()
        batch = new[start : start + _LINES_AT_A_TIME]
        text = io.StringIO("\n".join(["~Curve", "INDEX. :", *batch, ""]))
        items = lasio.read(text, ignore_data=True, mnemonic_case="preserve").curves[1:]
        for line, item in zip(batch, items, strict=True):
            fields = item.original_mnemonic, item.unit, item.value, item.descr
            found[line] = tuple(each.replace(_SECOND_DOT, ".").replace(_DISGUISE, "") for each in fields)
    if len(_FIELDS) > _MOST_REMEMBERED:
        _FIELDS.clear()
    _FIELDS.update(found)


@lru_cache(4096)
def curve_of(line: str) -> Heading | None:
    """The curve on a line of ~Curve."""
    item = parse_item(line, "C", False)
    if item is None or (":" not in line and " " in item.mnemonic):
        return None
    if "." not in line.partition(":")[0]:
        return Heading(item.mnemonic, "", item.value or item.description)
    astray = item.value if re.fullmatch(r"[^\d\s{]\S*", item.value) else ""  # a unit after a space
    curve = Heading(item.mnemonic, item.unit or astray, item.description)
    return curve._replace(origin="model") if MARK in item.description else curve


def curves_of(section: Section) -> list[Heading]:
    return [curve for line in section.lines if (curve := curve_of(line))]


def escape_text(text: str) -> str:
    """Users' text in a form that a header line gives back exactly, through `urllib.parse.unquote`."""
    return _NEEDS_ESCAPING.sub(lambda found: quote(found[0]), text)


def _sections(blocks: Iterable[bytes]) -> list[Section]:
    sections = [Section("")]
    for block in blocks:
        done = at = 0
        while (at := block.find(b"~", at)) >= 0:
            start, end = block.rfind(b"\n", 0, at) + 1, block.find(b"\n", at) + 1 or len(block)
            if not block[start:at].strip():
                sections[-1].blocks.append(block[done:start])
                sections.append(Section(block[at:end].decode().strip()))
                done = end
            at = end
        sections[-1].blocks.append(block[done:])
    return sections


def _kind(name: str) -> str:
    subject, _, part = name.partition("[")[0].rpartition("_")
    if part in _LOG_PARTS and subject:
        return _LOG_PARTS[part] if subject == "log" else "A" if subject == "ascii" else ""
    if name[:3] in _STANDARD:
        return _STANDARD[name[:3]]
    letters = re.match("[a-z]*", name)
    initial = letters[0].upper() if letters else ""
    return "A" if initial.startswith("ADEPT") else initial if initial in _STANDARD.values() else ""
