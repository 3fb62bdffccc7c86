import math
import random
from collections import Counter
from itertools import permutations, product

import pytest

import ferryman
from ferryman import puzzles
from ferryman.puzzles import sliding_patterns

TRAFFIC = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"  # the hardest in Michael Fogleman's database
SMALL = {
    "farmer": puzzles.farmer(),
    "missionaries": puzzles.missionaries(4, 3),
    "blocks": puzzles.blocks("a b/c d", "d c b a", 3),
    "hanoi": puzzles.hanoi(3, 4),
    "pancakes": puzzles.pancakes(30, 10, 45, 20, 7),
    "sliding": puzzles.sliding("4 1 3/0 2 5"),
    "rush-hour": puzzles.rush_hour("ooBoooooBoooAABoCCooooooxooooooooooo"),
}


@pytest.mark.parametrize("name", SMALL)
def test_puzzles_that_claim_to_be_reversible_are(name):
    problem = SMALL[name]
    moves = Counter((a, b) for a in ferryman.reachable(problem) for _, b in problem.moves(a))
    assert problem.reversible
    assert moves == Counter((b, a) for a, b in moves.elements())


@pytest.mark.parametrize("name", ["pancakes", "sliding"])
def test_heuristics_never_overestimate(name):
    problem = SMALL[name]
    table = ferryman.distances(problem)
    assert all(problem.heuristic(state) <= table[state] for state in table)


@pytest.mark.parametrize("sizes", [(4, 3), (2, 3, 5), (3, 3), (2,)])
def test_the_jugs_predecessors_and_goal_list_mirror_the_moves(sizes):
    problem = puzzles.jugs(*sizes, 2)
    states = list(product(*(range(size + 1) for size in sizes)))
    forward = [(a, action, b) for a in states for action, b in problem.moves(a)]
    backward = [(a, action, b) for b in states for action, a in problem.predecessors(b)]
    assert sorted(forward) == sorted(backward)
    assert sorted(problem.list_goals()) == [state for state in states if 2 in state]


@pytest.mark.parametrize(("discs", "pegs", "moves"), [(5, 3, 31), (6, 4, 17), (1, 2, 1)])
def test_hanoi(discs, pegs, moves):
    assert ferryman.solve(puzzles.hanoi(discs, pegs)).length == moves  # OEIS A007664


def test_six_pancakes_have_the_published_layers():
    layers = ferryman.explore(puzzles.pancakes(range(1, 7))).layers
    assert layers == [1, 5, 20, 79, 199, 281, 133, 2]  # OEIS A092113


def test_the_hardest_eight_puzzle():
    solution = ferryman.solve(puzzles.sliding("8 6 7/2 5 4/3 0 1"))
    assert (solution.length, solution.optimal) == (31, True)  # OEIS A089473


@pytest.mark.parametrize("goal", ["1 2 3/4 5 0", "0 1/2 3/4 5", "1 0 2/3 4 5"])
def test_parity_refutes_exactly_the_boards_that_cannot_be_solved(goal):
    solvable = ferryman.reachable(puzzles.sliding(goal, goal))
    width = len(goal.split("/")[0].split())
    for tiles in random.Random(0).sample(list(permutations(range(6))), 60):
        problem = puzzles.sliding([tiles[i : i + width] for i in range(0, 6, width)], goal)
        assert (problem.heuristic(tiles) < math.inf) == (tiles in solvable)


@pytest.mark.parametrize("strategy", ["auto", "bfs", "idastar"])
def test_sam_loyds_board_is_refuted_at_once(run, strategy):
    board = "1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0"
    result = run(f"solve sliding --max-states 100 --strategy {strategy}", board)
    assert result.status == 1
    assert "parity" in result.out


def test_an_impossible_board_can_be_given_a_possible_start():
    problem = puzzles.sliding("2 1/3 0").replace(start=(1, 2, 0, 3))
    assert ferryman.solve(problem).length == 1


@pytest.mark.parametrize("goal", ["0 1 2/3 4 5/6 7 8", "1 2 3 4/5 6 0 7"])
def test_pattern_databases_are_admissible_and_beat_manhattan(goal, monkeypatch):
    monkeypatch.setattr(sliding_patterns, "MAX_TABLE_STATES", 600)
    problem = puzzles.sliding(goal, goal)
    heuristic = sliding_patterns.pattern_heuristic(problem.goal, len(goal.split("/")[0].split()))
    exact = ferryman.reachable(problem, within=16, engine="python")
    assert all(problem.heuristic(s) <= heuristic(s) <= exact[s] for s in exact)
    assert any(problem.heuristic(s) < heuristic(s) for s in exact)


def test_an_easy_fifteen_puzzle_builds_no_table(monkeypatch):
    monkeypatch.delattr(sliding_patterns, "pattern_heuristic")
    assert ferryman.solve(puzzles.sliding("1 2 3 4/5 6 7 8/9 10 0 11/13 14 15 12")).length == 2


@pytest.mark.parametrize("engine", ["python", "native"])
def test_the_hardest_rush_hour(engine):
    problem = puzzles.rush_hour(TRAFFIC)
    assert ferryman.solve(problem, engine=engine).length == 60
    assert ferryman.explore(problem, engine=engine).states == 2332


def test_rush_hour_names_its_cars_and_draws_its_walls():
    solution = ferryman.solve(puzzles.rush_hour("ooooooooQoooAAQoooooooooooooooooooox"))
    assert solution.actions == ["Q up 1", "A right 4"]
    assert solution.problem.text(solution.states[0]).splitlines()[2::3] == [
        "A A Q . . .",
        ". . . . . x",
    ]


@pytest.mark.parametrize(
    ("puzzle", "clean", "typed"),
    [
        (puzzles.sliding, "8 6 7/2 5 4/3 0 1", "8 6 7 2 5 4 3 0 1"),
        (puzzles.sliding, "8 6 7/2 5 4/3 0 1", "\ufeff8,6,7\r\n2,5,4\r\n\r\n3,_,1\r\n"),
        (puzzles.sliding, "8 6 7/2 5 4/3 0 1", "867/254/301"),
        (puzzles.sliding, "8 6 7/2 5 4/3 0 1", "867254301"),
        (puzzles.sliding, "8 6 7/2 5 4/3 0 1", [8, 6, 7, 2, 5, 4, 3, 0, 1]),
        (puzzles.sliding, "1 2 3/4 0 5", "[[1, 2, 3], [4, 0, 5]]"),
        (puzzles.sliding, "1 2 3/4 0 5", [[1, 2, 3], [4, 0, 5]]),
        (puzzles.pancakes, "3 1 2", "3,\t1, 2 "),
        (puzzles.rush_hour, TRAFFIC, f"60 {TRAFFIC} 2332"),
        (puzzles.rush_hour, TRAFFIC, TRAFFIC.replace("o", ".")),
        (puzzles.rush_hour, TRAFFIC, TRAFFIC.lower()),
        (puzzles.rush_hour, TRAFFIC, TRAFFIC.upper()),
        (puzzles.rush_hour, TRAFFIC, "/".join(TRAFFIC[i : i + 6] for i in range(0, 36, 6))),
        (lambda start: puzzles.blocks(start, "a b c"), "c a/b", " B / C,A "),
    ],
)
def test_boards_read_the_same_however_they_are_typed(puzzle, clean, typed):
    expected, problem = puzzle(clean), puzzle(typed)
    assert problem.text(problem.start) == expected.text(expected.start)
