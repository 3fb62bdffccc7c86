"""A function's syntax, and one inlined call of it with its variables."""

import ast
from collections.abc import Iterable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any

from .. import flow, order, sharing
from ..context import context, fail
from ..obstacles import Unsupported, writes_outside
from ..prelude import registry
from ..shapes.base import LOST, UNBOUND, Const, Value
from ..shapes.union import Union
from .scopes import NO_NAMES, Liveness, Usage, comprehension_names, parameters
from .source import Source, definition_of

if TYPE_CHECKING:
    from ..shapes.references import Body
    from .recursion import Subroutine


class Routine:
    """A function, a lambda or a comprehension."""

    def __init__(self, node: Any, source: Source, name: str) -> None:
        self.node = node
        self.source = source
        self.name = name
        self.in_prelude = source.name.startswith(registry.FOLDER)
        self.nested: dict[ast.AST, Routine] = {}
        if isinstance(node, ast.Lambda):
            self.body: list[ast.stmt] = [ast.copy_location(ast.Return(node.body), node.body)]
        else:
            self.body = node.body if isinstance(node, ast.FunctionDef) else []
        usage = Usage(*self.body) if self.body else Usage(node)
        if self.body:
            self.locals = usage.binds - usage.outer - usage.globals | set(parameters(node.args))
        else:
            self.locals = comprehension_names(node.generators)
        self.free = usage.reads - self.locals | usage.outer
        self.walruses = usage.walruses
        self.forgettable = self.locals - usage.captures if self.body else self.locals
        if usage.uses_super:
            self.forgettable = self.forgettable - set(parameters(node.args)[:1])
        self.counters = usage.counters
        self.assigned_globals = usage.globals & usage.binds
        self.is_generator = usage.yields
        self.liveness = Liveness(self.body)

    def inner(self, node: ast.AST) -> Routine:
        if node not in self.nested:
            self.nested[node] = Routine(node, self.source, getattr(node, "name", self.name))
        return self.nested[node]


def routine_of(function: FunctionType) -> Routine:
    if function.__code__.co_flags & 0x280:
        raise Unsupported("Compiled code cannot call an async function.")
    slot = routine_slot(function.__code__, function.__code__.co_filename)
    if not slot:
        slot.append(Routine(*definition_of(function), function.__name__))
    return slot[0]


@lru_cache(maxsize=1024)
def routine_slot(_code: CodeType, _filename: str) -> list[Routine]:
    return []


class Frame:
    """`with frame:` makes it the one whose code is being emitted."""

    def __init__(self, routine: Routine, function: FunctionType, parent: Frame | None) -> None:
        self.routine = routine
        self.function = function  # the outermost one, whose globals and closure apply
        self.parent = parent
        self.caller = context.frame
        self.path = context.paths.setdefault((context.site, routine), object())
        self.node: ast.AST = routine.node
        self.started = 0  # by the clock, while it runs
        self.live_after = NO_NAMES
        self.loops: list[tuple[flow.Label, flow.Label, ast.stmt]] = []
        self.exit: flow.Label | None = None
        self.on_return: Body | None = None
        self.on_yield: Body | None = None
        self.subroutine: Subroutine | None = None
        self.size_at_call = 0  # in instructions
        self.recursive_calls = self.recursive_yields = 0  # counted on the outermost call
        self.interrupted: list[tuple[Frame | None, ast.AST]] = []

    def __enter__(self) -> None:
        self.interrupted.append((context.frame, self.node))
        context.frame = self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Unsupported):
            context.pin(error)
        context.frame, self.node = self.interrupted.pop()

    def owner(self, name: str) -> Frame | None:
        frame: Frame | None = self
        while frame and name not in frame.routine.locals:
            frame = frame.parent
        return frame

    def read(self, name: str) -> Value:
        owner = self.owner(name)
        if owner is None:
            return Const(self.constant(name))
        if context.unordered:
            order.note((owner, name), order.READ)
        value = context.variables.get((owner, name))
        if value is None:
            raise Unsupported(f"`{name}` may have no value here.")
        return bound(value, name) if type(value) is Union or type(value) is Value else value

    def constant(self, name: str) -> Any:
        function: Any = self.function
        free = function.__code__.co_freevars
        try:
            if name in free:
                return (function.__closure__ or ())[free.index(name)].cell_contents
            if name in function.__globals__:
                return function.__globals__[name]
            return function.__builtins__[name]
        except KeyError, ValueError:
            fail(f"`{name}` is not defined.")

    def write(self, name: str, value: Value) -> None:
        owner = self.owner(name)
        if owner is None:
            raise writes_outside(f"`{name}`")
        if context.unordered and context.variables.get((owner, name)) is not value:
            order.note_write((owner, name), value)
        context.variables[owner, name] = value

    def keep(self, live: Iterable[str]) -> None:
        """Forget the other variables."""
        forget = context.variables.pop
        for name in self.routine.forgettable.difference(live):
            forget((self, name), None)


def bound(value: Value, name: str) -> Value:
    if value is LOST:
        raise sharing.lost()
    if value is UNBOUND:
        fail(f"`{name}` has no value yet.")
    if isinstance(value, Union) and UNBOUND in value.cases:
        return flow.split(value, lambda case: bound(case, name))
    return value
