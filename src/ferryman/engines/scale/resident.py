"""A rank's visited set while it fits in memory, where duplicates are dropped at once."""

from collections.abc import Callable
from typing import Any

from ferryman.engines import memory
from ferryman.engines.native.engine import NativeEngine
from ferryman.engines.scale.log import Log
from ferryman.engines.scale.window import empty, worth_forgetting
from ferryman.stores.dense import BitSet
from ferryman.stores.freezing import freeze, kernel
from ferryman.stores.hashed import HashSet
from ferryman.stores.shards import Run, Sifter

FIRST_SLOT_BITS = 17
SPARE_BYTES = 10 << 20  # for kernels yet to be compiled, and buffers yet to be touched


class Overflow(Exception):
    """The visited set cannot grow within the limit on memory."""


def free_bytes(engine: NativeEngine) -> int:
    engine.watch.check_memory(0)
    assert engine.watch.memory_limit is not None
    return engine.watch.memory_limit - memory.resident() - SPARE_BYTES


class Resident:
    def __init__(
        self,
        engine: NativeEngine,
        log: Log,
        admit: Callable[[Run], None],
        *,
        alone: bool,
        disk: bool,
    ) -> None:
        """`admit` is given the new nodes. With a `disk` to turn to, it may raise Overflow."""
        self.engine, self.log, self.admit, self.disk = engine, log, admit, disk
        self.reversible = engine.task.problem.reversible
        self.index = engine.storage.index if alone else None  # a bitmap cannot be shared out
        self.forgot = self.filled = False
        self._sifter = freeze(Sifter(engine.heap, engine.codec.width))
        self._use(HashSet(engine.heap, engine.codec.width, 0, FIRST_SLOT_BITS))

    def _use(self, table: HashSet | BitSet) -> None:
        self.table: Any = freeze(table)
        self._keep_new = kernel(Sifter.keep_new, type(self._sifter), type(self.table), int, int)

    def prepare(self, count: int, extra: int) -> None:
        """Make the set ready for so many more nodes, as if it held at least `count`."""
        while not (self.filled and self.table.has_room(max(count - len(self.table), 0) + extra)):
            needed = len(self.log) - self._first_needed()
            if self.filled and self.reversible and worth_forgetting(self.table, needed):
                empty(self.table)
                self.filled, count = False, 0
            elif self.filled or not self.table.has_room(needed):
                self._grow()
            else:
                self.forgot |= self._first_needed() > 0
                for run in self.log.runs(self._first_needed(), len(self.log)):
                    self._keep_new(self._sifter, self.table, *run)
                self.engine.raise_failure()
                self.filled = True

    def take(self, run: Run) -> None:
        self.prepare(0, run.length)
        new = self._keep_new(self._sifter, self.table, *run)
        self.engine.raise_failure()
        self.admit(Run(run.address, new))

    def close(self) -> None:
        self.engine.heap.block_at(self.table.address).memory.close()

    def _first_needed(self) -> int:
        return self.log.start_of(len(self.log.ends) - 2) if self.reversible else 0

    def _grow(self) -> None:
        size = (self.table.mask + 1) * self.table.STRIDE
        most = size + free_bytes(self.engine)
        grown = size * (4 if size <= 1 << 22 else 2)
        if self.index is not None and self.index.size // 8 <= min(2 * grown, most):
            self.close()
            self._use(BitSet(self.engine.heap, self.index))
            self.filled = False
        elif self.disk and grown > most:
            raise Overflow
        else:
            self.table.reserve(self.table.limit - len(self.table) + 1)
            self.engine.raise_failure()
