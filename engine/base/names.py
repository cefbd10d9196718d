"""Names as people type them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

SAME_SIGNS = str.maketrans("’′‘`–—−″", "''''---\"")
_BETWEEN_NUMBERS = re.compile(r"(?<=\d)[\s_.,:-]+(?=\d)")
_MEANINGFUL_IN_ZONE = re.compile(
    r"""
    [^\W_] | [+<>]
    | (?<=\d)[./](?=\d)                    # 1.1 and 2/3
    | ['"](?![^\W\d_])                     # A' and A", but not D'Arcy
    | (?<=[^\W_])-(?=[\s_)]|$) | ^-(?=\d)  # A- and -1, but not A1-SH
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A name without case, spacing or punctuation, for matching headings and keywords."""
    return "".join(filter(str.isalnum, name.casefold())) or name.strip()


@lru_cache(maxsize=4096)
def zone_key(name: str) -> str:
    """The same for `A1 SH` and `a1_sh`, or `B 2.1` and `B2_1`; not for `1.1` and `11`, or `A+` and `A-`."""
    text = name.translate(SAME_SIGNS).casefold().strip()
    if len(text) > 2 and text[0] == text[-1] and text[0] in "'\"" and text[0] not in text[1:-1]:
        text = text[1:-1]
    return "".join(_MEANINGFUL_IN_ZONE.findall(_BETWEEN_NUMBERS.sub(".", text))) or text


def spell_zone_key(key: str) -> str:
    """A name that has this key. The signs in `A' Sand` and `A- Sand` count only at the end of a word."""
    return re.sub(r"""(?<=.['"-])(?=\w)""", " ", key)


def split_list(names: str | Sequence[str]) -> tuple[str, ...]:
    """From `A,B`, or from a list of names."""
    parts = names.split(",") if isinstance(names, str) else names
    return tuple(filter(None, map(str.strip, parts)))


def list_first_few(texts: Sequence[str], most: int = 5) -> str:
    """The first few of a list, for a note."""
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def commonest_text(texts: Iterable[str]) -> str:
    """Ignoring blanks. In a tie it is the first."""
    counts = Counter(filter(None, texts))
    return max(counts, key=counts.__getitem__, default="")
