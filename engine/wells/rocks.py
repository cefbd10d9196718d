"""The rock that a facies' name or a description speaks of, and how that rock is usually drawn."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple


class Rock(NamedTuple):
    name: str
    colour: str
    pattern: str
    words: str
    """A regular expression for its names and abbreviations."""


ROCKS = (
    Rock("Conglomerate", "#e59a4b", "circles", r"conglomera(te|do|at)|congl?|cgl|gravel|breccia|конгломерат"),
    Rock(
        "Sandstone",
        "#f7e26b",
        "dots",
        r"sand(stone|stein)?|sst|ss|sd|snd|sdst|\w*arenit[eo]|arkose|\w*wacke|zand(steen)?|arenisca|grès"
        r"|песчаник|песок",
    ),
    Rock("Siltstone", "#c9b36b", "dot-dash", r"silt(stone|stein|ito)?|slt|sltst|slst|siltst|алевролит"),
    Rock("Shale", "#7f8c7a", "dashes", r"shale|sh|shl|folhelho|lutita|schalie|argillite|skifer|аргиллит"),
    Rock(
        "Claystone",
        "#97a27f",
        "dashes",
        r"clay(stone)?|cl?yst|clst|cly|klei(steen)?|tonstein|leirstein|глина",
    ),
    Rock("Mudstone", "#8b8f86", "dashes", r"mud(stone|rock)?|mdst|mst"),
    Rock("Marl", "#6fbfa8", "waves", r"marl(stone)?|mrl|mergel|marga|мергель"),
    Rock(
        "Limestone",
        "#5aa5dc",
        "bricks",
        r"lime(stone)?|lst|ls|lm|lmst|(wacke|pack|grain|bound|baffle|frame|float|rud)stone|wkst|pkst|grst"
        r"|calc(ilutit|arenit|irudit|isiltit)[eo]|carbonate|micrite|oolite|kalk(steen|stein)?|caliza|calcário"
        r"|известняк",
    ),
    Rock("Chalk", "#bfe4f5", "bricks", r"chalk|chk|krijt|kritt|мел"),
    Rock(
        "Dolomite", "#b48ad0", "slanted-bricks", r"dolomi(te?|to|et|a)|dolo(stone)?|dol|dolo\w+stone|доломит"
    ),
    Rock(
        "Anhydrite",
        "#d9689f",
        "diagonals",
        r"anh[yi]drit[ea]?|anhy?d?|anidrita|gypsum|gyp|evaporite|ангидрит",
    ),
    Rock("Halite", "#f3c6d8", "grid", r"halit[ea]?|salt|steenzout|соль"),
    Rock("Coal", "#222222", "solid", r"coal|lignite|peat|steenkool|kull|kohle|carvão|уголь"),
    Rock("Chert", "#c7a98b", "triangles", r"chert|cht|flint"),
    Rock(
        "Volcanic", "#e8894a", "vees", r"tuff|tuf|ash|volcanic|basalto?|andesite|rhyolite|dolerite|lava|туф"
    ),
    Rock(
        "Basement",
        "#b5473c",
        "crosses",
        r"basement|granit[eo]?|gneiss|schist|phyllite|quartzite|metamorphic|igneous|гранит",
    ),
)
_CHINESE = {
    **{
        "砾岩": "conglomerate",
        "粉砂岩": "siltstone",
        "砂岩": "sandstone",
        "页岩": "shale",
        "泥岩": "mudstone",
    },
    **{"泥灰岩": "marl", "凝灰岩": "tuff", "灰岩": "limestone", "白云岩": "dolomite", "煤": "coal"},
}
_CLAUSE_ENDS = re.compile(
    r"[,;:()\[\]]|\bw/|\b(?:with|and|or|to|minor|trace|some|interbedded|grading|in)\b|[&+/]"
)
_QUALIFIERS = re.compile(
    r"\w+[- ](prone|rich|bearing|free|poor|cemented|streaks?|laminae|clasts?|partings?)\b"
)


@lru_cache(4096)
def rock_in(text: str) -> Rock | None:
    """The main rock: the last that is named in the first clause to name one. Silty clay is a claystone."""
    text = re.sub("|".join(_CHINESE), lambda found: f" {_CHINESE[found[0]]} ", text.casefold())
    for clause in _CLAUSE_ENDS.split(_QUALIFIERS.sub("", text)):
        # Abbreviations run the other way, from the rock to what qualifies it: Sst.lt-gry.Cl-lam.
        for phrase in clause.split("."):
            words = re.findall(r"[^\W\d_]+", phrase)
            rocks = [rock for word in words if (rock := _rock_called(word))]
            if rocks:
                is_carbonate_mud = rocks[-1].name == "Mudstone" and rocks[0].pattern.endswith("bricks")
                return rocks[0] if is_carbonate_mud else rocks[-1]
    return None


def is_dark(text: str) -> bool:
    """Whether it speaks of a black or organic mudrock, which geologists draw nearly black."""
    rock, words = rock_in(text), r"(?i)\b(black|carbonaceous|organic|coaly|bituminous)\b|[碳炭]质"
    return bool(rock and rock.pattern == "dashes" and re.search(words, text))


def group_by_rock(labels: Iterable[str]) -> dict[str, str]:
    """For each wording, the rock that it describes, or "" if it names none."""
    return {label: rock.name if (rock := rock_in(label)) else "" for label in sorted(labels)}


def is_free_text(labels: Collection[str]) -> bool:
    """Whether labels are many wordings of a few rocks, and not the names of facies."""
    sample = sorted(labels)[:: len(labels) // 200 + 1]
    rocks = [rock for label in sample if (rock := rock_in(label))]
    is_wordy = sum(len(label.split()) > 3 or "," in label for label in sample) >= len(sample) / 3
    return (
        2 * len(rocks) > len(sample) and len(rocks) >= 2 * len(set(rocks)) and (is_wordy or len(labels) > 20)
    )


@lru_cache(4096)
def _rock_called(word: str) -> Rock | None:
    # Words that only end like a sandstone's name, such as calcarenite, belong to the more exact entry.
    matches = [rock for rock in ROCKS if re.fullmatch(f"(?:{rock.words})s?", word)]
    return matches[-1] if matches else None
