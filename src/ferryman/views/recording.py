"""Record the first steps of a trace, with the search tree that they grow."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ferryman.errors import LimitReached
from ferryman.results import Trace
from ferryman.views import markup
from ferryman.views.atlas import Atlas

OPEN_SHOWN = 60  # entries of the open list kept for each step
MAX_NEW_TEXT = 150_000  # bytes of labels that one recording may add to a page


class Node(NamedTuple):
    """An entry of the open list. `parent` is the node whose move put it there."""

    state: int
    parent: int | None
    action: str


class Visit(NamedTuple):
    node: int
    repeated: bool
    cost: float  # from the start
    open_count: int
    open: list[int]


@dataclass
class Recording:
    nodes: list[Node] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)
    outcome: Literal["solved", "exhausted", "cut"] = "exhausted"

    def path(self) -> set[int]:
        """The nodes of the solution that the search found."""
        path: set[int] = set()
        node = self.visits[-1].node if self.outcome == "solved" else None
        while node is not None:
            path.add(node)
            node = self.nodes[node].parent
        return path


def record(atlas: Atlas, trace: Trace, max_nodes: int) -> Recording:
    """Follow a trace until it ends or its tree has about `max_nodes` nodes."""
    recording = Recording()
    positions: dict[int, int] = {}  # from the trace's numbers for nodes to the recording's
    max_size = atlas.size + MAX_NEW_TEXT

    def add(node: int, state: int, parent: int | None, action: str) -> None:
        positions[node] = len(recording.nodes)
        recording.nodes.append(Node(state, parent, action))
        atlas.label(state)

    try:
        for step in trace:
            waiting = step.open
            if not recording.visits:
                for node, state in zip(step.open_nodes, waiting, strict=True):
                    add(node, atlas.number(state), None, "")
            elif len(recording.nodes) + len(step.children) > max_nodes or atlas.size > max_size:
                recording.outcome = "cut"
                break
            taken = positions[step.node]
            shown = [atlas.number(state) for state in waiting[:OPEN_SHOWN]]
            recording.visits.append(Visit(taken, step.repeated, step.cost, len(waiting), shown))
            if step.is_goal:
                recording.outcome = "solved"
            for node, action, state in step.children:
                add(node, atlas.number(state), taken, markup.line(action))
    except LimitReached:
        recording.outcome = "cut"
    return recording
