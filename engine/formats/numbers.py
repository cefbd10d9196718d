"""The one parser of numbers in text, for LAS files and tables."""

import math
import re
from functools import cache


def parse_number(text: str, decimal_mark: str = ".", grouping: str = "") -> float:
    """NaN unless the text is a finite number. `grouping` may stand between its thousands.

    Fortran writes exponents with a D.
    """
    if grouping and grouping in text:
        if not _grouping_pattern(decimal_mark, grouping).fullmatch(text):
            return math.nan
        text = text.replace(grouping, "")
    if "_" in text:  # which Python would pass over
        return math.nan
    try:
        value = float(text.replace(decimal_mark, ".").replace("D", "E"))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


@cache
def _grouping_pattern(decimal_mark: str, grouping: str) -> re.Pattern[str]:
    return re.compile(rf"[-+]?\d+([{grouping}]\d\d)*([{grouping}]\d{{3}})+([{decimal_mark}]\d*)?")
