"""DOT and SVG, read back through Graphviz itself."""

import re
from xml.etree import ElementTree

import pytest

from ferryman import Problem, view
from ferryman.puzzles import blocks, hanoi, jugs

pygraphviz = pytest.importorskip("pygraphviz")


def svg_texts(svg, kind):
    groups = ElementTree.fromstring(svg).iterfind(f".//{{*}}g[@class='{kind}']")
    lines = ([text.text for text in group.iterfind(".//{*}text")] for group in groups)
    return ["\n".join(some).replace("\xa0", " ").strip() for some in lines]


def label(item):
    return (item.attr["label"] or item.attr["xlabel"]).removesuffix("\\l").strip()


@pytest.mark.parametrize(
    ("problem", "states", "transitions"),
    [(jugs(4, 3, 2), 14, 50), (blocks("c a/b", "a b c"), 13, 30), (hanoi(4), 81, 240)],
)
def test_the_graph_has_every_state_and_move(problem, states, transitions):
    picture = view(problem)
    graph = pygraphviz.AGraph(string=picture.dot())
    heads = sum(2 if edge.attr["dir"] == "both" else 1 for edge in graph.edges())
    assert (len(graph), heads, picture.notes) == (states, transitions, ())
    assert len(svg_texts(picture.svg(), "node")) == states


def test_the_solution_goal_and_dead_end_are_marked(roads):
    graph = pygraphviz.AGraph(string=view(roads).dot())
    bold = [edge for edge in graph.edges() if edge.attr["penwidth"]]
    assert [(*map(label, edge), label(edge)) for edge in bold] == [
        ("S", "A", "1"),
        ("A", "B", "1.5"),
        ("B", "G", "0.5"),
    ]
    assert [label(node) for node in graph if node.attr["peripheries"] == "2"] == ["G"]
    assert [label(node) for node in graph if node.attr["color"] == "#c2362f"] == ["D"]


def test_the_tree_is_numbered_in_the_textbook_order():
    nodes = svg_texts(view(jugs(4, 3, 2), strategy="dfs", tree=True).svg(), "node")
    taken = sorted((text for text in nodes if " " in text), key=lambda text: int(text[:-7]))
    assert "".join(text[-7:] for text in taken).replace(". ", " ") == (
        " (0,0) (4,0) (4,3) (0,3)* (4,3)* (0,0) (3,0)* (4,0) (3,3)* (4,3)* (0,3)* (3,0) (4,2)"
    )


def test_an_endless_tree_is_cut_and_says_so():
    picture = view(Problem(start=1, neighbors=lambda n: [2 * n, 2 * n + 1]), tree=True, max_nodes=9)
    assert len(pygraphviz.AGraph(string=picture.dot())) == 9
    assert picture.notes == ("The tree shows the first 4 steps of a longer search.",)


def test_a_large_space_gets_its_solution_and_a_chart():
    svg = view(hanoi(6)).svg()
    states = svg_texts(svg, "node")
    assert len(states) > 64
    assert f"shows {len(states)} of 729 states" in svg
    assert "The most is 96, at depth 62 to 63." in svg

    # Depth d holds 2 ** (the ones in d) states, and each bar is two depths.
    bars = re.findall(r'fill="#4f86e0" stroke="none" points="\S+,(\S+) \S+,(\S+) ', svg)
    heights = [float(bottom) - float(top) for bottom, top in bars]
    assert heights == pytest.approx([70 * 2 ** d.bit_count() / 32 for d in range(32)], abs=1)
    assert len({bottom for bottom, _ in bars}) == 1


@pytest.mark.parametrize("tree", [False, True])
def test_markup_stays_text(awkward, awkward_chain, tree):
    title = next(iter(awkward)) + ' \\G "'
    svg = view(awkward_chain, tree=tree, title=title).svg()
    shown = list(awkward.values())
    states = [f"{order}. " * tree + text for order, text in enumerate(["start", *shown], 1)]
    assert svg_texts(svg, "node") == states
    assert svg_texts(svg, "edge") == shown
    assert svg_texts(svg, "graph")[0].startswith(title)
