"""Counts the shortest paths, going back through the layers of a breadth-first search."""

from itertools import islice

from ferryman.search.base import EXHAUSTED, RUNNING, Search

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ferryman.search.protocols import Log, Node, Several, Space, Storage


class PathCount(Search):
    """A node has as many ways to a goal as its children in the next layer have in all.

    `nodes` holds layers of the given sizes, and the nearest goals are one move beyond the last.
    The steps only note which moves are useful, since the sums can outgrow any machine number.
    """

    def __init__(self, storage: Storage, space: Space, nodes: Log[Node], layers: Log[int]) -> None:
        super().__init__()
        self.space, self.nodes, self.layers = space, nodes, layers
        self.left = sum(layers)
        self.depth = len(layers) - 1
        self.layer_start = self.left - layers[self.depth]
        self.goals = storage.nodes()
        self.useful = storage.nodes()  # the other nodes on a shortest path, deepest first
        self.useful_layers = storage.numbers()
        self.places = storage.node_map()  # of each within its layer, for the layers already done
        self.placed = 0
        self.targets = storage.numbers(small=True)  # the places that useful moves lead to
        self.degrees = storage.numbers(small=True)  # how many of those each useful node has

    def begin(self) -> int:
        return RUNNING

    def step(self, budget: int) -> int:
        places, targets = self.places, self.targets
        for _ in range(budget):
            self.left -= 1
            node, before = self.nodes[self.left], len(targets)
            children = self.space.children(node)
            if not self.useful_layers:
                self.note_goals(children)
            for child in children:
                if (place := places.get(child, -1)) >= 0:
                    targets.append(int(place))
            if len(targets) > before:
                self.useful.append(node)
                self.degrees.append(len(targets) - before)
            self.expanded += 1
            self.transitions += len(children)
            if self.left == self.layer_start:
                self.close_layer()
                if self.left == 0:
                    return EXHAUSTED
                self.depth -= 1
                self.layer_start -= self.layers[self.depth]
        return RUNNING

    def note_goals(self, children: Several[Node]) -> None:
        for child in children:
            if child not in self.places and child in self.space.goals:
                self.places[child] = len(self.goals)
                self.goals.append(child)

    def close_layer(self) -> None:
        size = len(self.useful) - self.placed
        for place in range(size):
            self.places[self.useful[self.placed + place]] = place
        self.useful_layers.append(size)
        self.placed += size

    def ways_by_layer(self) -> Iterator[list[int]]:
        """The ways to a goal from each useful node, a layer at a time. The starts come last."""
        ways, targets, degrees = [1] * len(self.goals), iter(self.targets), iter(self.degrees)
        for size in self.useful_layers:
            onward = map(ways.__getitem__, targets)
            ways = [sum(islice(onward, degree)) for degree in islice(degrees, size)]
            yield ways

    def held(self) -> int:
        return len(self.nodes)

    def reached(self) -> float:
        return self.depth
