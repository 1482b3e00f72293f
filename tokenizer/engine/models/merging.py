"""The BPE merge loop. Every BPE format runs through it, and the steps that the app shows are the ones it records."""

from collections.abc import Callable, Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise

from tokenizer.spec import Pair

# (rank, left place, right place). The joined token takes the left place, and the right one is emptied.
Event = tuple[int, int, int]


def merge(
    symbols: Sequence[str],
    rank_of: Callable[[Pair], int | None],
    join: Callable[[str, str], str],
    one_pass: bool = False,
) -> tuple[list[str], list[Event]]:
    """Join the neighbours with the lowest rank, leftmost first, until no pair has a rank.

    With the ranks l+o = 0 and lo+w = 1:

        l o w e  ->  lo w e  ->  low e

    Returns the tokens in their places, ["low", "", "", "e"], and what happened, [(0, 0, 1), (1, 0, 2)].
    With `one_pass`, a pair that appears after its rank has gone by is left alone.
    """
    tokens = list(symbols)
    # A linked list: each place knows the places of its two neighbours.
    before: list[int | None] = [None, *range(len(tokens) - 1)]
    after: list[int | None] = [*range(1, len(tokens)), None]

    # A heap keeps the lowest rank on top, and of equal ranks the leftmost.
    waiting = []
    for left, pair in enumerate(pairwise(tokens)):
        if (rank := rank_of(pair)) is not None:
            waiting.append((rank, left, left + 1, pair))
    heapify(waiting)

    events = []
    while waiting:
        rank, left, right, pair = heappop(waiting)
        if pair != (tokens[left], tokens[right]):
            continue  # an earlier merge took one of the two

        tokens[left], tokens[right] = join(*pair), ""
        events.append((rank, left, right))
        after[left] = neighbour = after[right]
        if neighbour is not None:
            before[neighbour] = left

        # The new token makes a new pair with each of its neighbours.
        for first, second in ((before[left], left), (left, after[left])):
            if first is not None and second is not None:
                pair = tokens[first], tokens[second]
                new_rank = rank_of(pair)
                if new_rank is not None and not (one_pass and new_rank < rank):
                    heappush(waiting, (new_rank, first, second, pair))
    return tokens, events
