"""Loops: unrolled when short, and otherwise emitted again until their shapes are stable."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from . import conforming, flow, joining, sharing
from .context import UNROLL_ALL, context, guard
from .ir import UNROLL_BUDGET, ir
from .obstacles import Unreachable, Unsupported
from .shapes.base import UNBOUND, Value, blank, leaves, with_leaves
from .shapes.integer import HIGHEST, Int, literal, machine_word
from .shapes.references import Generator, Reference

FORCED_BUDGET = 12_000  # instructions, for a loop that compiles no other way
MOST_UNROLLED = 64
MOST_ATTEMPTS = 16
ATTEMPTS_AS_SYMBOLS = (
    4  # after which a variable that keeps taking new constants is computed instead
)


def repeat(
    step: Callable[[Int], None], carried: dict[Any, Value] | None = None, most: int = HIGHEST
) -> None:
    """Loop until `step` jumps out. It is given the number of turns so far."""
    # Converting a variable can take a loop of its own, which must not inherit these lessons.
    key = "loop", context.site
    learned: dict[Any, Value] = context.memo.pop(key, {})
    outer, context.turns = context.turns, context.turns * most
    try:
        repeat_from(learned, step, dict(carried or {}))
    finally:
        context.memo[key], context.turns = learned, outer


def repeat_from(
    learned: dict[Any, Value], step: Callable[[Int], None], carried: dict[Any, Value]
) -> None:
    if learned:
        sites = ((slot, flow.slot_site(slot)) for slot in context.variables if is_named(slot))
        carried |= {slot: learned[site] for slot, site in sites if site in learned}
    for attempt in range(MOST_ATTEMPTS):
        start = flow.Checkpoint()
        try:
            grown = emit_turn(step, carried, attempt)
        except Unsupported:
            start.rewind()
            raise
        if not grown:
            raise Unreachable
        start.rewind()
        carried |= grown
        learned |= {flow.slot_site(slot): shape for slot, shape in grown.items() if is_named(slot)}
    raise Unsupported("A value in this loop keeps changing its shape, as a linked list does.")


def is_named(slot: Any) -> bool:
    return type(slot) is tuple or isinstance(slot, Reference)


def emit_turn(
    step: Callable[[Int], None], carried: dict[Any, Value], attempt: int
) -> dict[Any, Value]:
    """Emit the loop, and return the variables whose shapes proved too narrow."""
    for slot in carried:
        sharing.settle_slot(slot)
    shapes, entering = {}, {}
    for slot, guess in carried.items():
        value = context.variables[slot]
        shapes[slot] = shape = joining.join(guess, value, flow.slot_site(slot))
        entering[slot] = flow.operands(shape, conforming.conform(shape, value))
    entry = ir.block
    ir.go_to([entry])
    header = ir.block
    registers = {slot: [ir.register() for _ in inputs] for slot, inputs in entering.items()}
    for slot, shape in shapes.items():
        pairs = zip(leaves(shape), registers[slot], strict=True)
        context.variables[slot] = with_leaves(shape, (leaf.held_in(reg) for leaf, reg in pairs))
    turns = Int(ir.register(), 0, HIGHEST - 1, open=True)
    at_head = dict(context.variables)
    again = flow.Label()
    with again:
        step(turns)
    back: dict[Any, list[str]] = {}
    with suppress(Unreachable):
        again.land()
        if grown := growth(at_head, shapes, attempt):
            return grown
        for slot, shape in shapes.items():
            value = context.variables.get(slot) or blank(shape)
            back[slot] = flow.operands(shape, conforming.conform(shape, value))
        back[turns] = [ir.compute(f"add i64 {turns.reg}, 1")]
        ir.block.end = f"br label {header.label}"
    shapes[turns], registers[turns], entering[turns] = turns, [turns.reg], ["0"]
    for slot, shape in shapes.items():
        for i, leaf in enumerate(leaves(shape)):
            arms = f"[{entering[slot][i]}, {entry.label}]"
            if turns in back:
                arms += f", [{back[slot][i]}, {ir.block.label}]"
            header.lines.insert(0, f"{registers[slot][i]} = phi {leaf.llvm_type} {arms}")
    return {}


def growth(at_head: dict[Any, Value], shapes: dict[Any, Value], attempt: int) -> dict[Any, Value]:
    if any(isinstance(slot, Generator) and slot not in context.variables for slot in at_head):
        raise Unsupported("This loop takes from one iterator on several turns.", "Use a list")
    changed: list[Any] = []
    while fresh := [
        slot
        for slot, value in context.variables.items()
        if value is not at_head.get(slot)
        and (slot in at_head or flow.is_variable(slot))
        and slot not in changed
    ]:
        changed += fresh
        for slot in fresh:
            sharing.settle_slot(slot)
    grown = {}
    for slot in changed:
        site, value = flow.slot_site(slot), context.variables[slot]
        if slot not in shapes:
            before = at_head.get(slot, UNBOUND)
            if before.key != value.key or leaves(value):
                grown[slot] = joining.guess_growth(before, value, site, slot)
        elif (joined := joining.join(shapes[slot], value, site)).key != shapes[slot].key:
            if attempt >= ATTEMPTS_AS_SYMBOLS:
                joined = joining.taken_apart(joined, site)
            grown[slot] = joining.widened(shapes[slot], joined, site) if attempt else joined
    return grown


def burn_fuel() -> None:
    """Make sure that an endless loop gets back to the interpreter, which sees Ctrl-C."""
    if context.checked:
        fuel = machine_word(ir.compute(f"sub i64 {ir.read('load i64, ptr %fuel')}, 1"))
        ir.do(f"store i64 {fuel.reg}, ptr %fuel")
        guard(fuel.truth(), "This loop runs for a very long time.")


def count_up(
    limit: Callable[[], Int],
    body: Callable[[Int], object],
    carried: dict[Any, Value] | None = None,
    budget: int = UNROLL_BUDGET,
) -> None:
    """Run the body for 0, 1, 2… while below the limit, which the body may change."""
    count, rolled = limit(), ("rolled", context.site, body.__code__)
    if UNROLL_ALL in context.needs and count.hi <= joining.SHORT:
        budget *= 8
    if count.known and count.lo <= MOST_UNROLLED and rolled not in context.memo:
        if unroll(limit, body, budget):
            return
    start, done = flow.Checkpoint(), flow.Label()

    def turn(index: Int) -> None:
        bound = limit()
        done.jump_unless(index < bound)
        if bound.hi > 1 << 20:
            burn_fuel()
        body(index.assume(0, bound.hi - 1))

    with done:
        repeat(turn, carried, max(count.hi, 1))
    if start.met_refusal and count.known and count.lo <= 4 * MOST_UNROLLED:
        stubborn = ("stubborn", *rolled)
        if stubborn not in context.memo:
            start.rewind()
            if unroll(limit, body, FORCED_BUDGET, hoping=True):
                return
            context.memo[stubborn] = True
            return count_up(limit, body, carried, 0)
    if count.known:
        context.memo[rolled] = context.has_rolled = True
    done.land()


def unroll(
    limit: Callable[[], Int], body: Callable[[Int], object], budget: int, hoping: bool = False
) -> bool:
    """Emit each turn by itself, or nothing if that would cost too much."""
    start, turns = flow.Checkpoint(), 0
    while (count := limit()).known:
        if turns >= count.lo:
            return True
        too_dear = turns and start.cost * count.lo > budget * turns and count.lo > 2
        if too_dear or turns > 4 * MOST_UNROLLED or (hoping and start.met_refusal):
            break
        body(literal(turns))
        turns += 1
    start.rewind()
    return False
