"""Progress and remarks go to standard error, so that standard output holds results alone."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from lithoscope.engine.base.progress import watching
from lithoscope.engine.base.tables import table_text

if TYPE_CHECKING:
    from pandas import DataFrame

_BAR_DELAY = 0.5  # seconds; a quicker command shows no bar, and does not wait for its library to load
_LOG_INTERVAL = 3.0  # seconds

_bar: Any = None


@contextmanager
def progress_bar() -> Iterator[None]:
    """A live bar on a terminal; in a log, a line now and then."""
    global _bar
    is_terminal, shown = sys.stderr.isatty(), time.monotonic()

    def advance(fraction: float, text: str) -> None:
        nonlocal shown
        waited = time.monotonic() - shown
        if is_terminal and waited > _BAR_DELAY:
            _move_bar(fraction, text)
        elif waited > _LOG_INTERVAL:
            shown = time.monotonic()
            remark(f"{fraction:.0%} {text}")

    try:
        with watching(advance):
            yield
    finally:
        if _bar is not None:
            _bar.close()
        _bar = None


def _move_bar(fraction: float, text: str) -> None:
    global _bar
    if _bar is None:
        from tqdm import tqdm

        tqdm.monitor_interval = 0  # its watchdog thread would rule out forking workers
        shape = "{desc} {percentage:3.0f}%|{bar:20}| {elapsed}"
        _bar = tqdm(total=1.0, bar_format=shape, leave=False, miniters=0)
    _bar.set_description_str(text[:50], refresh=False)
    _bar.update(min(fraction, 1.0) - _bar.n)


def remark(text: str) -> None:
    write = print if _bar is None else _bar.write
    write(" ".join(text.splitlines()), file=sys.stderr)


def show(result: object) -> None:
    write, encoding = print if _bar is None else _bar.write, sys.stdout.encoding or "utf-8"
    write(str(result).encode(encoding, "backslashreplace").decode(encoding), file=sys.stdout)


def show_table(table: "DataFrame") -> None:
    show(f"{table_text(table)}\n")


def ask(question: str) -> bool | None:
    """Yes or no, from the person at the terminal; None if there is nobody to ask."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return None
    while True:
        remark(f"{question} Type y or n.")
        if not (line := sys.stdin.readline()):
            return None
        if (answer := line.strip().lower()) in ("y", "yes", "n", "no"):
            return answer.startswith("y")
