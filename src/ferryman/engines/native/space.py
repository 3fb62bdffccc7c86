"""A problem as native searches see it: calls to its routines, which fall back on services."""

from collections.abc import Iterator
from typing import Any

from ferryman.compiler.intrinsics import call, load, load_float, store, store_float
from ferryman.engines.native.codec import Codec
from ferryman.engines.native.escapes import Escapes
from ferryman.engines.native.routines import Expansion, Routine
from ferryman.stores.heap import Heap
from ferryman.stores.lists import Nodes, Records

FIRST_ROOM = 256  # successors of one state; an escape makes more


class Caller:
    """Calls one routine. The node goes in a cell, where the audit can find the latest."""

    def __init__(self, heap: Heap, codec: Codec, routine: Routine, escapes: Escapes) -> None:
        def interpret(caller: Caller, result: int) -> int:
            node = load(caller.cell, caller.BITS)
            return caller.accept(escapes.answer(routine, node, result))

        self.BITS = codec.bits
        self.routine: Any = routine.compiled
        self.cell = heap.allocate(codec.bits // 8 + 8).address
        self.interpret: Any = heap.service(interpret)
        escapes.follow(routine, self.cell)

    def ask(self, node: int) -> int:
        store(self.cell, self.BITS, node)
        result = call(self.routine, self.cell)
        return result if result >= 0 else call(self.interpret, result)

    def accept(self, answer: Any) -> int:
        """Leave the interpreter's answer as the routine would have."""
        raise NotImplementedError


class TestedGoals(Caller):
    def __contains__(self, node: int) -> bool:
        return self.ask(node) > 0

    def accept(self, answer: int) -> int:
        return answer

    def prefetch(self, node: int) -> None:
        pass


class ListedGoals:
    """The keys of the goal states, sorted."""

    def __init__(self, heap: Heap, codec: Codec, keys: list[int]) -> None:
        self.BITS, self.KEY_BITS = codec.bits, codec.width.key
        data = b"".join(key.to_bytes(codec.bits // 8, "little") for key in sorted(keys))
        block = heap.allocate(len(data))
        block.memory.write(data)
        self.address, self.count = block.address, len(keys)

    def __contains__(self, node: int) -> bool:
        key = node & (1 << self.KEY_BITS) - 1
        low, high = 0, self.count
        while low < high:
            middle = low + high >> 1
            goal = load(self.address + self.BITS // 8 * middle, self.BITS)
            if goal == key:
                return True
            low, high = (middle + 1, high) if goal < key else (low, middle)
        return False

    def prefetch(self, node: int) -> None:
        pass


class Estimator(Caller):
    def estimate(self, node: int) -> float:
        self.ask(node)
        return load_float(self.cell + self.BITS // 8)

    def accept(self, answer: float) -> int:
        store_float(self.cell + self.BITS // 8, answer)
        return 0


class Expander(Caller):
    """Gathers successors in `found`. As an iterable, it gives one node's with their costs."""

    def __init__(self, heap: Heap, codec: Codec, routine: Expansion, escapes: Escapes) -> None:
        super().__init__(heap, codec, routine, escapes)
        self.WEIGHTED = routine.moves.weighted
        self.found = Nodes(heap, codec.width)
        self.costs = Records(heap, 8)
        self.room = FIRST_ROOM
        self.alarm = heap.alarm

    def gather(self, node: int) -> int:
        """Add a node's successors to those found, and say how many it has."""
        found = self.found
        if load(self.alarm, 64) or not found.reserve(self.room):
            return 0
        store(self.cell, self.BITS, node)
        count = call(self.routine, self.cell, found.at(found.length), self.costs.address, self.room)
        if count < 0:
            count = max(call(self.interpret, count), 0)
        found.length += count
        return count

    def accept(self, answer: list[tuple[int, float]]) -> int:
        room = max(self.room, 2 * len(answer))
        if not (self.found.reserve(room) and self.costs.reserve(room)):
            raise MemoryError
        self.room = room
        for number, (child, cost) in enumerate(answer):
            store(self.found.at(self.found.length + number), self.BITS, child)
            if self.WEIGHTED:
                store_float(self.costs.at(number), cost)
        return len(answer)

    def __len__(self) -> int:
        return self.found.length

    def __iter__(self) -> Iterator[tuple[int, float]]:
        for number in range(self.found.length):
            yield self.found[number], load_float(self.costs.at(number)) if self.WEIGHTED else 1.0


class PackedSpace:
    def __init__(
        self,
        backward: bool,
        starts: Nodes,
        expander: Expander,
        goals: Any,
        estimator: Estimator | None,
    ) -> None:
        self.backward = backward
        self.starts = starts
        self.expander = expander
        self.goals = goals
        if estimator is not None:
            self.estimator = estimator

    def children(self, node: int) -> Nodes:
        return self.edges(node).found

    def edges(self, node: int) -> Expander:
        self.expander.found.clear()
        self.expander.gather(node)
        return self.expander

    def estimate(self, node: int) -> float:
        return self.estimator.estimate(node)
