"""A way to move backward in any problem: record the moves of a forward search, and undo them."""

from ferryman.search.base import NO_PARENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ferryman.search.protocols import Node, Several, Space, Storage


class Recorder:
    """Stands in for a space, and notes each move and each goal that a search meets."""

    def __init__(self, storage: Storage, space: Space, through_goals: bool) -> None:
        self.space = space
        self.through_goals = through_goals
        self.links = storage.entries()  # (source, the previous link to the same target, price)
        self.latest_link = storage.node_map()
        self.ends = storage.nodes()
        self.dearest = storage.cost(0)
        self.outgoing = storage.edges()

    @property
    def starts(self) -> Several[Node]:
        return self.space.starts

    def estimate(self, node: Node) -> float:
        return self.space.estimate(node)

    def edges(self, node: Node) -> Several[tuple[Node, float]]:
        self.outgoing.clear()
        arrived = node in self.space.goals
        if arrived:
            self.ends.append(node)
        if self.through_goals or not arrived:
            for child, price in self.space.edges(node):
                self.links.append((node, int(self.latest_link.get(child, NO_PARENT)), price))
                self.latest_link[child] = len(self.links) - 1
                self.dearest = max(self.dearest, price)
                self.outgoing.append((child, price))
        return self.outgoing  # type: ignore[no-any-return]


class Rewind:
    """The recorded moves, undone, from the goals. The estimate is the cost from the start."""

    def __init__(self, storage: Storage, recorder: Recorder, costs: Any) -> None:
        self.starts = recorder.ends
        self.links = recorder.links
        self.latest_link = recorder.latest_link
        self.costs = costs
        self.incoming = storage.edges()

    def estimate(self, node: Node) -> float:
        return self.costs[node]  # type: ignore[no-any-return]

    def edges(self, node: Node) -> Several[tuple[Node, float]]:
        self.incoming.clear()
        link = int(self.latest_link.get(node, NO_PARENT))
        while link != NO_PARENT:
            source, link, price = self.links[link]
            self.incoming.append((source, price))
        return self.incoming  # type: ignore[no-any-return]
