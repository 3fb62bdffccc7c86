"""A task's moves, goal test and text, as functions of packed states.

They are closures over tables, so the code to compile is the same however many actions there are.
"""

from collections.abc import Callable, Iterator

from ferryman.formats.pddl.packing import Packing
from ferryman.formats.pddl.sieve import make_sieve, similarity
from ferryman.formats.pddl.task import Condition, Task

type Unpack = Callable[[int], list[int]]
type Probes = tuple[tuple[int, int, int], ...]


class Space:
    """A task's states and the functions on them."""

    def __init__(self, task: Task, packing: Packing) -> None:
        self.task, self.packing = task, packing
        unpack = make_unpack(task, packing)
        self.moves = make_moves(task, packing, unpack)
        self.goal = make_goal(task, packing, unpack)
        self.show = make_show(task, packing, unpack)


def make_unpack(task: Task, packing: Packing) -> Unpack:
    """Return a function from a state to its windows, the derived variables' included."""
    slices = packing.slices
    defaults = tuple(
        sum(packing.probe((variable, task.start[variable]))[2] for variable in window)
        for window in packing.windows[len(slices) :]
    )

    def cut(state: int) -> list[int]:
        return [state >> shift & mask for shift, mask in slices]

    if not defaults:
        return cut

    rules = sorted(task.rules, key=lambda rule: task.variables[rule.fact[0]].layer)
    layers = tuple(task.variables[rule.fact[0]].layer for rule in rules)
    depth = max(layers, default=-1) + 1
    heads = tuple(packing.probe(rule.fact) for rule in rules)
    # A rule matches only until its variable has been derived.
    unfired = [(*condition, (variable, 1 - value)) for (variable, value), condition in rules]
    matches = make_sieve(unfired, packing)

    def derive(state: int) -> list[int]:
        windows = cut(state)
        windows.extend(defaults)
        layer = 0
        while layer < depth:
            settled = True
            for rule in matches(windows):
                if layers[rule] == layer:
                    window, mask, bits = heads[rule]
                    windows[window] = windows[window] & ~mask | bits
                    settled = False
            if settled:
                layer += 1
        return windows

    return derive


def make_moves(
    task: Task, packing: Packing, unpack: Unpack
) -> Callable[[int], Iterator[tuple[str, int] | tuple[str, int, int]]]:
    operators = sorted(task.operators, key=lambda op: similarity(op.precondition, packing))
    applicable = make_sieve([operator.precondition for operator in operators], packing)
    names = tuple(operator.name for operator in operators)
    costs = tuple(operator.cost for operator in operators)
    has_costs = any(cost != 1 for cost in costs)
    everything = (1 << packing.start.bit_length()) - 1  # the start has the highest values

    def assignment(facts: Condition) -> tuple[int, int]:
        """The bits to keep and the bits to set."""
        return everything & ~packing.mask(dict(facts)), packing.pack(dict(facts).items())

    certain = tuple(
        assignment(tuple(effect.fact for effect in operator.effects if not effect.condition))
        for operator in operators
    )
    conditional = tuple(
        tuple(
            (*_split(condition, task, packing), *assignment((fact,)))
            for fact, condition in operator.effects
            if condition
        )
        for operator in operators
    )
    has_conditions = any(conditional)
    has_probes = any(effect[2] for effects in conditional for effect in effects)

    def moves(state: int) -> Iterator[tuple[str, int] | tuple[str, int, int]]:
        windows = unpack(state)
        for operator in applicable(windows):
            keep, put = certain[operator]
            child = state & keep | put
            if has_conditions:
                for mask, bits, probes, keep, put in conditional[operator]:
                    if state & mask == bits and (not has_probes or _hold(probes, windows)):
                        child = child & keep | put
            if has_costs:
                yield names[operator], child, costs[operator]
            else:
                yield names[operator], child

    return moves


def make_goal(task: Task, packing: Packing, unpack: Unpack) -> Callable[[int], bool]:
    possible = task.goal is not None
    mask, bits, probes = _split(task.goal or (), task, packing)

    def goal(state: int) -> bool:
        return possible and state & mask == bits and (not probes or _hold(probes, unpack(state)))

    return goal


def make_show(task: Task, packing: Packing, unpack: Unpack) -> Callable[[int], str]:
    def show(state: int) -> str:
        windows = unpack(state)
        atoms = [
            task.variables[variable].atoms[windows[window] >> offset & mask]
            for variable, (_, mask, window, offset) in packing.fields.items()
        ]
        return "{" + " ".join(sorted(filter(None, atoms))) + "}"

    return show


def _split(condition: Condition, task: Task, packing: Packing) -> tuple[int, int, Probes]:
    """A mask and bits that test the state itself, and probes for the derived variables."""
    basic = {v: value for v, value in condition if not task.variables[v].derived}
    probes = tuple(packing.probe(fact) for fact in condition if fact[0] not in basic)
    return packing.mask(basic), packing.pack(basic.items()), probes


def _hold(probes: Probes, windows: list[int]) -> bool:
    return all(windows[window] & mask == bits for window, mask, bits in probes)
