"""The line in ~Other by which an export says whose it is, and shows that nobody has changed it since."""

import hashlib
import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from lithoscope.engine.wells.matching import uwi_key, well_key
from lithoscope.engine.wells.well import Well

OPENING = "Exported by Lithoscope"
_NO_CHECKSUM = b"00000000"
_LINE = re.compile(rb"\n" + OPENING.encode() + rb" (\w+) (\w+) (\w+) (\w+) (painted|unedited) (\w{8})")


class Stamp(NamedTuple):
    """Digests only, so that an export gives away no path."""

    identity: str
    source: str
    samples: str
    subject: str
    """What was predicted: facies, or a curve."""
    is_painted: bool

    @classmethod
    def of(cls, well: Well, subject: str = "facies", is_painted: bool = False) -> Self:
        identity = _digest((well_key(well.name), uwi_key(well.uwi) if well.uwi else ""))
        source = _digest(well.sources[0] if well.sources else well.key)
        return cls(identity, source, well.digest[:8], _digest(subject), is_painted)

    @property
    def line(self) -> str:
        state = "painted" if self.is_painted else "unedited"
        return " ".join([OPENING, *self[:4], state, _NO_CHECKSUM.decode()])

    def is_of_same_well(self, other: "Stamp") -> bool:
        """A name is not enough: a sidetrack may share its parent's, and so may any two unnamed wells."""
        return self.identity == other.identity and (
            self.source == other.source or self.samples == other.samples
        )

    def may_replace(self, earlier: "Stamp") -> bool:
        return self.is_of_same_well(earlier) and self.subject == earlier.subject and not earlier.is_painted


def write_with_checksum(file: BinaryIO, header: bytes, blocks: Iterable[bytes]) -> None:
    """Write the file, and then its checksum into the stamp, if the header has one."""
    file.write(header)
    checksum = zlib.crc32(header)
    for block in blocks:
        file.write(block)
        checksum = zlib.crc32(block, checksum)
    if stamp := _LINE.search(header):
        file.seek(stamp.start(6))
        file.write(b"%08x" % checksum)


def read_stamp(path: Path) -> Stamp | None:
    """None unless the file is an export, exactly as it was written."""
    try:
        with path.open("rb") as file:
            start = file.read(1 << 20)
            if not (found := _LINE.search(start)):
                return None
            checksum = zlib.crc32(start[: found.start(6)] + _NO_CHECKSUM + start[found.end(6) :])
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
    except OSError:
        return None
    identity, source, samples, subject, state, stated = (part.decode() for part in found.groups())
    return (
        Stamp(identity, source, samples, subject, state == "painted") if stated == f"{checksum:08x}" else None
    )


def _digest(value: object) -> str:
    return hashlib.sha1(ascii(value).encode(), usedforsecurity=False).hexdigest()[:8]
