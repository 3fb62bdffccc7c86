"""The user's moves, whatever form they take, called with checks."""

from ferryman.errors import FerrymanError, ProblemError
from ferryman.problem import brief
from ferryman.search.base import INFINITY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ferryman.problem import Problem

    type Move = tuple[Any, Any, float]  # action, state, cost


class Moves:
    """One direction of a problem. `form` is neighbors, edges, pairs or triples."""

    def __init__(self, problem: Problem, backward: bool = False, reverse: bool = False) -> None:
        """`backward` is for the moves into a state; `reverse` is about their order."""
        self.problem = problem
        self.backward = backward and not problem.reversible
        given = problem.predecessors if self.backward else problem.successors
        self.is_table = not callable(given)
        self.function = as_function(given, ())
        self.form = problem.form
        if self.form == "moves":
            self.form = _pairs_or_triples(problem)
        self.weighted = self.form in ("edges", "triples")
        if reverse:
            self.listed(problem.start)
            self.function = _reversed(self.function, self.form)

    @property
    def code(self) -> object:
        """What the function has in common with its like in other problems."""
        function = getattr(self.function, "func", self.function)
        return getattr(function, "__code__", type(function))

    def listed(self, state: Any) -> list[Move]:
        """Every move from a state, as (action, state, cost)."""
        try:
            return self.unchecked(state)
        except Exception as error:
            self.blame(error, state)
            raise

    def unchecked(self, state: Any) -> list[Move]:
        """Like `listed`, but it does not say what went wrong."""
        found = self.function(state)
        if self.form == "pairs":
            return [(action, child, 1) for action, child in found]
        if self.form == "neighbors":
            return [(child, child, 1) for child in bare_states(found)]
        if self.form == "edges":
            return [(c, c, cost) for c, cost in items(found) if 0 <= cost < INFINITY or refuse()]
        return [(a, c, cost) for a, c, cost in found if 0 <= cost < INFINITY or refuse()]

    def blame(self, error: Exception, state: Any) -> None:
        """Raise a ProblemError if a slip explains an exception; else note the state on it."""
        from ferryman import slips

        if isinstance(error, FerrymanError | MemoryError):
            return
        for check in (
            lambda: slips.diagnose(self.problem),
            lambda: slips.check_moves(self.problem, state, backward=self.backward),
            lambda: self._check_same_form(state),
        ):
            try:
                check()
            except ProblemError as slip:
                raise slip from None
            except Exception:  # the user's own, met again
                pass
        note_state(error, "finding the moves " + ("into" if self.backward else "from"), state)

    def _check_same_form(self, state: Any) -> None:
        for move in self.function(state) if self.problem.form == "moves" else ():
            if (len(move) == 3) != self.weighted:
                raise ProblemError(
                    f"The moves mix pairs and triples: {brief(move)}, at {brief(state)}, has "
                    f"{'no' if self.weighted else 'a'} cost, unlike the first move. "
                    "Give every move a cost, or none."
                )


def _pairs_or_triples(problem: Problem) -> str:
    """The first move decides. A later one of the other kind fails to unpack, and is blamed."""
    sources = [(problem.successors, problem.starts)]
    if problem.reversible or problem.predecessors is not None:
        backward = problem.successors if problem.reversible else problem.predecessors
        sources.append((as_function(backward, ()), problem.goals or ()))
    for function, states in sources:
        for state in states:
            try:
                for move in function(state):
                    return "triples" if len(move) == 3 else "pairs"
            except Exception:  # the search will meet it again, if it matters
                continue
    return "pairs"


def moves_from(problem: Problem, state: Any) -> list[Move]:
    """The moves from one state, for callers that have no `Moves` at hand."""
    at_state = problem if problem.form != "moves" else problem.replace(start=state)
    return Moves(at_state).listed(state)


def as_function(given: Any, missing: Any) -> Callable[[Any], Any]:
    """A function or a mapping, as a function."""
    if callable(given):
        return given  # type: ignore[no-any-return]
    if type(given) is dict:
        return lambda state: given.get(state, missing)
    return lambda state: given[state] if state in given else missing  # noqa: SIM401


def bare_states(found: Any) -> list[Any]:
    if hasattr(found, "keys"):
        refuse()
    return list(found)


def items(found: Any) -> Any:
    return found.items() if hasattr(found, "items") else found


def refuse() -> bool:
    """Stop at a malformed move, which `Moves.blame` will then describe."""
    raise ValueError("a move is malformed")


def note_state(error: Exception, doing: str, state: Any) -> None:
    error.add_note(f"This happened while {doing} the state {brief(state)}.")


def _reversed(function: Callable[[Any], Any], form: str) -> Callable[[Any], Any]:
    if form == "edges":
        return lambda state: list(items(function(state)))[::-1]
    return lambda state: list(function(state))[::-1]
