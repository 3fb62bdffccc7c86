"""Branches, and the merging of variables where paths meet."""

from collections.abc import Callable, Sequence
from itertools import count
from types import TracebackType
from typing import Any

from . import conforming, joining, sharing
from .context import Variables, context
from .ir import Block, ir
from .obstacles import Forbidden, Unreachable, Unsupported
from .shapes.base import LOST, NONE, Value, leaves, with_leaves
from .shapes.choice import Choice, Table, simplified
from .shapes.integer import Int
from .shapes.memory import Column
from .shapes.references import Reference
from .shapes.union import Union

clock = count(1)  # orders the making of labels and the starting of frames


class Edge:
    """The end of a path, left open so that its values can still be converted."""

    def __init__(self, block: Block, variables: Variables) -> None:
        self.block = block
        self.variables = variables

    def resume(self) -> None:
        ir.block, context.variables = self.block, self.variables

    def run[T](self, emit: Callable[..., T], *arguments: Any) -> T:
        self.resume()
        result = emit(*arguments)
        self.block, self.variables = ir.block, context.variables
        return result


class Label:
    """A place that paths jump to, each with a value.

    `with label:` emits one path and ends it there. A path that meets something unsupported
    becomes an escape, and leaves the others alone.
    """

    def __init__(self, shape: Value | None = None) -> None:
        self.shape = shape  # given when every path brings exactly this shape
        self.edges: list[Edge] = []
        self.depth = len(context.unordered)
        self.made = next(clock)

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        if error is None:
            self.add(ir.block, context.variables, NONE)
        elif isinstance(error, Unsupported) and not isinstance(error, Forbidden):
            context.refuse(error)
        elif not isinstance(error, Unreachable):
            return False
        return True

    def add(self, block: Block, variables: Variables, value: Value) -> None:
        variables[self] = value
        self.edges.append(Edge(block, variables))
        for loop in context.unordered[self.depth :]:
            loop.exits.append((self, value, self.edges[-1]))

    def jump(self, value: Value = NONE) -> Any:
        self.add(ir.block, context.variables, value)
        raise Unreachable

    def jump_unless(self, condition: Int, value: Value = NONE) -> None:
        if condition.hi == 0:
            self.jump(value)
        if condition.lo == 0:
            otherwise = ir.fork(condition.reg)
            context.learn(condition.implies[False], otherwise)
            context.learn(condition.implies[True], ir.block)
            self.add(otherwise, dict(context.variables), value)

    def land(self) -> Value:
        """Go on from here, with the value that the paths brought."""
        edges = [edge for edge in self.edges if edge.block.live]
        if not edges:
            raise Unreachable
        if len(edges) > 1:
            merge(edges, {self: self.shape} if self.shape else {})
        else:
            edges[0].resume()
        value = context.variables.pop(self)
        if value is LOST:
            raise sharing.lost()
        return value if self.shape else simplified(value)


def is_variable(slot: Any) -> bool:
    """Whether this is a local of a function that is still running."""
    return type(slot) is tuple and slot[0].started > 0


def slot_site(slot: Any) -> Any:
    """A name for a variable or mutable object that holds from one pass to the next."""
    if type(slot) is tuple:
        return slot[0].path, slot[1]
    return slot.site if isinstance(slot, Reference) else context.site


def differing_slots(edges: Sequence[Edge]) -> list[Any]:
    first = edges[0].variables
    slots = {slot for edge in edges[1:] for slot, _ in first.items() ^ edge.variables.items()}
    if len(slots) < 2:
        return list(slots)
    return list({slot: None for edge in edges for slot in edge.variables if slot in slots})


def merge(edges: Sequence[Edge], given: dict[Any, Value]) -> None:
    settled: list[Any] = []
    dropped: set[Any] = set()
    # Settling a list moves it to the arena on that path, which makes its contents differ too.
    while fresh := [s for s in differing_slots(edges) if s not in settled and s not in dropped]:
        for slot in fresh:
            if is_variable(slot) or all(slot in edge.variables for edge in edges):
                settled.append(slot)
                for edge in edges:
                    edge.run(sharing.settle_slot, slot)
            else:
                dropped.add(slot)
    shapes = {}
    for slot in settled:
        values = [edge.variables[slot] for edge in edges]
        shapes[slot] = shape = (
            given[slot].loosened() if slot in given else joining.join_all(values, slot_site(slot))
        )
        for edge in edges if slot not in given else ():
            converted = edge.run(conforming.conform, shape, edge.variables[slot])
            edge.variables[slot] = converted
    inputs = {
        slot: [edge.run(operands, shape, edge.variables[slot]) for edge in edges]
        for slot, shape in shapes.items()
    }
    ir.go_to([edge.block for edge in edges])
    variables = context.variables = dict(edges[0].variables)
    for slot in dropped:
        variables.pop(slot, None)
    for slot, shape in shapes.items():
        merged = []
        for leaf, choices in zip(leaves(shape), zip(*inputs[slot], strict=True), strict=True):
            reg = choices[0]
            if len(set(choices)) > 1:
                sources = zip(choices, edges, strict=True)
                arms = ", ".join(f"[{own}, {edge.block.label}]" for own, edge in sources)
                reg = ir.read(f"phi {leaf.llvm_type} {arms}")
            merged.append(leaf.held_in(reg))
        variables[slot] = with_leaves(shape, iter(merged))


def operands(shape: Value, value: Value) -> list[str]:
    return [leaf.operand(own) for leaf, own in zip(leaves(shape), leaves(value), strict=True)]


def first_of(
    cases: Sequence[tuple[Callable[[], Int], Callable[[], Value]]],
    otherwise: Callable[[], Value],
    shape: Value | None = None,
) -> Value:
    """An if-elif-else expression."""
    done = Label(shape)
    with done:
        for condition, result in cases:
            following, holds = Label(), condition()
            with done:
                following.jump_unless(holds)
                done.jump(result())
            following.land()
        done.jump(otherwise())
    return done.land()


def branch(condition: Int, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
    if condition.known:
        return then() if condition.lo else otherwise()
    return first_of([(lambda: condition, then)], otherwise)


def switch(
    tag: Int, values: Sequence[Value], use: Callable[[Value], Value], shape: Value | None = None
) -> Value:
    def case(i: int) -> tuple[Callable[[], Int], Callable[[], Value]]:
        return lambda: tag.equals(i), lambda: use(values[i])

    *cases, (_, last) = [case(i) for i in range(tag.lo, tag.hi + 1)]
    return first_of(cases, last, shape)


def split(value: Value, use: Callable[[Value], Value], shape: Value | None = None) -> Value:
    """Use a value of several types once for each type."""
    if isinstance(value, Union):
        return switch(value.tag, value.cases, lambda case: use(simplified(case)), shape)
    if not isinstance(value, Choice):
        raise sharing.lost()
    table = value.table
    kinds = list(dict.fromkeys(map(type, table.things)))
    tags = table.derive("kinds", lambda: Column([kinds.index(type(t)) for t in table.things]))
    parts = [Choice(only(table, kind), value.index) for kind in kinds]
    return switch(tags[value.index], parts, lambda part: use(picked(part)), shape)


def in_each_case(value: Value, act: Callable[[Value], object]) -> None:
    split(value, lambda case: effect(act, case))


def effect(act: Callable[..., object], *arguments: Any) -> Value:
    """Do something, where a path needs a value."""
    act(*arguments)
    return NONE


def picked(choice: Any) -> Value:
    table: Table = choice.table
    return table.pick(choice.index)


def only(table: Table, kind: type) -> Table:
    """The table with things of other types replaced, for a path where they cannot occur."""

    def make() -> Table:
        filler = next(thing for thing in table.things if type(thing) is kind)
        return Table([thing if type(thing) is kind else filler for thing in table.things])

    return table.derive(("only", kind), make)


def by_kind(operation: Callable[..., Value], *values: Value) -> Value:
    """Split the first value that has several types, and try the operation again."""
    at = next(i for i, value in enumerate(values) if value.kind is None)
    return split(values[at], lambda case: operation(*values[:at], case, *values[at + 1 :]))


class Checkpoint:
    """A point to return to, when one way of emitting something turns out badly."""

    def __init__(self) -> None:
        self.variables = dict(context.variables)
        self.mark = ir.mark()
        self.start = ir.block

    @property
    def cost(self) -> int:
        return ir.size - self.mark[2]

    @property
    def met_refusal(self) -> bool:
        return context.refused_since(self.start)

    def rewind(self) -> None:
        ir.rewind(self.mark)
        context.variables = self.variables
