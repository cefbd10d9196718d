"""Text files, in blocks small enough that no call on one stalls the window."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.base.progress import checkpoint

MEGABYTE = 1 << 20
CHUNK = 6 * MEGABYTE  # read at a time
BLOCK = MEGABYTE // 8  # parsed at a time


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


def text_blocks(path: Path, most_bytes: int, heading: bytes = b"") -> list[bytes]:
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
        start = _decoded(b"".join(chunks[: odd[-1]]), path).encode()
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


def line_batches(text: bytes) -> Iterator[list[bytes]]:
    """The lines of a long text, with their ends, about a block at a time."""
    stream = io.BytesIO(text)
    while lines := stream.readlines(BLOCK):
        checkpoint()
        yield lines


def _decoded(raw: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    codecs = ["utf_8", "utf_16", "cp1252"]  # in order of trust, since nearly any bytes are valid cp1252
    matches = from_bytes(raw, cp_isolation=codecs, threshold=10, preemptive_behaviour=False)
    best = min(matches, key=lambda match: codecs.index(match.encoding), default=None)
    if best is None:
        raise BadFile(f"{path.name} is not text in UTF-8, Windows-1252 or UTF-16. Save it as UTF-8.")
    return str(best)
