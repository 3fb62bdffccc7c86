"""A search problem: where it starts, how it moves and what it is looking for."""

from ferryman.errors import ProblemError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

MOVE_FORMS = ("moves", "neighbors", "edges")
KEYWORDS = (
    *("start", "starts", *MOVE_FORMS, "goal", "goals", "list_goals", "state_key"),
    *("heuristic", "estimate", "predecessors", "reversible", "reduced", "show"),
)


class _Missing:
    """Marks a keyword left out, since None is a state like any other."""

    def __repr__(self) -> str:
        return "MISSING"

    def __reduce__(self) -> str:
        return "MISSING"


MISSING: Any = _Missing()


class Problem:
    """A state space, and optionally a goal in it. A state is any hashable value.

    start, or starts:  one state, or several.
    moves(state):      an iterable of (action, state), or of (action, state, cost);
    neighbors(state):  or an iterable of bare states;
    edges(state):      or an iterable of (state, cost), or a mapping from state to cost.
    goal, or goals:    a state or a predicate, or a collection of states.
    list_goals():      every state that the predicate accepts. Only backward searches call it.
    state_key(state):  states with equal keys are the same, and only the key need be hashable.
    heuristic(state):  a lower bound on the cost left; math.inf marks a dead end.
    estimate(state):   a guess at the cost left, which may be too high. Only `greedy` uses it.
    predecessors(state): the moves into a state, in the same form as the moves out;
    reversible:        or the promise that each move can be undone at the same cost.
    reduced():         an easier Problem with the same least cost, which `solve` searches instead.
    show(state):       text for a state, one line or several.

    `neighbors`, `edges`, `heuristic`, `estimate` and `predecessors` may be mappings.
    The functions are kept as they were given, because the compiler reads their source.
    """

    def __init__(
        self,
        *,
        start: Any = MISSING,
        starts: Iterable[Any] | None = None,
        moves: Callable[[Any], Iterable[Any]] | None = None,
        neighbors: Any = None,
        edges: Any = None,
        goal: Any = MISSING,
        goals: Iterable[Any] | None = None,
        list_goals: Callable[[], Iterable[Any]] | None = None,
        state_key: Callable[[Any], Any] | None = None,
        heuristic: Any = None,
        estimate: Any = None,
        predecessors: Any = None,
        reversible: bool = False,
        reduced: Callable[[], Problem] | None = None,
        show: Callable[[Any], str] | None = None,
    ) -> None:
        self.moves, self.neighbors, self.edges = moves, neighbors, edges
        self.list_goals = list_goals
        self.state_key = state_key
        self.heuristic, self.estimate = heuristic, estimate
        self.predecessors, self.reversible = predecessors, reversible
        self.reduced = reduced
        self.show = show
        self.form = self._only_form()
        self._check_functions()

        self.starts = _one_or_several("start", start, starts) or ()
        if not self.starts:
            raise ProblemError("The problem has no start. Give `start`, or several `starts`.")

        self.goal = goal
        self.goals = _one_or_several("goal", goal, goals)
        self.goal_test: Callable[[Any], Any] | None = None
        if callable(goal) and type(goal) is not type(self.start):
            self.goal_test, self.goals = goal, None
        elif list_goals is not None:
            raise ProblemError("`list_goals` goes with a predicate as `goal`. Use `goals` alone.")
        self._check_states()

    @property
    def start(self) -> Any:
        """The start, or the first of several."""
        return self.starts[0]

    @property
    def successors(self) -> Any:
        """Whichever of `moves`, `neighbors` and `edges` was given; `form` is its name."""
        return getattr(self, self.form)

    @property
    def has_goal(self) -> bool:
        return self.goal_test is not None or self.goals is not None

    def goal_states(self) -> tuple[Any, ...] | None:
        """The goal states, listed now if need be, or None where there is only a predicate."""
        return self.goals if self.list_goals is None else tuple(self.list_goals())

    def text(self, state: Any) -> str:
        """The state as `show` draws it; by default a string is itself, and the rest its repr."""
        if self.show is not None:
            return str(self.show(state))
        return state if type(state) is str and state else repr(state)

    def replace(self, **changes: Any) -> Problem:
        """A copy with some keywords changed.

        A new keyword displaces its alternatives, as `goals` does `goal`. It also drops what was
        derived from the old one: `list_goals` with the goal, and `reduced` with all but `show`.
        """
        for name in changes.keys() - KEYWORDS:
            raise ProblemError(f"A problem has no `{name}`. It has: {', '.join(KEYWORDS)}.")
        kept = {name: getattr(self, name) for name in KEYWORDS if name != "start"}
        if self.goal is not MISSING:
            del kept["goals"]
        for related in (
            {"start", "starts"},
            {"goal", "goals", "list_goals"} if changes.keys() & {"goal", "goals"} else set(),
            {"predecessors", "reversible"},
            set(MOVE_FORMS),
        ):
            if changes.keys() & related:
                kept = {name: value for name, value in kept.items() if name not in related}
        if changes.keys() - {"show"}:
            del kept["reduced"]
        return Problem(**kept | changes)

    def __repr__(self) -> str:
        starts = f"start={self.start!r}" if len(self.starts) == 1 else f"{len(self.starts)} starts"
        source = getattr(self.successors, "__name__", type(self.successors).__name__)
        return f"<Problem {starts}, {self.form}={source}>"

    def _only_form(self) -> str:
        given = [name for name in MOVE_FORMS if getattr(self, name) is not None]
        if not given:
            raise ProblemError(
                "The problem has no moves. Give `moves(state)`, which yields (action, state) "
                "pairs, or `neighbors` or `edges`."
            )
        if len(given) > 1:
            raise ProblemError(f"Give `{given[0]}` or `{given[1]}`, not both.")
        return given[0]

    def _check_functions(self) -> None:
        for name in ("moves", "list_goals", "state_key", "reduced", "show"):
            value = getattr(self, name)
            if value is not None and not callable(value):
                fix = "Pass the function itself, without calling it."
                if name == "moves" and is_mapping(value):
                    fix = "Pass a graph as `neighbors`, or as `edges` if it has costs."
                raise ProblemError(f"`{name}` must be a function, not {_a(value)}. {fix}")
        for name in ("neighbors", "edges", "heuristic", "estimate", "predecessors"):
            value = getattr(self, name)
            if value is not None and not callable(value) and not is_mapping(value):
                raise ProblemError(
                    f"`{name}` must be a function of a state, or a mapping from states, "
                    f"not {_a(value)}."
                )
        if self.reversible not in (True, False):
            raise ProblemError(
                f"`reversible` must be True or False, not {_a(self.reversible)}. "
                "A function that moves backward is `predecessors`."
            )
        if self.reversible and self.predecessors is not None:
            raise ProblemError("Give `predecessors` or `reversible=True`, not both.")

    def _check_states(self) -> None:
        for state in self.starts:
            self.check_hashable(state, "The start")
        if isinstance(self.goal, list | set) and not isinstance(self.start, type(self.goal)):
            raise ProblemError(
                f"`goal` is {_a(self.goal)}, but the start is {_a(self.start)}. For several goal "
                f"states write goals=...; for one, make it {_a(self.start)} too."
            )
        if self.state_key is None:
            for state in self.goals or ():
                self.check_hashable(state, "The goal")

    def check_hashable(self, state: Any, role: str) -> None:
        """Raise a ProblemError that starts with `role` if a set could not hold this state."""
        key = state if self.state_key is None else self.state_key(state)
        try:
            hash(key)
        except TypeError as error:
            whose = "" if self.state_key is None else " has a `state_key` that"
            raise ProblemError(
                f"{role}, {brief(state)},{whose} cannot be hashed ({error}). Use a tuple for a "
                "list, a frozenset for a set and frozen=True for a dataclass, or give a "
                "`state_key` that returns one."
            ) from None


def is_mapping(value: object) -> bool:
    """Tell a mapping as `dict()` does, which spares importing collections.abc."""
    return hasattr(value, "keys") and hasattr(value, "__getitem__")


def brief(value: object) -> str:
    """A repr short enough for a message."""
    text = repr(value)
    return text if len(text) <= 120 else text[:117] + "..."


def _a(value: object) -> str:
    name = type(value).__name__
    return f"an {name}" if name[0] in "aeiouAEIOU" else f"a {name}"


def _one_or_several(name: str, one: Any, several: Any) -> tuple[Any, ...] | None:
    if several is None:
        return None if one is MISSING else (one,)
    if one is not MISSING:
        raise ProblemError(f"Give `{name}` or `{name}s`, not both.")
    if isinstance(several, str | bytes) or not hasattr(several, "__iter__"):
        written = "..." if callable(several) else brief(several)
        raise ProblemError(
            f"`{name}s` must be a collection of states, not {_a(several)}. Write {name}={written}."
        )
    return tuple(several)
