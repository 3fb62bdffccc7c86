"""Looping over any iterable: the loop's body is a function that emits one turn."""

from collections import deque
from collections.abc import Callable, ItemsView, Iterator, KeysView, Sequence, ValuesView

from .. import arena, flow, loops, order, sharing
from ..context import context, fail, guard
from ..ir import UNROLL_BUDGET
from ..obstacles import Unsupported, writes_outside
from ..shapes.base import Const, Value, describe
from ..shapes.bits import count_bits
from ..shapes.bitset import BitSet
from ..shapes.choice import Choice
from ..shapes.heap import DATA, LENGTH, Heap
from ..shapes.integer import Int, literal
from ..shapes.record import Record
from ..shapes.references import Body, Generator, Reference
from . import attributes, building, calls, lists, numbers, operators, sequences, sets, tabulate

UNROLL_RECORDS = 4  # times the usual budget, where the items are already in registers
HASHED = set, dict, KeysView, ValuesView, ItemsView  # which must keep their size once opened


def each(items: Value, body: Body, budget: int = UNROLL_BUDGET) -> None:
    if items.kind is None:
        flow.in_each_case(items, lambda case: each(case, body, budget))
    elif isinstance(items, Generator):
        if context.variables.pop(items, None) is None:
            raise Unsupported("This iterator has been used before.", "Make it a list")
        items.run(body)
    elif method := attributes.special(items, "__iter__"):
        each(calls.call(method, [items]), body, budget)
    elif isinstance(items, Const | Choice) and not sequences.is_sequence(items):
        if issubclass(items.kind, Iterator):
            raise writes_outside("an iterator")
        each(tabulate.table_of(tuple, items), body, budget)
    elif sets.is_set(items):
        each_in_any_order(items, sets.normalised(sharing.contents(items)), body)
    elif not sequences.is_sequence(items):
        fail(f"{describe(items).capitalize()} cannot be looped over.")
    elif isinstance(inside := peek(items), Heap) and inside.site.unordered:
        each_in_any_order(items, inside, body)
    else:
        each_position(items, lambda index: body(sequences.item_at(items, index)), budget)


def opened(make: Callable[[], Value], sources: Sequence[Value]) -> Value:
    """A lazy iterator, with what Python does to its sources as soon as it is made."""

    def require_iterable(source: Value) -> None:
        if source.kind is None:
            flow.in_each_case(source, require_iterable)
        elif not (hasattr(source.kind, "__iter__") or hasattr(source.kind, "__getitem__")):
            fail(f"{describe(source).capitalize()} cannot be looped over.")

    for source in sources:
        if not all(hasattr(kind, "__iter__") for kind in attributes.kinds_of(source)):
            require_iterable(source)
    hashed = [
        s for s in sources if s.kind and issubclass(s.kind, HASHED) and not operators.is_symbolic(s)
    ]
    sizes = [sequences.length(source) for source in hashed]
    made = make()
    if not hashed:
        return made

    def run(body: Body) -> None:
        for source, size in zip(hashed, sizes, strict=True):
            guard(sequences.length(source).equals(size), "This changes size while looped over.")
        each(made, body)

    return Generator(run)


def peek(items: Value) -> Value:
    return items.contents if isinstance(items, Reference) else items


def each_position(items: Value, body: Callable[[Int], object], budget: int = UNROLL_BUDGET) -> None:
    if items.kind is deque and isinstance(items, Reference | Heap):
        queue = sharing.to_arena(items) if isinstance(items, Reference) else items
        return each_deque_position(queue, body, budget)
    inside = peek(items)
    if isinstance(inside, Record) and not all(isinstance(x, Const) for x in inside.items):
        budget *= UNROLL_RECORDS
    if isinstance(inside, Heap):
        arena.in_order(inside)
    if isinstance(items, Reference | Heap):
        loops.count_up(lambda: sequences.length(items), body, budget=budget)
    else:
        size = sequences.length(items)
        loops.count_up(lambda: size, body, budget=budget)


def each_deque_position(queue: Heap, body: Callable[[Int], object], budget: int) -> None:
    """Python refuses to go on over a deque that has changed, even if its length has not."""
    size, seal = arena.length(arena.in_order(queue)), arena.sealed(queue)

    def turn(index: Int) -> None:
        body(index)
        untouched = queue.header(LENGTH).equals(size) & arena.seal_of(queue).equals(seal)
        guard(untouched, "This deque changes while it is looped over.")

    loops.count_up(lambda: size, turn, budget=budget)


def each_in_any_order(items: Value, members: Value, body: Body) -> None:
    size = sequences.length(members)
    data = members.header(DATA) if isinstance(members, Heap) else None

    def version() -> object:
        inside = peek(items)
        return inside.site.resizings if isinstance(inside, Heap) else inside

    def turn(item: Value) -> None:
        before = version()
        body(item)
        if version() != before:
            with order.Vouched([]):
                # Only a set of one may have had members both added and taken: see `order`.
                untouched = sequences.length(items).equals(size) & (size > 1)
                if isinstance(inside := peek(items), Heap) and data is not None:
                    same_place = inside.header(DATA).equals(data)
                    untouched |= sequences.length(items).equals(size) & same_place
                guard(untouched, "This set changes while it is looped over.")

    order.in_any_order(lambda step: each_member(members, step), turn, size)


def each_member(inside: Value, body: Body) -> None:
    if isinstance(inside, Heap):
        heap, size = inside, arena.length(inside)

        def checked_turn(index: Int) -> None:
            body(arena.get(heap, index))

        loops.count_up(lambda: size, checked_turn, budget=0)
        return
    assert isinstance(inside, BitSet)
    universe, left, done = inside.universe, object(), flow.Label()
    context.variables[left] = inside.word

    def turn(_: Int) -> None:
        word = numbers.integer(context.variables[left])
        done.jump_unless(word.truth())
        context.variables[left] = (word & word - 1).assume(0, word.hi)
        body(universe.pick(count_bits("cttz", word)))

    with done:
        if len(universe):
            loops.repeat(turn, {left: Int("", 0, inside.word.hi)}, len(universe))
    done.land()
    del context.variables[left]


def collected(items: Value) -> Value:
    """A sequence of the items: the value itself if it is one, and otherwise a new list."""
    if sequences.is_sequence(items) and not attributes.has_own(items, "__iter__"):
        return items
    made = lists.new_list([])
    each(items, lambda item: lists.append(made, item))
    return made


def unpack(items: Value, count: int, starred: int | None = None) -> list[Value]:
    """The values for an assignment to several names, one of which may be starred."""
    if items.kind is None:
        made = flow.split(items, lambda case: Record(tuple, unpack(case, count, starred)))
        return list(made.parts)
    items = collected(items)
    size, reason = sequences.length(items), "There are too many or too few values to unpack."
    if starred is None:
        guard(size.equals(count), reason)
        if count == 1 and isinstance(inside := peek(items), Heap):
            return [arena.get(inside, literal(0))]
        return [sequences.item_at(items, literal(i)) for i in range(count)]
    guard(size >= count - 1, reason)
    after = count - 1 - starred
    ends = Const(starred), Const(-after or None), Const(None)
    return [
        *[sequences.item_at(items, literal(i)) for i in range(starred)],
        building.sliced(building.retyped(list, items), *ends),
        *[sequences.item_at(items, (size - i).assume(0, size.hi)) for i in range(after, 0, -1)],
    ]


def spread(items: Value) -> list[Value]:
    """The items of a sequence whose length is known."""
    items = collected(items)
    size = sequences.length(items)
    if not size.known:
        context.retry_unrolled()
        raise Unsupported("The number of items here is not known while compiling.")
    return unpack(items, size.lo)
