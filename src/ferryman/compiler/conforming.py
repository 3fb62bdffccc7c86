"""Converting a value to a given shape. What does not fit escapes, or counts as not found."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NoReturn, cast

from . import arena, flow, joining, loops, sharing
from .context import context, fail, guard
from .equality import has_own_equality
from .obstacles import Unsupported
from .operations import building, lookup, numbers, sequences, sets, tabulate
from .shapes.base import LOST, Const, Misfit, Text, Value, blank, describe
from .shapes.bits import bit, splice
from .shapes.bitset import BitSet
from .shapes.choice import Choice, Table
from .shapes.floating import Float, float_literal, to_float
from .shapes.heap import Heap
from .shapes.integer import FALSE, Int, literal
from .shapes.packed import Packed
from .shapes.piles import Piles
from .shapes.record import Record, attributes_of, comparable
from .shapes.roster import Roster
from .shapes.union import Union

MISFIT = "A state falls outside the layout inferred so far."


def require(condition: Int) -> None:
    if context.on_miss:
        context.on_miss.jump_unless(condition, Const(-1))
    else:
        guard(condition, MISFIT)


def misfit() -> NoReturn:
    require(FALSE)
    fail(MISFIT)


def pack(shape: Value, value: Value) -> Int:
    return shape.pack(conform(shape, value))


def unpack(shape: Value, code: Int) -> Value:
    """The value that a layout's code stands for, in shapes that compiled code can work on."""

    def usable(value: Value) -> Value:
        if isinstance(value, Roster):
            site = context.site, value.key
            return arena.filled(arena.shape(value.kind, [], site), value.row)
        if isinstance(value, Record):
            return value.with_parts([usable(item) for item in value.items])
        return value

    return usable(shape.unpack(code))


def find(shape: Value, value: Value, then: Callable[[Int], Int] = lambda code: code) -> Int:
    """The code of whichever of the shape's values equals this one, or -1."""
    done, outer = flow.Label(), context.on_miss
    with done:
        context.on_miss = done
        try:
            code = pack(shape, value)
        finally:
            context.on_miss = outer
        done.jump(then(code) + 0)
    return numbers.integer(done.land())


def conform(shape: Value, value: Value) -> Value:
    if shape is value or shape.key == value.key:
        return value
    if shape is LOST or isinstance(shape, Text):
        return shape
    if isinstance(value, Union) or (isinstance(value, Choice) and needs_split(shape, value)):
        return flow.split(value, lambda case: conform(shape, case), shape)
    if isinstance(shape, Union):
        return into_union(shape, value)
    if not isinstance(shape, Heap):
        value = sharing.contents(value)
    if isinstance(shape, Choice):
        return into_choice(shape, value)
    if not accepts(shape.kind, value):
        misfit()
    match shape:
        case Int():
            return into_integer(shape, value)
        case Float():
            return into_float(value)
        case Record():
            return into_record(shape, value)
        case Piles():
            return into_piles(shape, value)
        case Roster():
            return into_roster(shape, value)
        case Heap():
            return arena.copied(shape, value)
    if isinstance(value, Const | Choice):
        return shape.unpack(encoded(shape, value))
    if isinstance(shape, Packed):
        return into_packed(shape, value)
    assert isinstance(shape, BitSet)
    return into_bitset(shape, value)


def needs_split(shape: Value, value: Choice) -> bool:
    return value.kind is None and not isinstance(shape, Choice)


def accepts(kind: type, value: Value) -> bool:
    if value.kind is kind or not context.on_miss:
        return value.kind is kind
    if has_own_equality(value.kind) or has_own_equality(kind) or kind.__module__ == "fractions":
        raise Unsupported(f"This compares {describe(value)} with another type, by its own rules.")
    return comparable(kind, value.kind)


def code_or_miss(shape: Value, exact: bool, thing: Any) -> int:
    try:
        return shape.encode(thing, exact)
    except Misfit:
        return -1


def encoded(shape: Value, value: Value) -> Int:
    """Encode a value that has few possibilities, by letting Python encode each."""
    own = context.remember(("shape", shape.key), lambda: Const(shape))
    result = tabulate.table_of(code_or_miss, own, Const(not context.on_miss), value)
    code = numbers.integer(result)
    require(code >= 0)
    return code.assume(0, code.hi)


def into_choice(shape: Choice, value: Value) -> Value:
    if isinstance(value, Choice) and shape.table.starts_with(value.table):
        return Choice(shape.table, value.index)
    if isinstance(value, Choice) and value.table.starts_with(shape.table):
        if not context.on_miss and len(value.table.places) == len(value.table):
            require(value.index < len(shape.table))
            return shape.unpack(value.index)
    if isinstance(value, Choice) and shape.table.is_plain and value.table.is_plain:
        place = value.table.renumber(value.index, shape.table)  # as `encoded` would, but sooner
        require(place >= 0)
        return shape.unpack(place)
    if isinstance(value, Const | Choice):
        return shape.unpack(encoded(shape, value))
    if not context.on_miss and value.kind not in shape.table.kinds:
        misfit()
    place = lookup.position(shape.table, value, exact=not context.on_miss)
    require(place >= 0)
    return shape.unpack(place)


def into_union(shape: Union, value: Value) -> Value:
    def holds(case: Value) -> bool:
        if isinstance(case, Choice):
            return any(accepts(kind, value) for kind in case.table.kinds)
        if case.key == value.key:
            return True
        if isinstance(value, Const | Choice) and case.kind and not joining.takes_constants(case):
            return False
        named = isinstance(value, Record) and isinstance(case, Record) and case.names != value.names
        has_contents = isinstance(case, joining.STRUCTURED)
        return has_contents and not named and accepts(case.kind, value)

    tags = [i for i, case in enumerate(shape.cases) if holds(case)]
    if not tags:
        misfit()
    if len(tags) > 1 and context.on_miss:
        raise Unsupported("This looks for a value among numbers or tuples of several types.")
    cases = [conform(c, value) if i == tags[0] else blank(c) for i, c in enumerate(shape.cases)]
    return Union(cases, literal(tags[0]))


def into_integer(shape: Int, value: Value) -> Int:
    if value.kind is complex:
        value, imaginary = numbers.coordinates(value)
        require(into_float(imaginary).compare("oeq", float_literal(0.0)))
    number = numbers.number(value)
    if isinstance(number, Float):
        whole = number.apply("llvm.trunc.f64").compare("oeq", number)
        require(whole & number.is_below(float(max(-shape.lo, shape.hi, 0) + 1)))
        number = number.truncated()
    require(number.within(shape.lo, shape.hi))
    number = number.assume(shape.lo, shape.hi)
    return number.truth() if shape.kind is bool else number


def into_float(value: Value) -> Float:
    return to_float(numbers.number(value))


def into_coordinate(shape: Value, value: Value) -> Value:
    if isinstance(shape, Const):  # which every value of the shape shares
        return shape
    return into_integer(shape, value) if isinstance(shape, Int) else into_float(value)


def into_record(shape: Record, value: Value) -> Record:
    if shape.names is None:
        require(sequences.length(value).equals(len(shape.items)))
        items = [sequences.item_at(value, literal(i)) for i in range(len(shape.items))]
    elif shape.kind is complex:
        pairs = zip(shape.items, reversed(numbers.coordinates(value)), strict=True)
        return shape.with_parts([into_coordinate(*pair) for pair in pairs])
    elif isinstance(value, Record):
        if value.names != shape.names:
            misfit()
        items = list(value.items)
    else:
        if shape.kind is not range:
            names = tabulate.table_of(has_attributes, value, Const(shape.names))
            require(numbers.integer(names))
        items = [tabulate.table_of(field_of, value, Const(name)) for name in shape.names]
    return shape.with_parts([conform(*pair) for pair in zip(shape.items, items, strict=True)])


def field_of(thing: Any, name: str) -> Any:
    return attributes_of(thing)[name] if isinstance(thing, dict) else getattr(thing, name)


def has_attributes(thing: Any, names: tuple[str, ...]) -> bool:
    return tuple(attributes_of(thing)) == names


def same_codes(narrow: Value, wide: Value) -> bool:
    """Whether each value of one shape keeps its code in the other."""
    if isinstance(narrow, Int) and isinstance(wide, Int):
        return narrow.kind is wide.kind and narrow.lo == wide.lo and narrow.hi <= wide.hi
    if isinstance(narrow, Choice) and isinstance(wide, Choice):
        return wide.table.starts_with(narrow.table)
    return narrow.key == wide.key


def into_packed(shape: Packed, value: Value) -> Packed:
    length = sequences.length(value)
    require(length.within(shape.length.lo, shape.length.hi))
    length, step = length.assume(shape.length.lo, shape.length.hi), shape.step
    if isinstance(value, Packed) and value.step == step:
        if same_codes(value.item, shape.item):
            return shape.changed(value.word, length)
        if same_codes(shape.item, value.item):
            require(value.codes_below(shape.item.count))
            return shape.changed(value.word, length)

    def code_at(index: Int) -> Int:
        return pack(shape.item, sequences.item_at(value, index))

    if length.known and (isinstance(value, Record) or length.lo <= joining.SHORT):
        codes = [(code_at(literal(i)), i * step, step) for i in range(length.lo)]
        return shape.changed(splice(codes), length)

    def push(word: Int, turn: Int) -> Int:
        return word << step | code_at((length - 1 - turn).assume(0, length.hi - 1))

    return shape.changed(accumulate(shape.word, length, push), length)


def into_piles(shape: Piles, value: Value) -> Piles:
    length = sequences.length(value)
    require(length.within(shape.length.lo, shape.length.hi))
    length = length.assume(shape.length.lo, shape.length.hi)

    def push(word: Int, turn: Int) -> Int:
        row = sequences.item_at(value, (length - 1 - turn).assume(0, length.hi - 1))
        word, fits = shape.pushed(word, cast(Packed, conform(shape.row, row)))
        require(fits)
        return word.assume(0, shape.word.hi)

    if length.known:
        return shape.with_parts([reduce(push, map(literal, range(length.lo)), literal(0))])
    return shape.with_parts([accumulate(shape.word, length, push)])


def into_roster(shape: Roster, value: Value) -> Roster:
    members, row = sets.normalised(value), shape.row
    if not isinstance(members, Heap):
        members = building.in_arena(members.kind, members)
    length = sets.listed_count(members)
    require(length.within(row.length.lo, row.length.hi))
    length = length.assume(row.length.lo, row.length.hi)

    def add(word: Int, index: Int) -> Int:
        return shape.inserted(word, pack(row.item, sets.listed_member(members, index)))

    return shape.with_parts([row.changed(accumulate(row.word, length, add), length)])


def accumulate(shape: Int, turns: Int, update: Callable[[Int, Int], Int]) -> Int:
    """Fold a word over a loop, from zero. It must stay within its shape."""
    slot = object()
    context.variables[slot] = literal(0)

    def step(turn: Int) -> None:
        word = update(numbers.integer(context.variables[slot]), turn)
        context.variables[slot] = word.assume(shape.lo, shape.hi)

    loops.count_up(lambda: turns, step, {slot: shape}, budget=0)
    return numbers.integer(context.variables.pop(slot))


def into_bitset(shape: BitSet, value: Value) -> BitSet:
    universe: Table = shape.universe
    if isinstance(value, BitSet):
        if not context.on_miss:
            universe.united(value.universe)  # refuses equal members of different types
        word, complete = value.word_in(universe)
        require(complete)
        return BitSet(shape.kind, universe, word)

    def add(word: Int, index: Int) -> Int:
        return word | bit(pack(Choice(universe), sets.listed_member(value, index)))

    return BitSet(shape.kind, universe, accumulate(shape.word, sets.listed_count(value), add))
