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

    def states(self) -> Iterator[Any]:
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
        self._state_of = engine.naming and engine.naming.state

    def cost(self, state: Any) -> float:
        return self.costs.get(state if self.key is None else self.key(state), ABSENT)  # type: ignore[no-any-return]

    def states(self) -> Iterator[Any]:
        return iter(self.costs) if self._state_of is None else map(self._state_of, self.costs)

    def farthest(self) -> tuple[float, int, list[Any]]:
        greatest = max(self.costs.values())
        pairs = zip(self.states(), self.costs.values(), strict=True)
        states = [state for state, cost in pairs if cost == greatest]
        return greatest, len(states), states[:SAMPLE_SIZE]
