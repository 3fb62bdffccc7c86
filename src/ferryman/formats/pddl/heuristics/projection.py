"""A task seen through a few of its variables: a graph small enough to solve outright."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import combinations, product

from ferryman.formats.pddl.heuristics.variables import VariableIndex
from ferryman.formats.pddl.task import Condition, Effect

type Pattern = tuple[int, ...]
type _Values = tuple[int | None, ...]  # for each position in a pattern, a value or any
type _Glimpse = tuple[int, int, Condition, bool]  # position, value, condition, is it all in view
type _Look = tuple[_Values, _Values, tuple[_Glimpse, ...]]  # before, after, conditional effects

DEAD = 1 << 62  # the distance where no goal can be reached


class Projection:
    """Abstract states are numbered in mixed radix. Operators that look alike share a label."""

    def __init__(self, index: VariableIndex, pattern: Pattern) -> None:
        self.pattern = pattern
        self.digits: list[tuple[int, int]] = []  # each variable's size and weight
        self.size = 1
        for variable in pattern:
            self.digits.append((index.sizes[variable], self.size))
            self.size *= index.sizes[variable]

        possible = [True] * self.size
        for one, other in combinations(pattern, 2):
            for value, other_value in index.clashes(one, other):
                for state in self._states({one: value, other: other_value}):
                    possible[state] = False
        self.goals = [state for state in self._states(index.goal) if possible[state]]

        groups = self._look_alikes(index)
        self.labels = list(groups.values())  # the operators of each
        self.entries: list[list[tuple[int, int]]] = [[] for _ in possible]  # sources and labels
        self.work = self.size + sum(map(len, self.labels))
        for label, (before, after, maybe) in enumerate(groups):
            arcs = self._arcs(before, after)
            if maybe:
                arcs = self._branch(arcs, maybe)
            self.work += len(arcs)
            for source, target in arcs:
                if possible[source] and possible[target]:
                    self.entries[target].append((source, label))

    def number(self, values: Sequence[int]) -> int:
        """The abstract state for these values of all the task's variables."""
        return sum([values[v] * w for v, (_, w) in zip(self.pattern, self.digits, strict=True)])

    def distances(self, costs: list[int], up_to: int | None = None) -> list[int]:
        """Each abstract state's least cost to a goal, given each operator's cost.

        With `up_to`, no state counts as farther than that one.
        """
        cost_of = costs.__getitem__
        label_costs = [min(map(cost_of, operators)) for operators in self.labels]
        distances = [DEAD] * self.size
        for state in self.goals:
            distances[state] = 0
        levels, buckets = [0], {0: list(self.goals)}  # few distances differ, so the heap is small
        while levels:
            level = heappop(levels)
            for state in buckets[level]:  # free moves lengthen this list
                if state == up_to:
                    return [min(distance, level) for distance in distances]
                if distances[state] == level:
                    for source, label in self.entries[state]:
                        if (through := level + label_costs[label]) < distances[source]:
                            distances[source] = through
                            if through not in buckets:
                                buckets[through] = []
                                heappush(levels, through)
                            buckets[through].append(source)
        return distances

    def has_traps(self, distances: list[int]) -> bool:
        """Does any move lead from a live state to a dead one?"""
        return any(
            distances[source] != DEAD
            for distance, entries in zip(distances, self.entries, strict=True)
            if distance == DEAD
            for source, _ in entries
        )

    def claims(self, distances: list[int]) -> list[tuple[list[int], int]]:
        """Operators, and the least cost they need to uphold these distances, unless that is 0.

        It is negative for those that only ever lead away from the goal.
        """
        claims = [-DEAD] * len(self.labels)
        for distance, entries in zip(distances, self.entries, strict=True):
            if distance != DEAD:
                for source, label in entries:
                    if distances[source] - distance > claims[label]:
                        claims[label] = distances[source] - distance
        return [pair for pair in zip(self.labels, claims, strict=True) if pair[1] not in (0, -DEAD)]

    def plan(self, state: int, distances: list[int], costs: list[int]) -> list[list[int]]:
        """For each step of a cheapest way to a goal, the operators that can take it."""
        onward: dict[int, tuple[list[int], int] | None] = dict.fromkeys(self.goals)
        reached = list(self.goals)
        for target in reached:
            if state in onward:
                break
            for source, label in self.entries[target]:
                if source not in onward:
                    drop = distances[source] - distances[target]
                    if operators := [o for o in self.labels[label] if costs[o] == drop]:
                        onward[source] = operators, target
                        reached.append(source)
        plan = []
        while step := onward.get(state):
            operators, state = step
            plan.append(operators)
        return plan

    def _states(self, fixed: dict[int, int]) -> list[int]:
        states = [0]
        for variable, (size, weight) in zip(self.pattern, self.digits, strict=True):
            values = (fixed[variable],) if variable in fixed else range(size)
            states = [state + value * weight for value in values for state in states]
        return states

    def _look_alikes(self, index: VariableIndex) -> dict[_Look, list[int]]:
        """The operators that change the pattern, by what they need of it and do to it."""
        certain = [index.after[variable] for variable in self.pattern]
        uncertain = [index.maybe[v] for v in self.pattern if index.maybe[v]]
        changers = sorted(set().union(*certain, *uncertain))
        befores = zip(*[map(index.before[v].get, changers) for v in self.pattern], strict=True)
        afters = zip(*[map(table.get, changers) for table in certain], strict=True)
        groups: defaultdict[_Look, list[int]] = defaultdict(list)
        for operator, before, after in zip(changers, befores, afters, strict=True):
            maybe = [self._project(e) for table in uncertain for e in table.get(operator, ())]
            groups[before, after, tuple(maybe)].append(operator)
        return groups

    def _project(self, effect: Effect) -> _Glimpse:
        position = self.pattern.index
        seen = tuple((position(v), value) for v, value in effect.condition if v in self.pattern)
        return position(effect.fact[0]), effect.fact[1], seen, len(seen) == len(effect.condition)

    def _arcs(self, before: _Values, after: _Values) -> list[tuple[int, int]]:
        source = target = 0
        open_digits = []
        for (size, weight), old, new in zip(self.digits, before, after, strict=True):
            if old is None:
                open_digits.append((size, weight, new))
            else:
                source += old * weight
                target += (old if new is None else new) * weight
        arcs = [(source, target)]
        for size, weight, new in open_digits:
            arcs = [
                (source + old * weight, target + (old if new is None else new) * weight)
                for old in range(size)
                for source, target in arcs
            ]
        return arcs

    def _branch(
        self, arcs: list[tuple[int, int]], maybe: tuple[_Glimpse, ...]
    ) -> list[tuple[int, int]]:
        """Add conditional effects. One whose condition is partly hidden may or may not happen."""
        branched = []
        for source, target in arcs:
            values = [source // weight % size for size, weight in self.digits]
            outcomes = [{target // weight % size * weight} for size, weight in self.digits]
            for position, value, condition, in_view in maybe:
                if all(values[place] == wanted for place, wanted in condition):
                    if in_view:
                        outcomes[position].clear()
                    outcomes[position].add(value * self.digits[position][1])
            branched += [(source, sum(outcome)) for outcome in product(*outcomes)]
        return branched
