"""One rank's nodes in the order of their layers, and where each layer ends."""

from array import array
from collections.abc import Iterator

from ferryman.engines.native.engine import NativeEngine
from ferryman.engines.scale.files import Journal, memory_at
from ferryman.stores.shards import Run


class Log:
    def __init__(self, engine: NativeEngine, states: Journal, layers: Journal, chunk: int) -> None:
        """It is read at most `chunk` nodes at a time."""
        self.states, self.layers, self.chunk = states, layers, chunk
        self.stride = engine.codec.bits // 8
        self.watch = engine.watch
        self.buffer = engine.heap.allocate(chunk * self.stride).address
        self.ends = array("q", bytes(layers.size))
        layers.read(0, memoryview(self.ends).cast("B"))

    def __len__(self) -> int:
        return self.states.size // self.stride

    def append(self, run: Run) -> None:
        self.states.append(memory_at(run.address, run.length * self.stride))

    def end_layers(self, ends: list[int]) -> None:
        self.layers.append(memoryview(array("q", ends).tobytes()))
        self.ends.extend(ends)

    def start_of(self, depth: int) -> int:
        """The layer being filled has a start too."""
        return self.ends[depth - 1] if depth > 0 else 0

    def read(self, first: int, count: int) -> Run:
        """A copy, which lasts until the next call."""
        count = min(count, self.chunk)
        self.states.read(first * self.stride, memory_at(self.buffer, count * self.stride))
        return Run(self.buffer, count)

    def runs(self, first: int, last: int) -> Iterator[Run]:
        for start in range(first, last, self.chunk):
            self.watch.check()
            yield self.read(start, last - start)

    def layer(self, depth: int) -> Iterator[Run]:
        end = self.ends[depth] if depth < len(self.ends) else len(self)
        return self.runs(self.start_of(depth), end)
