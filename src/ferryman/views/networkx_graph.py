"""Hand the state graph to networkx."""

from typing import TYPE_CHECKING, Any

from ferryman.api.tables import reachable
from ferryman.engines.moves import moves_from
from ferryman.errors import ProblemError
from ferryman.problem import Problem
from ferryman.views.atlas import Atlas

if TYPE_CHECKING:
    from networkx import MultiDiGraph

DEFAULT_MAX_STATES = 1_000_000  # networkx takes about a kilobyte for each state and its moves


def to_networkx(problem: Problem, **options: Any) -> MultiDiGraph[Any]:
    """The reachable states as a `networkx.MultiDiGraph`, with an edge for every move.

    A node is a state, or its `state_key`, and has `state`, `label`, `start` and `goal`. An edge has
    `action` and `cost`, and the cost again as `weight`, which networkx reads by default. Options
    are those of `reachable`; with `within`, moves that lead beyond it are left out.
    """
    try:
        from networkx import MultiDiGraph
    except ModuleNotFoundError:
        raise ProblemError("`to_networkx` needs networkx: pip install networkx.") from None

    states = reachable(problem, **{"max_states": DEFAULT_MAX_STATES} | options)
    atlas = Atlas(problem)
    starts = set(atlas.starts)
    graph: MultiDiGraph[Any] = MultiDiGraph()
    numbers = [atlas.number(state) for state in states]
    for number in numbers:
        state, node = atlas.states[number], atlas.key(number)
        if node is None:
            raise ProblemError(
                "networkx cannot hold None as a node. Give the problem a `state_key` that maps "
                "it to something else, such as `lambda state: (state,)`."
            )
        facts = {"start": number in starts, "goal": atlas.is_goal(number)}
        graph.add_node(node, state=state, label=problem.text(state), **facts)
    for number in numbers:
        for action, state, cost in moves_from(problem, atlas.states[number]):
            if (target := atlas.key(atlas.number(state))) in graph:
                graph.add_edge(atlas.key(number), target, action=action, cost=cost, weight=cost)
    return graph
