"""All visitors share one Python interpreter, so long work gives way while others are typing."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_TURN_SECONDS, _LONGEST_PAUSE_SECONDS, _TYPING_LASTS_SECONDS = 0.005, 1.5, 1.0
_PAUSE_FOR_EACH_SECOND_WORKED = 3
_last_typed = 0.0
_turn = threading.local()
_STANDING_BACK_SECONDS = 0.2
_urgent_threads: set[int] = set()

# A keystroke's answer waits for the interpreter many times. At the default 5 ms, each wait behind long work adds up.
sys.setswitchinterval(0.001)


def someone_typed() -> None:
    global _last_typed
    _last_typed = time.monotonic()


def _is_anyone_typing() -> bool:
    return time.monotonic() - _last_typed < _TYPING_LASTS_SECONDS


@contextmanager
def urgent() -> Iterator[None]:
    """For a second or so of work that a visitor sees nothing without. Long work all but stops meanwhile."""
    _urgent_threads.add(threading.get_ident())
    try:
        yield
    finally:
        _urgent_threads.discard(threading.get_ident())


def give_way() -> None:
    """Call this often from long work. With nobody typing it costs next to nothing."""
    if time.monotonic() < getattr(_turn, "ends", 0):
        return
    if _urgent_threads and threading.get_ident() not in _urgent_threads:
        time.sleep(_STANDING_BACK_SECONDS)
    if _is_anyone_typing() and hasattr(_turn, "worked_before"):
        worked = time.thread_time() - _turn.worked_before
        time.sleep(min(worked * _PAUSE_FOR_EACH_SECOND_WORKED, _LONGEST_PAUSE_SECONDS))
    _turn.ends, _turn.worked_before = time.monotonic() + _TURN_SECONDS, time.thread_time()


@contextmanager
def giving_way() -> Iterator[None]:
    """For long work that reports no progress. Python's profiling hook, which runs at every call, gives way for it."""
    previous = sys.getprofile()
    if _is_anyone_typing():
        sys.setprofile(lambda *_: give_way())
    try:
        yield
    finally:
        sys.setprofile(previous)
