"""Choose what a picture shows: the whole space, or the solution and its surroundings."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, islice, pairwise
from operator import itemgetter
from typing import Any

from ferryman.api.exploring import explore
from ferryman.api.solving import solve
from ferryman.errors import LimitReached, Unsolvable
from ferryman.problem import Problem
from ferryman.results import Census, Solution
from ferryman.views.atlas import Atlas, Move
from ferryman.views.text import counted, has_costs, size_text

MOVES_PER_STATE = 10  # on average; a denser graph is drawn in part
SIDE_STATES = 2  # drawn beside each state of a long solution
NEAREST_STATES = 40  # drawn where there is no long solution to follow
LONG_SOLUTION = 4
CHARTED_STATES = 50_000


class Scene:
    """What is known of a problem, and the `layers` of states to draw.

    The layers go by moves from the start, unless `follows_solution`: then each holds a state of
    the solution, followed by some of its neighbours.
    """

    def __init__(self, problem: Problem, max_nodes: int, options: dict[str, Any]) -> None:
        self.problem, self.max_nodes, self.options = problem, max_nodes, options
        self.atlas = Atlas(problem)
        self.notes: list[str] = []
        self.census: Census | None = None
        self.solution: Solution | None = None
        self.unsolvable = False
        self._count()
        if problem.has_goal:
            self._solve()

        self.whole = (
            self.census is not None
            and self.census.states <= max_nodes
            and self.census.transitions <= max_nodes * MOVES_PER_STATE
        )
        self.path = self._path()
        self.follows_solution = not self.whole and len(self.path) > LONG_SOLUTION
        self.layers = self._along_solution() if self.follows_solution else self._by_depth()
        self.drawn = {state: depth for depth, layer in enumerate(self.layers) for state in layer}
        if not self.whole:
            self.notes.insert(0, self._what_is_drawn())

    def _count(self) -> None:
        try:
            self.census = explore(self.problem, **self.options)
            self.depths = self.census.layers
        except LimitReached as limit:
            self.depths = self._first_depths(limit.stats.expanded if limit.stats else 0)
            self.notes.append(f"Only the first depths are counted and charted. {limit}")

    def _first_depths(self, most: int) -> list[int]:
        """The sizes of the first few layers, for a space that could not be counted."""
        atlas, sizes = Atlas(self.problem), Counter[int]()
        for _, depth in islice(atlas.around(atlas.starts), min(most, CHARTED_STATES)):
            sizes[depth] += 1
        return list(sizes.values())[:-1]  # the last may be incomplete

    def _solve(self) -> None:
        try:
            solution = solve(self.problem, **self.options)
            if self.problem.reduced and not self._is_a_path(solution.states):
                solution = solve(self.problem.replace(reduced=None), **self.options)
            self.solution = solution
        except Unsolvable:
            self.unsolvable = True
        except LimitReached as limit:
            self.notes.append(f"No solution was found, though one may exist. {limit}")

    def _is_a_path(self, states: list[Any]) -> bool:
        """A reduced problem may have states of its own, which are not the ones to draw."""
        atlas = Atlas(self.problem)
        path = list(map(atlas.number, states))
        steps = (any(move.target == b for move in atlas.moves(a)) for a, b in pairwise(path))
        return path[0] in atlas.starts and all(steps) and atlas.is_goal(path[-1])

    def _path(self) -> list[int]:
        states = self.solution.states if self.solution else []
        return [self.atlas.number(state) for state in states[: self.max_nodes]]

    def _by_depth(self) -> list[list[int]]:
        room = self.max_nodes if self.whole else min(self.max_nodes, NEAREST_STATES)
        depths = {state: depth for depth, state in enumerate(self.path)}
        for state, depth in self.atlas.around(self.atlas.starts):
            if state not in depths and len(depths) >= room:
                break
            depths[state] = depth
        by_depth = groupby(sorted(depths.items(), key=itemgetter(1)), key=itemgetter(1))
        return [[state for state, _ in layer] for _, layer in by_depth]

    def _along_solution(self) -> list[list[int]]:
        layers = [[state] for state in self.path]
        drawn = set(self.path)
        for layer in layers:
            targets = dict.fromkeys(move.target for move in self.atlas.moves(layer[0]))
            room = min(SIDE_STATES, self.max_nodes - len(drawn))
            layer += islice([target for target in targets if target not in drawn], room)
            drawn.update(layer)
        return layers

    def _what_is_drawn(self) -> str:
        part = "the solution and states near the start" if self.path else "those nearest the start"
        if self.solution and len(self.path) <= self.solution.length:
            part = f"the first {counted(len(self.path) - 1, 'move')} of the solution"
        elif self.follows_solution:
            part = f"the solution, and up to {SIDE_STATES} states one move off it at each step"
        if self.census is None:
            return f"The graph shows {counted(len(self.drawn), 'state')}: {part}."
        drawn, total = len(self.drawn), self.census.states
        return f"The graph shows {drawn:,} of {total:,} states: {part}."

    @property
    def facts(self) -> str:
        """The problem in a line."""
        facts = ["too many states to count"]
        if self.census:
            states, transitions = self.census.states, self.census.transitions
            facts = [counted(states, "state"), counted(transitions, "transition")]
        if self.solution:
            facts.append(f"solved in {size_text(self.solution)}")
        elif self.unsolvable:
            facts.append("no solution")
        return " · ".join(facts)

    @cached_property
    def weighted(self) -> bool:
        costs = [move.cost for state in self.drawn for move in self.atlas.moves(state)]
        return has_costs(costs + (self.solution.costs if self.solution else []))

    @property
    def bare(self) -> bool:
        """Whether each action is only the state that it leads to, and so not worth a caption."""
        return self.problem.form != "moves"

    @cached_property
    def solution_moves(self) -> dict[int, int]:
        """For each state of the path that is drawn, the position of the move that it takes."""
        return {a: self.atlas.cheapest_move(a, b) for a, b in pairwise(self.path)}

    def drawn_moves(self) -> Iterator[tuple[int, Move, bool]]:
        """Each move between drawn states: its source, itself, and whether the solution takes it."""
        for state in self.drawn:
            for index, move in enumerate(self.atlas.moves(state)):
                if move.target in self.drawn:
                    yield state, move, self.solution_moves.get(state) == index
