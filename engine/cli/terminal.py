"""Progress and remarks go to standard error, so that standard output holds results alone."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tqdm import tqdm

from lithoscope.engine.base.progress import watching
from lithoscope.engine.base.tables import table_text

if TYPE_CHECKING:
    from pandas import DataFrame

_LOG_INTERVAL = 3.0  # seconds
tqdm.monitor_interval = 0  # its watchdog thread would rule out forking workers


@contextmanager
def progress_bar() -> Iterator[None]:
    """A live bar on a terminal; in a log, a line now and then."""
    shape, logged = "{desc} {percentage:3.0f}%|{bar:20}| {elapsed}", time.monotonic()
    with tqdm(total=1.0, bar_format=shape, leave=False, miniters=0, disable=None) as bar:

        def advance(fraction: float, text: str) -> None:
            nonlocal logged
            if not bar.disable:
                bar.set_description_str(text[:50], refresh=False)
                bar.update(min(fraction, 1.0) - bar.n)
            elif time.monotonic() - logged > _LOG_INTERVAL:
                logged = time.monotonic()
                remark(f"{fraction:.0%} {text}")

        with watching(advance):
            yield


def remark(text: str) -> None:
    tqdm.write(" ".join(text.splitlines()), sys.stderr)


def show(result: object) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    tqdm.write(str(result).encode(encoding, "backslashreplace").decode(encoding), sys.stdout)


def show_table(table: "DataFrame") -> None:
    show(f"{table_text(table)}\n")
