"""When two core labels are one facies.

Signs and numbers count. Case and spacing do not, except between short codes such as Sm and SM.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from lithoscope.engine.base.names import SAME_SIGNS, list_first_few, name_key
from lithoscope.engine.wells.rocks import rock_in

_CODE = re.compile(r"(?i)(?:facies )?(-?[\d.]+)")
_ROCK_TYPE = re.compile(r"(FZI|R35) (over|under|[\d.]+ to) [\d.]+")
_MEANINGFUL = re.compile(
    r"""
    [^\W\d_]+ | \d+(?:[.,]\d+)*    # words and numbers
    | [<>≤≥=+±'"*?~#&]             # signs that qualify them
    | (?<=\d)\s*[-/:]\s*(?=\d)     # 1-2 and 2/3
    | -(?=\s*(?:$|[)\]])) | ^-     # 2- and -2
    """,
    re.VERBOSE,
)


@lru_cache(4096)
def label_key(label: str) -> str:
    """The same for `Fine sand` and `FINE_SAND`, or `Facies 3` and `3`; not for `2+` and `2-`."""
    text = unicodedata.normalize("NFKC", label.translate(SAME_SIGNS)).casefold().strip()
    if code := _CODE.fullmatch(text):
        return code[1]
    key = ""
    for part in _MEANINGFUL.findall(text):
        is_second_number = key[-1:].isdigit() and part[0].isdigit()
        key += f" {part}" if is_second_number else part.strip()
    return key or text


def is_code(label: str) -> bool:
    """Whether a label is a number or an abbreviation, such as 10, Sm or M/W."""
    return bool(_CODE.fullmatch(label)) or is_short_code(label)


def is_rock_type(label: str) -> bool:
    """Whether it is one of those that limits on FZI or R35 give to plugs."""
    return bool(_ROCK_TYPE.fullmatch(label))


def is_short_code(label: str) -> bool:
    """Whether it is so short that a geologist may mean something by its case, or by a stroke in it."""
    words = re.findall(r"[^\W\d_]+", label)
    if len(words) == 1:
        return len(words[0]) < 3 or (len(words[0]) == 3 and not rock_in(words[0]))
    return 0 < len(words) <= 3 and max(map(len, words)) < 3


def spelling_key(label: str) -> str:
    """As `label_key`, but a short code keeps its case, and any stroke between its letters."""
    if not is_short_code(label):
        return label_key(label)
    compact = "".join(label.translate(SAME_SIGNS).split())
    return label_key(label) + " " + "".join(re.findall(r"[^\W\d_](?:[-/](?=[^\W\d_]))?", compact))


def find_twins(labels: Iterable[str]) -> list[list[str]]:
    """The short codes that differ only in case or in a stroke, such as Sm and SM, or M/W and MW."""
    spellings: dict[str, dict[str, str]] = defaultdict(dict)
    for label in sorted(labels):
        spellings[label_key(label)].setdefault(spelling_key(label), label)
    return [list(found.values()) for found in spellings.values() if len(found) > 1]


def describe_twins(twins: Iterable[Sequence[str]]) -> str:
    return list_first_few([" and ".join(each) for each in twins])


def signless_key(label: str) -> str:
    """As labels were matched in format 1: by their letters and digits alone, but for a code's sign."""
    code = _CODE.fullmatch(label)
    return code[1] if code else name_key(label)
