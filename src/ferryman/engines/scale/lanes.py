"""The kernels of a sharded search that call the user's code, and the threads that run them."""

from collections.abc import Callable, Sequence
from typing import Any

from ferryman.compiler.intrinsics import fetch_add, load, store
from ferryman.engines.native.engine import NativeEngine
from ferryman.engines.native.sweep import Lane
from ferryman.results import SAMPLE_SIZE
from ferryman.stores.lists import Nodes, Numbers
from ferryman.stores.shards import Least

PARENTS_PER_LANE = 256  # fewer are not worth a thread
THIN = 128  # nodes in a layer


class ShardLane(Lane):
    """Expands and sifts as any lane does, but hands on what is left instead of committing it."""

    def __init__(self, engine: NativeEngine, seen: Any) -> None:
        """It sifts only if it is given a visited set."""
        super().__init__(engine.heap, engine.expander(False), 0 if seen is None else seen, 0)
        self.SIFTS = seen is not None
        self.stuck = Least(engine.heap, engine.codec.width, SAMPLE_SIZE)
        self.transitions = self.dead_end_count = 0

    def produce(self, out: Nodes, claims: Claims) -> None:
        """Claim batches of parents until there are no more, or enough successors."""
        size = self.expander.BITS
        out.clear()
        while out.length < claims.enough:
            first = fetch_add(claims.cursor, claims.batch)
            if first >= claims.count:
                return
            count = self.expand(claims.parents, first, min(first + claims.batch, claims.count))
            self.transitions += count
            self.dead_end_count += len(self.dead_ends)
            for number in range(len(self.dead_ends)):
                self.stuck.offer(load(claims.parents + size // 8 * self.dead_ends[number], size))
            if self.SIFTS:
                count = self.sift(count)
            if not out.reserve(count):
                return
            found, end = self.expander.found.address, out.at(out.length)
            for child in range(count):
                store(end + size // 8 * child, size, load(found + size // 8 * child, size))
            out.length += count

    def run_thin(
        self, seen: Any, log: Nodes, ends: Numbers, examiner: Examiner, layers: int, sampling: int
    ) -> None:
        """Go through thin layers, from the one in `log`, without returning to Python for each.

        It stops before a layer that needs more: room in the set, or `sampling` of its dead ends.
        """
        first, found = 0, self.expander.found
        while len(ends) < layers and 0 < log.length - first <= THIN and not len(examiner.found):
            last = log.length
            count = self.expand(log.address, first, last)
            if (sampling and len(self.dead_ends)) or not seen.has_room(count):
                return
            for child in range(count):
                if seen.put(found[child], seen.place(found[child])):
                    log.append(found[child])
            seen.count += log.length - last
            self.transitions += count
            self.dead_end_count += len(self.dead_ends)
            examiner.examine(log.at(last), log.length - last)
            ends.append(log.length)
            first = last


class Claims:
    """The parents of one round, which the lanes share out."""

    def __init__(self, engine: NativeEngine, enough: int) -> None:
        self.cursor = engine.heap.allocate(8).address
        self.enough = enough
        self.parents = self.count = self.batch = 0


class Examiner:
    """Looks at every new node: for goals, and for the start, which must come only once."""

    def __init__(self, engine: NativeEngine, start: int) -> None:
        self.SEEKING = engine.task.seeking
        self.goals = engine.goals(False)
        self.found = Least(engine.heap, engine.codec.width, 1)
        self.start = engine.storage.nodes()
        self.start.assign([start])
        self.returns = 0

    def examine(self, nodes: int, count: int) -> None:
        size, mask = self.found.BITS, (1 << self.found.KEY_BITS) - 1
        start = self.start[0] & mask
        for number in range(count):
            node = load(nodes + size // 8 * number, size)
            if node & mask == start:
                self.returns += 1
            if self.SEEKING and node in self.goals:
                self.found.offer(node)


def in_parallel[T](engine: NativeEngine, work: Callable[[T], object], items: Sequence[T]) -> None:
    """A thread for each item, as far as the system has them. Any may raise."""
    left = list(items)

    def guarded(item: T) -> None:
        try:
            left.remove(item)
            work(item)
        except BaseException as error:
            engine.heap.fail(error)

    if len(items) > 1:
        engine.crew.run(guarded, items)
    for item in left:
        engine.raise_failure()
        work(item)
    engine.raise_failure()
