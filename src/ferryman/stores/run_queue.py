"""A priority queue of entry numbers that is a bucket queue wherever priorities repeat.

Entries of equal priority are chained into a *run*, and only runs go on the binary heap. A small
cache finds the run that a new entry can join. Small whole costs make a few long runs, so a push or
a pop takes constant time; floats that all differ leave a plain heap.
"""

from ferryman.compiler.intrinsics import load, load_float, store, store_float
from ferryman.stores.hashed import PLACE_BITS, mixed
from ferryman.stores.heap import Heap
from ferryman.stores.lists import Numbers, Records

# A run's record: priority, tie, and its first entry (on the heap) or its last (in the cache).
TIE, ENTRY, RUN_BYTES = 8, 16, 24
RUN_BITS = 8 * RUN_BYTES
CACHE_BITS = 12
END = 0  # the link of a run's last entry: entry 0 follows no other
TAKEN = (1 << 32) - 1


class RunQueue:
    def __init__(self, heap: Heap) -> None:
        self.links = Numbers(heap, 32)  # by entry number: the next in its run
        self.runs = Records(heap, RUN_BYTES)
        self.moving = heap.allocate((RUN_BYTES << CACHE_BITS) + RUN_BYTES).address
        self.cache = self.moving + RUN_BYTES
        self.length = 0

    def __len__(self) -> int:
        return self.length

    def push(self, item: tuple[float, float, int]) -> None:
        priority, tie, number = item
        if not (self.links.reserve(1) and self.runs.reserve(1)):
            return
        self.links[number] = END
        self.links.length += 1
        self.length += 1
        store_float(self.moving, float(priority))
        store_float(self.moving + TIE, float(tie))
        rank = load(self.moving, 128)
        cached = self.cache + RUN_BYTES * (mixed(rank, 2) >> PLACE_BITS - CACHE_BITS)
        last = load(cached + ENTRY, 32) - 1
        if last >= 0 and load(cached, 128) == rank and self.links[last] != TAKEN:
            self.links[last] = number
        else:
            store(cached, 128, rank)
            store(self.moving + ENTRY, 64, number)
            self.runs.length += 1
            self.rise(self.runs.length - 1)
        store(cached + ENTRY, 32, number + 1)

    def peek(self) -> int:
        return load(self.runs.address + ENTRY, 32)

    def take(self) -> tuple[float, float, int]:
        number = self.peek()
        item = load_float(self.runs.address), load_float(self.runs.address + TIE), number
        following = self.links[number]
        self.length -= 1
        if following == END:
            self.links[number] = TAKEN
            self.runs.length -= 1
            store(self.moving, RUN_BITS, load(self.runs.at(self.runs.length), RUN_BITS))
            self.sink()
        else:
            store(self.runs.address + ENTRY, 64, following)
        return item

    def rise(self, hole: int) -> None:
        """Put the moving run in the hole, or above it."""
        while hole and _precedes(self.moving, self.runs.at(hole - 1 >> 1)):
            self.fill(hole, self.runs.at(hole - 1 >> 1))
            hole = hole - 1 >> 1
        self.fill(hole, self.moving)

    def sink(self) -> None:
        """Put the moving run at the top, or below it."""
        hole, runs = 0, self.runs
        while (child := 2 * hole + 1) < runs.length:
            if child + 1 < runs.length and _precedes(runs.at(child + 1), runs.at(child)):
                child += 1
            if _precedes(self.moving, runs.at(child)):
                break
            self.fill(hole, runs.at(child))
            hole = child
        self.fill(hole, self.moving)

    def fill(self, hole: int, run: int) -> None:
        store(self.runs.at(hole), RUN_BITS, load(run, RUN_BITS))


def _precedes(one: int, other: int) -> bool:
    if load_float(one) != load_float(other):
        return load_float(one) < load_float(other)
    if load_float(one + TIE) != load_float(other + TIE):
        return load_float(one + TIE) < load_float(other + TIE)
    return load(one + ENTRY, 32) < load(other + ENTRY, 32)
