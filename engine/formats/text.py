"""Text files, in blocks small enough that no call on one stalls the window."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardetng_py

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import checkpoint

MEGABYTE = 1 << 20
CHUNK = 6 * MEGABYTE  # read at a time
BLOCK = MEGABYTE // 8  # parsed at a time
_UNIT_SIGN = re.compile(
    r"""
    [\xa0°-¾] (?<![\x80-\xff].) (?![\x80-\xff])        # between ASCII bytes, so it is no part of UTF-8
    (?: (?<=[\xa0°µ])
      | (?<=[mMtT][²³]) (?![A-Za-z])
      | (?<=[±²³º¼½¾]) (?<![A-Za-z].) (?![a-z])        # inside a word, these bytes may be letters
    )
    """.encode("latin-1"),
    re.VERBOSE,
)
"""As in µs/ft, °C, g/cm³ and 8½, and the no-break space that goes before a unit."""


@contextmanager
def open_within_limit(path: Path, most_bytes: int) -> Iterator[io.BufferedReader]:
    try:
        if (size := path.stat().st_size) > most_bytes:
            raise BadFile(
                f"{path.name} is {size // MEGABYTE:,} MB, and the limit is {most_bytes // MEGABYTE:,} MB. "
                "Split it into smaller files."
            )
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise BadFile(f"Cannot read {path}: {error.strerror or error}.") from error


def text_blocks(path: Path, most_bytes: int, heading: bytes = b"", encoding: str = "") -> list[bytes]:
    """The file as blocks of whole lines, in UTF-8 with LF. Only the last line may lack its end.

    A block ends where the `heading` pattern does, so that the bulk after it need not be copied out.
    """
    with open_within_limit(path, most_bytes) as file:
        found = re.search(heading, file.read(BLOCK))
        file.seek(0)
        chunks = [file.read(found.end() if found else 0)]
        while file.peek(1):
            checkpoint()
            chunks.append(file.read(CHUNK))
    # Plain ASCII needs no decoding, which spares the bulk of nearly every log.
    if odd := [at for at, chunk in enumerate(chunks, 1) if not chunk.isascii() or b"\0" in chunk]:
        start = decode_text(b"".join(chunks[: odd[-1]]), path.name, encoding).encode()
        chunks[: odd[-1]] = [start[at : at + CHUNK] for at in range(0, len(start), CHUNK)]
    blocks, rest = [], b""
    chunks.reverse()
    while chunks:
        checkpoint()
        chunk = rest + chunks.pop()
        end = (chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1) if chunks else len(chunk)
        block, rest = chunk[:end], chunk[end:]
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        windows = range(0, len(block) - MEGABYTE, MEGABYTE)
        if len(rest) > MEGABYTE or any(block.find(b"\n", at, at + MEGABYTE) < 0 for at in windows):
            raise BadFile(f"{path.name} has a line of over 1 MB, so it is neither a LAS file nor a table.")
        blocks.append(block if chunks else block.rstrip(b"\0\x1a"))  # tape padding, and DOS's end of file
    return blocks


def whole_line_blocks(text: bytes, size: int = BLOCK) -> Iterator[bytes]:
    """A long text in parts of about that size, each of which ends with a line."""
    start = 0
    while start < len(text):
        checkpoint()
        end = text.find(b"\n", start + size) + 1 or len(text)
        yield text[start:end]
        start = end


def line_batches(text: bytes) -> Iterator[list[bytes]]:
    """The lines of a long text, with their ends, about a block at a time."""
    return (block.splitlines(keepends=True) for block in whole_line_blocks(text))


def decode_text(raw: bytes, source: str, encoding: str = "") -> str:
    """In the encoding named, else the one that a byte order mark declares, else the one detected."""
    if not encoding and raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    if not encoding:
        # The detector knows languages and not units: shown µs/ft, it takes the text for Chinese.
        words, signs = _UNIT_SIGN.subn(b"", raw)
        encoding = chardetng_py.detect(words, allow_utf8=not signs)
    try:
        return raw.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise BadFile(
            f"{source} is not text in {encoding}. Name its encoding with --encoding, or save it as UTF-8."
        ) from None
