"""Sends each successor to the rank that owns it."""

from collections.abc import Iterator

from ferryman.engines.native.engine import NativeEngine
from ferryman.engines.scale.files import memory_at
from ferryman.engines.scale.ranks import MpiRanks
from ferryman.stores.freezing import freeze, kernel
from ferryman.stores.shards import SHARD_BITS, Buckets, Run

WORD = 4  # bytes: every node is a whole number of these


class Exchange:
    def __init__(self, engine: NativeEngine, ranks: MpiRanks, expected: int) -> None:
        """A rank is expected to send about so many nodes at a time."""
        self.ranks, self.stride = ranks, engine.codec.bits // 8
        capacity = 3 * expected // (2 * ranks.size) + 64
        width = engine.codec.width
        self.buckets = freeze(Buckets(engine.heap, width, ranks.size, SHARD_BITS, capacity))
        self._scatter = kernel(Buckets.scatter, type(self.buckets), int, int)
        self._size = ranks.size * self.buckets.capacity * self.stride
        self._received = engine.heap.allocate(self._size).address

    def rounds(self, runs: list[Run]) -> Iterator[Run]:
        """What this rank is sent. Where a bucket fills, it takes more than one round."""
        buckets, counts, words = self.buckets, self.buckets.counts(), self.stride // WORD
        outgoing, incoming = (memory_at(at, self._size) for at in (buckets.address, self._received))
        runs, more = [run for run in runs if run.length], True
        while more:
            counts[:], buckets.full = [0] * len(counts), -1
            while runs and buckets.full < 0:
                address, length = runs.pop()
                if (taken := self._scatter(buckets, address, length)) < length:
                    runs.append(Run(address + taken * self.stride, length - taken))
            sent = [count * words for count in counts]
            total, more = self.ranks.swap(outgoing, sent, incoming, bool(runs))
            yield Run(self._received, total // words)
