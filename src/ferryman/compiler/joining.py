"""The least shape that holds the values of two others."""

from collections.abc import Hashable, Iterable, Sequence
from functools import reduce
from numbers import Number
from typing import Any

from . import arena, sharing
from .equality import compares_by_fields, has_own_equality
from .shapes import packed
from .shapes.base import LOST, Const, Text, Value
from .shapes.bitset import MOST_MEMBERS, BitSet
from .shapes.choice import Choice, Table, as_choice, things_of
from .shapes.floating import EXACT, Float
from .shapes.heap import LONGEST, Heap
from .shapes.integer import HIGHEST, LOWEST, Int, hull, literal
from .shapes.packed import Packed
from .shapes.record import Record, attributes_of, comparable, instance
from .shapes.references import Reference
from .shapes.union import Union

SHORT = 16  # a sequence up to this long may live in a register for each item
STRUCTURED = (Int, Float, Record, Packed, Heap, BitSet, Text)


def join_all(values: Iterable[Value], site: Hashable) -> Value:
    values = list(values)
    if all(isinstance(value, Const) for value in values) and len({v.key for v in values}) > 1:
        return shape_of([things_of(value)[0] for value in values])
    return reduce(lambda a, b: join(a, b, site), values[1:], values[0].loosened())


def join(a: Value, b: Value, site: Hashable) -> Value:
    if a is b or a.key == b.key:
        return a.loosened()
    if isinstance(a, Int) and isinstance(b, Int) and a.kind is b.kind:
        return hull(a, b)
    if a is LOST or b is LOST:
        return LOST
    groups: dict[Hashable, Value] = {}
    symbols: Table | None = None
    for case in (*cases_of(a), *cases_of(b)):
        if isinstance(case, Const | Choice):
            table = as_choice(case).table.distinct()
            symbols = symbols.extended(table) if symbols else table
        else:
            group = family(case)
            groups[group] = join_kin(groups[group], case, site) if group in groups else case
    for group, case in groups.items():
        if symbols and case.kind in symbols.kinds and takes_constants(case):
            own = [thing for thing in symbols.things if type(thing) is case.kind]
            groups[group] = join_kin(case, structure(own, site), site)
            others = [thing for thing in symbols.things if type(thing) is not case.kind]
            symbols = Table(others) if others else None
    cases = [*groups.values(), *([table_shape(symbols)] if symbols else [])]
    return (cases[0] if len(cases) == 1 else Union(cases)).loosened()


def cases_of(value: Value) -> Sequence[Value]:
    return value.cases if isinstance(value, Union) else (value,)


def family(value: Value) -> Hashable:
    """Values of one family join into one shape; others make a union."""
    if isinstance(value, Record) and value.names is not None:
        return value.kind, value.names
    if isinstance(value, STRUCTURED):
        return value.kind
    return value.key


def takes_constants(case: Value) -> bool:
    """Whether a constant of the same type may be taken apart, and so lose its identity."""
    kind = case.kind
    if isinstance(case, Reference):
        return False
    by_fields = isinstance(case, Record) and compares_by_fields(kind, case.names)
    return by_fields or issubclass(kind, (*sharing.IMMUTABLE, Number))


def table_shape(table: Table) -> Value:
    if table.kinds in ({int}, {bool}):
        return Int("", int(min(table.things)), int(max(table.things)), type(table.things[0]))
    return Float("") if table.kinds == {float} else Choice(table.distinct())


def shape_of(things: Sequence[Any]) -> Value:
    return table_shape(Table(things))


def generalised(value: Value) -> Value:
    """The shape of a value with its constants in registers, so that it can grow in place."""
    if isinstance(value, Const | Choice):
        return table_shape(as_choice(value).table)
    if isinstance(value, Record):
        return value.with_parts([generalised(item) for item in value.items])
    return value.loosened()


def structure(things: Sequence[Any], site: Hashable) -> Value:
    """A shape for the insides of constants that share a type."""
    kind = type(things[0])
    if kind is complex:
        parts = {"real": [z.real for z in things], "imag": [z.imag for z in things]}
        return instance(complex, {name: coordinate_shape(xs) for name, xs in parts.items()})
    if kind is range:
        names = "start", "stop", "step"
        return instance(range, {n: shape_of([getattr(r, n) for r in things]) for n in names})
    if issubclass(kind, set | frozenset):
        return set_shape(kind, Table([]).united(Table([m for s in things for m in s])), site)
    if issubclass(kind, tuple | list | str | bytes):
        lengths = set(map(len, things))
        if len(lengths) == 1 and min(lengths) <= SHORT:
            return Record(kind, [shape_of(column) for column in zip(*things, strict=True)])
        items = shape_of([item for thing in things for item in thing])
        return sequence_shape(kind, [items], Int("", min(lengths), max(lengths)), site)
    if issubclass(kind, int | float):
        return shape_of(things)
    rows = [attributes_of(thing) for thing in things]
    return instance(kind, {name: shape_of([row.get(name) for row in rows]) for name in rows[0]})


def coordinate_shape(numbers: Sequence[float]) -> Value:
    whole = all(abs(x) < EXACT and x == int(x) for x in numbers)
    return Int("", int(min(numbers)), int(max(numbers))) if whole else Float("")


def set_shape(kind: type, universe: Table, site: Hashable) -> Value:
    if len(universe) <= MOST_MEMBERS and is_packable(Choice(universe)):
        return BitSet(kind, universe)
    return arena.shape(kind, [table_shape(universe)], site)


def is_packable(shape: Value) -> bool:
    """Whether the shape's values have codes that are equal exactly when the values are."""
    match shape:
        case Int() | Packed() | BitSet():
            return True
        case Choice(table=table):
            try:
                return len(table.equals) == len(table)
            except TypeError:
                return False
        case Record(kind=kind, items=items):
            plain = issubclass(kind, tuple | str | bytes | complex) and not has_own_equality(kind)
            return (plain or compares_by_fields(kind, shape.names)) and all(map(is_packable, items))
        case Union(cases=cases):
            kinds = [
                k for c in cases for k in (c.table.kinds if isinstance(c, Choice) else [c.kind])
            ]
            distinct = not any(
                comparable(a, b) for i, a in enumerate(kinds) for b in kinds[:i] if a and b
            )
            return distinct and all(map(is_packable, cases))
    return False


def packed_shape(kind: type, items: Sequence[Value], length: Int, site: Hashable) -> Packed | None:
    if not items:
        return None
    item = generalised(join_all(items, (site, "item")))
    if is_packable(item) and max(item.bits, 1) * length.hi <= packed.most_bits() and item.bits < 64:
        return Packed(kind, item, length)
    return None


def sequence_shape(kind: type, items: Sequence[Value], length: Int, site: Hashable) -> Value:
    resized = not length.known and not issubclass(kind, tuple | str | bytes)
    small = None if resized else packed_shape(kind, items, length, site)
    return small or arena.shape(kind, items, site)


def length_of(shape: Value) -> Int:
    if isinstance(shape, Record):
        return literal(len(shape.items))
    return shape.length if isinstance(shape, Packed) else Int("", 0, LONGEST)


def item_shapes(shape: Value) -> Sequence[Value]:
    match shape:
        case Record():
            return shape.items
        case Packed():
            return [shape.item]
        case BitSet():
            return [table_shape(shape.universe)] if len(shape.universe) else []
        case Heap():
            item = arena.observe(shape.site)
            return [] if item is None else [item]
    raise TypeError(shape)


def join_kin(a: Value, b: Value, site: Hashable) -> Value:
    """Join two shapes of one family."""
    if a.key == b.key:
        return a
    if isinstance(a, Text) or isinstance(b, Text):
        return Text(frozenset().union(*[x.sites for x in (a, b) if isinstance(x, Text)]))
    if isinstance(a, Int) and isinstance(b, Int):
        return hull(a, b)
    if isinstance(a, Heap) and isinstance(b, Heap):
        return Heap(a.kind, arena.unite(a.site, b.site))
    if isinstance(a, Heap) or isinstance(b, Heap):
        heap, other = (a, b) if isinstance(a, Heap) else (b, a)
        assert isinstance(heap, Heap)
        for item in item_shapes(other):
            arena.admit(heap.site, item)
        return heap
    if isinstance(a, BitSet) and isinstance(b, BitSet):
        return set_shape(a.kind, a.universe.united(b.universe), site)
    if isinstance(a, Record) and isinstance(b, Record) and len(a.items) == len(b.items):
        pairs = list(enumerate(zip(a.items, b.items, strict=True)))
        if a.kind is complex and any(float in (x.kind, y.kind) for _, (x, y) in pairs):
            return a.with_parts([Float(""), Float("")])
        return a.with_parts([join(x, y, (site, i)) for i, (x, y) in pairs])
    length = hull(length_of(a), length_of(b))
    packed_first = (a, b) if isinstance(a, Packed) else (b, a)
    items = [item for shape in packed_first for item in item_shapes(shape)]
    shape = sequence_shape(a.kind, items, length, site) if not length.known else None
    shape = shape or packed_shape(a.kind, items, length, site)
    if length.known and length.lo <= SHORT:
        old = packed_first[0]
        assert isinstance(old, Packed)
        if not isinstance(shape, Packed) or shape.step > old.step:
            return join_kin(unrolled(a), unrolled(b), site)
    return shape or arena.shape(a.kind, items, site)


def unrolled(shape: Value) -> Value:
    return (
        Record(shape.kind, [shape.item] * shape.length.lo) if isinstance(shape, Packed) else shape
    )


def guess_growth(before: Value, after: Value, site: Hashable, slot: Any) -> Value:
    """A first shape for what a loop changes. Counters need not be seen to grow twice."""
    is_counter = type(slot) is tuple and slot[1] in slot[0].routine.counters
    if is_counter and before.kind is int and after.kind is int:
        return widened(generalised(before), join(before, after, site), site)
    return after


def taken_apart(shape: Value, site: Hashable) -> Value:
    """A shape for the insides of symbols, such as a position that began as a constant."""
    if isinstance(shape, Choice) and shape.kind in (complex, tuple, str):
        return structure(shape.table.things, site)
    return shape


def widened(old: Value, new: Value, site: Hashable) -> Value:
    """A generous shape, for one that may otherwise grow for ever."""
    if old.key == new.key or type(old) is not type(new):
        return new
    if isinstance(old, Int) and isinstance(new, Int) and new.kind is int:
        top = HIGHEST if new.lo < 0 or new.hi <= HIGHEST else (1 << new.width) - 1
        top = max(top, (1 << new.width - 1) - 1)
        lo = min(LOWEST, ~top) if new.lo < min(old.lo, -1) else min(new.lo, 0)
        return Int("", lo, top if new.hi > old.hi else new.hi, open=True)
    if isinstance(old, Packed) and isinstance(new, Packed):
        item = widened(old.item, new.item, site)
        if new.length.hi > old.length.hi:
            return arena.shape(new.kind, [item], site)
        length = new.length if new.length.known else Int("", 0, new.length.hi)
        return sequence_shape(new.kind, [item], length, site)
    if isinstance(new, Record | Union) and len(old.parts) == len(new.parts):
        pairs = enumerate(zip(old.parts, new.parts, strict=True))
        return new.with_parts([widened(x, y, (site, i)) for i, (x, y) in pairs])
    return new
