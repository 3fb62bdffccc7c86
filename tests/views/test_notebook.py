"""Results as IPython displays them."""

from xml.etree import ElementTree

import pytest

from ferryman import Problem, compare, explore, solve, trace
from ferryman.puzzles import jugs

formatters = pytest.importorskip("IPython.core.formatters")


def display(result):
    return ElementTree.fromstring(formatters.HTMLFormatter()(result))


def text(element):
    return "".join(element.itertext())


def rows(result):
    return [list(map(text, row)) for row in display(result).iterfind(".//tbody/tr")]


def test_a_solution_lists_its_steps_and_costs(roads):
    assert rows(solve(roads)) == [
        ["0", "start", "S", "0"],
        ["1", "A", "A", "1"],
        ["2", "B", "B", "2.5"],
        ["3", "G", "G", "3"],
    ]


def test_a_long_solution_shows_its_ends():
    table = rows(solve(Problem(start=0, neighbors=lambda n: [n + 1], goal=1000)))
    assert (len(table), table[30][1], table[-1][0]) == (61, "941 moves left out", "1,000")


def test_a_census_charts_its_layers():
    shown = display(explore(jugs(4, 3, 2)))
    assert text(shown).startswith("14 states · 50 transitions · radius 6")
    assert [int(bar.text.split()[2]) for bar in shown.iter("title")] == [1, 2, 3, 2, 2, 2, 2]


def test_showing_a_trace_does_not_use_it_up():
    steps = trace(jugs(4, 3, 2), "dfs")
    table = rows(steps)
    assert table[3] == ["4", "(0,3)", "(0,3)(4,0)(0,0)(1,3)(0,3)", "(0,0)(4,0)(4,3)"]
    assert table[4][1] == "(4,3) *"
    assert len(table) == len(list(steps)) == 13


def test_an_endless_trace_shows_its_beginning():
    steps = trace(Problem(start=0, neighbors=lambda n: [n + 1], goal=-1), "bfs")
    assert "the first 60 steps" in text(display(steps))


def test_a_comparison_has_a_row_for_each_strategy():
    lengths = {row[0]: row[2] for row in rows(compare(jugs(4, 3, 2)))}
    assert (lengths["bfs"], lengths["dfs"]) == ("4", "6")


def test_markup_stays_text(awkward, awkward_chain):
    shown = list(awkward.values())
    assert [row[1:] for row in rows(solve(awkward_chain))[1:]] == [[t, t] for t in shown]
    assert [row[2] for row in rows(trace(awkward_chain, "bfs"))[1:]] == shown
    assert shown[-1] in text(display(explore(awkward_chain)))
