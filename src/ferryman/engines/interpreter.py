"""The Python engine. A node is the state itself, or stands for its `state_key`."""

from ferryman.engines.engine import Engine
from ferryman.engines.moves import bare_states, items, note_state, refuse
from ferryman.search.base import INFINITY
from ferryman.stores.plain import PlainStorage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterable
    from typing import Any

    from ferryman.engines.moves import Moves
    from ferryman.engines.task import Task
    from ferryman.engines.watch import Watch
    from ferryman.search.base import Search
    from ferryman.search.protocols import Node, Several, Space

# When a set or dict grows, its new table is filled while the old one is still there.
GROWTH_BYTES_PER_STATE = 64
GENERATOR = type(_ for _ in ())


class Interpreter(Engine):
    def __init__(self, task: Task, watch: Watch) -> None:
        super().__init__(task, watch)
        self.storage = PlainStorage()
        self.on_slice: Callable[[], None] | None = None
        self.naming: Naming | None = None
        if task.problem.state_key is not None:
            self.naming = (ByKey if task.keeps_states else Naming)(task.key)
        self._spaces: list[PlainSpace] = []

    def space(self, backward: bool = False, starts: Iterable[Any] | None = None) -> Space:
        task = self.task
        if backward:
            assert task.backward is not None
            starts = task.goal_states if starts is None else starts
            space = PlainSpace(task.backward, starts or (), task.estimator())
        else:
            starts = task.problem.starts if starts is None else starts
            space = PlainSpace(task.forward, starts, task.estimator())
        if self.naming is not None:
            space.rename(self.naming)
        space.starts = list(dict.fromkeys(space.starts))
        space.goals = self._goals(backward)
        self._spaces.append(space)
        return space

    def _goals(self, backward: bool) -> Container[Node]:
        problem, naming = self.task.problem, self.naming
        if backward or problem.goal_test is None:
            states = problem.starts if backward else problem.goals or ()
            return set(states if naming is None else map(naming.lookup, states))
        is_goal = self.task.goal_test()
        test = is_goal if naming is None else lambda node: is_goal(naming.state(node))
        return type("Goals", (), {"__contains__": staticmethod(test)})()  # type: ignore[no-any-return]

    def node_of(self, state: Any) -> Node:
        return state if self.naming is None else self.naming.name(state)

    def states_of(self, nodes: Iterable[Node]) -> list[Any]:
        return list(nodes if self.naming is None else map(self.naming.state, nodes))

    def table(self, search: Any) -> Any:
        from ferryman.engines.table import PlainTable

        return PlainTable(self, search)

    def path_finder(self, search: Any) -> Callable[[Any], list[Any]]:
        numbers: dict[Node, int] = {}

        def path_to(state: Any) -> list[Any]:
            if not numbers:
                numbers.update({node: number for number, node in enumerate(search.logged())})
            return self.states_of(search.path_to(numbers[self.node_of(state)]))

        return path_to

    def step(self, search: Search, budget: int) -> int:
        self.task.last_expanded = self._spaces[-1].latest
        try:
            return search.step(budget)
        except TypeError as error:
            if not hasattr(error, "__notes__"):  # not the user's: perhaps an unhashable state
                for space in self._spaces:
                    space.moves.blame(error, space.latest())
            raise

    def between_slices(self, search: Search) -> None:
        self.watch.check(GROWTH_BYTES_PER_STATE * search.held())
        if self.on_slice is not None:
            self.on_slice()


class PlainSpace:
    """Its functions are closures, picked for the form of the moves, since they run the most."""

    goals: Container[Node]

    def __init__(
        self, moves: Moves, starts: Iterable[Any], estimate: Callable[[Any], float]
    ) -> None:
        function, form = moves.function, moves.form
        bare = form == "neighbors"
        latest: Any = moves.problem.start

        def children(state: Any) -> list[Any]:
            nonlocal latest
            latest = state
            try:
                found = function(state)
                if bare:
                    if type(found) is list:
                        return found
                    if type(found) is GENERATOR:
                        return [child for child in found]  # noqa: C416 (faster than `list`)
                    return bare_states(found)
                if form == "pairs":
                    return [child for _, child in found]
                if form == "triples":
                    return [child for _, child, cost in found if 0 <= cost < INFINITY or refuse()]
                return [child for child, cost in items(found) if 0 <= cost < INFINITY or refuse()]
            except Exception as error:
                moves.blame(error, state)
                raise

        def edges(state: Any) -> Several[tuple[Any, float]]:
            nonlocal latest
            latest = state
            try:
                found = function(state)
                if form == "edges" and type(found) is dict:
                    for cost in found.values():
                        if not 0 <= cost < INFINITY:
                            refuse()
                    return found.items()
                if form == "triples":
                    return [(c, cost) for _, c, cost in found if 0 <= cost < INFINITY or refuse()]
                if form == "pairs":
                    return [(child, 1) for _, child in found]
                if form == "neighbors":
                    return [(child, 1) for child in bare_states(found)]
                found = found if type(found) is GENERATOR else items(found)
                return [(c, cost) for c, cost in found if 0 <= cost < INFINITY or refuse()]
            except Exception as error:
                moves.blame(error, state)
                raise

        self.starts = list(starts)
        self.children: Callable[[Node], list[Node]] = children
        self.edges: Callable[[Node], Several[tuple[Node, float]]] = edges
        self.estimate = estimate
        self.moves = moves
        self.latest: Callable[[], Any] = lambda: latest

    def rename(self, naming: Naming) -> None:
        """Deal in the nodes of a naming instead of states."""
        children, edges, estimate = self.children, self.edges, self.estimate
        name, state = naming.name, naming.state
        self.starts = [name(start) for start in self.starts]
        self.children = lambda node: [name(child) for child in children(state(node))]
        self.edges = lambda node: [(name(child), cost) for child, cost in edges(state(node))]
        self.estimate = lambda node: estimate(state(node))


class Named(tuple["Any"]):
    """A key, which hashes and compares at the speed of a tuple, carrying its state along."""

    state: Any
    action: Any


class Naming:
    """Nodes under a `state_key`. Each carries its own state, so nothing else need be kept."""

    def __init__(self, key: Callable[[Any], Any]) -> None:
        self.key = key

    def lookup(self, state: Any) -> Node:
        """Something equal to the state's node."""
        return (self.key(state),)

    def name(self, state: Any) -> Node:
        try:
            node = Named((self.key(state),))
        except Exception as error:
            note_state(error, "finding the key of", state)
            raise
        node.state = state
        return node

    def state(self, node: Node) -> Any:
        return node.state


class ByKey(Naming):
    """Faster, where every state is kept anyway: a node is the key of the first state met."""

    def __init__(self, key: Callable[[Any], Any]) -> None:
        super().__init__(key)
        self.states: dict[Any, Any] = {}

    def lookup(self, state: Any) -> Node:
        return self.key(state)

    def name(self, state: Any) -> Node:
        try:
            key = self.key(state)
        except Exception as error:
            note_state(error, "finding the key of", state)
            raise
        self.states.setdefault(key, state)
        return key

    def state(self, node: Node) -> Any:
        return self.states[node]
