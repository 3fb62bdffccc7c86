"""Equal sets can iterate in different orders, so a loop over one must mean the same in any order.

It does if it only accumulates (a sum, a bit mask, another set, a list that is never indexed), sets
flags, or stops early with a constant.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from . import flow
from .context import Variables, context
from .ir import ir
from .obstacles import Unsupported
from .shapes.base import NONE, Const, Value
from .shapes.heap import Heap, Site
from .shapes.integer import FALSE, Int
from .shapes.references import Body

READ, WRITE, APPEND = "read", "write", "append"
REASON = "The result could depend on the order in which a set gives its members."
ADVICE = "Loop over `sorted(...)` of the set"


class UnorderedLoop:
    def __init__(self) -> None:
        self.before = dict(context.variables)
        self.events: dict[Any, set[Hashable]] = {}
        self.fresh: set[Site] = set()
        self.exits: list[tuple[flow.Label, Value, flow.Edge]] = []
        self.has_effects = False  # that it was told not to watch

    def is_harmless(self, after: Variables | None) -> bool:
        """Judge one turn. `after` holds the variables if it can go on to another."""
        self.exits = [leaving for leaving in self.exits if leaving[2].block.live]
        if len({(label, value.key) for label, value, _ in self.exits}) > 1:
            return False
        if any(self.has_effects or not isinstance(value, Const) for _, value, _ in self.exits):
            return False
        for slot, events in self.events.items():
            if isinstance(slot, Site):
                outlives = slot not in self.fresh or slot.root in sites_in(self.before.values())
            else:
                outlives = slot in self.before or self.is_kept(slot, after)
            if events == {READ} or not outlives:
                continue
            if len(events) > 1 or WRITE in events:
                return False
            if self.exits and not self.is_set_only_on_leaving(slot, after):
                return False
            if APPEND in events and isinstance(slot, Site):
                slot.root.lose_order()
        return True

    def is_kept(self, slot: Any, after: Variables | None) -> bool:
        if not flow.is_variable(slot):
            return False
        leaves = any(
            slot in edge.variables and slot[0].started < to.made for to, _, edge in self.exits
        )
        return leaves or slot in (after or {})

    def is_set_only_on_leaving(self, slot: Any, after: Variables | None) -> bool:
        values = [edge.variables.get(slot) for *_, edge in self.exits]
        unchanged = after is None or after.get(slot) is self.before.get(slot)
        return unchanged and all(isinstance(v, Const) and v is values[0] for v in values)


def sites_in(values: Iterable[Value]) -> set[Site]:
    sites: set[Site] = set()
    pending = list(values)
    for value in pending:
        if not isinstance(value, Heap):
            pending += value.parts
        elif value.site not in sites:
            sites.add(value.site)
            pending += [value.site.item] if value.site.item else []
    return sites


def note(slot: Any, event: Hashable) -> None:
    """Record what was done to a variable or collection. Any one kind of accumulation commutes."""
    for loop in context.unordered:
        loop.events.setdefault(slot, set()).add(event)


def note_write(slot: Any, value: Value) -> None:
    if context.unordered:
        note(slot, ("set to", value.key) if isinstance(value, Const) else WRITE)


def require_one_order(size: Int | None) -> None:
    """Go on only with a collection too small to have two orders."""

    def refuse() -> Value:
        raise Unsupported(REASON, ADVICE)

    flow.branch(FALSE if size is None else size <= 1, lambda: NONE, refuse)


def in_any_order(run: Callable[[Body], object], body: Body, size: Int | None = None) -> None:
    """Emit a loop whose items Python may take in another order. `run` emits it, given a body."""
    start, may_skip_error = flow.Checkpoint(), False

    def watched(item: Value, rehearsing: bool = False) -> None:
        nonlocal may_skip_error
        turn, loop, outer, escapes = (
            flow.Checkpoint(),
            UnorderedLoop(),
            context.unordered,
            ir.escapes,
        )
        context.unordered = [*outer, loop]
        again = flow.Label()
        try:
            with again:
                body(item)
        finally:
            context.unordered = outer
        if not loop.is_harmless(again.edges[0].variables if again.edges else None):
            turn.rewind()
            require_one_order(size)
            body(item)
            return
        may_skip_error |= bool(loop.exits) and ir.escapes > escapes
        for label, _, edge in loop.exits if rehearsing else ():
            label.edges.remove(edge)
            for watching in outer:
                watching.exits = [leaving for leaving in watching.exits if leaving[2] is not edge]
            again.add(edge.block, dict(loop.before), NONE)
        again.land()

    done = flow.Label()
    with done:
        run(watched)
    if not may_skip_error:
        done.land()
        return
    # The loop can stop before a member that Python would reach first and fail on: try them all.
    start.rewind()
    run(lambda item: watched(item, rehearsing=True))
    run(watched)


def undisturbed(run: Callable[[Body], object], body: Body) -> None:
    """Emit a loop over an iterator that reads its input earlier than Python's would.

    That is the same, unless reading has effects or the loop's body changes what was read.
    """
    start, source, turns, outer = (
        flow.Checkpoint(),
        UnorderedLoop(),
        UnorderedLoop(),
        context.unordered,
    )

    def watched(item: Value) -> None:
        with Vouched([turns if loop is source else loop for loop in context.unordered]):
            body(item)

    done = flow.Label()
    with done, Vouched([*outer, source]):
        run(watched)
    sites = sites_in(source.before.values())
    changed = {slot for w in (source, turns) for slot, seen in w.events.items() if seen != {READ}}
    for slot in source.events:
        moved = [edge.variables.get(slot) for edge in done.edges]
        names = {slot, *[value.site for value in moved if isinstance(value, Heap)]}
        if (slot in source.before or slot in sites) and names & changed:
            start.rewind()
            raise Unsupported("What this iterator reads changes as it runs.", "Loop over indices")
    done.land()


class Vouched:
    """Within this, loops over sets that began after it was made do not watch what happens."""

    def __init__(self, watching: list[UnorderedLoop] | None = None) -> None:
        self.watching = context.unordered if watching is None else watching
        self.suspended: list[list[UnorderedLoop]] = []

    def __enter__(self) -> None:
        self.suspended.append(context.unordered)
        context.unordered = self.watching

    def __exit__(self, *error: object) -> None:
        context.unordered = self.suspended.pop()
