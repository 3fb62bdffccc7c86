"""Counts the shortest paths, going back through the layers of a breadth-first search."""

from ferryman.search.base import EXHAUSTED, RUNNING, Search

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ferryman.search.protocols import Log, Node, Several, Space, Storage


class PathCount(Search):
    """A node has as many ways to a goal as its children in the next layer have in all.

    `nodes` holds layers of the given sizes, and the nearest goals are one move beyond the last.
    Native code counts in floats, so its total is exact only below 2**53.
    """

    def __init__(self, storage: Storage, space: Space, nodes: Log[Node], layers: Log[int]) -> None:
        super().__init__()
        self.space, self.nodes, self.layers = space, nodes, layers
        self.left = sum(layers)
        self.depth = len(layers) - 1
        self.layer_start = self.left - layers[self.depth]
        self.ways = storage.node_map()  # for the layers already done
        self.current = storage.edges()  # (node, ways), for this layer
        self.goals = storage.nodes()
        self.useful = storage.nodes()  # the other nodes on a shortest path, deepest first
        self.useful_layers = storage.numbers()
        self.none = self.total = storage.cost(0)

    def begin(self) -> int:
        return RUNNING

    def step(self, budget: int) -> int:
        known = self.ways
        for _ in range(budget):
            self.left -= 1
            node, ways = self.nodes[self.left], self.none
            children = self.space.children(node)
            if not self.useful_layers:
                self.note_goals(children)
            for child in children:
                ways += known.get(child, 0)
            if ways:
                self.current.append((node, ways))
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
            if child not in self.ways and child in self.space.goals:
                self.ways[child] = 1
                self.goals.append(child)

    def close_layer(self) -> None:
        self.total = self.none
        for node, ways in self.current:
            self.ways[node] = ways
            self.useful.append(node)
            self.total += ways
        self.useful_layers.append(len(self.current))
        self.current.clear()

    def held(self) -> int:
        return len(self.nodes)

    def reached(self) -> float:
        return self.depth
