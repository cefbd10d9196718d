"""What a LAS export holds, and what it is called."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.wells.lumping import Lumping, Lumps
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well

CURVE_GROUPS = {
    "original": "The well's own curves",
    "final": "The final facies, and its source",
    "confidence": "Confidence, second choice and flags",
    "probabilities": "A probability for each facies",
    "core": "Core facies",
    "zones": "Zones",
    "computed": "Formulas, edited logs and vertical depth",
    "net-flags": "Flags of net, reservoir and pay, and what was summed",
    "held-out": "The held-out prediction, in training wells",
}
NAME_FIELDS = ("{file}", "{well}", "{uwi}", "{model}")
SHORT_NAME = 10
"""Some programs keep only so many characters of a mnemonic."""


@dataclass(frozen=True)
class ExportOptions:
    """The choices for LAS exports. Every function that exports takes these as keywords."""

    curves: Sequence[str] = ("original", "confidence")
    """Beside the facies: any of CURVE_GROUPS, and any curve or formula by name."""
    probabilities: bool = False
    """Short for adding "probabilities" to `curves`."""
    facies_only: bool = False
    """Short for leaving "original" out of `curves`."""
    mnemonic: str = ""
    """Of the facies curve. If empty, FACIES, or FAC with short names."""
    short_names: bool = False
    """Whether every mnemonic must stay distinct when it is cut to 10 characters."""
    file_name: str = "{file}"
    """A pattern, in which {file}, {well}, {uwi} and {model} are filled in."""
    realisations: int = 0
    """How many equally likely facies logs to add, as REAL_001 and so on."""
    seed: int = 0
    """Of the realisations."""
    lump: Lumps | bool = False
    """Facies to deliver as one, such as `{"Sand": [1, 2]}`; or True for those that the project has saved."""
    only_zones: Sequence[str] = ()
    """If given, only these zones are written."""
    only_depths: Sequence[tuple[float, float]] = ()
    """If given, only these measured depths, as tops and bases in the wells' unit."""

    def __post_init__(self) -> None:
        if self.mnemonic and not re.fullmatch(r"[A-Za-z][\w-]{0,31}", self.mnemonic, re.ASCII):
            raise LithoscopeError(f"{self.mnemonic} cannot be a LAS mnemonic. Use letters, digits and _.")
        if self.realisations < 0 or self.seed < 0:
            raise LithoscopeError("The number of realisations, and their seed, must be 0 or more.")
        fields = re.findall(r"\{[^}]*\}?", self.file_name.lower())
        if not set(fields) <= set(NAME_FIELDS) or not set(fields) - {"{model}"}:
            raise LithoscopeError(
                f"The file name {self.file_name} needs {{file}}, {{well}} or {{uwi}}. "
                "It may also have {model}."
            )

    def includes(self, group: str) -> bool:
        if group == "original" and self.facies_only:
            return False
        return group in map(str.casefold, self.curves) or (group == "probabilities" and self.probabilities)

    @property
    def limit(self) -> Selection:
        return Selection(zones=self.only_zones, depths=self.only_depths)  # type: ignore[arg-type]

    def lumping_of(self, scheme: Scheme) -> Lumping:
        if self.lump is True:
            raise LithoscopeError("A saved lumping needs its project. Give the project, or name the lumps.")
        return Lumping.of(scheme, self.lump or {})

    @property
    def facies_name(self) -> str:
        return self.mnemonic or ("FAC" if self.short_names else "FACIES")

    @property
    def named_curves(self) -> list[str]:
        return [name for name in self.curves if name.casefold() not in CURVE_GROUPS]

    def name_for(self, well: Well, model_name: str) -> str:
        """The export's file name. {file} is the well's own file, or its name if it came from a table."""
        source = Path(well.sources[0] if well.sources else "")
        is_las = source.suffix.lower() == ".las"
        if is_las and self.file_name == "{file}":
            return source.name
        has_own_file = is_las or source.suffix.lower() in (".dlis", ".lis")
        texts = source.stem if has_own_file else well.name, well.name, well.uwi or well.name, model_name
        fields = dict(zip(NAME_FIELDS, texts, strict=True))
        name = re.sub(r"\{\w+\}", lambda field: fields[field[0].lower()], self.file_name)
        stem = (
            re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", re.sub(r"(?i)\.las$", "", name))[:120].strip(" .") or "well"
        )
        is_device = re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem)  # names that Windows keeps
        return f"{stem}{'_' if is_device else ''}.las"


class ExportKeywords(TypedDict, total=False):
    """The fields of `ExportOptions` as keywords, so that editors complete and check them."""

    curves: Sequence[str]
    probabilities: bool
    facies_only: bool
    mnemonic: str
    short_names: bool
    file_name: str
    realisations: int
    seed: int
    lump: Lumps | bool
    only_zones: Sequence[str]
    only_depths: Sequence[tuple[float, float]]
