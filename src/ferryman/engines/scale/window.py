"""A census that lets go of the layers behind it.

It drives the ordinary search, and between slices drops the front of its log. Where moves are
reversible, a successor is never more than one layer back, so the visited set can forget too.
"""

import ctypes
from typing import Any

from ferryman.engines.native.engine import NativeEngine
from ferryman.engines.scale.promise import Reversibility
from ferryman.results import SAMPLE_SIZE
from ferryman.search.base import EXHAUSTED, Search
from ferryman.stores.freezing import freeze, kernel
from ferryman.stores.hashed import HashSet
from ferryman.stores.shards import Sifter

ROOMY = 1 << 27  # bytes that a store may take before saving memory is worth any time


def roomy_bytes(engine: NativeEngine) -> int:
    return min(ROOMY, (engine.watch.memory_limit or 32 * ROOMY) // 32)


def worth_forgetting(seen: Any, needed: int) -> bool:
    """Forgetting all but so many nodes costs no more than growing, if it frees a fair part."""
    return isinstance(seen, HashSet) and seen.count > 1.5 * needed


def empty(seen: HashSet) -> None:
    ctypes.memset(seen.address, 0, (seen.mask + 1) * seen.STRIDE)
    seen.count = 0


class Window(Search):
    """The inner search numbers nodes from the front of what is left of its log."""

    def __init__(self, engine: NativeEngine, inner: Any) -> None:
        self.engine, self.inner = engine, inner
        self.cut = False
        self.dropped = 0
        self.forgets = engine.task.problem.reversible and isinstance(inner.seen, HashSet)
        self._dead_ends: list[int] = []
        self._promise = Reversibility(engine)
        self._start = inner.nodes[0]
        self._forgotten = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self.inner, name)

    @property
    def expanded(self) -> int:  # type: ignore[override]
        return self.dropped + int(self.inner.expanded)

    @property
    def max_depth(self) -> int:
        return int(self.inner.max_depth)

    @max_depth.setter
    def max_depth(self, depth: int) -> None:
        self.inner.max_depth = depth

    def held(self) -> int:
        return self.dropped + len(self.inner.nodes)

    def reached(self) -> float:
        return len(self.inner.layers)

    def step(self, budget: int) -> int:
        self._slide()
        if self.forgets:  # come back before the table has to grow
            seen, branching = self.inner.seen, self.transitions // (self.expanded + 1) + 1
            budget = min(budget, max(seen.limit - seen.count, seen.limit // 8) // branching + 1)
        outcome = self.engine.step(self.inner, budget)
        if self._forgotten:
            if self._start in self.inner.seen:
                self._promise.met_again(self._start)
            self._promise.spot_check(self.inner.nodes[self.inner.expanded - 1])
            if outcome == EXHAUSTED:
                self._promise.check_dead_ends(self.dead_end_nodes())
        return outcome

    def _layer_start(self, back: int) -> int:
        """Where the layer so far behind the one being expanded starts, by the inner numbering."""
        layers = self.inner.layers
        recent = range(max(len(layers) - 1 - back, 0), len(layers))
        return int(self.inner.layer_end) - sum(layers[depth] for depth in recent)

    def _slide(self) -> None:
        log, seen, roomy = self.inner.nodes, self.inner.seen, roomy_bytes(self.engine) // 4
        first = self._layer_start(self.forgets)
        crowded = self.forgets and seen.mask * seen.STRIDE > roomy and seen.count > 0.7 * seen.limit
        if crowded and worth_forgetting(seen, len(log) - first):
            self._forget(first)
        if first * log.STRIDE > roomy and 3 * first > len(log):
            self._drop(first)

    def _drop(self, count: int) -> None:
        inner, log = self.inner, self.inner.nodes
        self.dead_end_nodes()
        ctypes.memmove(log.address, log.at(count), (len(log) - count) * log.STRIDE)
        log.length -= count
        inner.expanded -= count
        inner.layer_end -= count
        self.dropped += count

    def _forget(self, first: int) -> None:
        log, seen = self.inner.nodes, self.inner.seen
        sifter = freeze(Sifter(self.engine.heap, self.engine.codec.width))
        keep_new = kernel(Sifter.keep_new, type(sifter), type(seen), int, int)
        empty(seen)
        for start in range(first, len(log), 1 << 20):
            keep_new(sifter, seen, log.at(start), min(1 << 20, len(log) - start))
            self.engine.watch.check()
        self._forgotten = True

    def dead_end_nodes(self) -> list[int]:
        inner = self.inner
        self._dead_ends += [inner.nodes[number] for number in inner.dead_ends]
        inner.dead_ends.clear()
        return self._dead_ends

    def farthest(self) -> list[int]:
        log = self.inner.nodes
        return [log[number] for number in range(self._layer_start(0), len(log))[:SAMPLE_SIZE]]
