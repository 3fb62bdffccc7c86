"""What a player may be told about a state: the cost left, and a best move."""

from contextlib import suppress
from math import inf

from ferryman.api.tables import distances
from ferryman.errors import LimitReached
from ferryman.views.scene import Scene


class Guide:
    """Reads `distances` or, for a space too large for that, the solution alone."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._table = None
        self._along_path: dict[int, float] = {}
        if scene.solution and scene.census:
            # With no way backward the table covers only what the start reaches, which the census
            # has shown to be finite. Far more states might lead to the goal.
            problem = scene.problem
            if not problem.reversible:
                problem = problem.replace(predecessors=None)
            with suppress(LimitReached):
                self._table = distances(problem, **scene.options)
        if scene.solution and scene.solution.optimal:
            costs = scene.solution.costs
            left = sum(costs[len(scene.path) :])
            for index, state in reversed(list(enumerate(scene.path))):
                left += costs[index] if index < len(costs) else 0
                self._along_path[state] = left

    @property
    def is_partial(self) -> bool:
        return self.scene.solution is not None and self._table is None

    def cost_left(self, state: int) -> float | None:
        """Infinite where no goal can be reached, and None where it is not known."""
        if self._table is not None:
            return float(self._table.get(self.scene.atlas.states[state], inf))
        return inf if self.scene.unsolvable else self._along_path.get(state)

    def hint(self, state: int) -> int | None:
        """The position of a best move among the state's moves."""
        atlas = self.scene.atlas
        if self._table is None or state in self.scene.solution_moves:
            return self.scene.solution_moves.get(state)
        if atlas.states[state] not in self._table:
            return None
        hint = self._table.hint(atlas.states[state])
        return None if hint is None else atlas.cheapest_move(state, atlas.number(hint[1]))
