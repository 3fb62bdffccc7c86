"""A rank's visited set on disk, with delayed duplicate detection.

Successors are sorted into shards as they come, and written out a buffer at a time. When the layer
is expanded, each shard in turn is poured into a sieve in memory, and the known states of that shard
stream past it. What is left is new. All these files are scratch: the log can make them again.
"""

import tempfile
from array import array
from collections import deque
from collections.abc import Callable, Iterator
from threading import Lock
from time import perf_counter

from ferryman.engines.engine import SLICE_SECONDS
from ferryman.engines.native.engine import NativeEngine
from ferryman.engines.scale.files import damaged, explained, memory_at, read_all, write_all
from ferryman.engines.scale.folder import SCRATCH_PREFIX
from ferryman.engines.scale.lanes import in_parallel
from ferryman.engines.scale.log import Log
from ferryman.engines.scale.resident import free_bytes
from ferryman.stores.freezing import freeze, kernel
from ferryman.stores.shards import SHARDS, Buckets, Run, Sieve

LEAST_BUFFER, MOST_BUFFER = 1 << 11, 1 << 22  # bytes, for each shard
LEAST_READ = 1 << 18
LEAST_PER_THREAD = 4 << 20


class ShardFile:
    """Nodes by shard: whole buffers in a nameless file, and the rest still in memory."""

    def __init__(self, engine: NativeEngine, folder: str, size: int) -> None:
        """Its buffers take about `size` bytes."""
        self.folder, self.stride = folder, engine.codec.bits // 8
        capacity = min(max(size // SHARDS, LEAST_BUFFER), MOST_BUFFER) // self.stride
        self.buckets = freeze(Buckets(engine.heap, engine.codec.width, SHARDS, 0, capacity))
        self.extent = self.buckets.capacity * self.stride
        self._scatter = kernel(Buckets.scatter, type(self.buckets), int, int)
        self._counts = self.buckets.counts()
        self._offsets = [array("q") for _ in range(SHARDS)]
        self._end = 0
        with explained(folder):
            self.file = tempfile.TemporaryFile(buffering=0, dir=folder, prefix=SCRATCH_PREFIX)  # noqa: SIM115

    def add(self, run: Run) -> None:
        address, left = run
        with explained(self.folder):
            while left:
                taken = self._scatter(self.buckets, address, left)
                address, left = address + taken * self.stride, left - taken
                if (shard := self.buckets.full) >= 0:
                    data = memory_at(self.buckets.start(shard), self.extent)
                    write_all(self.file.fileno(), data, self._end)
                    self._offsets[shard].append(self._end)
                    self._end += self.extent
                    self._counts[shard] = 0

    def count(self, shard: int) -> int:
        return len(self._offsets[shard]) * self.buckets.capacity + int(self._counts[shard])

    def shards(self) -> set[int]:
        """Those that are not empty."""
        if self._end:
            return {shard for shard in range(SHARDS) if self.count(shard)}
        return {shard for shard, count in enumerate(self._counts[:]) if count}

    def runs(self, shard: int, address: int, size: int) -> Iterator[Run]:
        """A shard's nodes, read through the memory given."""
        offsets, extent, buffer = self._offsets[shard], self.extent, memory_at(address, size)
        for first in range(0, len(offsets), size // extent):
            some = offsets[first : first + size // extent]
            with explained(self.folder):
                for number, offset in enumerate(some):
                    part = buffer[number * extent : (number + 1) * extent]
                    if not read_all(self.file.fileno(), part, offset):
                        raise damaged(self.folder, "has lost a scratch file")
            yield Run(address, len(some) * self.buckets.capacity)
        if self._counts[shard]:
            yield Run(self.buckets.start(shard), self._counts[shard])

    def clear(self) -> None:
        """The file keeps its length, since writing over it is faster than growing it again."""
        if self._end:
            self._offsets, self._end = [array("q") for _ in range(SHARDS)], 0
        self._counts[:] = [0] * SHARDS


class Worker:
    """One thread's inbox, sieve and buffers."""

    def __init__(self, engine: NativeEngine, folder: str, size: int, known_extent: int) -> None:
        self.inbox = ShardFile(engine, folder, size * 2 // 5)
        self.sieve = freeze(Sieve(engine.heap, engine.codec.width, size // 2))
        self.read_size = max(LEAST_READ, self.inbox.extent, known_extent)
        self.candidates = engine.heap.allocate(self.read_size).address
        self.known = engine.heap.allocate(self.read_size).address


class Spilled:
    def __init__(
        self, engine: NativeEngine, log: Log, admit: Callable[[Run], None], folder: str
    ) -> None:
        self.engine, self.log, self.admit = engine, log, admit
        self.forgot = engine.task.problem.reversible
        free = max(free_bytes(engine), 0)
        threads = max(min(engine.crew.most, free // LEAST_PER_THREAD), 1)
        # The last three layers if the rest can be forgotten; else one file for all.
        files = 3 if self.forgot else 1
        self.known = deque(ShardFile(engine, folder, free // 5 // files) for _ in range(files))
        size, extent = free * 7 // 10 // threads, self.known[0].extent
        self.workers = [Worker(engine, folder, size, extent) for _ in range(threads)]
        sieve = type(self.workers[0].sieve)
        self._pour = kernel(Sieve.pour, sieve, int, int)
        self._strike = kernel(Sieve.strike, sieve, int, int)
        self._drain = kernel(Sieve.drain, sieve)
        self._unsettled: deque[int] | None = None
        self._admitting = Lock()

    def fill(self) -> None:
        log, depth = self.log, len(self.log.ends)
        for back, file in enumerate(reversed(self.known)):
            if depth >= back:
                for run in log.layer(depth - back) if self.forgot else log.runs(0, len(log)):
                    file.add(run)

    def take_all(self, runs: list[Run]) -> None:
        def write(number: int) -> None:
            for run in runs[number :: len(self.workers)]:
                self.workers[number].inbox.add(run)

        in_parallel(self.engine, write, range(min(len(runs), len(self.workers))))

    def settle(self) -> bool:
        """Merge some shards of a layer that has been expanded. Says whether that was the last."""
        if self._unsettled is None:
            waiting = set().union(*(worker.inbox.shards() for worker in self.workers))
            self._unsettled = deque(sorted(waiting))
        unsettled, deadline = self._unsettled, perf_counter() + SLICE_SECONDS

        def work(worker: Worker) -> None:
            while perf_counter() < deadline and not self.engine.heap.state:
                try:
                    shard = unsettled.popleft()
                except IndexError:
                    return
                self._merge(worker, shard)

        in_parallel(self.engine, work, self.workers[: min(self.engine.crew.size(), len(unsettled))])
        return not unsettled

    def end_layer(self) -> None:
        self._unsettled = None
        for worker in self.workers:
            worker.inbox.clear()
        if self.forgot:
            self.known.rotate(-1)
            self.known[-1].clear()

    def close(self) -> None:
        for shards in (*self.known, *(worker.inbox for worker in self.workers)):
            shards.file.close()

    def _merge(self, worker: Worker, shard: int) -> None:
        sieve, stride = worker.sieve, self.log.stride
        left = sum(each.inbox.count(shard) for each in self.workers)
        sieve.reset(left)
        for each in self.workers:
            for address, count in each.inbox.runs(shard, worker.candidates, worker.read_size):
                while count:
                    if sieve.table.count > 0.95 * sieve.table.limit:  # the rest needs another pass
                        self._sift(worker, shard)
                        sieve.reset(left)
                    taken = self._pour(sieve, address, count)
                    address, count, left = address + taken * stride, count - taken, left - taken
                self._check(worker)
        self._sift(worker, shard)

    def _sift(self, worker: Worker, shard: int) -> None:
        sieve = worker.sieve
        for file in self.known:
            for run in file.runs(shard, worker.known, worker.read_size):
                self._strike(sieve, *run)
                self._check(worker)
        new = Run(sieve.nodes, self._drain(sieve))
        with self._admitting:
            self.known[-1].add(new)
            self.admit(new)

    def _check(self, worker: Worker) -> None:
        """One shard can take long, so limits and Ctrl-C must not wait for its end."""
        if self.engine.heap.state:
            self.engine.raise_failure()
        if worker is self.workers[0] and worker.sieve.table.mask > LEAST_READ:
            self.engine.watch.check()
