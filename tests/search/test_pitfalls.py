"""Inputs that other search libraries get wrong, on both engines and every strategy that applies."""

import math

import pytest

from ferryman import (
    LimitReached,
    NotCompilable,
    Problem,
    ProblemError,
    Unsolvable,
    cheapest,
    explore,
    solutions,
    solve,
)

pytestmark = pytest.mark.parametrize("engine", ["python", "native"])

LEAST_COST = ["auto", "backward", "bidirectional", "dijkstra", "astar", "idastar"]
FEWEST_MOVES = [*LEAST_COST, "bfs", "iddfs"]
EVERY = [*FEWEST_MOVES, "dfs", "backtracking", "greedy"]


def graph(arcs, start, goal, estimates=None):
    """A problem from arcs such as "SA 1, AG 2" or "SA, AG", or from a list of tuples."""
    if isinstance(arcs, str):
        words = [arc.split() for arc in arcs.split(",")]
        arcs = [(*ends, *(float(c) if "." in c else int(c) for c in cost)) for ends, *cost in words]
    forward, backward = {}, {}
    for source, target, *cost in arcs:
        forward.setdefault(source, []).append(("go", target, *cost))
        backward.setdefault(target, []).append(("go", source, *cost))
    return Problem(
        start=start,
        goal=goal,
        moves=lambda state: forward.get(state, []),
        predecessors=lambda state: backward.get(state, []),
        heuristic=estimates,
    )


def solve_by(problem, strategy, **options):
    if strategy == "greedy":
        problem = problem.replace(heuristic=lambda state: 0)
    return solve(problem, strategy, **options)


@pytest.mark.parametrize("strategy", ["auto", "astar", "idastar"])
def test_an_inconsistent_heuristic_still_gives_the_optimum(engine, strategy):
    problem = graph("SA 1, SB 4, AB 1, BG 5", "S", "G", {"A": 5})
    found = solve(problem, strategy, engine=engine)
    assert (found.states, found.cost, found.optimal) == (list("SABG"), 7, True)


@pytest.mark.parametrize("strategy", FEWEST_MOVES)
def test_the_first_contact_is_not_taken_blindly(engine, strategy):
    problem = graph("SA, SB, AX, XC, CG, BD, DG", "S", "G")
    assert solve(problem, strategy, engine=engine).states == list("SBDG")


@pytest.mark.parametrize("strategy", LEAST_COST)
@pytest.mark.parametrize(
    ("arcs", "path", "cost"),
    [
        ("SM 5, MG 5, SA 3, AB 3, BG 3", "SABG", 9),
        ("AB 0, BA 0, BC 4", "ABC", 4),
        ("AB 0.1, BC 0.2, AC 0.3", "AC", 0.3),
        ("AB 0.1, BC 0.2, CD 0.3", "ABCD", 0.6000000000000001),
    ],
)
def test_costs(engine, strategy, arcs, path, cost):
    found = solve(graph(arcs, path[0], path[-1]), strategy, engine=engine)
    assert (found.states, found.cost) == (list(path), cost)


def test_a_free_cycle_is_counted_once(engine):
    problem = graph("AB 0, BA 0, BC 4", "A", "C")
    assert [found.states for found in solutions(problem, engine=engine)] == [list("ABC")]
    assert cheapest(problem, engine=engine).count == 1


def test_rounding_does_not_make_a_detour_cheapest(engine):
    best = cheapest(graph("AB 0.1, BC 0.2, AC 0.3", "A", "C"), engine=engine)
    assert (best.count, best.cost, best.states) == (1, 0.3, {"A", "C"})


@pytest.mark.parametrize("strategy", LEAST_COST)
def test_ties_never_compare_states(engine, strategy):
    arcs = [arc for state in (1, "x", 2j) for arc in (("S", state, 1), (state, "G", 1))]
    try:
        assert solve(graph(arcs, "S", "G"), strategy, engine=engine).cost == 2
    except NotCompilable:  # a layout need not hold both whole and complex numbers
        assert engine == "native"


@pytest.mark.parametrize("strategy", EVERY)
def test_an_unsolvable_problem_ends(engine, strategy):
    with pytest.raises(Unsolvable):
        solve_by(graph("AB, BA", "A", "C"), strategy, engine=engine)


@pytest.mark.parametrize("strategy", EVERY)
def test_a_limit_of_zero_is_a_limit(engine, strategy):
    problem = graph("AB", "A", "B")
    for limit in ("max_depth", "max_states", "max_time", "max_memory"):
        with pytest.raises(LimitReached, match=limit):
            solve_by(problem, strategy, engine=engine, **{limit: 0})
    assert solve_by(problem, strategy, engine=engine, max_depth=1).states == ["A", "B"]


@pytest.mark.parametrize("strategy", EVERY)
def test_the_start_is_tested(engine, strategy):
    found = solve_by(graph("AB, BA", "A", "A"), strategy, engine=engine)
    assert found
    assert (found.length, found.cost, found.states) == (0, 0, ["A"])


@pytest.mark.parametrize("strategy", ["auto", "bfs", "dfs", "iddfs", "backward"])
@pytest.mark.parametrize("path", [(2, 1, 0), ("ab", "b", ""), ((1, 2), (2,), ()), (1, None, 2)])
def test_falsy_states(engine, strategy, path):
    for a, b, c in (path, path[::-1]):
        assert solve(graph([(a, b), (b, c)], a, c), strategy, engine=engine).states == [a, b, c]


@pytest.mark.parametrize("strategy", ["bfs", "dfs", "iddfs", "dijkstra", "idastar", "auto"])
@pytest.mark.parametrize("cost", [-1, math.nan, "1"])
def test_a_bad_cost_is_named(engine, strategy, cost):
    problem = graph([("A", "B", 1), ("B", "C", cost), ("C", "D", 1)], "A", "D")
    with pytest.raises(ProblemError, match=rf"'[BC]'.*'go'.*{cost!r}"):
        solve(problem, strategy, engine=engine)


@pytest.mark.parametrize("strategy", ["bfs", "dfs", "backtracking", "astar"])
def test_an_unhashable_successor_is_named(engine, strategy):
    problem = Problem(start=(0, 0), neighbors=lambda state: [[1, 1]], goal=(2, 2))
    with pytest.raises(ProblemError, match=r"list.*tuple"):
        solve(problem, strategy, engine=engine)


LINE = Problem(start=0, neighbors=lambda n: [n + 1], predecessors=lambda n: [n - 1], goal=0)


@pytest.mark.parametrize("strategy", EVERY)
def test_a_long_path_needs_no_stack(engine, strategy):
    length = 1200 if strategy in ("iddfs", "idastar") else 100_000
    assert solve_by(LINE.replace(goal=length), strategy, engine=engine).length == length


def test_duplicates_do_not_pile_up(engine):
    clique = Problem(start=0, neighbors=lambda n: range(2000), goal=-1)
    census = explore(clique, engine=engine)
    assert (census.layers, census.transitions) == ([1, 1999], 4_000_000)


def test_integers_never_wrap(engine):
    problem = Problem(start=1, neighbors=lambda n: [3 * n], goal=lambda n: n > 2**64)
    assert solve(problem, engine=engine).states[-1] == 3**41


def test_a_changed_constant_is_read_anew(engine):
    step = 1
    problem = Problem(start=0, neighbors=lambda n: [n + step], goal=12)
    assert solve(problem, engine=engine).length == 12
    step = 3
    assert solve(problem, engine=engine).length == 4
