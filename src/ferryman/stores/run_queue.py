"""A priority queue of entry numbers that is a bucket queue wherever priorities repeat.

Entries of equal priority are chained into a *run*, and only runs go on the binary heap. A small
cache finds the run that a new entry can join. Small whole costs make a few long runs, so a push or
a pop takes constant time; floats that all differ leave a plain heap.
"""

from ferryman.compiler.intrinsics import load, load_float, store, store_float
from ferryman.stores.hashed import PLACE_BITS, mixed
from ferryman.stores.heap import Heap
from ferryman.stores.lists import Numbers, Records

# A run's record: its first entry (on the heap) or its last (in the cache), tie and priority.
# Floats that are not negative order as their bits do, so records compare as whole numbers.
TIE, PRIORITY, RUN_BYTES = 8, 16, 24
RUN_BITS = 8 * RUN_BYTES
CACHE_BITS = 12
END = 0  # the link of a run's last entry: entry 0 follows no other
TAKEN = (1 << 32) - 1


class RunQueue:
    def __init__(self, heap: Heap) -> None:
        self.links = Numbers(heap, 32)  # by entry number: the next in its run
        self.runs = Records(heap, RUN_BYTES)
        self.scratch = heap.allocate((RUN_BYTES << CACHE_BITS) + RUN_BYTES).address
        self.cache = self.scratch + RUN_BYTES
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
        store_float(self.scratch, abs(float(tie)))
        store_float(self.scratch + 8, abs(float(priority)))
        rank = load(self.scratch, 64) | load(self.scratch + 8, 64) << 64
        cached = self.cache + RUN_BYTES * (mixed(rank, 2) >> PLACE_BITS - CACHE_BITS)
        last = load(cached, 32) - 1
        if last >= 0 and load(cached + TIE, 128) == rank and self.links[last] != TAKEN:
            self.links[last] = number
        else:
            store(cached + TIE, 128, rank)
            self.runs.length += 1
            self.rise(rank << 64 | number & TAKEN, self.runs.length - 1)
        store(cached, 32, number + 1)

    def peek(self) -> int:
        return load(self.runs.address, 32)

    def take(self) -> tuple[float, float, int]:
        number, top = self.peek(), self.runs.address
        item = load_float(top + PRIORITY), load_float(top + TIE), number
        following = self.links[number]
        self.length -= 1
        if following == END:
            self.links[number] = TAKEN
            self.runs.length -= 1
            self.rise(self.run(self.runs.length), self.sunken_hole())
        else:
            store(top, 64, following)
        return item

    def run(self, place: int) -> int:
        return load(self.runs.at(place), RUN_BITS)

    def rise(self, run: int, hole: int) -> None:
        """Put a run in the hole, or above it."""
        while hole and run < (parent := self.run(hole - 1 >> 1)):
            store(self.runs.at(hole), RUN_BITS, parent)
            hole = hole - 1 >> 1
        store(self.runs.at(hole), RUN_BITS, run)

    def sunken_hole(self) -> int:
        """Move a hole from the top to the bottom, which takes no branch that is hard to predict."""
        hole, length = 0, self.runs.length
        while (child := 2 * hole + 1) < length:
            child += (self.run(child + 1) < self.run(child)) & (child + 1 < length)
            store(self.runs.at(hole), RUN_BITS, self.run(child))
            hole = child
        return hole
