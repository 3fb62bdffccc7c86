"""Chooses the projections of a task that are worth solving, within a budget of work."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, product
from math import prod
from random import Random

from ferryman.engines.watch import check_limits
from ferryman.formats.pddl.heuristics.projection import Pattern, Projection
from ferryman.formats.pddl.heuristics.variables import VariableIndex
from ferryman.formats.pddl.task import Fact, Task

type Solved = tuple[Projection, list[int]]  # with its distances under the task's own costs

_FIRST_LIMIT = 1500.0  # on one grown pattern's work, in the first round over the goals
_LIMIT_GROWTH = 1.3
_GROWN_SHARE = 0.4  # of the budget; the round that passes it is the last


class PatternSearch:
    """Work is counted in abstract states and arcs, not seconds, so that runs repeat."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.index = VariableIndex(task)
        self.solved: dict[Pattern, Solved] = {}
        self.work = 0
        self.random = Random(0)
        self.neighbors = [set(causes) for causes in self.index.causes]
        for goal in self.index.goal:
            for cause in self.index.causes[goal]:
                self.neighbors[cause].add(goal)

    def extend(self, budget: int, samples: Sequence[Sequence[int]]) -> list[Solved]:
        """Add patterns grown to suit the sample states, and then small ones of every kind.

        The first sample is the start.
        """
        goals = list(self.index.goal)
        if not goals:
            return []
        limit = _FIRST_LIMIT
        for state in cycle(samples):
            for origin, goal in product((samples[0], state), goals):
                if self.work < budget:
                    self._grow(goal, origin, limit)
            limit *= _LIMIT_GROWTH
            if self.work >= budget * _GROWN_SHARE or limit * len(goals) > budget / 2:
                break

        patterns: list[Pattern] = [(goal,) for goal in goals]
        for pattern in patterns:
            self._solve(pattern)
        while patterns and self.work < budget:
            patterns = self._extensions(patterns, budget / 8)
            for pattern in patterns:
                if self.work < budget:
                    self._solve(pattern)
        return list(self.solved.values())

    def _extensions(self, patterns: list[Pattern], limit: float) -> list[Pattern]:
        """The patterns with one more variable that bears on them, cheapest first."""
        larger = {
            tuple(sorted((*pattern, added)))
            for pattern in patterns
            for added in set().union(*map(self.neighbors.__getitem__, pattern)).difference(pattern)
        }
        priced = sorted((self._work_of(pattern), pattern) for pattern in larger)
        return [pattern for work, pattern in priced if work <= limit]

    def _grow(self, goal: int, state: Sequence[int], limit: float) -> None:
        """Keep adding a variable for want of which the projection's plan fails in the task."""
        pattern: Pattern = (goal,)
        while True:
            projection, distances = self._solve(pattern)
            plan = projection.plan(projection.number(state), distances, self.index.costs)
            for flaws in self._flaws(plan, list(state)):
                larger = [tuple(sorted((*pattern, v))) for v in flaws if v not in pattern]
                if affordable := [each for each in larger if self._work_of(each) <= limit]:
                    pattern = self.random.choice(affordable)
                    break
            else:
                return

    def _flaws(self, plan: list[list[int]], values: list[int]) -> Iterator[list[int]]:
        """Force a plan through, and yield the variables that object to each step."""
        variables, operators = self.task.variables, self.task.operators

        def unmet(condition: Iterable[Fact]) -> list[int]:
            return [v for v, value in condition if values[v] != value and not variables[v].derived]

        for choices in plan:
            operator = operators[min(choices, key=lambda o: len(unmet(operators[o].precondition)))]
            yield unmet(operator.precondition)
            yield [v for effect in operator.effects for v in unmet(effect.condition)]
            for variable, value in [e.fact for e in operator.effects if not unmet(e.condition)]:
                values[variable] = value
        yield unmet(self.index.goal.items())

    def _work_of(self, pattern: Pattern) -> float:
        """A forecast: the states, times the moves that its variables each have from a value."""
        size = prod(self.index.sizes[variable] for variable in pattern)
        return size * (1 + sum(self.index.degrees[variable] for variable in pattern))

    def _solve(self, pattern: Pattern) -> Solved:
        if pattern not in self.solved:
            check_limits()
            projection = Projection(self.index, pattern)
            self.solved[pattern] = projection, projection.distances(self.index.costs)
            self.work += projection.work
        return self.solved[pattern]
