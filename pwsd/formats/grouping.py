"""Gather items, in their order, until their sizes reach a limit."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain


def grouped[T](items: Iterable[T], size_of: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Yield groups that end with the item that reaches the limit. The last may fall short, and none is empty."""
    remaining = chain(items)  # Unlike a terminal, a chain that has ended stays so.
    while group := list(up_to(remaining, size_of, limit)):
        yield group


def up_to[T](items: Iterator[T], size_of: Callable[[T], int], limit: int) -> Iterator[T]:
    """Yield one such group without holding it, and read no item beyond it."""
    for item in items:
        yield item
        if (limit := limit - size_of(item)) <= 0:
            return
