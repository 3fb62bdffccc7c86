"""What the questions return. Plain slotted classes, since dataclasses cost start-up time."""

# ruff: noqa: RUF023 (fields are shown in the order of their slots)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from ferryman.problem import Problem

SAMPLE_SIZE = 100  # how many of the farthest states and dead ends a census lists


class Record:
    """A result made of named fields. Subclasses list them in `__slots__`."""

    __slots__ = ()

    def __init__(self, **fields: Any) -> None:
        for name, value in fields.items():
            setattr(self, name, value)

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        """Results come back from worker processes, even where the problem's functions cannot."""
        import pickle

        names: tuple[str, ...] = self.__slots__
        fields = {name: getattr(self, name) for name in names}
        try:
            pickle.dumps(fields.get("problem"))
        except pickle.PicklingError, AttributeError, TypeError:
            problem = fields["problem"]
            fields["problem"] = type(problem)(start=0, **{problem.form: _no_moves})
        return None, fields

    def __repr__(self) -> str:
        names: tuple[str, ...] = self.__slots__
        fields = (f"{name}={_brief(getattr(self, name))}" for name in names if name != "problem")
        return f"{type(self).__name__}({', '.join(fields)})"


class Displayed:
    """Lets a notebook draw a result."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return view_hook("notebook", "to_html")(self)  # type: ignore[no-any-return]


def view_hook(module: str, name: str) -> Callable[..., Any]:
    """A function of the views, which sit above this layer and are loaded only on demand."""
    from importlib import import_module

    return getattr(import_module(f"ferryman.views.{module}"), name)  # type: ignore[no-any-return]


def _no_moves(state: Any) -> tuple[()]:
    return ()


def _brief(value: object) -> str:
    if isinstance(value, list) and len(value) > 12:
        return f"[{', '.join(map(repr, value[:6]))}, ... {len(value):,} in all]"
    return repr(value)


class Stats(Record):
    """The work that a search did."""

    __slots__ = ("engine", "expanded", "states", "seconds", "fallback")
    engine: str  # "python" or "native"
    expanded: int
    states: int  # the most that were held at once
    seconds: float
    fallback: str | None  # why a large search under `auto` stayed in the interpreter


class Solution(Record, Displayed):
    """A path: `actions[i]` leads from `states[i]` to `states[i + 1]` and costs `costs[i]`."""

    __slots__ = ("actions", "states", "costs", "cost", "optimal", "strategy", "stats", "problem")
    actions: list[Any]
    states: list[Any]
    costs: list[float]
    cost: float
    optimal: bool
    strategy: str
    stats: Stats
    problem: Problem

    @property
    def length(self) -> int:
        return len(self.actions)

    def __str__(self) -> str:
        return view_hook("text", "solution_text")(self)  # type: ignore[no-any-return]


class Census(Record, Displayed):
    """Everything reachable from the start, counted."""

    __slots__ = (
        "states",
        "transitions",
        "layers",
        "farthest",
        "dead_ends",
        "dead_end_count",
        "stats",
        "problem",
    )
    states: int
    transitions: int
    layers: list[int]  # how many states lie 0, 1, 2... moves away
    farthest: list[Any]
    dead_ends: list[Any]
    dead_end_count: int
    stats: Stats
    problem: Problem

    @property
    def radius(self) -> int:
        return len(self.layers) - 1


class Cheapest(Record):
    """How many least-cost solutions there are, and the states that lie on any of them."""

    __slots__ = ("count", "cost", "states", "stats")
    count: int
    cost: float
    states: Any  # a set; a list where `state_key` allows unhashable states
    stats: Stats


class Hardest(Record):
    """The states farthest from a goal: their cost, their number and the first hundred."""

    __slots__ = ("cost", "count", "states")
    cost: float
    count: int
    states: list[Any]


class Step(Record):
    """One turn of the textbook loop, and the node of the search tree that it took.

    Nodes are numbered as they are made, starts first. `open` and `closed` are as they were before
    the step; they are listed only when read, so that a long trace takes linear time.
    """

    __slots__ = (
        "state",
        "repeated",
        "is_goal",
        "node",
        "parent",
        "action",
        "depth",
        "cost",
        "children",
        "_lists",
    )
    state: Any
    repeated: bool
    is_goal: bool
    node: int
    parent: int | None  # None for a start
    action: Any  # the move from the parent
    depth: int
    cost: float  # from the start
    children: list[tuple[int, Any, Any]]  # (node, action, state) put on the open list by this step
    _lists: Any

    @property
    def open(self) -> list[Any]:
        """The states waiting, the next to be taken first."""
        return self._lists.open()  # type: ignore[no-any-return]

    @property
    def open_nodes(self) -> list[int]:
        return self._lists.open_nodes()  # type: ignore[no-any-return]

    @property
    def closed(self) -> list[Any]:
        """The states expanded, oldest first."""
        return self._lists.closed()  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        return f"Step({self.state!r}{', repeated' * self.repeated}{', goal' * self.is_goal})"


class Trace(Displayed):
    """A lazy iterator of steps. `again()` gives a fresh one that starts from the beginning."""

    __slots__ = ("_make", "_steps", "problem", "strategy")

    def __init__(self, problem: Problem, strategy: str, make: Callable[[], Iterator[Step]]) -> None:
        self.problem = problem
        self.strategy = strategy
        self._make = make
        self._steps = make()

    def __iter__(self) -> Trace:
        return self

    def __next__(self) -> Step:
        return next(self._steps)

    def again(self) -> Trace:
        return Trace(self.problem, self.strategy, self._make)


class Attempt(Record):
    """One row of a comparison. `length` and `cost` are None unless the status is "solved"."""

    __slots__ = ("strategy", "status", "length", "cost", "optimal", "stats")
    strategy: str
    status: str  # "solved", "unsolvable" or "limit"
    length: int | None
    cost: float | None
    optimal: bool
    stats: Stats


class Comparison(list[Attempt], Displayed):
    """An attempt for each strategy that applies."""

    __slots__ = ()


class Explanation(Record):
    """Whether a problem compiles: how its states are packed and stored, or what is in the way."""

    __slots__ = ("compiles", "bits", "fields", "store", "bytes_per_state", "reason", "line", "text")
    compiles: bool
    bits: int | None
    fields: list[tuple[str, str, int]]  # name, values, bits
    store: str | None
    bytes_per_state: float | None
    reason: str | None  # one line; where `compiles` is true, about a branch that escapes
    line: int | None
    text: str  # all of it, for people

    def __str__(self) -> str:
        return self.text


class Progress(Record):
    """What a `progress` callable is given, about ten times a second and once more at the end."""

    __slots__ = ("engine", "strategy", "depth", "expanded", "states", "seconds", "memory", "done")
    engine: str
    strategy: str
    depth: float | None  # the layer, cost or bound that the search has reached
    expanded: int
    states: int
    seconds: float
    memory: int  # resident bytes
    done: bool
