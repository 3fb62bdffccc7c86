"""A census that reads each layer out of its visited set, so that it needs no log.

Lanes claim stripes of the table, and expand and sift what waits there as they would a batch of the
log. Marks come out the same in any order, so lanes commit under a lock and need not take turns.
"""

from typing import Any

from ferryman.compiler.intrinsics import call, fetch_add, load
from ferryman.engines.native.crew import LINE, SCHED_YIELD
from ferryman.engines.native.engine import NativeEngine
from ferryman.engines.native.sweep import BATCH_SUCCESSORS, PARENT_BITS, Lane
from ferryman.results import SAMPLE_SIZE
from ferryman.search.base import RUNNING, UNLIMITED, Search
from ferryman.search.breadth_first import BreadthFirst
from ferryman.stores.freezing import freeze, kernel
from ferryman.stores.indexes import Index
from ferryman.stores.lists import Nodes
from ferryman.stores.two_bit import TwoBitSet


class StripeLane(Lane):
    def __init__(self, engine: NativeEngine, marks: TwoBitSet, shared: int) -> None:
        super().__init__(engine.heap, engine.expander(False), marks, 0)
        self.batch = engine.storage.nodes()
        self.firsts = engine.storage.nodes()  # samples of this slice: what it expanded,
        self.stuck = engine.storage.nodes()  # and its dead ends
        self.cursor, self.lock = shared, shared + LINE
        self.expanded = self.transitions = self.discovered = self.dead_end_count = 0

    def scan(self, parity: int, quota: int, batch_size: int) -> None:
        """Take whole stripes until so many nodes are expanded, or none is left."""
        while self.expanded < quota and not load(self.seen.alarm, 64):
            stripe = fetch_add(self.cursor, 1)
            if stripe >= self.seen.stripes:
                return
            if load(self.seen.flag(stripe, parity), 8):
                self.batch.clear()
                for node in self.seen.waiting(stripe, parity):
                    self.batch.append(node)
                for first in range(0, len(self.batch), batch_size):
                    self.advance(first, min(first + batch_size, len(self.batch)), parity)
                self.acquire()
                self.seen.retire(stripe, parity)
                fetch_add(self.lock, -1)

    def advance(self, first: int, last: int, parity: int) -> None:
        transitions = self.expand(self.batch.address, first, last)
        count, discovered = self.sift(transitions), 0
        tags = self.tags.address
        self.acquire()
        for child in range(count):
            discovered += self.seen.enqueue(load(tags + 8 * child, 64) >> PARENT_BITS, 1 - parity)
        fetch_add(self.lock, -1)
        self.expanded += last - first
        self.transitions += transitions
        self.discovered += discovered
        self.dead_end_count += len(self.dead_ends)
        for number in range(first, min(last, first + SAMPLE_SIZE - len(self.firsts))):
            self.firsts.append(self.batch[number])
        for number in range(min(len(self.dead_ends), SAMPLE_SIZE - len(self.stuck))):
            self.stuck.append(self.batch[self.dead_ends[number]])

    def acquire(self) -> None:
        while load(self.lock, 64) or (fetch_add(self.lock, 1) and fetch_add(self.lock, -1)):
            call(SCHED_YIELD)

    def take_in(self, nodes: int, count: int, parity: int) -> None:
        for number in range(count):
            node = load(nodes + self.batch.STRIDE * number, self.batch.BITS)
            self.seen.enqueue(self.seen.place(node), parity)

    def retire_all(self, parity: int) -> None:
        for stripe in range(self.seen.stripes):
            if load(self.seen.flag(stripe, parity), 8):
                self.seen.retire(stripe, parity)


class TwoBitCensus(BreadthFirst):
    """Takes over from a search that has just finished a layer."""

    def __init__(self, engine: NativeEngine, index: Index, logged: Any) -> None:
        Search.__init__(self)
        self.engine, self.index = engine, index
        self.expanded, self.transitions = logged.expanded, logged.transitions
        self.nodes: Any = range(len(logged.nodes))  # only their number is kept
        self.layers: Any = list(logged.layers)
        self.layer_end, self.max_depth, self.wide = logged.layer_end, logged.max_depth, UNLIMITED
        self.dead_end_count = logged.dead_end_count
        self._dead_ends = [logged.nodes[number] for number in logged.dead_ends]
        self._farthest: list[int] = []

        heap = engine.heap
        heap.block_at(logged.seen.address).memory.close()
        self._marks = TwoBitSet(heap, index)
        self._shared = heap.allocate(2 * LINE)
        self._lanes = [self._new_lane()]
        self._scan = kernel(StripeLane.scan, type(self._lanes[0]), int, int, int)
        self._take_over(logged.nodes)

    def _new_lane(self) -> StripeLane:
        return freeze(StripeLane(self.engine, self._marks, self._shared.address))

    def _take_over(self, log: Nodes) -> None:
        lane, parity = self._lanes[0], len(self.layers) % 2
        take_in = kernel(StripeLane.take_in, type(lane), int, int, int)
        retire_all = kernel(StripeLane.retire_all, type(lane), int)
        for first, last, kind in (0, self.expanded, 1 - parity), (self.expanded, len(log), parity):
            for start in range(first, last, 1 << 20):
                take_in(lane, log.at(start), min(1 << 20, last - start), kind)
                self.engine.raise_failure()
                self.engine.watch.check()
        retire_all(lane, 1 - parity)
        self.engine.heap.block_at(log.address).memory.close()

    def step(self, budget: int) -> int:
        if self.expanded == self.layer_end:
            if (outcome := self.open_layer()) != RUNNING:
                return outcome
            self._shared.memory[:8] = bytes(8)
            self._farthest = []
        crew, parity = self.engine.crew, (len(self.layers) - 1) % 2
        threads = crew.size()
        self._lanes += [self._new_lane() for _ in range(len(self._lanes), threads)]
        lanes = self._lanes[:threads]
        quota, batch = budget // threads + 1, BATCH_SUCCESSORS * self.expanded // self.transitions
        crew.run(lambda lane: self._scan(lane, parity, quota, batch + 1), lanes)

        self._farthest += self._sample([lane.firsts for lane in lanes], len(self._farthest))
        self._dead_ends += self._sample([lane.stuck for lane in lanes], len(self._dead_ends))
        for lane in lanes:
            self.expanded += lane.expanded
            self.transitions += lane.transitions
            self.dead_end_count += lane.dead_end_count
            self.nodes = range(len(self.nodes) + lane.discovered)
            lane.expanded = lane.transitions = lane.dead_end_count = lane.discovered = 0
            lane.firsts.clear()
            lane.stuck.clear()
        return RUNNING

    def _sample(self, lists: list[Nodes], taken: int) -> list[int]:
        """What fills up a sample: the lowest ranks, whichever lanes had them."""
        if taken == SAMPLE_SIZE:
            return []
        nodes = [node for each in lists for node in each]
        return sorted(nodes, key=self.index.rank)[: SAMPLE_SIZE - taken]

    def farthest(self) -> list[int]:
        return self._farthest

    def dead_end_nodes(self) -> list[int]:
        return self._dead_ends
