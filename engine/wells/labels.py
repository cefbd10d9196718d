"""When two core labels are one facies: case and spacing mean nothing, but signs and numbers do."""

import re
import unicodedata
from functools import lru_cache

from lithoscope.engine.base.names import name_key

_CODE = re.compile(r"(?i)(?:facies )?(-?[\d.]+)")
_SAME_SIGNS = str.maketrans("’′‘`–—−″", "''''---\"")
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
    text = unicodedata.normalize("NFKC", label.translate(_SAME_SIGNS)).casefold().strip()
    if code := _CODE.fullmatch(text):
        return code[1]
    key = ""
    for part in _MEANINGFUL.findall(text):
        is_second_number = key[-1:].isdigit() and part[0].isdigit()
        key += f" {part}" if is_second_number else part.strip()
    return key or text


def signless_key(label: str) -> str:
    """As labels were matched in format 1: by their letters and digits alone, but for a code's sign."""
    code = _CODE.fullmatch(label)
    return code[1] if code else name_key(label)
