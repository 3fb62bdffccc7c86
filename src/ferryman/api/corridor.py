"""The states that lie on some route from a start to a goal within a bound on the cost.

An engine finds them, so that only these few are left for the interpreter to count or list paths in.
"""

from ferryman.engines.dispatch import perform
from ferryman.search.base import INFINITY, UNLIMITED
from ferryman.search.best_first import BestFirst
from ferryman.search.recording import Recorder, Rewind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ferryman.engines.engine import Engine
    from ferryman.engines.task import Task
    from ferryman.engines.watch import Watch

    type Arc = tuple[int, float]  # the number of a state, and the cost of a move to it

ROUNDING = 1e-9


def generously(bound: float) -> float:
    """A bound that the same costs stay within, in whatever order they are added."""
    return bound * (1 + ROUNDING) if isinstance(bound, float) else bound


class Corridor:
    """Its states are numbered. `left` is each one's least cost to a goal."""

    def __init__(
        self,
        task: Task,
        watch: Watch,
        bound: float,
        through_goals: bool = False,
        widen: bool = False,
    ) -> None:
        """With `widen`, a bound that turns out to hide no state is dropped altogether."""
        self.widen = widen
        self.task = task
        self.bound = bound
        self.through_goals = through_goals
        task.backward, task.keeps_states = None, True
        task.guide(task.problem.heuristic if watch.options.max_depth == UNLIMITED else None)
        perform(self._survey, task, watch)

        self.numbers = {task.key(state): number for number, state in enumerate(self.states)}
        keys = dict.fromkeys(map(task.key, task.problem.starts))
        self.starts = [self.numbers[key] for key in keys if key in self.numbers]
        is_goal = task.goal_test()
        self.goals = {
            n for n in self.numbers.values() if not self.left[n] and is_goal(self.states[n])
        }
        self._arcs: dict[int, list[Arc]] = {}

    def arcs(self, number: int) -> list[Arc]:
        """The moves from a state that stay in the corridor."""
        if number not in self._arcs:
            ended = number in self.goals and not self.through_goals
            moves = [] if ended else self.task.forward.listed(self.states[number])
            if self.task.problem.state_key is not None:
                moves.sort(key=lambda move: move[2])  # as `parallel_moves` does
            found = [(self.numbers.get(self.task.key(child)), cost) for _, child, cost in moves]
            self._arcs[number] = [(child, cost) for child, cost in found if child is not None]
        return self._arcs[number]

    def _survey(self, engine: Engine) -> None:
        storage = engine.storage
        generous = generously(self.bound)
        recorder = Recorder(storage, engine.space(), self.through_goals)
        weight = 0 if self.task.heuristic is None else 1
        forward: Any = BestFirst(storage, recorder, weight=weight, bound=generous, seeking=False)
        forward = engine.start(forward)
        engine.run(forward)
        self.searched: int = forward.held()
        self.beyond: float = forward.beyond  # the least bound that would take in more states
        self.dearest: float = forward.space.dearest

        rewind = Rewind(storage, forward.space, forward.costs)
        generous = INFINITY if self.beyond == INFINITY and self.widen else generous
        backward = engine.start(BestFirst(storage, rewind, weight=1, bound=generous, seeking=False))
        engine.run(backward)
        left = dict(backward.reached_costs())
        self.states = engine.states_of(left)
        self.left = list(left.values())
