import pytest

from ferryman import LimitReached, Problem, ProblemError, to_networkx
from ferryman.puzzles import jugs

networkx = pytest.importorskip("networkx")


def test_the_jugs_graph():
    graph = to_networkx(jugs(4, 3, 2))
    assert (len(graph), graph.number_of_edges()) == (14, 50)
    assert list(map(len, networkx.bfs_layers(graph, [(0, 0)]))) == [1, 2, 3, 2, 2, 2, 2]
    assert graph.edges[(0, 0), (4, 0), 0] == {"action": "FILL A", "cost": 1, "weight": 1}
    assert graph.nodes[4, 2] == {"state": (4, 2), "label": "(4,2)", "start": False, "goal": True}


def test_networkx_sees_the_costs(roads):
    assert networkx.dijkstra_path(to_networkx(roads), "S", "G") == ["S", "A", "B", "G"]


def test_parallel_moves_are_kept():
    graph = to_networkx(
        Problem(start=0, moves=lambda n: [("walk", 1, 5), ("ride", 1, 2)] * (n < 1))
    )
    assert [(e["action"], e["cost"]) for e in graph[0][1].values()] == [("walk", 5), ("ride", 2)]


def test_keys_stand_for_unhashable_states():
    problem = Problem(start=[1, 2], neighbors=lambda pair: [pair[::-1]], state_key=tuple)
    assert dict(to_networkx(problem).nodes(data="state")) == {(1, 2): [1, 2], (2, 1): [2, 1]}


def test_an_endless_space_needs_a_bound():
    endless = Problem(start=0, neighbors=lambda n: [n + 1])
    assert list(to_networkx(endless, within=2).edges()) == [(0, 1), (1, 2)]
    with pytest.raises(LimitReached):
        to_networkx(endless, max_states=100)


def test_none_as_a_state_names_the_fix():
    with pytest.raises(ProblemError, match="state_key"):
        to_networkx(Problem(start=1, neighbors={1: [None]}))
