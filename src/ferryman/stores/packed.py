"""The native engine's stores, each standing in for one of `plain`."""

from itertools import islice

from ferryman.stores.dense import BitSet, Dense, FloatMap
from ferryman.stores.hashed import HashMap, HashSet, HashTable
from ferryman.stores.heap import Heap
from ferryman.stores.indexes import Index
from ferryman.stores.lists import Edges, Entries, Nodes, Numbers, Width
from ferryman.stores.parents import Parents
from ferryman.stores.path import Path
from ferryman.stores.run_queue import RunQueue

# How to begin a search that may be small, and one known to be large.
FIRST_SLOT_BITS = {False: 13, True: 18}
FIRST_BITMAP_SIZE = {False: 1 << 21, True: 1 << 26}
FIRST_ARRAY_SIZE = {False: 0, True: 1 << 22}

WORTH_A_RESTART = {BitSet: 1 << 26, FloatMap: 1 << 23}  # bytes of hash table
# Only the pages touched take memory, and where states are like the cells of a grid those are few.
LARGEST_SPARSE: dict[type, int] = {BitSet: 1 << 36, FloatMap: 1 << 33}
# For each state: a few times what a hash table takes.
MOST_SPARSE_BYTES: dict[type, int] = {BitSet: 24, FloatMap: 80}
SPARSE_ALLOWANCE = 1 << 25  # bytes
COSTS_IN_A_PAGE = 512
DENSE_ENOUGH = 0.2  # the share of a page in use at which an array is as small as a hash table


class Outgrown(Exception):
    """A hash table has become so large that a dense store of this kind would serve better."""

    def __init__(self, kind: type, sparse: bool) -> None:
        self.kind = kind
        self.sparse = sparse


class Scattered(Exception):
    """The states are too far apart for a sparse store."""


class PackedStorage:
    PACKED = True

    def __init__(self, heap: Heap, width: Width, index: Index | None, large: bool) -> None:
        self.heap, self.width, self.index = heap, width, index
        self.large = large
        self.slot_bits = FIRST_SLOT_BITS[large]
        sizes = {BitSet: FIRST_BITMAP_SIZE[large], FloatMap: FIRST_ARRAY_SIZE[large]}
        self.dense: set[type] = {kind for kind in sizes if index and index.size <= sizes[kind]}
        self.sparse: set[type] = set()  # kinds to be dense all the same, though they are vast
        self.may_be_sparse = True
        self._sparse_stores: list[Dense] = []
        self._hashed: HashTable | None = None

    def cost(self, value: float) -> float:
        return float(value)

    def nodes(self) -> Nodes:
        return Nodes(self.heap, self.width)

    def numbers(self, small: bool = False) -> Numbers:
        return Numbers(self.heap, 32 if small else 64)

    def edges(self) -> Edges:
        return Edges(self.heap, self.width)

    def entries(self) -> Entries:
        return Entries(self.heap, self.width)

    def parents(self) -> Parents:
        return Parents(self.heap)

    def node_set(self) -> BitSet | HashTable:
        if (bitmap := self._dense_store(BitSet)) is not None:
            return bitmap
        self._hashed = HashSet(self.heap, self.width, 0, self.slot_bits, self._consider_bitmap)
        return self._hashed

    def node_map(self) -> FloatMap | HashTable:
        if (array := self._dense_store(FloatMap)) is not None:
            return array
        self._hashed = HashMap(self.heap, self.width, 8, self.slot_bits, self._consider_array)
        return self._hashed

    def path(self) -> Path:
        return Path(self.heap, self.width)

    def queue(self) -> RunQueue:
        return RunQueue(self.heap)

    def expect_growth(self) -> None:
        """Compile now, while other code is still with LLVM, what a large search will soon need."""
        if self.large and self._hashed is not None:
            self._hashed.mover()

    def is_scattered(self, states: int, allowance: float = SPARSE_ALLOWANCE) -> bool:
        """Whether sparse stores have taken far more memory than hash tables would have."""
        stores = self._sparse_stores
        fair = states * sum(MOST_SPARSE_BYTES[kind] for kind in set(map(type, stores)))
        return sum(store.touched() for store in stores) > fair + allowance

    def _dense_store[S: (BitSet, FloatMap)](self, kind: type[S]) -> S | None:
        if self.index is not None and kind in self.dense:
            return kind(self.heap, self.index)
        if self.index is None or kind not in self.sparse or not self._has_addresses_for(kind):
            return None
        try:
            store = kind(self.heap, self.index, sparse=True)
        except MemoryError:  # the system limits addresses too
            raise Scattered from None
        self._sparse_stores.append(store)
        return store

    def _has_addresses_for(self, kind: type) -> bool:
        return bool(self.may_be_sparse and self.index and self.index.size <= LARGEST_SPARSE[kind])

    def _consider_bitmap(self, table: HashTable, table_bytes: int) -> None:
        if self.index is None or self.index.size // 8 > 1.5 * table_bytes:
            return
        if self.index.size <= FIRST_BITMAP_SIZE[True] or table_bytes >= WORTH_A_RESTART[BitSet]:
            raise Outgrown(BitSet, sparse=False)

    def _consider_array(self, table: HashTable, table_bytes: int) -> None:
        """See how full the pages of an array would be, by looking for some nodes' page-mates."""
        index = self.index
        worthwhile = table_bytes >= WORTH_A_RESTART[FloatMap]
        if index is None or not worthwhile or not self._has_addresses_for(FloatMap):
            return
        ranks = [index.rank(key) for key in islice(table.keys(), 128)]
        mates = [rank ^ (1 + 73 * turn) % COSTS_IN_A_PAGE for turn, rank in enumerate(ranks)]
        present = sum(0 <= mate < index.size and index.code_at(mate) in table for mate in mates)
        if present >= DENSE_ENOUGH * len(mates):
            raise Outgrown(FloatMap, sparse=True)
