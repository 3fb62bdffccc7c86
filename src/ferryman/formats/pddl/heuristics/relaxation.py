"""The task as it would be if a fact, once true, stayed true."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from ferryman.formats.pddl.packing import Packing
from ferryman.formats.pddl.task import Condition, Fact, Task

TRUE, GOAL = 0, 1  # two facts of our own
UNREACHED = 1 << 62


class Relaxation:
    """Tables of numbered facts and steps. A step needs some facts and gives others.

    An operator has a step for each distinct effect condition. Rules and the goal are steps
    of one extra operator, which is free.
    """

    def __init__(self, task: Task, packing: Packing) -> None:
        self._first = []  # each variable's first fact
        self.fact_count = 2
        for variable in task.variables:
            self._first.append(self.fact_count)
            self.fact_count += variable.size
        self.needs: list[tuple[int, ...]] = []
        self.gives: list[tuple[int, ...]] = []
        self.owner: list[int] = []
        self.costs = [*(operator.cost for operator in task.operators), 0]
        self.free = len(task.operators)

        for index, operator in enumerate(task.operators):
            by_condition: defaultdict[Condition, list[Fact]] = defaultdict(list)
            for fact, condition in operator.effects:
                by_condition[condition].append(fact)
            for condition, facts in by_condition.items():
                needs = self._number(operator.precondition + condition)
                self._add_step(needs, self._number(facts), index)
        self._add_rules(task)
        if task.goal is not None:
            self._add_step(self._number(task.goal), [GOAL], self.free)

        self.users = _invert(self.needs, self.fact_count)
        # A fact that nothing needs is not worth reaching.
        self.gives = [tuple(f for f in facts if self.users[f] or f == GOAL) for facts in self.gives]
        self.givers = _invert(self.gives, self.fact_count)
        self.steps_of = _invert([(operator,) for operator in self.owner], len(self.costs))
        self.need_counts = [len(facts) for facts in self.needs]
        self.true_facts = self._make_true_facts(task, packing)

    def _number(self, facts: Iterable[Fact]) -> list[int]:
        return [self._first[variable] + value for variable, value in facts]

    def _add_step(self, needs: Iterable[int], gives: Iterable[int], operator: int) -> None:
        self.needs.append(tuple(sorted(set(needs))) or (TRUE,))
        self.gives.append(tuple(gives))
        self.owner.append(operator)

    def _add_rules(self, task: Task) -> None:
        """A derived fact holds if one of its rules does, and its opposite if they all fail."""
        bodies: dict[int, list[Condition]] = {
            index: [] for index, variable in enumerate(task.variables) if variable.derived
        }
        for fact, condition in task.rules:
            self._add_step(self._number(condition), self._number([fact]), self.free)
            bodies[fact[0]].append(condition)
        founded = _well_founded(bodies)
        for variable, conditions in bodies.items():
            # Around a cycle, failures would wait for each other, so take them for granted.
            failures = [self._failure(task, body) for body in conditions if variable in founded]
            self._add_step(failures, self._number([(variable, task.start[variable])]), self.free)

    def _failure(self, task: Task, condition: Condition) -> int:
        """A new fact, true where the condition is false."""
        failure = self.fact_count
        self.fact_count += 1
        for variable, value in condition:
            for other in range(task.variables[variable].size):
                if other != value:
                    self._add_step(self._number([(variable, other)]), [failure], self.free)
        return failure

    def _make_true_facts(self, task: Task, packing: Packing) -> Callable[[int], list[int]]:
        fields = tuple(
            (self._first[index], packing.fields[index].shift, packing.fields[index].mask)
            for index, variable in enumerate(task.variables)
            if not variable.derived
        )

        def true_facts(state: int) -> list[int]:
            """In rising order, so that the list is a heap."""
            facts = [TRUE]
            for first, shift, mask in fields:
                facts.append(first + (state >> shift & mask))
            return facts

        return true_facts


def _invert(rows: list[tuple[int, ...]], count: int) -> list[tuple[int, ...]]:
    """For each number below `count`, the rows that hold it."""
    holders: list[list[int]] = [[] for _ in range(count)]
    for index, row in enumerate(rows):
        for item in row:
            holders[item].append(index)
    return list(map(tuple, holders))


def _well_founded(bodies: dict[int, list[Condition]]) -> set[int]:
    """The derived variables whose definitions involve no cycle."""
    waiting = {
        variable: {other for body in conditions for other, _ in body if other in bodies}
        for variable, conditions in bodies.items()
    }
    founded: set[int] = set()
    while ready := [variable for variable, others in waiting.items() if others <= founded]:
        founded.update(ready)
        for variable in ready:
            del waiting[variable]
    return founded
