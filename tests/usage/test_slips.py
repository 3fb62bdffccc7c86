"""A likely slip never ends in a quiet "unsolvable"."""

import pytest

import ferryman
from ferryman import Problem, ProblemError, Unsolvable

ROADS = {"a": [("b", 2)], "b": [("c", 3)]}


def grid(cell):
    x, y = cell
    return [(a, b) for a, b in ((x + 1, y), (x, y + 1)) if a < 3 and b < 3]


@pytest.mark.parametrize(
    ("keywords", "fix"),
    [
        (dict(start=(0, 0), moves=grid, goal=(2, 2)), "`neighbors`"),
        (dict(start="ab", moves=lambda s: ["cd", "ef"], goal="ef"), "`neighbors`"),
        (dict(start=(0, 0, 0), moves=lambda s: [(0, 0, 1)], goal=(0, 0, 1)), "`neighbors`"),
        (dict(start="a", moves=lambda s: ROADS.get(s, []), goal="c"), "`edges`"),
        (dict(start="a", neighbors=ROADS, goal="c"), "`edges`"),
        (dict(start="a", neighbors={"a": {"b": 1}}, goal="b"), "`edges`"),
        (dict(start="a", moves=ROADS, goal="c"), "`edges`"),
        (dict(start=(0, 0), neighbors=grid, goal=[(2, 2), (1, 2)]), "goals="),
        (dict(start=(0, 0), neighbors=grid, goal={(2, 2)}), "goals="),
        (dict(start=(0, 0), neighbors=grid, goal=frozenset({(2, 2)})), "goals="),
        (dict(start=(0, 0), neighbors=grid, goal=((2, 2), (1, 2))), "goals="),
        (dict(start=(0, 0), neighbors=grid, goals=(2, 2)), "goal="),
        (dict(start="a", edges=ROADS, goals="c"), "goal='c'"),
        (dict(start=(0, 0), neighbors=grid, goal=(2, 2, 0)), "shaped unlike"),
        (dict(start=(0, 0), neighbors=grid, goal=("2", "2")), "shaped unlike"),
        (dict(start=(0, 0), neighbors=grid, goal=2), "shaped unlike"),
        (dict(start=0, moves=lambda n: [("a", 1), ("b", 2, 5)], goal=3), "pairs and triples"),
        (dict(start=0, starts=[0], neighbors=grid, goal=1), "not both"),
        (dict(start=0, neighbors=grid, edges=grid, goal=1), "not both"),
        (dict(start=0, neighbors=grid, goal=1, goals=[1]), "not both"),
        (dict(start=0, neighbors=grid, goal=1, heuristic=0), "`heuristic` must be a function"),
    ],
)
def test_the_message_shows_the_fix(keywords, fix):
    with pytest.raises(ProblemError) as caught:
        ferryman.solve(Problem(**keywords))
    assert fix in str(caught.value)


@pytest.mark.parametrize(
    ("keywords", "doubt"),
    [
        (dict(start=0, moves=lambda n: [(n + 5, 1)], goal=5), "`edges`"),
        (dict(start=(0, 0), neighbors=grid, goal=lambda cell: None), "`return`"),
    ],
)
def test_a_doubtful_case_is_unsolvable_with_a_hint(keywords, doubt):
    with pytest.raises(Unsolvable, match=doubt):
        ferryman.solve(Problem(**keywords))


@pytest.mark.parametrize(
    "keywords",
    [
        dict(start=(0, 0), neighbors=grid, goal=(5, 5)),
        dict(start="a", edges=ROADS, goal="faraway"),
        dict(start=(1, 2, 3), neighbors=lambda s: [s[1:]] if len(s) > 1 else [], goal=()),
        dict(start=(0, None), neighbors=lambda s: [(1, None)], goal=(1, "key")),
        dict(start="a", moves=lambda s: [("stay", s)], goal="b"),
        dict(start=0, neighbors={0: [1], None: [0]}, goal=None),
    ],
)
def test_honest_dead_ends_are_not_taken_for_slips(keywords):
    with pytest.raises(Unsolvable):
        ferryman.solve(Problem(**keywords))


def test_replace_displaces_alternatives_and_what_was_derived():
    jugs = ferryman.puzzles.jugs(4, 3, 2)
    changed = jugs.replace(goals=[(4, 1)])
    assert (changed.goal_states(), changed.goal_test) == (((4, 1),), None)
    assert jugs.replace(start=(4, 0)).list_goals is jugs.list_goals
    assert jugs.replace(reversible=True).predecessors is None
    with pytest.raises(ProblemError, match="no `begin`"):
        jugs.replace(begin=(1, 1))
