"""Text files, in blocks small enough that no call on one stalls the window."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from lithoscope.engine.errors import BadFile
from lithoscope.engine.progress import checkpoint

BLOCK = 1 << 17
MEGABYTE = 1 << 20
_LONGEST_LINE = MEGABYTE


@contextmanager
def opened(path: Path, most_bytes: int) -> Iterator[BinaryIO]:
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


def text_blocks(path: Path, most_bytes: int) -> list[bytes]:
    """The file as blocks of whole lines, in UTF-8 with LF. Only the last line may lack its end."""
    chunks: list[bytes] = []
    to_decode = 0
    with opened(path, most_bytes) as file:
        while chunk := file.read(BLOCK):
            checkpoint()
            chunks.append(chunk)
            if not chunk.isascii() or b"\0" in chunk:
                to_decode = len(chunks)
    # Plain ASCII needs no decoding, which spares the bulk of nearly every log.
    if to_decode:
        start = _decoded(b"".join(chunks[:to_decode]), path).encode()
        chunks[:to_decode] = [start[at : at + BLOCK] for at in range(0, len(start), BLOCK)]
    blocks, rest = [], b""
    chunks.reverse()
    while chunks:
        checkpoint()
        chunk = rest + chunks.pop()
        end = (chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1) if chunks else len(chunk)
        block, rest = chunk[:end], chunk[end:]
        if len(rest) > _LONGEST_LINE:
            raise BadFile(f"{path.name} has a line of over 1 MB, so it is neither a LAS file nor a table.")
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        blocks.append(block if chunks else block.rstrip(b"\0\x1a"))  # tape padding, and DOS's end of file
    return blocks


def _decoded(raw: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    codecs = ["utf_8", "utf_16", "cp1252"]  # in order of trust, since nearly any bytes are valid cp1252
    matches = from_bytes(raw, cp_isolation=codecs, threshold=10, preemptive_behaviour=False)
    best = min(matches, key=lambda match: codecs.index(match.encoding), default=None)
    if best is None:
        raise BadFile(f"{path.name} is not text in UTF-8, Windows-1252 or UTF-16. Save it as UTF-8.")
    return str(best)
