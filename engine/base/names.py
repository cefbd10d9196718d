"""Names as people type them."""

from collections.abc import Sequence
from functools import lru_cache


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A name without case, spacing or punctuation, for matching zones, facies and headings."""
    return "".join(filter(str.isalnum, name.casefold())) or name.strip()


def list_first_few(texts: Sequence[str], most: int = 5) -> str:
    """The first few of a list, for a note."""
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")
