"""The state graph and the search tree in Graphviz's DOT language."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import batched
from math import ceil, sqrt
from operator import attrgetter, itemgetter
from textwrap import wrap

from ferryman.views.atlas import Atlas, Move
from ferryman.views.chart import Bar, axis_name, bars
from ferryman.views.recording import Recording
from ferryman.views.scene import Scene
from ferryman.views.text import number

MAX_CAPTIONS = 24  # in a larger graph, only the solution's moves are named
MAX_UNFOLDED_LAYERS = 14
CHART_HEIGHT = 70
MAX_CURVED_MOVES = 400  # routing more curves than this takes Graphviz many seconds

INK, QUIET, LINE, FAINT = "#1c2530", "#5d6875", "#9ba5b1", "#ccd2d9"
BLUE, GREEN, RED = "#1d5fd0", "#13804a", "#c2362f"
SANS, MONO = "Helvetica", "Courier"

type Attributes = dict[str, object]

START: Attributes = {"color": BLUE, "fillcolor": "#dde9fc", "penwidth": 2}
GOAL: Attributes = {"color": GREEN, "fillcolor": "#d9f3e3", "peripheries": 2}
DEAD_END: Attributes = {"color": RED, "fillcolor": "#fde9e7"}
REPEAT: Attributes = {"style": "rounded,dashed", "fontcolor": QUIET}
WAITING: Attributes = {"color": "#bd7d00", "fillcolor": "#fff0c4"}
ON_SOLUTION: Attributes = {"color": GREEN, "fontcolor": GREEN, "penwidth": 1.8, "arrowsize": 0.8}


def graph_dot(scene: Scene, title: str) -> str:
    """The states that the scene draws, in ranks, and the moves between them."""
    atlas = scene.atlas
    statements = []
    for state in scene.drawn:
        look: Attributes = {"color": GREEN} if state in scene.path else {}
        look |= DEAD_END if not atlas.moves(state) else {}
        look |= START if state in atlas.starts else {}
        look |= GOAL if atlas.is_goal(state) else {}
        statements.append(_statement(f"n{state}", label=_lines(atlas.label(state)), **look))
    is_long = scene.follows_solution and len(scene.layers) > MAX_UNFOLDED_LAYERS
    statements += _folded(scene) if is_long else _ranked(scene)
    settings: Attributes = {"nodesep": 0.3, "ranksep": 0.35}
    if len(statements) > MAX_CURVED_MOVES:
        settings |= {"splines": "line", "nslimit": 2, "mclimit": 0.3, "ranksep": 1}
    marks = {
        "Blue: start.": True,
        "Double border: goal.": any(map(atlas.is_goal, scene.drawn)),
        "Red: dead end.": not all(
            atlas.moves(state) or atlas.is_goal(state) for state in scene.drawn
        ),
        "Green: a best solution.": scene.solution is not None,
    }
    key = " ".join(mark for mark, is_used in marks.items() if is_used)
    heading = _heading(title, [scene.facts, key, *scene.notes], [] if scene.whole else scene.depths)
    return _document(heading, settings, statements)


def _ranked(scene: Scene) -> Iterator[str]:
    if not scene.follows_solution:
        yield from map(_same_rank, scene.layers)
    for source, target, look in _arrows(scene):
        if scene.drawn[target] < scene.drawn[source] - 1:
            look["color"] = FAINT
        if scene.drawn[target] == scene.drawn[source] and source != target and "label" in look:
            look["xlabel"] = look.pop("label")  # labels within a rank land on top of each other
        yield _statement(f"n{source} -> n{target}", **look)


def _folded(scene: Scene) -> Iterator[str]:
    """The solution winds down the page in rows, with its neighbours under each row."""
    lines = scene.atlas.label(scene.path[0]).split("\n")
    height, width = 4 * len(lines) + 14, max(map(len, lines)) + 8  # of a step, in characters
    per_row = ceil(sqrt(len(scene.layers) * height / width))
    rows = list(batched(scene.layers, per_row, strict=False))
    place = {}
    for row, layers in enumerate(rows):
        for column, (state, *beside) in enumerate(layers):
            place[state] = (2 * row, -column if row % 2 else column)
            place |= dict.fromkeys(beside, (2 * row + 1, 0))
    ranks = defaultdict(list)
    for state, (rank, _) in place.items():
        ranks[rank].append(state)
    yield from map(_same_rank, ranks.values())
    for source, target, look in _arrows(scene):
        if place[target] < place[source]:  # Graphviz puts a tail above or left of its head
            source, target = target, source
            look.setdefault("dir", "back")
            look["arrowhead"] = look.pop("arrowtail", "normal")
        drop = place[target][0] - place[source][0]
        yield _statement(f"n{source} -> n{target}", **look, minlen=max(drop, 1))


def _arrows(scene: Scene) -> Iterator[tuple[int, int, Attributes]]:
    """An arrow for each move, or one with two heads where a pair of moves reads the same."""
    moves = [
        (source, move.target, _caption(scene, move), taken)
        for source, move, taken in scene.drawn_moves()
    ]
    distinct = {(frozenset((source, target)), caption) for source, target, caption, _ in moves}
    room = MAX_CAPTIONS * (3 if scene.bare else 1)  # a cost alone is short
    captioned = scene.whole and len(distinct) <= room
    present = {(source, target, captioned and caption) for source, target, caption, _ in moves}
    done = set()
    for source, target, caption, taken in sorted(moves, key=itemgetter(3), reverse=True):
        if (identity := (frozenset((source, target)), captioned and caption)) in done:
            continue
        done.add(identity)
        look = dict(ON_SOLUTION, weight=8) if taken else {}
        if source != target and (target, source, captioned and caption) in present:
            look["dir"] = "both"
            if taken:
                look["arrowtail"] = "onormal"  # the way back is hollow
        if caption and (captioned or taken):
            look["label"] = _quote(f" {caption} ")
        yield source, target, look


def _caption(scene: Scene, move: Move) -> str:
    cost = number(move.cost) if scene.weighted else ""
    return cost if scene.bare else move.action + (cost and f" ({cost})")


def tree_dot(atlas: Atlas, recording: Recording, title: str, notes: Iterable[str]) -> str:
    """The search tree, its nodes numbered as they were visited."""
    visits = {
        visit.node: (order, visit.repeated) for order, visit in enumerate(recording.visits, 1)
    }
    path = recording.path()
    statements = []
    for index, node in enumerate(recording.nodes):
        order, repeated = visits.get(index, (0, False))
        look = dict(REPEAT if repeated else {} if order else WAITING)
        look |= START if node.parent is None else {}
        look |= GOAL if order and atlas.is_goal(node.state) else {}
        label = atlas.label(node.state)
        if order:
            separator = "\n" if "\n" in label else " "
            label = f"{order}{'*' if repeated else '.'}{separator}{label}"
        statements.append(_statement(f"n{index}", label=_lines(label), **look))
        if node.parent is not None:
            arrow = dict(ON_SOLUTION) if index in path else {}
            if atlas.problem.form == "moves":
                arrow["label"] = _quote(f" {node.action} ")
            statements.append(_statement(f"n{node.parent} -> n{index}", **arrow))
    key = "Numbered as visited. * Repeat. Yellow: still open. Green: the solution found."
    settings: Attributes = {"rankdir": "LR", "ordering": "out", "nodesep": 0.1, "ranksep": 0.2}
    return _document(_heading(title, [key, *notes]), settings, statements)


def _heading(title: str, notes: list[str], depths: Sequence[int] = ()) -> str:
    """The title, notes and chart, as one of Graphviz's HTML-like labels."""
    cells = [f'<font point-size="16"><b>{_escape(title)}</b></font>']
    cells += [_escape(line) for note in notes for line in wrap(note, 110)]
    if depths:
        columns = bars(depths)
        most = max(columns, key=attrgetter("states"))
        peak = f"The most is {most.states:,}, at depth {most.depths}."
        cells += [" ", f"States by {axis_name(depths)}. {peak}"]
        cells.append(_chart(columns, most.states))
    rows = (f'<td align="left">{cell}</td>' for cell in [*cells, " "])
    return f"<{_table(rows, spacing=2)}>"


def _chart(columns: list[Bar], most: int) -> str:
    def column(bar: Bar) -> str:
        height, width = ceil(CHART_HEIGHT * bar.states / most), min(32, 500 // len(columns))
        air = f'<td height="{CHART_HEIGHT + 4 - height}"></td>'
        ink = f'<td height="{height}" width="{width}" bgcolor="#4f86e0"></td>'
        return f"<td>{_table([air, ink])}</td>"

    every = 1 if len(columns[-1].depths) < 3 else 4
    names = "".join(
        f'<td align="{"center" if every == 1 else "left"}" colspan="{len(group)}">'
        f'<font point-size="8">{group[0].depths.split()[0]}</font></td>'
        for group in batched(columns, every, strict=False)
    )
    return _table(["".join(map(column, columns)), names], spacing=2)


def _table(rows: Iterable[str], spacing: int = 0) -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table border="0" cellspacing="{spacing}" cellpadding="0">{body}</table>'


def _document(heading: str, settings: Attributes, statements: list[str]) -> str:
    page = {"label": heading, "labelloc": "t", "labeljust": "l", "pad": 0.2}
    box = {"shape": "box", "style": "rounded,filled", "fillcolor": "white", "color": LINE}
    size = {"width": 0.3, "height": 0.3, "margin": "0.1,0.05"}
    preamble = [
        _statement("graph", fontname=SANS, fontsize=10, fontcolor=INK, **settings, **page),
        _statement("node", fontname=MONO, fontsize=12, fontcolor=INK, **box, **size),
        _statement("edge", fontname=SANS, fontsize=9, fontcolor=QUIET, color=LINE, arrowsize=0.6),
    ]
    return "digraph states {\n" + "".join(f"  {line}\n" for line in preamble + statements) + "}\n"


def _escape(text: str) -> str:
    """Graphviz reads both entities and backslash codes, in plain and HTML-like labels alike."""
    return escape(text, quote=False).replace("\\", "\\\\")


def _quote(text: str) -> str:
    escaped = text.replace("&", "&amp;").replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'


def _lines(text: str) -> str:
    """Flush left, which keeps the columns of a board aligned."""
    return _quote(text + "\n").replace("\n", "\\l")


def _statement(subject: str, **attributes: object) -> str:
    """A label comes already quoted; no other attribute holds a user's text."""
    settings = (
        f"{name}={value}" if name.endswith("label") else f'{name}="{value}"'
        for name, value in attributes.items()
    )
    return f"{subject} [{', '.join(settings)}]" if attributes else subject


def _same_rank(states: list[int]) -> str:
    return f"{{ rank=same; {' '.join(f'n{state}' for state in states)} }}"
