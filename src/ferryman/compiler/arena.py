"""Making, reading and growing collections in the arena, and learning the shape of their items."""

from collections.abc import Hashable, Sequence

from . import conforming, flow, joining, loops, order, sharing
from .context import context, fail
from .ir import ir
from .operations import iteration, sequences
from .shapes.base import NONE, Value, leaves
from .shapes.bits import mask
from .shapes.choice import Choice, simplified
from .shapes.heap import CAPACITY, DATA, HEADER_BYTES, INDEX, LENGTH, Heap, Site
from .shapes.integer import Int, literal, maximum, select
from .shapes.memory import allocate, copy_memory, load_integer, offset_by, store_integer
from .shapes.record import Record

FIRST_CAPACITY = 16
LONG = 256
GROWTHS_BEFORE_WIDENING = 3


def shape(kind: type, items: Sequence[Value], name: Hashable) -> Heap:
    site = context.remember(("site", name, kind), Site).root
    if issubclass(kind, set | frozenset):
        site.lose_order()
    for item in items:
        admit(site, item)
    return Heap(kind, site)


def observe(site: Site) -> Value | None:
    site.read_in = context.passes
    return site.item


def admit(site: Site, item: Value) -> Value:
    """Grow the site's item shape to hold this item too."""
    old, new = site.item, joining.generalised(item)
    if old is not None:
        new = joining.join(old, new, (site, "item"))
        if new.key == old.key:
            return old
    if site.read_in is context.passes:
        context.stable = False
        site.growths += 1
        if old is not None and site.growths >= GROWTHS_BEFORE_WIDENING:
            new = joining.widened(old, new, (site, "item"))
    elif site.written_in is context.passes and not same_format(old, new):
        context.stable = False
    site.root.item = new
    return new


def same_format(old: Value | None, new: Value) -> bool:
    """Whether what was stored under one shape reads back rightly under the other."""
    if old is None:
        return len(leaves(new)) <= 1 and all(leaf.llvm_type == "i64" for leaf in leaves(new))
    if old.key == new.key:
        return True
    if isinstance(old, Int) and isinstance(new, Int):
        return old.width == new.width
    if isinstance(old, Choice) and isinstance(new, Choice):
        return new.table.starts_with(old.table)
    if isinstance(old, Record) and isinstance(new, Record) and len(old.items) == len(new.items):
        return all(map(same_format, old.items, new.items, strict=True))
    return False


def unite(a: Site, b: Site) -> Site:
    if a is not b:
        b.merged_into = a
        a.unordered |= b.unordered
        if b.item is not None:
            admit(a, b.item)
        context.stable = False
    return a


def create(shape: Heap, capacity: Int) -> Heap:
    site, capacity = shape.site, maximum(capacity, literal(FIRST_CAPACITY))
    # Before its first item is known, room is made by the first append.
    room = capacity if site.item is not None else literal(0)
    heap = Heap(shape.kind, site, allocate(room * shape.stride + HEADER_BYTES))
    heap.set_header(LENGTH, literal(0))
    heap.set_header(CAPACITY, room)
    heap.set_header(INDEX, literal(0))
    heap.set_header(DATA, offset_by(heap.address, HEADER_BYTES))
    if site.item is not None:
        site.written_in = context.passes
    for loop in context.unordered:
        loop.fresh.add(site)
    return heap


def copied(shape: Heap, source: Value) -> Heap:
    """A collection of this shape with the source's items: the source itself if it can be."""
    if isinstance(source, Heap) and source.site is shape.site:
        return source
    return filled(shape, source)


def filled(shape: Heap, *sources: Value) -> Heap:
    sources = tuple(map(sharing.contents, sources))
    for source in sources:
        if isinstance(source, Record):
            for item in source.items:
                admit(shape.site, sharing.settled(item))
    heap = create(shape, sum(map(sequences.length, sources), literal(0)))
    for source in sources:
        iteration.each(source, lambda item: append(heap, item, roomy=True), budget=100)
    return heap


def repeated(shape: Heap, item: Value, times: Int) -> Heap:
    item_shape, item = prepared(shape.site, item)
    heap = create(shape, times)
    data = heap.header(DATA)
    loops.count_up(lambda: times, lambda i: heap.write(item_shape, i, item, data), budget=0)
    heap.set_header(LENGTH, times)
    return heap


def append(heap: Heap, item: Value, roomy: bool = False) -> None:
    """Add an item. A `roomy` collection was made large enough, once its items' shape is known."""
    site = heap.site
    if roomy and site.item is None:
        context.stable = False
    item_shape, item = prepared(site, item)
    order.note(site, order.APPEND)
    site.may_be_long |= not roomy and (context.turns > LONG or ir.block.function != "@entry")
    length = heap.header(LENGTH)
    if not roomy:
        flow.branch(length < heap.header(CAPACITY), lambda: NONE, lambda: grow(heap, length))
    heap.write(item_shape, length, item)
    heap.set_header(LENGTH, length + 1)


def grow(heap: Heap, length: Int) -> Value:
    capacity = length * 2 + FIRST_CAPACITY
    data = allocate(capacity * heap.stride)
    copy_memory(data, heap.header(DATA), length * heap.stride)
    heap.set_header(DATA, data)
    heap.set_header(CAPACITY, capacity)
    return NONE


def prepared(site: Site, item: Value) -> tuple[Value, Value]:
    item = sharing.settled(item, strictly=True)
    item_shape = admit(site, item)
    site.written_in = context.passes
    return item_shape, conforming.conform(item_shape, item)


def put(heap: Heap, index: Int, item: Value) -> None:
    in_order(heap)
    order.note_write(heap.site, item)
    item_shape, item = prepared(heap.site, item)
    heap.write(item_shape, index, item)


def get(heap: Heap, index: Int) -> Value:
    order.note(heap.site, order.READ)
    item_shape = observe(heap.site)
    if item_shape is None:
        fail("This takes an item from an empty list.")
    return simplified(heap.read(item_shape, index))


def length(heap: Heap) -> Int:
    order.note(heap.site, order.READ)
    return heap.header(LENGTH)


def in_order(heap: Heap) -> Heap:
    """The collection, for a use in which the order of its items matters."""
    if heap.site.unordered:
        order.require_one_order(heap.header(LENGTH))
    heap.site.ordered_in = context.passes
    return heap


def seal_of(heap: Heap) -> Int:
    """A deque has no hash index, so that word holds a seal. Removing or refilling clears it."""
    return load_integer(offset_by(heap.address, INDEX), 64)


def sealed(heap: Heap) -> Int:
    """Keep an outer loop's seal, or else set one that no other loop has."""
    old, fresh = seal_of(heap), allocate(literal(8)) & mask(64)
    seal = select(old.truth(), old, fresh)
    store_integer(offset_by(heap.address, INDEX), 64, seal)
    return seal


def keep_between(heap: Heap, start: Int, stop: Int) -> None:
    """Drop items from both ends, in constant time."""
    order.note(heap.site, order.WRITE)
    if not start.known or start.lo:
        heap.site.written_in = context.passes
        heap.set_header(DATA, heap.place(start))
        heap.set_header(CAPACITY, heap.header(CAPACITY) - start)
    heap.set_header(LENGTH, stop - start)
    heap.set_header(INDEX, literal(0))


def replace_items(heap: Heap, source: Value) -> None:
    order.note(heap.site, order.WRITE)
    copy_memory(heap.address, filled(heap, source).address, literal(HEADER_BYTES))
