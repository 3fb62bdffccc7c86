"""What a question needs of a problem, in terms that either engine can serve."""

from ferryman.engines.moves import Moves, as_function, note_state
from ferryman.errors import ProblemError
from ferryman.problem import Problem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ferryman.engines.watch import Watch


class Task:
    def __init__(self, problem: Problem, *, seeking: bool, reverse_moves: bool = False) -> None:
        if not isinstance(problem, Problem):
            raise ProblemError(
                f"Expected a Problem, not {type(problem).__name__}. "
                "Make one with ferryman.Problem(...), or read one with ferryman.load(path)."
            )
        if seeking and not problem.has_goal:
            raise ProblemError(
                "The problem has no goal. Give goal=STATE, goal=PREDICATE or goals=[...]; "
                "`explore` needs none."
            )
        self.problem = problem
        self.seeking = seeking
        self.key: Callable[[Any], Any] = problem.state_key or _itself
        self.forward = Moves(problem, reverse=reverse_moves)
        self.backward: Moves | None = None
        self.goal_states = problem.goals
        self.heuristic: Callable[[Any], Any] | None = None
        self.keeps_states = True  # false where memory must follow the path alone
        self.cost_reached: float | None = None  # by an A* search that a limit ended
        self.last_expanded: Callable[[], Any] = lambda: problem.start  # set by the engine
        self.earlier_work = 0  # where one search is made in several jobs
        self.landmarks: list[Any] = []  # states that the warm-up passed, in order
        self.interpreted_pace: float | None = None  # the warm-up's seconds for a unit of work
        self.eager = False  # true where the search is known to be large
        self.fingerprints: dict[int, tuple[Any, bytes]] = {}  # of functions, by their id
        self.fingerprint_seconds = 0.0
        self.constant_bytes = 0  # how much the functions read
        self._reverse_moves = reverse_moves

    @property
    def can_go_backward(self) -> bool:
        problem = self.problem
        return problem.reversible or problem.predecessors is not None

    @property
    def weighted(self) -> bool:
        return self.forward.weighted

    def face_backward(self, strategy: str, watch: Watch) -> None:
        """Make ready to search from the goals too."""
        if not self.can_go_backward:
            raise ProblemError(
                f"`{strategy}` needs a way to move backward. Give `predecessors`, or "
                "reversible=True if every move can be undone at the same cost."
            )
        if self.problem.list_goals is not None:
            listed = []
            for state in self.problem.list_goals():
                listed.append(state)
                if len(listed) % 4096 == 0:
                    watch.check()
                    watch.check_states(len(listed))
            self.goal_states = tuple(listed)
        if self.goal_states is None:
            raise ProblemError(
                f"`{strategy}` starts from the goal, so it needs goal states, not a predicate. "
                "Give goal=STATE or goals=[...]."
            )
        self.backward = Moves(self.problem, backward=True, reverse=self._reverse_moves)

    def guide(self, heuristic: Any) -> None:
        """Use a heuristic: a function, or a mapping in which a missing state counts as 0."""
        if hasattr(heuristic, "stages"):
            heuristic, _ = next(heuristic.stages())
        self.heuristic = None if heuristic is None else as_function(heuristic, 0)

    def goal_test(self) -> Callable[[Any], Any]:
        """A function that tells a goal, and names the state if the user's predicate fails."""
        predicate, key = self.problem.goal_test, self.key
        if predicate is None:
            keys = {key(goal) for goal in self.problem.goals or ()}
            return lambda state: key(state) in keys

        def is_goal(state: Any) -> Any:
            try:
                return predicate(state)
            except Exception as error:
                _diagnose(self.problem)
                note_state(error, "testing for the goal in", state)
                raise

        return is_goal

    def estimator(self) -> Callable[[Any], float]:
        """The heuristic, checked."""
        heuristic = self.heuristic or (lambda state: 0)

        def estimate(state: Any) -> float:
            try:
                value = heuristic(state)
            except Exception as error:
                _diagnose(self.problem)
                note_state(error, "estimating the cost from", state)
                raise
            try:
                if value >= 0:
                    return value
            except TypeError, ValueError:
                pass
            from ferryman import slips

            slips.check_estimate(value, state, action=self._action_into(state))
            raise ProblemError(f"The heuristic gave {value!r}, which is not a cost.")

        return estimate

    def _action_into(self, state: Any) -> Any:
        """The move by which the search has just reached a state, unless it is a start."""
        if self.key(state) in map(self.key, self.problem.starts):
            return None
        moves = self.forward.listed(self.last_expanded())
        return next((a for a, child, _ in moves if self.key(child) == self.key(state)), None)


def _itself(state: Any) -> Any:
    return state


def _diagnose(problem: Problem) -> None:
    from ferryman import slips

    slips.diagnose(problem)
