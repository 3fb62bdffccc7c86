"""What a task says about each of its variables, arranged for making projections quickly."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from ferryman.formats.pddl.task import Condition, Effect, Fact, Task


class VariableIndex:
    """Conditions on derived variables are taken for granted, which can only lower a bound."""

    def __init__(self, task: Task) -> None:
        derived = {index for index, variable in enumerate(task.variables) if variable.derived}
        self.sizes = [variable.size for variable in task.variables]
        self.costs = [operator.cost for operator in task.operators]
        self.goal = {
            variable: value for variable, value in task.goal or () if variable not in derived
        }

        self._groups_of: defaultdict[Fact, list[int]] = defaultdict(list)
        self._values_in: list[defaultdict[int, list[int]]] = [defaultdict(list) for _ in self.sizes]
        for group, facts in enumerate(task.mutexes):
            for variable, value in facts:
                self._groups_of[variable, value].append(group)
                self._values_in[variable][group].append(value)

        # For each variable, by operator: the value it needs, the value it sets, what it may set.
        self.before: list[dict[int, int]] = [{} for _ in self.sizes]
        self.after: list[dict[int, int]] = [{} for _ in self.sizes]
        self.maybe: list[dict[int, list[Effect]]] = [{} for _ in self.sizes]
        self.causes: list[set[int]] = [set() for _ in self.sizes]  # what changing it depends on
        for number, (_, precondition, effects, _) in enumerate(task.operators):
            needed = dict(precondition)
            for variable, value in precondition:
                self.before[variable][number] = value
            for effect in effects:
                variable, value = effect.fact
                if effect.condition:
                    self.maybe[variable].setdefault(number, []).append(effect)
                else:
                    self.after[variable][number] = value
                self.causes[variable].update(needed, dict(effect.condition))
                if variable not in needed and len(left := self._left(variable, precondition)) == 1:
                    self.before[variable][number] = left.pop()
        for causes in self.causes:
            causes -= derived
        self.degrees = [self._degree(variable) for variable in range(len(self.sizes))]

    def clashes(self, one: int, other: int) -> Iterator[tuple[int, int]]:
        """Pairs of values that two variables never have together."""
        for group in self._values_in[one].keys() & self._values_in[other].keys():
            yield from product(self._values_in[one][group], self._values_in[other][group])

    def _left(self, variable: int, condition: Condition) -> set[int]:
        """The values that a variable can have where a condition on other variables holds."""
        values = set(range(self.sizes[variable]))
        for fact in condition:
            for group in self._groups_of.get(fact, ()):
                values.difference_update(self._values_in[variable].get(group, ()))
        return values

    def _degree(self, variable: int) -> float:
        """The mean number of values to which one value leads."""
        before, size = self.before[variable], self.sizes[variable]
        changes = {(before.get(number), new) for number, new in self.after[variable].items()}
        changes |= {(None, e.fact[1]) for effects in self.maybe[variable].values() for e in effects}
        return sum(size if old is None else 1 for old, _ in changes) / size
