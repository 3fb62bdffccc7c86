"""The tables that a native search leaves: a byte for each state where possible, else a hash map."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import batched
from typing import Any

from ferryman.engines.native.codec import Codec
from ferryman.engines.native.engine import NativeEngine, Unranked
from ferryman.engines.table import ABSENT, Table
from ferryman.results import SAMPLE_SIZE
from ferryman.search.best_first import BestFirst
from ferryman.search.breadth_first import BreadthFirst
from ferryman.stores.dense import ByteMap
from ferryman.stores.freezing import compiling, freeze, kernel, thaw
from ferryman.stores.hashed import HashMap
from ferryman.stores.heap import UNRANKED, Heap

SPARSEST = 32  # bytes for each state reached, beyond which a hash map is smaller
DECODED_AT_ONCE = 1024
SLICE = 1 << 19
SCANS_BEFORE_INDEXING = 200


class PackedTable(Table):
    def __init__(self, codec: Codec, costs: Any, heap: Heap, whole: bool) -> None:
        self.codec = codec
        self.costs = costs
        self.heap = heap  # which owns the memory
        self.index: Any = None  # which may own a table that `costs` reads
        self.whole = whole
        self.search: Any = None  # kept where it is the only list of the states
        self.extremes: tuple[float, int, list[Any]] = (0, 0, [])

    def cost(self, state: Any) -> float:
        key = self.codec.find(state)
        if key < 0:
            return ABSENT
        cost = self.costs.get(key, ABSENT)
        return int(cost) if self.whole else cost

    def items(self) -> Iterator[tuple[Any, float]]:
        for some in batched(self._nodes_and_costs(), DECODED_AT_ONCE, strict=False):
            nodes, costs = zip(*some, strict=True)
            states = self.codec.decode_all(nodes)
            yield from zip(states, map(int, costs) if self.whole else costs, strict=True)

    def _nodes_and_costs(self) -> Iterator[tuple[int, float]]:
        if self.search is not None:
            return self.search.reached_costs()  # type: ignore[no-any-return]
        costs = range(int(self.extremes[0]) + 1)
        return ((node, cost) for cost in costs for node in self.costs.nodes_with(cost))

    def farthest(self) -> tuple[float, int, list[Any]]:
        return self.extremes


def packed_table(engine: NativeEngine, search: BreadthFirst | BestFirst) -> PackedTable:
    size, greatest, farthest = _extent(search)
    whole = engine.whole_costs() and (isinstance(search, BreadthFirst) or _all_whole(search))
    with compiling:
        index = engine.program.index(compact=True)
    small = whole and greatest <= ByteMap.MOST and engine.codec.key is None
    if small and index is not None and size * SPARSEST >= index.size:
        heap = Heap(engine.watch.check)
        table = PackedTable(engine.codec, ByteMap(heap, index), heap, whole)
        _fill(engine, search, freeze(table.costs))
        heap.seal()
        if heap.state == UNRANKED:
            raise Unranked
    else:
        if isinstance(search, BestFirst):
            costs = search.costs
        else:
            slot_bits = max((size * 3 // 2).bit_length(), 4)
            engine.watch.check((engine.codec.bits // 8 + 16) << slot_bits)
            costs = freeze(HashMap(engine.heap, engine.codec.width, 8, slot_bits))
            _fill(engine, search, costs)
        table = PackedTable(engine.codec, thaw(costs), engine.heap, whole)
        table.index = engine.storage.index
        table.search = search
        engine.keeps_memory = True
    table.size = size
    states = engine.states_of(_node(search, number) for number in farthest[:SAMPLE_SIZE])
    table.extremes = (int(greatest) if whole else greatest, len(farthest), states)
    return table


def _extent(search: BreadthFirst | BestFirst) -> tuple[int, float, range]:
    """How many nodes a search reached, their greatest cost, and where those that have it come."""
    if isinstance(search, BreadthFirst):
        size, layers = len(search.nodes), search.layer_sizes() or [0]
        return size, len(layers) - 1, range(size - layers[-1], size)
    size, greatest = len(search.settled), search.reached()
    first = bisect_left(range(size), greatest, key=lambda n: search.entries[search.settled[n]][2])
    return size, greatest, range(first, size)


def _node(search: BreadthFirst | BestFirst, number: int) -> Any:
    if isinstance(search, BreadthFirst):
        return search.nodes[number]
    return search.entries[search.settled[number]][0]


def _all_whole(search: BestFirst) -> bool:
    return bool(kernel(_has_whole_costs, type(search.entries))(search.entries))


def _has_whole_costs(entries: Any) -> bool:
    for _, _, cost in entries:  # noqa: SIM110 (`all` would make a larger kernel)
        if cost > 2.0**53 or cost != float(int(cost)):
            return False
    return True


def _fill(engine: NativeEngine, search: BreadthFirst | BestFirst, costs: Any) -> None:
    layered = isinstance(search, BreadthFirst)
    copy = kernel(_copy_layers if layered else _copy_settled, type(search), type(costs), int, int)
    size = len(search.nodes if isinstance(search, BreadthFirst) else search.settled)
    for first in range(0, size, SLICE):
        copy(search, costs, first, min(first + SLICE, size))
        engine.watch.check()


def _copy_layers(search: BreadthFirst, costs: Any, first: int, last: int) -> None:
    depth, layer_end = -1, 0
    for number in range(first, last):
        while number >= layer_end:
            depth += 1
            layer_end += search.layers[depth] if depth < len(search.layers) else last
        costs[search.nodes[number]] = depth


def _copy_settled(search: BestFirst, costs: Any, first: int, last: int) -> None:
    for number in range(first, last):
        node, _, cost = search.entries[search.settled[number]]
        costs[node] = cost


class PathFinder:
    """Scans the log for a state, until asked so often that an index of it would be cheaper."""

    def __init__(self, engine: NativeEngine, search: Any) -> None:
        engine.keeps_memory = True
        self.heap, self.codec, self.search = engine.heap, engine.codec, search
        self.scans = 0
        self.numbers: dict[int, int] = {}

    def __call__(self, state: Any) -> list[Any]:
        self.scans += 1
        if self.scans == SCANS_BEFORE_INDEXING:
            mask = (1 << self.codec.width.key) - 1
            self.numbers = {node & mask: n for n, node in enumerate(self.search.logged())}
        key = self.codec.find(state)
        number = self.numbers[key] if self.numbers else self.search.number_of(key)
        return [self.codec.decode(node) for node in self.search.path_to(number)]
