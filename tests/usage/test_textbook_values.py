"""The classic exercises, with the answers that the texts give."""

import shlex

import pytest

import ferryman
from ferryman import puzzles

DFS_MOVES = ["FILL A", "FILL B", "EMPTY A", "EMPTY B->A", "FILL B", "FILL A<-B"]
BFS_MOVES = ["FILL B", "EMPTY B->A", "FILL B", "FILL A<-B"]
JUG_TRACES = [
    (2, "dfs", "", "(0,0) (4,0) (4,3) (0,3) (4,3)* (0,0)* (3,0) (4,0)* (3,3) (4,3)* (0,3)* (3,0)* "
     "(4,2)", DFS_MOVES),
    (2, "bfs", "", "(0,0) (4,0) (0,3) (4,3) (0,0)* (1,3) (4,3)* (0,0)* (3,0) (0,3)* (4,0)* (4,3)* "
     "(0,3)* (1,0) (4,0)* (4,0)* (3,3) (0,0)* (0,3)* (4,0)* (1,3)* (0,0)* (0,1) (4,3)* (0,3)* "
     "(3,0)* (4,2)", BFS_MOVES),
    (2, "dfs", "skip-closed", "(0,0) (4,0) (4,3) (0,3) (3,0) (3,3) (4,2)", DFS_MOVES),
    (2, "bfs", "skip-closed", "(0,0) (4,0) (0,3) (4,3) (1,3) (4,3)* (3,0) (1,0) (3,3) (0,1) (4,2)",
     BFS_MOVES),
    (2, "dfs", "reverse-moves", "(0,0) (0,3) (3,0) (0,3)* (0,0)* (3,3) (4,2)", BFS_MOVES),
    (1, "bfs", "", "(0,0) (4,0) (0,3) (4,3) (0,0)* (1,3)", ["FILL A", "FILL B<-A"]),
]  # fmt: skip
BANKS = """\
[ farmer  goat  wolf  cabbage ] []
[ wolf  cabbage ]               [ farmer  goat ]
[ farmer  wolf  cabbage ]       [ goat ]
[ cabbage ]                     [ farmer  goat  wolf ]
[ farmer  goat  cabbage ]       [ wolf ]
[ goat ]                        [ farmer  wolf  cabbage ]
[ farmer  goat ]                [ wolf  cabbage ]
[]                              [ farmer  goat  wolf  cabbage ]
"""


@pytest.mark.parametrize(("amount", "strategy", "flag", "order", "actions"), JUG_TRACES)
def test_the_jugs_are_visited_in_the_textbook_order(run, amount, strategy, flag, order, actions):
    problem = puzzles.jugs(4, 3, amount)
    keywords = {flag.replace("-", "_"): True} if flag else {}
    steps = ferryman.trace(problem, strategy, **keywords)
    assert " ".join(problem.text(step.state) + "*" * step.repeated for step in steps) == order

    lines = run(f"trace jugs 4 3 {amount} --strategy {strategy} {flag and '--' + flag}").out
    assert order in lines.splitlines()
    path = lines.split("INITIALIZE")[1].splitlines()[1:]
    assert [" ".join(line.split()[1:-1]) for line in path] == actions

    reverse = flag == "reverse-moves"
    assert ferryman.solve(problem, strategy, reverse_moves=reverse).actions == actions


@pytest.mark.parametrize(
    ("strategy", "state", "open", "closed"),
    [
        ("dfs", "(0,3)", "(0,3) (4,0) (0,0) (1,3) (0,3)", "(0,0) (4,0) (4,3)"),
        ("bfs", "(1,3)", "(1,3) (4,3) (0,0) (3,0) (0,3) (4,0)", "(0,0) (4,0) (0,3) (4,3)"),
    ],
)
def test_the_open_and_closed_lists(run, strategy, state, open, closed):
    def text(states):
        return " ".join(f"({a},{b})" for a, b in states)

    command = f"trace jugs 4 3 2 --strategy {strategy}"
    step = next(r for r in run(command, "--json").records if text([r["state"]]) == state)
    assert (text(step["open"]), text(step["closed"]), step["repeated"]) == (open, closed, False)
    rows = [" ".join(line.split()[1:]) for line in run(command).out.splitlines()]
    assert f"{state} {open} {closed}" in rows


@pytest.mark.parametrize(
    ("command", "visits", "repeats"),
    [
        ("jugs 4 3 1 --strategy dfs", 25, None),
        ("jugs 4 3 2 --strategy bfs --reverse-moves", 20, None),
        ("farmer --strategy dfs", 11, 3),
        ("farmer --strategy bfs", 20, 10),
        ("missionaries 3 2 --strategy dfs", 19, 6),
        ("missionaries 3 2 --strategy bfs", 29, 14),
    ],
)
def test_the_number_of_visits(run, command, visits, repeats):
    steps = run(f"trace {command} --json").records
    assert len(steps) == visits
    assert repeats in (None, sum(step["repeated"] for step in steps))


def test_depth_first_takes_the_long_way_to_one_litre():
    solution = ferryman.solve(puzzles.jugs(4, 3, 1), "dfs")
    assert (solution.length, solution.states[-1], solution.optimal) == (10, (4, 1), False)


def test_breadth_first_with_moves_reversed_finds_the_same_solution(run):
    result = run("solve jugs 4 3 2 --strategy bfs --reverse-moves --print actions")
    assert result.out.splitlines() == BFS_MOVES


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize(
    ("puzzle", "states", "transitions", "layers"),
    [("jugs 4 3 2", 14, 50, [1, 2, 3, 2, 2, 2, 2]), ("farmer", 10, 20, [1, 1, 1, 2, 2, 1, 1, 1])],
)
def test_the_census(run, puzzle, states, transitions, layers, engine):
    census = run(f"explore {puzzle} --json --engine {engine}").record
    assert (census["states"], census["transitions"]) == (states, transitions)
    assert (census["layers"], census["engine"]) == (layers, engine)


def test_the_jugs_have_ten_solutions_or_54_through_goals(run):
    lengths = [4, 6, 6, 6, 7, 8, 8, 8, 10, 10]
    assert [s.length for s in ferryman.solutions(puzzles.jugs(4, 3, 2))] == lengths
    assert [r["length"] for r in run("solve jugs 4 3 2 --all --json").records] == lengths
    assert run("solve jugs 4 3 2 --all --through-goals").out.endswith("54 solutions in all.\n")


@pytest.mark.parametrize("strategy", ["auto", "bfs", "iddfs", "backward", "bidirectional"])
@pytest.mark.parametrize(
    ("puzzle", "length"),
    [
        ("jugs 5 3 4", 6),
        ("jugs 8 5 3 4", 6),
        ("jugs 4 3 0", 0),
        ("jugs 6 4 3", None),
        ("jugs 4 3 5", None),
        ("farmer", 7),
        ("missionaries 3 2", 11),
        ("missionaries 4 2", None),
        ("missionaries 6 3", None),
        ("blocks 'c a b' 'a b c' --places 3", 4),
        ("blocks 'c a/b' 'a b c'", 3),
    ],
)
def test_the_fewest_moves(run, puzzle, length, strategy):
    result = run(f"solve --json --strategy {strategy}", *shlex.split(puzzle))
    expected = (1, "unsolvable") if length is None else (0, "solved")
    assert (result.status, result.record["status"]) == expected
    assert result.record["length"] == length


def test_larger_jugs():
    assert ferryman.solve(puzzles.jugs(12, 11, 6)).length == 20
    assert ferryman.explore(puzzles.jugs(8, 5, 3, 4)).states == 160


@pytest.mark.parametrize("strategy", ["backtracking", "bfs"])
def test_the_farmer_prints_both_banks(run, strategy):
    assert run(f"solve farmer --strategy {strategy} --print states").out == BANKS


def test_the_farmers_puzzle_is_as_hard_as_it_can_be(run):
    problem = puzzles.farmer()
    assert [solution.length for solution in ferryman.solutions(problem)] == [7, 7]
    assert ferryman.explore(problem).farthest == [problem.goal]
    hardest = run("hardest farmer --json").record
    assert (hardest["cost"], hardest["count"], hardest["states"]) == (7, 1, [problem.start])


@pytest.mark.parametrize(
    ("pairs", "seats", "moves", "shortest", "loop_free", "states"),
    [(3, 2, 11, 4, 4, 16), (4, 3, 9, 32, 200, 22), (5, 3, 11, 25, 361, 28)],
)
def test_the_missionaries(run, pairs, seats, moves, shortest, loop_free, states):
    problem = puzzles.missionaries(pairs, seats)
    assert ferryman.explore(problem).states == states
    assert sum(1 for _ in ferryman.solutions(problem)) == loop_free
    cheapest = run("cheapest missionaries --json", pairs, seats).record
    assert (cheapest["cost"], cheapest["count"]) == (moves, shortest)


@pytest.mark.parametrize(
    ("count", "states"), [*enumerate([1, 3, 13, 73, 501, 4051, 37633, 394353], 1)]
)
def test_the_size_of_the_blocks_world(count, states):
    tower = " ".join("abcdefgh"[:count])
    assert ferryman.explore(puzzles.blocks(tower, tower)).states == states


def test_blocks_in_three_places(run):
    assert ferryman.explore(puzzles.blocks("c a b", "a b c", places=3)).states == 13
    problem = puzzles.blocks("a b c d e f", "b c d e f a", places=3)
    assert (ferryman.solve(problem).length, ferryman.explore(problem).states) == (10, 3720)


def test_comparing_strategies_on_blocks(run):
    rows = run("compare blocks --places 3 --json", "c a b", "a b c").records
    lengths = {row["strategy"]: row["length"] for row in rows}
    assert {lengths[name] for name in ("bfs", "iddfs", "backward", "bidirectional")} == {4}
    assert all(row["length"] == 4 for row in rows if row["optimal"])
    assert "states" not in rows[0]
