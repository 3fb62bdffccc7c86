"""Inferring the shape of states from samples, with room for what is still growing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from enum import Enum
from functools import cache
from itertools import chain
from typing import Any

from ..errors import NotCompilable
from .equality import compares_by_fields, has_own_equality
from .evidence import (
    FEW_SYMBOLS,
    SELDOM,
    are_alike,
    are_only_items,
    are_symbols,
    holds_a_list_twice,
    is_growing,
    keep_coming,
)
from .fingerprint import Survey, is_library
from .neighbours import with_neighbours
from .piling import WORD, piled
from .shapes.base import Value, leaves
from .shapes.bitset import MOST_MEMBERS, BitSet
from .shapes.choice import Choice, Table, same_types
from .shapes.floating import EXACT, Float
from .shapes.integer import Int
from .shapes.packed import Packed
from .shapes.record import Record, attributes_of, comparable, instance
from .shapes.roster import Roster
from .shapes.union import Union

MOST_STATE_BITS = 4096
MOST_DEPTH = 12
SHORT, SMALL_ITEM = 16, 8  # a tuple of more items, or of items with so few bits, stays packed
LONG_TUPLE = 4  # from here, items of one type are taken for a row of like things
VALUE_MODULES = "numpy", "datetime", "decimal"  # their few values are tabulated
MOST_FLAGS = 1023
DENSE_BITS = 30
WIDE_SET = 512  # possible members, from which listing the actual ones may be better
MOST_LISTED = 64
PLAINER = "Use a tuple, string or frozen dataclass"


class Inference:
    """Samples come in the order met, so the first half shows how much a field is still growing."""

    def __init__(self, generosity: int, slack: int, objects: Callable[[], list[Any]]) -> None:
        self.generosity = generosity
        self.slack = slack  # extra bits for each integer that is still growing
        self.objects = objects  # all that the user's function and the start can reach
        self.saw_growth = False
        self.may_list_sets = True

    @contextmanager
    def enclosed(self) -> Iterator[None]:
        """For the insides of rows and unions, which are unpacked too piecemeal for a roster."""
        before, self.may_list_sets = self.may_list_sets, False
        try:
            yield
        finally:
            self.may_list_sets = before

    def shape(self, things: Sequence[Any], name: str, depth: int = 0) -> Value:
        if depth > MOST_DEPTH:
            raise refusal(name, "nests ever deeper", "Keep a flat tuple instead")
        kinds = sorted(set(map(type, things)), key=lambda kind: kind.__qualname__)
        if len(kinds) == 1:
            shape = self.of_kind(kinds[0], things, name, depth)
            return self.as_symbols(things) or shape if depth and shape.bits >= WORD else shape
        groups = {kind: [t for t in things if type(t) is kind] for kind in kinds}
        if any(comparable(a, b) for i, a in enumerate(kinds) for b in kinds[:i]):
            if all(issubclass(k, int | float | str) or is_symbol(k) for k in kinds):
                symbols = Table(things).distinct()
                if len(symbols.equals) == len(symbols) <= 4 * FEW_SYMBOLS:
                    return Choice(in_order(symbols.things))
            mixture = " and ".join(kind.__name__ for kind in kinds)
            raise refusal(name, f"mixes {mixture}, which can be equal", "Stick to one type there")
        with self.enclosed():
            cases = [self.of_kind(kind, own, name, depth) for kind, own in groups.items()]
        small = [c for c in cases if isinstance(c, Choice) or (c.kind is bool)]
        if len(small) > 1:
            members = [case.decode(code) for case in small for code in range(case.count)]
            cases = [*[case for case in cases if case not in small], Choice(Table(members))]
        return cases[0] if len(cases) == 1 else Union(cases)

    def as_symbols(self, things: Sequence[Any]) -> Value | None:
        """A table, for bulky values that turn out to be few, such as places with coordinates."""
        if self.generosity > 1 or not isinstance(things[0], float | tuple):
            return None
        try:
            early, distinct = set(things[: len(things) // 2]), set(things)
        except TypeError:
            return None
        settled = len(early) == len(distinct) <= min(FEW_SYMBOLS, len(things) // 8)
        return Choice(in_order(list(distinct))) if settled else None

    def of_kind(self, kind: Any, things: Sequence[Any], name: str, depth: int) -> Value:
        if kind is bool:
            return Int("", 0, 1, bool)
        if kind is int:
            return self.integer(things, pooled="…" in name)
        if kind is float:
            if any(x != x for x in things):
                raise refusal(name, "holds a NaN, which is not equal to itself", "Use None")
            return Float("")
        if kind is complex:
            parts = {"real": [z.real for z in things], "imag": [z.imag for z in things]}
            return instance(complex, {part: self.coordinate(xs) for part, xs in parts.items()})
        if issubclass(kind, Enum):
            flags = getattr(kind, "_flag_mask_", 0)
            if flags > MOST_FLAGS and self.generosity:
                raise refusal(name, "mixes many flags", "Use an integer or a frozenset")
            mixtures = [
                kind(n) for n in range(min(flags, MOST_FLAGS) + 1) if flags and n & flags == n
            ]
            return Choice(Table([*mixtures, *kind, *things]).distinct())
        if is_symbol(kind) and not is_library(kind) and (self.generosity or keep_coming(things)):
            kin = [thing for thing in self.objects() if type(thing) is kind]
            return Choice(in_order(list(dict.fromkeys([*kin, *things]))))
        if is_symbol(kind) or (kind is str and are_symbols(things, self.generosity)):
            return Choice(in_order(list(dict.fromkeys(things))))
        if kind in (set, frozenset):
            return self.set(kind, things, name)
        if kind in (dict, defaultdict, Counter):
            return self.mapping(kind, things, name, depth + 1)
        if kind.__module__ in VALUE_MODULES and kind.__hash__ and len(set(things)) <= MOST_MEMBERS:
            return Choice(in_order(list(set(things))))
        is_row = kind in (list, str, bytes) or issubclass(kind, tuple)
        if is_row and not has_own_equality(kind):
            if issubclass(kind, tuple) and not are_only_items(things):
                raise refusal(name, f"is a {kind.__name__}, which is more than its items", PLAINER)
            return self.sequence(kind, things, name, depth + 1)
        return self.record(kind, things, name, depth + 1)

    def integer(self, numbers: Sequence[int], pooled: bool = False) -> Int:
        lo, hi = min(numbers), max(numbers)
        early = numbers[: (len(numbers) + 1) // 2]
        sinking, rising = lo < min(early), hi > max(early)
        if not pooled:
            # A true bound is met often. An extreme that was seldom reached will be passed.
            rising |= numbers.count(hi) * SELDOM < len(numbers)
            sinking |= lo != 0 and numbers.count(lo) * SELDOM < len(numbers)
        if lo > 0 and (sinking or hi.bit_length() == (hi - lo).bit_length()):
            lo, sinking = 0, False
        bits = (hi - lo).bit_length()
        if rising or sinking:
            self.saw_growth = True
            bits += self.slack + (bits * self.generosity // 2 if bits > 16 else 0)
        spare = (1 << bits) - 1 - (hi - lo)
        below = spare // 2 if sinking and rising else spare - spare // 8 if sinking else 0
        if 0 < lo <= spare // 2 and rising:
            below = lo
        # Spare codes cost nothing, except in a small field, where they spoil a dense numbering.
        above = spare - below if rising or bits > 4 or self.generosity else 0
        return Int("", lo - below, hi + above)

    def coordinate(self, numbers: Sequence[float]) -> Value:
        whole = all(abs(x) < EXACT and x == int(x) for x in numbers)
        return self.integer(list(map(int, numbers))) if whole else Float("")

    def length(self, things: Sequence[Any]) -> Int:
        lengths = list(map(len, things))
        longest = max(lengths)
        if min(lengths) == longest:
            return Int("", longest, longest)
        growing = is_growing(lengths)
        self.saw_growth |= growing
        room = (self.slack > 0) + (longest + 4) * self.generosity // 2 if growing else 0
        return Int("", 0, longest + room)

    def sequence(self, kind: type, things: Sequence[Any], name: str, depth: int) -> Value:
        length = self.length(things)
        longest = length.hi

        def any_item() -> Value:
            with nullcontext() if length.known and longest <= SHORT else self.enclosed():
                return self.shape(list(chain.from_iterable(things)), f"{name}[…]", depth)

        if not length.known:
            return Packed(kind, any_item(), length)
        names = getattr(kind, "_fields", None)
        columns = list(zip(*things, strict=True))
        if not names and longest >= (1 if kind in (str, bytes) else LONG_TUPLE):
            if kind in (str, bytes) or are_alike(columns):
                item = any_item()
                if item.bits <= SMALL_ITEM or longest > SHORT:
                    return Packed(kind, item, length)
                if not isinstance(item, Int):
                    return Record(kind, [item] * longest)
        if not names and longest > 1 and are_alike(columns) and type(columns[0][0]) is not int:
            return Record(kind, [any_item()] * longest)
        labels = [f"{name}.{names[i]}" if names else f"{name}[{i}]" for i in range(longest)]
        return Record(kind, [self.shape(c, n, depth) for c, n in zip(columns, labels, strict=True)])

    def set(self, kind: type, things: Sequence[Any], name: str) -> Value:
        met = list(chain.from_iterable(things))
        members = list(dict.fromkeys(met))
        if members:
            first = dict(zip(members, members, strict=True))
            mixed = not all(same_types(m, first[m]) for m in met[:: len(met) // 300 | 1])
            if mixed or len(set(map(type, met))) > len(set(map(type, members))):
                raise refusal(name, "holds equal members of different types", "Stick to one type")
            early = set().union(*things[: (len(things) + 1) // 2])
            rarest = min(Counter(met).values())
            if len(early) < len(members) or rarest * SELDOM < len(things) or self.generosity:
                members = with_neighbours(members, self.generosity)
        if self.may_list_sets and self.are_sparse(things, len(members)):
            roster = self.roster(kind, things, name)
            if roster and SMALL_ITEM < roster.bits <= MOST_STATE_BITS:
                return roster
        if len(members) > MOST_MEMBERS:
            raise refusal(
                name, f"draws on over {MOST_MEMBERS:,} members", "Use a sorted tuple instead"
            )
        universe = in_order(members)
        universe.is_in_layout = True
        return BitSet(kind, universe)

    def are_sparse(self, sets: Sequence[Any], universe: int) -> bool:
        """Whether a list of members beats a bit for each. A growing universe counts for more."""
        longest = max(map(len, sets))
        if longest > MOST_LISTED or universe <= max(WORD, WIDE_SET >> self.generosity):
            return False
        listed = longest * universe.bit_length()
        return 4 * listed <= universe * max(self.generosity, 1) or universe > MOST_MEMBERS

    def roster(self, kind: type, things: Sequence[Any], name: str) -> Roster | None:
        places = in_order(list(set().union(*things))).equals  # whatever the hash seed
        met = [member for thing in things for member in sorted(thing, key=places.__getitem__)]
        # Each member pays for slack again.
        inner = Inference(self.generosity, min(self.slack, 3 + self.generosity // 2), self.objects)
        try:
            with inner.enclosed():
                member = inner.shape(met, name)
        except NotCompilable:  # a bit for each member needs no shape for them
            return None
        self.saw_growth |= inner.saw_growth
        return Roster(kind, Packed(tuple, member, self.length(things)))

    def mapping(self, kind: type, things: Sequence[Any], name: str, depth: int) -> Value:
        """Only a state with a `state_key` can hold a dict, so the order of keys may count."""
        rows, parts = [attributes_of(thing) for thing in things], {}
        for part, first in rows[0].items():
            column = [row[part] for row in rows]
            if part == "_ferry_values" or column.count(first) < len(column):
                parts[part] = self.shape(column, name, depth)
            elif isinstance(first, list):
                parts[part] = Record(list, [Choice(Table([key])) for key in first])
            else:
                parts[part] = Choice(Table([first]))
        return instance(kind, parts)

    def record(self, kind: Any, things: Sequence[Any], name: str, depth: int) -> Value:
        is_python_class = kind.__new__ is object.__new__ and hasattr(kind, "__firstlineno__")
        is_fraction = kind.__module__ == "fractions"
        if not (is_python_class or is_fraction or hasattr(kind, "__dataclass_fields__")):
            raise refusal(name, f"is a {kind.__name__}", PLAINER)
        rows = [attributes_of(thing) for thing in things]
        names = tuple(rows[0])
        if any(tuple(row) != names for row in rows):
            raise refusal(name, "does not always have the same attributes", "Set all in __init__")
        if not is_fraction and not compares_by_fields(kind, names):
            raise refusal(
                name,
                f"is a {kind.__name__}, whose `__eq__` does more or less than compare "
                f"{', '.join(names)}",
                "Compare exactly those, or use `state_key` to say what makes states the same",
            )
        return instance(
            kind, {n: self.shape([row[n] for row in rows], f"{name}.{n}", depth) for n in names}
        )


def refusal(name: str, fault: str, advice: str) -> NotCompilable:
    return NotCompilable(f'`{name}` {fault}. {advice}, or pass engine="python".')


def is_symbol(kind: Any) -> bool:
    """Whether its instances are equal only to themselves."""
    return kind is type(None) or kind.__eq__ is object.__eq__


def in_order(things: Sequence[Any]) -> Table:
    """A table that does not depend on the order of meeting, or on the process's hash seed."""
    try:
        return Table(sorted(things))
    except TypeError:
        plain = all(" at 0x" not in repr(thing) for thing in things)
        return Table(sorted(things, key=repr) if plain else things)


def infer_shape(samples: Sequence[Any], generosity: int, source: Any) -> Value:
    if any(map(holds_a_list_twice, [*samples[:8], *samples[-8:]])):
        raise refusal("state", "holds one list in two places", "Make each a list of its own")
    objects = cache(lambda: Survey(source, samples[0]).met)
    tightest = Inference(generosity, 0, objects)
    tight = tightest.shape(samples, "state")
    if tight.bits > MOST_STATE_BITS:
        raise refusal("state", f"needs over {MOST_STATE_BITS:,} bits", "Keep less in it")
    if len(leaves(tight)) > MOST_STATE_BITS:  # each branch of a tree needs its own register
        raise refusal("state", "branches like a tree", "Keep a flat tuple instead")
    # Slack is free while it costs neither another word nor the chance of a bit for each code.
    free = DENSE_BITS if tight.bits <= DENSE_BITS - 3 else -(-tight.bits // WORD) * WORD
    # After a misfit room matters more, so it is taken even where it is not free.
    most = MOST_STATE_BITS if generosity else free
    tries = [(3 + 3 * generosity, most), (1 + generosity, most)]
    if 0 < generosity <= (1 if free == DENSE_BITS else 3):
        tries = [(6, free), (4, free), *tries]
    for slack, bits in tries if tightest.saw_growth else ():
        roomy = Inference(generosity, slack, objects).shape(samples, "state")
        if roomy.bits <= bits:
            tight = roomy
            break
    return piled(tight, samples, generosity) if tight.bits > WORD else tight
