"""Progress and cancellation, without threading a callback through every function."""

import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
Watcher = Callable[[float, str], None]


class Cancelled(BaseException):
    """Raised by a watcher to stop the work. Like KeyboardInterrupt, no `except Exception` swallows it."""


@dataclass
class _Position:
    watcher: Watcher
    start: float = 0.0
    span: float = 1.0
    text: str = ""
    reached: float = 0.0


_position: ContextVar[_Position | None] = ContextVar("position", default=None)
if sys.platform != "win32":
    # A fork would draw on its parent's progress bar, and if ended there would leave the bar locked for ever.
    os.register_at_fork(after_in_child=lambda: _position.set(None))


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Call `watcher(fraction, text)` at every checkpoint of the work done inside."""
    token = _position.set(_Position(watcher))
    try:
        yield
    finally:
        _position.reset(token)


def checkpoint(done: float = 0.0) -> None:
    """Let the watcher cancel, and say how much of this step is done. Call it ten times a second."""
    if position := _position.get():
        position.reached = max(position.reached, position.start + done * position.span)
        position.watcher(position.reached, position.text)


def steps(items: Collection[T], text: str | Callable[[T], str] = "") -> Iterator[T]:
    """Yield the items, each with an equal share of the enclosing step's progress."""
    position = _position.get()
    if position is None:
        yield from items
        return
    start, span, outer = position.start, position.span, position.text
    # Each named stage of a job fills the whole bar. Within it, progress never goes back.
    if text and span == 1:
        position.reached = 0.0
    for done, item in enumerate(items):
        position.span = span / len(items)
        position.start = start + done * position.span
        position.text = (text(item) if callable(text) else text) or outer
        checkpoint()
        yield item
    position.start, position.span, position.text = start, span, outer
