"""A function that calls itself too deeply to be inlined becomes a machine function of its own.

Its arguments, and every outer variable and object that it can reach, go in and out through one
buffer. Their shapes are found as a loop's are: by emitting it again until they are stable.
"""

from typing import Any

from .. import conforming, flow, joining, loops, sharing
from ..context import Variables, context, guard
from ..ir import SCRATCH_BYTES, ir
from ..obstacles import Unreachable, Unsupported
from ..operations import iteration
from ..shapes.base import Const, Value, leaves, with_leaves
from ..shapes.heap import Heap, slot_bytes
from ..shapes.integer import Int, literal, machine_word
from ..shapes.memory import load_leaf, offset_by, store_leaf
from ..shapes.references import Closure, Generator, Method, Reference
from . import frames, inlining

MOST_DEPTH = 500  # well short of where Python raises RecursionError
MOST_ATTEMPTS = 12
RESULT = "result"


class Subroutine:
    def __init__(self, frame: frames.Frame) -> None:
        self.frame = frame
        self.name = ir.register().replace("%", "@")
        self.outer: list[Any] = []
        self.inputs: Variables = {}  # shapes of parameters, by name, and of outer slots
        self.outputs: Variables = {}  # shapes of the result and of the outer slots that change
        self.attempts = 0
        self.is_stable = False

    def grow(self, shapes: Variables, values: Variables) -> None:
        for slot, value in values.items():
            old, site = shapes.get(slot), (self.frame.path, flow.slot_site(slot))
            new = value.loosened() if old is None else joining.join(old, value, site)
            if old is None or new.key != old.key:
                shapes[slot] = joining.widened(old, new, site) if old and self.attempts > 1 else new
                self.is_stable = False

    def gather(self, arguments: Variables) -> Variables:
        """The inputs of a call. An object keeps its identity if every call passes the same one."""
        for name, value in arguments.items():
            if name in self.inputs and value.key != self.inputs[name].key:
                if sharing.has_identity(self.inputs[name]):
                    context.restart_with((self.frame.routine, name))
            if name in self.inputs and not sharing.has_identity(self.inputs[name]):
                arguments[name] = sharing.settled(value, strictly=True)
        for slot in self.outputs.keys() - {RESULT}:
            sharing.settle_slot(slot)
        return arguments | {slot: context.variables[slot] for slot in self.outer}

    def call(self, arguments: Variables, depth: Int) -> Value:
        values = self.gather(arguments)
        self.grow(self.inputs, values)
        if RESULT not in self.outputs:
            raise Unreachable
        guard(depth < MOST_DEPTH, "This recursion goes very deep.")
        loops.burn_fuel()
        write(self.inputs, values)
        status = machine_word(ir.call_subroutine(self.name, depth.at(64)))
        ir.pass_on_escape(status.reg)
        results = read(self.outputs)
        result = results.pop(RESULT)
        context.variables.update(results)
        return result

    def emit(self) -> None:
        given = read(self.inputs)
        arguments = {name: value for name, value in given.items() if isinstance(name, str)}
        context.variables = {slot: given[slot] for slot in self.outer}
        frame = frames.Frame(self.frame.routine, self.frame.function, self.frame.parent)
        frame.subroutine = self
        if frame.routine.is_generator:
            result = iteration.collected(inlining.generator_of(frame, arguments, frame))
        else:
            result = inlining.run(frame, arguments)
        values = {RESULT: sharing.settled(result, strictly=True)}
        for slot in self.outer:
            if slot in self.outputs or context.variables.get(slot) is not given[slot]:
                sharing.settle_slot(slot)
                values[slot] = context.variables[slot]
        self.grow(self.outputs, values)
        self.grow(self.inputs, {slot: v for slot, v in self.outputs.items() if slot != RESULT})
        write(self.outputs, values)
        ir.block.end = "ret i64 0"
        raise Unreachable


def call(frame: frames.Frame, arguments: Variables) -> Value:
    if context.unordered or context.handlers:
        raise Unsupported("Compiled code cannot recurse inside `try`, or a loop over a set.")
    caller = frame.caller
    while caller and not caller.subroutine:
        caller = caller.caller
    depth = machine_word("%depth").assume(0, MOST_DEPTH) + 1 if caller else literal(0)
    if caller and caller.subroutine and caller.routine is frame.routine:
        return caller.subroutine.call(arguments, depth)
    for name, value in arguments.items():
        if (frame.routine, name) in context.needs:
            arguments[name] = sharing.settled(value, strictly=True)
    subroutine, handlers = Subroutine(frame), context.handlers
    subroutine.outer = reachable_slots(frame, list(arguments.values()))
    if frame.routine.is_generator and any(is_mutable(slot) for slot in subroutine.outer):
        raise Unsupported("A recursive generator cannot share a list or set.", "Use tuples")
    while not subroutine.is_stable:
        subroutine.attempts += 1
        if subroutine.attempts > MOST_ATTEMPTS:
            raise Unsupported("The arguments of this recursion keep changing shape.")
        subroutine.grow(subroutine.inputs, subroutine.gather(arguments))
        start, variables, resume = flow.Checkpoint(), context.variables, ir.block
        subroutine.is_stable = True
        ir.begin_subroutine(subroutine.name)
        with flow.Label():
            subroutine.emit()
        ir.block, context.variables, context.handlers = resume, variables, handlers
        if not subroutine.is_stable:
            start.rewind()
    if RESULT not in subroutine.outputs:
        raise Unsupported(f"Compiled code finds no way for `{frame.routine.name}` to return.")
    return subroutine.call(arguments, depth)


def is_mutable(slot: Any) -> bool:
    value = context.variables[slot]
    return isinstance(slot, Reference) or (isinstance(value, Heap) and value.kind is not tuple)


def reachable_slots(frame: frames.Frame, values: list[Value]) -> list[Any]:
    slots: dict[Any, None] = {}

    def include(slot: Any) -> None:
        if slot not in slots and slot in context.variables:
            slots[slot] = None
            values.append(context.variables[slot])

    def include_scope(routine: frames.Routine, parent: frames.Frame | None) -> None:
        for name in routine.free if parent else ():
            include((parent and parent.owner(name), name))

    include_scope(frame.routine, frame.parent)
    for value in values:
        if isinstance(value, Closure) and all(type(d) is Const for d in value.defaults.values()):
            include_scope(value.routine, value.parent)
        elif isinstance(value, Closure | Generator | Method):
            raise sharing.lost()
        include(value)
        values += value.parts
    return list(slots)


def places(shapes: Variables) -> list[Int]:
    offset, found = 0, []
    for shape in shapes.values():
        for leaf in leaves(shape):
            found.append(offset_by(machine_word("%scratch"), offset))
            offset += slot_bytes(leaf)
    if offset > SCRATCH_BYTES:
        raise Unsupported("This recursion passes too much data.")
    return found


def write(shapes: Variables, values: Variables) -> None:
    fitted = [conforming.conform(shape, values[slot]) for slot, shape in shapes.items()]
    addresses = iter(places(shapes))
    for shape, value in zip(shapes.values(), fitted, strict=True):
        for leaf, own in zip(leaves(shape), leaves(value), strict=True):
            store_leaf(next(addresses), leaf, own)


def read(shapes: Variables) -> Variables:
    addresses = iter(places(shapes))
    return {
        slot: with_leaves(shape, iter([load_leaf(next(addresses), x) for x in leaves(shape)]))
        for slot, shape in shapes.items()
    }
