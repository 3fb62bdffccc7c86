"""What all shapes have in common, and the values that are known while compiling."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from numbers import Number
from typing import TYPE_CHECKING, Any, NamedTuple

from ..ir import ir
from ..obstacles import Unsupported

if TYPE_CHECKING:
    from .integer import Int


class Misfit(Exception):
    """A value lies outside a layout."""


class Field(NamedTuple):
    """One leaf of a layout. Its codes are in range(count)."""

    name: str
    offset: int
    bits: int
    count: int  # type: ignore[assignment]
    meaning: str


class Value:
    """A Python value at run time: a tree whose leaves are registers.

    As a shape, it stands for all the values that those registers could hold. A shape that can
    number its values (`count`) is a layout: `encode` and `decode` do so in the interpreter, and
    `pack` and `unpack` emit code that does the same.
    """

    kind: Any = None  # the Python type, where there is only one

    @property
    def parts(self) -> Sequence[Value]:
        return ()

    def with_parts(self, parts: Sequence[Any]) -> Value:
        return self

    @property
    def key(self) -> Hashable:
        """Equal for equal shapes."""
        return self

    def loosened(self) -> Value:
        """This shape with room for every value that has its key, not only for this one."""
        return self.with_parts([part.loosened() for part in self.parts]) if self.parts else self

    @property
    def count(self) -> int:
        raise Unsupported(f"{describe(self).capitalize()} cannot be packed into bits.")

    @property
    def bits(self) -> int:
        return (self.count - 1).bit_length()

    def encode(self, thing: Any, exact: bool = True) -> int:
        """Raises Misfit. Unless `exact`, anything equal to one of the shape's values will do."""
        raise Misfit

    def decode(self, code: int) -> Any:
        raise NotImplementedError

    def decode_all(self, codes: Sequence[int]) -> list[Any]:
        """Many at once, which most shapes can do faster a column at a time."""
        return list(map(self.decode, codes))

    def pack(self, value: Any) -> Int:
        """The code of a value that already has this shape."""
        raise NotImplementedError

    def unpack(self, code: Int) -> Value:
        raise NotImplementedError

    @property
    def meaning(self) -> str:
        return describe(self)

    def fields(self, name: str, offset: int) -> Iterator[Field]:
        yield Field(name, offset, self.bits, self.count, self.meaning)


class Leaf(Value):
    """A value in one register."""

    reg: str

    @property
    def llvm_type(self) -> str:
        raise NotImplementedError

    def held_in(self, reg: str) -> Leaf:
        raise NotImplementedError

    def either(self, condition: Int, reg: str, other: str) -> str:
        if reg == other:
            return reg
        own = self.llvm_type
        return ir.compute(f"select i1 {condition.at(1)}, {own} {reg}, {own} {other}")

    def operand(self, value: Any) -> str:
        """A narrower value's register, as this shape's type."""
        raise NotImplementedError


class Const(Value):
    """An object that exists while compiling. Compiled code may read it but never change it."""

    def __init__(self, thing: Any) -> None:
        self.thing = thing
        self.kind = type(thing)

    @property
    def key(self) -> Hashable:
        return Const, identity(self.thing)


class Text(Value):
    """Formatted text that is carried along but never built, such as the name of a move."""

    kind = str

    def __init__(self, sites: frozenset[Hashable]) -> None:
        self.sites = sites

    @property
    def key(self) -> Hashable:
        return Text, self.sites


NONE = Const(None)
UNBOUND = Value()  # in a variable, on a path that never assigned it
LOST = Value()  # in a variable that holds different functions or generators on different paths
PLAIN = frozenset({int, str, bytes, type(None)})  # no two of these types have equal values
ATOMS = PLAIN | {bool}
SHORT_TUPLE = 8


def identity(thing: Any) -> Any:
    """Equal only for objects that no pure code can tell apart: 1, 1.0 and True all differ."""
    kind = type(thing)
    if kind in PLAIN:
        return thing
    if kind is list or kind is dict:  # sooner than by the tests below, for large tables
        return kind, id(thing)
    if isinstance(thing, tuple) and len(thing) <= SHORT_TUPLE:
        parts = tuple(map(identity, thing))
        return parts if kind is tuple else (kind, parts)
    return kind, repr(thing) if isinstance(thing, Number | range) else id(thing)


def are_own_identities(things: Sequence[Any]) -> bool:
    """Checked a level at a time, which is far quicker than finding each identity."""
    while tuple in (kinds := set(map(type, things))) and kinds <= {tuple, *PLAIN}:
        rows = things if len(kinds) == 1 else [t for t in things if type(t) is tuple]
        if max(map(len, rows)) > SHORT_TUPLE:
            return False
        things = list(chain.from_iterable(rows))
    return kinds <= PLAIN


def leaves(value: Value) -> list[Leaf]:
    if isinstance(value, Leaf):
        return [value]
    return [leaf for part in value.parts for leaf in leaves(part)]


def with_leaves(shape: Value, new: Iterator[Leaf]) -> Value:
    if isinstance(shape, Leaf):
        return next(new)
    parts = shape.parts
    return shape.with_parts([with_leaves(part, new) for part in parts]) if parts else shape


def blank(shape: Value) -> Value:
    """A filler of this shape, for a place that will not be read."""
    return with_leaves(shape, (leaf.held_in("zeroinitializer") for leaf in leaves(shape)))


def describe(value: Value) -> str:
    if value.kind is None:
        return "a value of several types"
    name = value.kind.__name__
    return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"
