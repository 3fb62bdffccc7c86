"""The costs that a finished search leaves behind."""

from ferryman.results import SAMPLE_SIZE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ferryman.engines.interpreter import Interpreter

ABSENT = -1


class Table:
    """Each state reached and its cost. Compiled code can call `cost`."""

    size: int

    def cost(self, state: Any) -> float:
        """The state's cost, or ABSENT."""
        raise NotImplementedError

    def items(self) -> Iterator[tuple[Any, float]]:
        """Nearest first."""
        raise NotImplementedError

    def farthest(self) -> tuple[float, int, list[Any]]:
        """The greatest cost, how many states have it, and the first few."""
        raise NotImplementedError


class PlainTable(Table):
    def __init__(self, engine: Interpreter, search: Any) -> None:
        self.costs = dict(search.reached_costs())
        self.size = len(self.costs)
        self.key = engine.task.problem.state_key
        self._states = self.costs if self.key is None else engine.states_of(self.costs)

    def cost(self, state: Any) -> float:
        return self.costs.get(state if self.key is None else self.key(state), ABSENT)  # type: ignore[no-any-return]

    def items(self) -> Iterator[tuple[Any, float]]:
        return zip(self._states, self.costs.values(), strict=True)

    def farthest(self) -> tuple[float, int, list[Any]]:
        greatest = max(self.costs.values())
        states = [state for state, cost in self.items() if cost == greatest]
        return greatest, len(states), states[:SAMPLE_SIZE]
