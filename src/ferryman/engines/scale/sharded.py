"""Breadth-first search in rounds, over states that are spread across ranks, on disk, or both.

In a round, each rank expands a stretch of its part of the layer, the successors go to the ranks
that own them, and those that prove new are added to the owner's log. The counts that `BreadthFirst`
keeps are totals over the ranks, so that all come to the same decisions. Nothing that is reported
depends on the order within a layer, which threads, ranks and shards all change.
"""

from itertools import pairwise
from time import perf_counter
from typing import Any

from ferryman.compiler.intrinsics import load, store
from ferryman.engines.native.engine import NativeEngine
from ferryman.engines.native.sweep import BATCH_SUCCESSORS
from ferryman.engines.scale.exchange import Exchange
from ferryman.engines.scale.files import Journal, MemoryJournal, memory_at
from ferryman.engines.scale.folder import JOURNALS, Folder, Record
from ferryman.engines.scale.lanes import (
    PARENTS_PER_LANE,
    THIN,
    Claims,
    Examiner,
    ShardLane,
    in_parallel,
)
from ferryman.engines.scale.log import Log
from ferryman.engines.scale.promise import Reversibility
from ferryman.engines.scale.ranks import MpiRanks, Ranks
from ferryman.engines.scale.resident import Overflow, Resident, free_bytes
from ferryman.engines.scale.spilled import Spilled
from ferryman.results import SAMPLE_SIZE
from ferryman.search.base import FOUND, RUNNING, UNLIMITED, Search
from ferryman.search.breadth_first import BreadthFirst
from ferryman.stores.freezing import freeze, kernel
from ferryman.stores.lists import Numbers
from ferryman.stores.shards import Least, Run

LEAST_ROUND, MOST_ROUND = 1 << 16, 1 << 21  # bytes of successors, for each lane
THIN_LAYERS = 4096  # at a time
COMMIT_SECONDS = 0.25  # between commits, at least
COMMIT_SHARE = 0.1  # of the time, at most


class Sharded(BreadthFirst):
    def __init__(self, engine: NativeEngine, ranks: Ranks, folder: Folder | None) -> None:
        Search.__init__(self)
        self.engine, self.ranks, self.folder = engine, ranks, folder
        self.nodes: Any = range(0)  # only their number is kept here
        self.layers: Any = []
        self.layer_end = self.dead_end_count = 0
        self.max_depth, self.wide = engine.watch.options.max_depth, UNLIMITED
        self.found = self.layer_done = False
        self.finished: Record | None = None  # this rank's share, as of the last whole layer

        heap, threads = engine.heap, engine.crew.most
        size = min(max(free_bytes(engine) // 32 // threads, LEAST_ROUND), MOST_ROUND)
        enough = min(ranks.gather(size)) // (engine.codec.bits // 8)
        journals: list[Journal] = [
            folder.journals[name] if folder else MemoryJournal(heap) for name in JOURNALS
        ]
        self.log = Log(engine, journals[0], journals[1], enough)
        self.exchange = None
        if isinstance(ranks, MpiRanks):
            self.exchange = Exchange(engine, ranks, enough * max(ranks.gather(threads)))
        self.seen: Any = Resident(
            engine, self.log, self._admit, alone=ranks.size == 1, disk=folder is not None
        )
        self.lanes: list[ShardLane] = []
        self.starts = engine.space().starts
        self._outs = [freeze(engine.storage.nodes()) for _ in range(threads)]
        self._thin_ends = freeze(Numbers(heap))
        self._claims = freeze(Claims(engine, enough))
        self.examiner = freeze(Examiner(engine, self.starts[0]))
        self._examine = kernel(Examiner.examine, type(self.examiner), int, int)
        self._promise = Reversibility(engine)
        self._next_commit = perf_counter() + COMMIT_SECONDS
        self._budget, self._fair_count = 1, 0
        # This rank's own counts. Its dead ends are (depth, node).
        self._cursor = self._transitions = self._dead_end_count = 0
        self._dead_ends: list[tuple[int, int]] = []

    def begin(self) -> int:
        if self.folder is not None and (share := self.folder.share()) is not None:
            self._resume(share)
            return RUNNING
        everyones = [Run(self.starts.address, len(self.starts))] if self.ranks.rank == 0 else []
        self._deliver(everyones)
        self._tally(False, 1)
        return RUNNING

    def step(self, budget: int) -> int:
        if self.layer_done:
            if self.found:
                return FOUND
            if (outcome := self.open_layer()) != RUNNING:
                return outcome
            self.layer_done = False
            if self.layers[-1] <= THIN and (table := self._whole_table()) is not None:
                self._run_thin(table, budget // self.layers[-1] + 1)
        if self.expanded < self.layer_end:
            self._deliver(self._expand())
        resident = isinstance(self.seen, Resident)
        settled = resident or (self.expanded == self.layer_end and self.seen.settle())
        self._tally(settled, budget)
        return RUNNING

    def _run_thin(self, table: Any, most_layers: int) -> None:
        """Leaves the last layer that it has expanded, if any, to be ended like the rest."""
        log, out, ends = self.log, self._outs[0], self._thin_ends
        (lane,) = self.lanes_for(table if self.engine.crew.most > 1 else None, 1)
        first, out.length = self._cursor, self.layers[-1]
        log.states.read(first * log.stride, memory_at(out.address, out.length * log.stride))
        ends.clear()
        stores = lane, table, out, ends, self.examiner
        layers = min(most_layers, THIN_LAYERS, self.max_depth - len(self.layers) + 1)
        run_thin = kernel(ShardLane.run_thin, *map(type, stores), int, int)
        run_thin(*stores, layers, len(self._dead_ends) < SAMPLE_SIZE)
        self.engine.raise_failure()
        if not ends:
            return
        begun = [len(log), *(first + end for end in ends)][:-1]
        self._record(Run(out.at(len(log) - first), first + out.length - len(log)))
        log.end_layers(begun[1:])
        self.layers += [end - start for start, end in pairwise(begun)]
        self._cursor = self.expanded = self.layer_end = begun[-1]
        self._collect(lane)

    def _expand(self) -> list[Run]:
        """The successors of the next stretch of this rank's part of the layer."""
        claims, branching = self._claims, self.transitions // (self.expanded + 1) + 1
        left = min(self.log.ends[-1] - self._cursor, self._budget)
        threads = min(self.engine.crew.size(), left // PARENTS_PER_LANE + 1)
        seen = self._whole_table() if self.engine.crew.most > 1 else None  # to sift in parallel
        wanted = min(left, threads * claims.enough * (1 if seen is None else 4) // branching + 1)
        claims.parents, claims.count = self.log.read(self._cursor, wanted)
        if claims.count == 0:
            return []
        claims.batch = min(BATCH_SUCCESSORS // branching + 1, PARENTS_PER_LANE)
        store(claims.cursor, 64, 0)
        lanes, outs = self.lanes_for(seen, threads), self._outs
        produce = kernel(ShardLane.produce, type(lanes[0]), type(outs[0]), type(claims))
        in_parallel(self.engine, lambda n: produce(lanes[n], outs[n], claims), range(threads))
        self._cursor += min(load(claims.cursor, 64), claims.count)
        for lane in lanes:
            self._collect(lane)
        if self.seen.forgot:
            self._promise.spot_check(load(claims.parents, self.engine.codec.bits))
        return [Run(out.address, out.length) for out in outs[:threads]]

    def _whole_table(self) -> Any:
        """The visited set, if this process has all of it in memory."""
        whole = self.exchange is None and isinstance(self.seen, Resident) and self.seen.filled
        return self.seen.table if whole else None

    def lanes_for(self, seen: Any, count: int) -> list[ShardLane]:
        if self.lanes and type(self.lanes[0].seen) is not type(0 if seen is None else seen):
            self.lanes.clear()
        self.lanes += [freeze(ShardLane(self.engine, seen)) for _ in range(len(self.lanes), count)]
        for lane in self.lanes if seen is not None else ():
            lane.seen = seen
        return self.lanes[:count]

    def _collect(self, lane: ShardLane) -> None:
        depth, sample = len(self.layers) - 1, self._dead_ends
        if lane.stuck and (len(sample) < SAMPLE_SIZE or sample[-1][0] == depth):
            self._dead_ends = self._first([*sample, *((depth, node) for node in lane.stuck)])
        self._dead_end_count += lane.dead_end_count
        self._transitions += lane.transitions
        lane.dead_end_count = lane.transitions = 0
        lane.stuck.clear()

    def _deliver(self, runs: list[Run]) -> None:
        if self.exchange is None:
            self._take(runs)
        else:
            for run in self.exchange.rounds(runs):
                self._take([run])

    def _take(self, runs: list[Run]) -> None:
        try:
            while runs and isinstance(self.seen, Resident):
                # Growing when the others do, and not a round apart, saves waiting for them.
                self.seen.prepare(self._fair_count, self._claims.enough * bool(self.exchange))
                self.seen.take(runs[-1])
                runs.pop()
        except Overflow:
            assert self.folder is not None
            self.seen.close()
            self.seen = Spilled(self.engine, self.log, self._admit, self.folder.path)
            self.seen.fill()
        if isinstance(self.seen, Spilled):
            self.seen.take_all(runs)

    def _admit(self, new: Run) -> None:
        self._examine(self.examiner, *new)
        self._record(new)

    def _record(self, new: Run) -> None:
        if self.examiner.returns > 1:
            self._promise.met_again(self.starts[0])
        self.log.append(new)

    def _tally(self, settled: bool, budget: int) -> None:
        self.engine.raise_failure()
        in_table = len(self.seen.table) if isinstance(self.seen, Resident) else 0
        own = (self._cursor, self._transitions, self._dead_end_count, len(self.log))
        flags = (not settled, len(self.examiner.found), perf_counter() > self._next_commit)
        totals = self.ranks.total(*own, budget, in_table, *flags)
        self.expanded, self.transitions, self.dead_end_count, held = totals[:4]
        self._budget, self._fair_count = (total // self.ranks.size for total in totals[4:6])
        unsettled, found, due = totals[6:]
        self.nodes, self.found = range(held), found > 0
        if self.expanded == self.layer_end and not unsettled:
            self._end_layer()
            if due:
                self.commit()

    def _end_layer(self) -> None:
        log = self.log
        if self.seen.forgot and self.dead_end_count:
            self._promise.check_dead_ends(node for _, node in self._dead_ends)
        log.end_layers([len(log)])
        if isinstance(self.seen, Spilled):
            self.seen.end_layer()
        if not self.engine.task.seeking:
            log.states.release(log.start_of(len(log.ends) - 2) * log.stride)
        self.layer_done = True
        self.finished = {
            "states": log.states.mark(),
            "layers": log.layers.mark(),
            "transitions": self._transitions,
            "dead_end_count": self._dead_end_count,
            "dead_ends": [[depth, hex(node)] for depth, node in self._dead_ends],
            "goals": [hex(node) for node in self.examiner.found],
        }

    def commit(self) -> None:
        if self.folder is not None:
            began = perf_counter()
            self.folder.commit(self.finished)
            self._next_commit = began + max((perf_counter() - began) / COMMIT_SHARE, COMMIT_SECONDS)

    def _resume(self, share: Record) -> None:
        self.finished, self.layer_done = share, True
        self._cursor = self.log.start_of(len(self.log.ends) - 1)
        self._transitions, self._dead_end_count = share["transitions"], share["dead_end_count"]
        self._dead_ends = [(depth, int(node, 16)) for depth, node in share["dead_ends"]]
        self.examiner.returns = 1
        for goal in share["goals"]:
            self.examiner.found.offer(int(goal, 16))
        ends = [sum(each) for each in zip(*self.ranks.gather(self.log.ends), strict=True)]
        self.layers = [end - start for start, end in pairwise([0, *ends[:-1]])]
        self.nodes, self.expanded = range(ends[-1]), sum(self.layers)
        self.layer_end = self.expanded
        own = (self._transitions, self._dead_end_count, len(share["goals"]))
        self.transitions, self.dead_end_count, found = self.ranks.total(*own)
        self.found = found > 0

    def close(self) -> None:
        if isinstance(self.seen, Spilled):
            self.seen.close()

    def _first(self, nodes: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """Of some (depth, node), a sample's worth: the nearest, and then those with least keys."""
        mask = (1 << self.engine.codec.width.key) - 1
        return sorted(nodes, key=lambda each: (each[0], each[1] & mask))[:SAMPLE_SIZE]

    def first_of_all(self, nodes: list[tuple[int, int]]) -> list[int]:
        return [node for _, node in self._first([n for r in self.ranks.gather(nodes) for n in r])]

    def dead_end_nodes(self) -> list[int]:
        return self.first_of_all(self._dead_ends)

    def farthest(self) -> list[int]:
        least = freeze(Least(self.engine.heap, self.engine.codec.width, SAMPLE_SIZE))
        for run in self.log.layer(len(self.layer_sizes()) - 1):
            kernel(Least.offer_all, type(least), int, int)(least, *run)
        return self.first_of_all([(0, node) for node in least])
