"""The BPE merge loop. Every BPE format runs through it, and the steps that the app shows are the ones it records."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import pairwise

from tokenizer.spec import Pair

# (rank, left slot, right slot): the left slot takes the joined token and the right one is emptied.
Merge = tuple[int, int, int]


def merge(
    symbols: list[str],
    rank_of: Callable[[Pair], int | None],
    join: Callable[[str, str], str],
    one_pass: bool = False,
) -> tuple[list[str], list[Merge]]:
    """Join the neighbours with the lowest rank, leftmost first, until no pair has a rank.

    With the ranks l+o = 0 and lo+w = 1:

        l o w e  ->  lo w e  ->  low e

    Returns the slots, ["low", "", "", "e"], and the merges made, [(0, 0, 1), (1, 0, 2)].
    With `one_pass`, a pair that appears after its rank has gone by is left alone.
    """
    # An empty slot at the end stands for "no neighbour" on both sides, as index -1 reaches it too.
    slots = [*symbols, ""]
    widths = [1] * len(slots)  # how many slots a token covers, noted at its first and at its last
    ranks = [*map(rank_of, pairwise(symbols)), None, None]  # of the pair that starts at each slot

    # Heaps keep the lowest rank and its leftmost place on top, so a long word is not searched after every merge.
    places: dict[int, list[int]] = {}
    for slot, rank in enumerate(ranks):
        if rank is not None:
            places.setdefault(rank, []).append(slot)
    waiting = sorted(places)

    merges = []
    while waiting:
        rank = waiting[0]
        left = heappop(places[rank])
        if not places[rank]:
            del places[heappop(waiting)]
        if ranks[left] != rank:
            continue  # an earlier merge took one of the two

        right = left + widths[left]
        before, after = left - widths[left - 1], right + widths[right]
        slots[left] = join(slots[left], slots[right])
        slots[right], ranks[right] = "", None
        widths[left] = widths[after - 1] = after - left
        merges.append((rank, left, right))

        # The new token makes a new pair with each neighbour.
        for slot, pair in ((before, (slots[before], slots[left])), (left, (slots[left], slots[after]))):
            ranks[slot] = new = None if "" in pair else rank_of(pair)
            if new is None or (one_pass and new < rank):
                continue
            if new in places:
                heappush(places[new], slot)
            else:
                places[new] = [slot]
                heappush(waiting, new)
    return slots[:-1], merges
