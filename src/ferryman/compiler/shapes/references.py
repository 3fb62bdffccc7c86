"""Values with an identity: mutable objects, functions, generators and C structures."""

from collections.abc import Callable, Hashable, Sequence
from types import FunctionType, GeneratorType, MethodType
from typing import TYPE_CHECKING, Any

from ..context import context
from ..obstacles import Unsupported
from .base import Value
from .integer import Int, machine_word
from .union import Union

if TYPE_CHECKING:
    from ..syntax.frames import Frame, Routine

type Body = Callable[[Value], object]


class Reference(Value):
    """A list, set or instance that was made here, and that the compiler can still tell apart.

    Its contents are a variable like any other, so they stay in registers and all aliases agree.
    """

    def __init__(self, contents: Value) -> None:
        self.kind = contents.kind
        self.site = context.site
        self.frozen = False
        context.variables[self] = contents

    @property
    def contents(self) -> Value:
        if self not in context.variables:
            raise Unsupported("This object is used beyond the branch or loop that made it.")
        if type(context.variables[self]) is Union:
            raise Unsupported("This object's attributes vary.", "Set them all in `__init__`")
        return context.variables[self]

    def replace(self, contents: Value) -> None:
        context.variables[self] = contents

    def release(self) -> Value:
        """The contents, of an object that can never change again."""
        return context.variables.pop(self)


class Closure(Value):
    """A lambda or nested function."""

    kind = FunctionType

    def __init__(self, routine: Routine, parent: Frame, defaults: dict[str, Value]) -> None:
        self.routine = routine
        self.parent = parent
        self.defaults = defaults


class Generator(Value):
    """An iterator that pushes its items into the body of the loop over it, once."""

    kind = GeneratorType

    def __init__(self, run: Callable[[Body], None]) -> None:
        self.run = run
        context.variables[self] = self


class Method(Value):
    """A function with its first argument, or the name of a built-in type's method."""

    kind = MethodType

    def __init__(self, function: Value | str, receiver: Value) -> None:
        self.function = function
        self.receiver = receiver


class Foreign(Value):
    """A ctypes structure, array or pointer: an address, with the type of what is there."""

    def __init__(self, kind: type, address: Int) -> None:
        self.kind = kind
        self.address = address

    @property
    def parts(self) -> Sequence[Value]:
        return (self.address,)

    def loosened(self) -> Value:
        return Foreign(self.kind, machine_word(""))

    def with_parts(self, parts: Sequence[Any]) -> Value:
        return Foreign(self.kind, parts[0])

    @property
    def key(self) -> Hashable:
        return Foreign, self.kind
