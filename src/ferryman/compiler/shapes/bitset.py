"""A set drawn from a known universe, with a bit for each possible member."""

from collections.abc import Hashable, Sequence
from typing import Any

from .base import Misfit, Value
from .bits import cut, mask
from .choice import Choice, Table, listing
from .integer import Int, literal
from .memory import Column

MOST_MEMBERS = 2048


class BitSet(Value):
    def __init__(self, kind: type, universe: Table, word: Int | None = None) -> None:
        self.kind = kind
        self.universe = universe
        top = mask(len(universe))
        self.word = Int("", 0, top) if word is None else word.assume(0, top)

    @property
    def parts(self) -> Sequence[Value]:
        return (self.word,)

    def loosened(self) -> Value:
        return BitSet(self.kind, self.universe)

    def with_parts(self, parts: Sequence[Any]) -> Value:
        return BitSet(self.kind, self.universe, parts[0])

    @property
    def key(self) -> Hashable:
        return BitSet, self.kind, self.universe.key

    @property
    def count(self) -> int:
        return 1 << len(self.universe)

    def encode(self, thing: Any, exact: bool = True) -> int:
        if type(thing) is not self.kind and (exact or not isinstance(thing, set | frozenset)):
            raise Misfit
        member = Choice(self.universe).encode
        return sum(1 << member(part, exact) for part in thing)

    def decode(self, code: int) -> Any:
        things = self.universe.things
        return self.kind(things[i] for i in range(code.bit_length()) if code >> i & 1)

    def pack(self, value: BitSet) -> Int:
        return value.word

    def unpack(self, code: Int) -> Value:
        return BitSet(self.kind, self.universe, code)

    @property
    def meaning(self) -> str:
        return f"any subset of {listing(self.universe.things)}"

    def word_in(self, universe: Table) -> tuple[Int, Int]:
        """The members' bits in another universe, and whether they all have one."""
        own = self.universe
        if universe.starts_with(own):
            return self.word, literal(True)
        if own.starts_with(universe):
            return self.word & mask(len(universe)), self.word <= mask(len(universe))
        places = [universe.equals.get(thing) for thing in own.things]
        strangers = sum(1 << i for i, place in enumerate(places) if place is None)

        def byte_column(start: int) -> Column:
            words = [0]
            for place in places[start : start + 8]:
                words += [word | (0 if place is None else 1 << place) for word in words]
            return Column(words)

        word = literal(0)
        for start in range(0, len(own), 8):
            column = own.derive((universe, start), lambda: byte_column(start))  # noqa: B023
            word |= column[cut(self.word, start, min(8, len(own) - start))]
        return word, (self.word & strangers).equals(0)
