"""How long work reports on itself, to a page or a terminal alike."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

Progress = Callable[[float, str], object]  # the share done, and what is being done
Item = TypeVar("Item")
_BETWEEN_REPORTS = 1_000


def silent(done: float, doing: str) -> None:
    """For work that nobody watches."""


def scan(items: Collection[Item], progress: Progress, doing: str) -> Iterator[Item]:
    """The items, with a report now and then."""
    for done, item in enumerate(items):
        if done and done % _BETWEEN_REPORTS == 0:
            progress(done / len(items), doing)
        yield item
