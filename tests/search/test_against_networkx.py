"""Every question, on random directed graphs with parallel moves, against networkx."""

import math
from collections import Counter

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ferryman
from ferryman import LimitReached, Problem, Unsolvable
from ferryman.api.strategies import STRATEGIES

NODES = st.integers(0, 6)


@st.composite
def cases(draw):
    costs = draw(st.sampled_from([None, (0, 1, 2, 5), (0.25, 0.5, 1.5)]))
    arcs = draw(st.lists(st.tuples(NODES, NODES, st.sampled_from(costs or (1,))), max_size=18))
    starts, goals = (draw(st.lists(NODES, min_size=1, max_size=2, unique=True)) for _ in "sg")
    shares = draw(st.lists(st.sampled_from([0, 0.5, 1]), min_size=7, max_size=7))
    return Case(arcs, costs is not None, starts, goals, shares)


class Case:
    def __init__(self, arcs, weighted, starts, goals, shares):
        self.arguments = (arcs, weighted, starts, goals, shares)
        self.starts, self.goals = starts, goals
        self.graph = graph = nx.MultiDiGraph()
        graph.add_nodes_from(range(7))
        out, into = [[] for _ in range(7)], [[] for _ in range(7)]
        for action, (source, target, cost) in enumerate(arcs):
            graph.add_edge(source, target, action, weight=cost)
            out[source].append((action, target, cost)[: 2 + weighted])
            into[target].append((action, source, cost)[: 2 + weighted])
        self.spent = nx.multi_source_dijkstra_path_length(graph, starts)
        self.left = nx.multi_source_dijkstra_path_length(graph.reverse(), goals)
        self.problem = Problem(
            starts=starts, goals=goals, moves=lambda n: out[n], predecessors=lambda n: into[n]
        )
        dead = [math.inf * share if share else 0.0 for share in shares]
        guesses = [float(self.left[n] * shares[n]) if n in self.left else dead[n] for n in range(7)]
        self.informed = self.problem.replace(heuristic=lambda n: guesses[n])

    def __repr__(self):
        return f"Case{self.arguments}"

    def routes(self, through_goals=False):
        """Every loop-free solution, as (cost, states, actions)."""
        routes = []
        for start in self.starts:
            for goal in self.goals:
                for arcs in nx.all_simple_edge_paths(self.graph, start, goal):
                    states = (start, *(target for _, target, _ in arcs))
                    if through_goals or not set(states[:-1]) & set(self.goals):
                        cost = sum(self.graph.edges[arc]["weight"] for arc in arcs)
                        routes.append((cost, states, tuple(action for *_, action in arcs)))
        return sorted(routes)


def route(found):
    return found.cost, tuple(found.states), tuple(found.actions)


def check_strategies(case, engine, max_depth):
    routes = [r for r in case.routes() if max_depth is None or len(r[2]) <= max_depth]
    for strategy in STRATEGIES:
        problem = case.informed if strategy in ("astar", "idastar", "greedy") else case.problem
        if not routes:
            ends = LimitReached if case.routes() else (Unsolvable, LimitReached)
            with pytest.raises(Unsolvable if max_depth is None else ends):
                ferryman.solve(problem, strategy, engine=engine, max_depth=max_depth)
            continue
        found = ferryman.solve(problem, strategy, engine=engine, max_depth=max_depth)
        assert route(found) in case.routes(through_goals=True), strategy
        assert max_depth is None or found.length <= max_depth
        if found.optimal:
            assert found.cost == case.routes()[0][0], strategy
        if strategy in ("auto", "backward", "bidirectional", "dijkstra", "astar", "idastar"):
            assert found.cost == routes[0][0], strategy
            assert found.optimal or max_depth is not None
        if strategy in ("bfs", "iddfs"):
            assert found.length == min(len(actions) for *_, actions in routes)


def check_listing(case, engine, through_goals):
    routes = case.routes(through_goals)
    options = {"engine": engine, "through_goals": through_goals}
    for problem in (case.problem, case.informed):
        listed = [route(found) for found in ferryman.solutions(problem, **options)]
        assert sorted(listed) == routes
        assert [cost for cost, *_ in listed] == [cost for cost, *_ in routes]
    listed = [route(found) for found in ferryman.solutions(case.problem, "backtracking", **options)]
    assert sorted(listed) == routes
    if routes:
        best = [states for cost, states, _ in case.routes() if cost == routes[0][0]]
        for problem in (case.problem, case.informed):
            counted = ferryman.cheapest(problem, engine=engine)
            assert (counted.count, counted.cost) == (len(best), routes[0][0])
            assert counted.states == {state for states in best for state in states}


def check_tables(case, engine):
    hops = nx.multi_source_dijkstra_path_length(case.graph, case.starts, weight=lambda *_: 1)
    census = ferryman.explore(case.problem, engine=engine)
    assert census.layers == [count for _, count in sorted(Counter(hops.values()).items())]
    assert census.transitions == sum(case.graph.out_degree(n) for n in hops)
    assert sorted(census.dead_ends) == [n for n in sorted(hops) if not case.graph.out_degree(n)]
    assert set(census.farthest) == {n for n in hops if hops[n] == census.radius}

    spent = ferryman.reachable(case.problem, engine=engine)
    assert spent == case.spent
    assert list(spent.values()) == sorted(case.spent.values())
    assert all(spent.path(n).cost == spent[n] for n in spent)
    near = ferryman.reachable(case.problem, within=1.5, engine=engine)
    assert near == {n: cost for n, cost in case.spent.items() if cost <= 1.5}

    left = ferryman.distances(case.problem, engine=engine)
    assert left == case.left
    assert left.hardest.cost == max(case.left.values())
    for state in left:
        for _ in range(7):
            state = state if state in case.goals else left.hint(state)[1]
        assert left.hint(state) is None
    one_way = ferryman.distances(case.problem.replace(predecessors=None), engine=engine)
    assert one_way == {n: cost for n, cost in case.left.items() if n in case.spent}


@pytest.mark.parametrize(("engine", "examples"), [("python", 300), ("native", 12)])
def test_random_graphs(engine, examples):
    @settings(max_examples=examples, deadline=None, derandomize=True, database=None)
    @given(cases(), st.integers(0, 3), st.booleans())
    def check(case, max_depth, through_goals):
        check_strategies(case, engine, None)
        check_strategies(case, engine, max_depth)
        check_listing(case, engine, through_goals)
        check_tables(case, engine)

    check()


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(cases(), st.sampled_from(["bfs", "dfs", "dijkstra", "astar", "greedy"]), st.booleans())
def test_solve_takes_the_path_that_trace_shows(case, strategy, skip_closed):
    steps = list(ferryman.trace(case.informed, strategy, skip_closed=skip_closed))
    assert bool(steps and steps[-1].is_goal) == bool(case.routes())
    if case.routes():
        by_node = {step.node: step for step in steps}
        path = [steps[-1]]
        while path[0].parent is not None:
            path.insert(0, by_node[path[0].parent])
        assert [step.state for step in path] == ferryman.solve(case.informed, strategy).states
        assert all(step.open[0] == step.state for step in steps)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(cases(), st.integers(0, 4), st.sampled_from(["auto", "backtracking"]))
def test_a_depth_limit_hides_no_solution_within_it(case, max_depth, strategy):
    listed, cut = [], False
    try:
        for found in ferryman.solutions(case.problem, strategy, max_depth=max_depth):
            listed.append(route(found))
    except LimitReached:
        cut = True
    assert sorted(listed) == [r for r in case.routes() if len(r[2]) <= max_depth]
    assert cut or sorted(listed) == case.routes()
