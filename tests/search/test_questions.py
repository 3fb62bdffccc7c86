"""Published counts, and what each question promises, on both engines."""

import itertools
import math

import pytest
from problems import PANCAKE_LAYERS, grid, hanoi, heavy_flips, pancakes, tiles

import ferryman
from ferryman import LimitReached, Problem, ProblemError, Unsolvable

pytestmark = pytest.mark.parametrize("engine", ["python", "native"])


def test_pancake_layers(engine):
    census = ferryman.explore(pancakes(8), engine=engine)
    assert census.layers == PANCAKE_LAYERS[8]
    assert (census.transitions, len(census.farthest)) == (7 * math.factorial(8), 100)
    assert (census.stats.engine, census.stats.expanded) == (engine, math.factorial(8))


@pytest.mark.parametrize(("discs", "pegs", "fewest"), [(7, 3, 127), (6, 4, 17), (5, 5, 11)])
def test_hanoi(engine, discs, pegs, fewest):  # OEIS A007664, A007665
    problem = hanoi(discs, pegs)
    assert ferryman.explore(problem, engine=engine).states == pegs**discs
    assert ferryman.solve(problem, engine=engine).length == fewest
    both_ways = ferryman.solve(problem.replace(reversible=True), engine=engine)
    assert (both_ways.strategy, both_ways.length) == ("bidirectional", fewest)


def test_the_hardest_seven_puzzle_takes_36_moves(engine):  # OEIS A151944
    solved = (1, 2, 3, 4, 5, 6, 7, 0)
    table = ferryman.distances(tiles(solved, 4, goal=solved, reversible=True), engine=engine)
    assert (len(table), table.hardest.cost, table.hardest.count) == (20160, 36, 1)
    assert len(set(table)) == 20160
    state = table.hardest.states[0]
    for _ in range(36):
        _, state = table.hint(state)
    assert state == solved
    for stranger in [(2, 1, 3, 4, 5, 6, 7, 0), (1, 1, 1, 1, 1, 1, 1, 1), (1, 2), "x", None]:
        assert stranger not in table
        assert table.get(stranger) is None


@pytest.mark.parametrize("strategy", ["astar", "idastar"])
def test_a_pattern_database_is_a_distances_table(engine, strategy):
    solved, board = (1, 2, 3, 4, 5, 6, 7, 8, 0), (8, 6, 7, 2, 5, 4, 3, 0, 1)

    def blurred(board):
        return tuple(min(tile, 6) for tile in board)

    pattern = tiles(blurred(solved), 3, goal=blurred(solved), reversible=True)
    table = ferryman.distances(pattern, engine=engine)
    problem = tiles(board, 3, goal=solved, heuristic=lambda board: table[blurred(board)])
    found = ferryman.solve(problem, strategy, engine=engine)
    assert (found.length, found.optimal, found.stats.engine) == (31, True, engine)


def test_lattice_paths_are_counted_without_listing_them(engine):
    best = ferryman.cheapest(grid(40), engine=engine)
    assert (best.count, best.cost, len(best.states)) == (math.comb(80, 40), 80, 41 * 41)


def test_solutions_are_lazy(engine):
    for strategy in ("auto", "backtracking"):
        some = list(itertools.islice(ferryman.solutions(grid(40), strategy, engine=engine), 50))
        assert len({tuple(found.states) for found in some}) == 50
    endless = Problem(start=0, neighbors=lambda n: [n + 1, n + 2], goal=lambda n: n % 7 == 6)
    some = itertools.islice(ferryman.solutions(endless, engine=engine), 12)
    assert [found.length for found in some] == [3] + [4] * 6 + [5] * 5


def test_a_maze_of_dead_branches_does_not_delay_the_last_solution(engine):
    def neighbors(n):
        return [-1, 1] if n == 0 else [] if n < 0 else list(range(30))

    problem = Problem(start=0, neighbors=neighbors, goal=-1)
    assert [found.states for found in ferryman.solutions(problem, engine=engine)] == [[0, -1]]


def test_solutions_found_before_an_error_are_not_lost(engine):
    def neighbors(n):
        return list(range(1, 22)) if n == 0 else [1 // (21 - n)]

    problem = Problem(start=0, neighbors=neighbors, goal=lambda n: 0 < n <= 20)
    listed = []
    with pytest.raises(ZeroDivisionError):
        listed.extend(ferryman.solutions(problem, "backtracking", engine=engine))
    assert [found.states[-1] for found in listed] == list(range(1, 21))


def test_eight_queens(engine):  # OEIS A000170
    def neighbors(rows):
        for row in range(8):
            if all(row != r and abs(row - r) != len(rows) - c for c, r in enumerate(rows)):
                yield (*rows, row)

    problem = Problem(start=(), neighbors=neighbors, goal=lambda rows: len(rows) == 8)
    boards = [s.states[-1] for s in ferryman.solutions(problem, "backtracking", engine=engine)]
    assert len(set(boards)) == 92
    assert boards == sorted(boards)


@pytest.mark.parametrize("strategy", ["bfs", "dfs", "iddfs", "dijkstra", "bidirectional"])
def test_a_state_key_merges_symmetric_lists(engine, strategy):
    def moves(heaps):
        for i in range(3):
            for change in (-1, 1):
                if 0 <= heaps[i] + change <= 3:
                    after = list(heaps)
                    after[i] += change
                    yield (i, change), after

    problem = Problem(
        start=[2, 0, 1],
        goal=[0, 3, 3],
        moves=moves,
        state_key=lambda heaps: tuple(sorted(heaps)),
        reversible=True,
    )
    assert ferryman.explore(problem, engine=engine).states == math.comb(6, 3)
    found = ferryman.solve(problem, strategy, engine=engine)
    assert sorted(found.states[-1]) == [0, 3, 3]
    assert strategy == "dfs" or found.length == 3
    for before, action, after in zip(found.states, found.actions, found.states[1:], strict=False):
        assert (action, after) in moves(before)
    table = ferryman.distances(problem, engine=engine)
    assert table[[1, 2, 0]] == ferryman.reachable(problem, engine=engine)[[3, 0, 3]] == 3


def test_graphs_may_be_mappings(engine):
    roads = {"a": {"b": 2, "c": 5}, "b": {"c": 1.5}}
    found = ferryman.solve(Problem(start="a", goal="c", edges=roads), engine=engine)
    assert (found.actions, found.cost) == (["b", "c"], 3.5)
    census = ferryman.explore(Problem(start=1, neighbors={1: [2, 3], 2: [3]}), engine=engine)
    assert (census.dead_ends, census.dead_end_count) == ([3], 1)
    with pytest.raises(ProblemError, match="edges"):
        ferryman.solve(Problem(start="a", goal="c", neighbors=roads), engine=engine)


def test_optimal_is_claimed_only_where_it_is_guaranteed(engine):
    problem = pancakes(5, moves=heavy_flips, goal=(1, 3, 0, 4, 2), heuristic=lambda stack: 0)
    rows = {row.strategy: row for row in ferryman.compare(problem, engine=engine, max_time=0.3)}
    assert {name for name, row in rows.items() if row.optimal} <= {"dijkstra", "astar", "idastar"}
    assert rows["dijkstra"].cost == rows["astar"].cost < rows["dfs"].cost
    assert not ferryman.solve(problem, "astar", weight=2, engine=engine).optimal


def test_a_heuristic_is_checked(engine):
    boastful = grid(3, heuristic=lambda place: 2 * (6 - place[0] - place[1]))
    with pytest.raises(ProblemError, match="overestimates"):
        ferryman.solve(boastful, engine=engine)
    assert not ferryman.solve(boastful, "astar", engine=engine).optimal
    with pytest.raises(ProblemError, match=r"\(0, 2\), reached by the move .* -1"):
        ferryman.solve(grid(3, heuristic=lambda p: -1 if p == (0, 2) else 0), engine=engine)
    with pytest.raises(Unsolvable, match="dead end"):
        ferryman.solve(grid(3, heuristic=lambda place: math.inf), engine=engine)


def test_a_false_promise_is_caught(engine):
    with pytest.raises(ProblemError, match="reversible"):
        ferryman.solve(grid(3, reversible=True), engine=engine)


def test_pairs_and_triples_do_not_mix(engine):
    def moves(n):
        yield ("on", n + 1, 1) if n == 2 else ("on", n + 1)

    with pytest.raises(ProblemError, match="pairs and triples"):
        ferryman.solve(Problem(start=0, moves=moves, goal=5), engine=engine)


def test_a_limit_that_hides_nothing_is_no_error(engine):
    assert ferryman.explore(grid(3), max_depth=6, max_states=16, engine=engine).states == 16
    for limit in ({"max_depth": 5}, {"max_states": 15}):
        with pytest.raises(LimitReached) as stopped:
            ferryman.explore(grid(3), engine=engine, **limit)
        assert stopped.value.stats.engine == engine


def test_the_users_exception_arrives_as_itself(engine):
    def neighbors(n):
        return [n + 1 + 0 // (n - 5000)]

    with pytest.raises(ZeroDivisionError) as raised:
        ferryman.explore(Problem(start=0, neighbors=neighbors), engine=engine)
    assert raised.traceback[-1].name == "neighbors"
    assert ["5000" in note for note in raised.value.__notes__] == [True]
