"""The textbook's one loop, with its open and closed lists.

It notices a repeat only on taking it, as a trace must show. That also suits a depth limit, under
which a state is worth another visit if it was reached by fewer moves.
"""

from ferryman.search.base import EXHAUSTED, FOUND, INFINITY, NO_PARENT, RUNNING, UNLIMITED, Search
from ferryman.search.best_first import branch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ferryman.search.protocols import Node, Space, Storage

# The weights of depth, cost and estimate in the priority. Ties go to the older entry, so by
# depth alone the open list is a queue, and by its negative, a stack.
ORDERS = {
    "bfs": (1, 0, 0),
    "dfs": (-1, 0, 0),
    "dijkstra": (0, 1, 0),
    "astar": (0, 1, 1),
    "greedy": (0, 0, 1),
}


class Textbook(Search):
    def __init__(
        self,
        storage: Storage,
        space: Space,
        order: str,
        *,
        weight: float = 1,
        max_depth: int = UNLIMITED,
        skip_closed: bool = True,
    ) -> None:
        super().__init__()
        self.BY_DEPTH, self.BY_COST, self.BY_ESTIMATE = ORDERS[order]
        self.LIMITED = max_depth != UNLIMITED
        self.space = space
        self.weight = storage.cost(weight)
        self.max_depth = max_depth
        self.skip_closed = skip_closed
        self.entries = storage.entries()  # (node, the parent's entry, cost): the search tree
        self.depths = storage.numbers()
        self.open = storage.queue()
        self.closed = storage.node_map()  # to the cost at which each was last expanded
        self.closed_depths = storage.node_map()
        self.taken = 0

    def begin(self) -> int:
        for node in self.space.starts:
            self.add(node, NO_PARENT, 0, 0)
        return RUNNING

    def step(self, budget: int) -> int:
        for _ in range(budget):
            if not self.open:
                return EXHAUSTED
            self.taken = self.open.take()[2]
            node, _, cost = self.entries[self.taken]
            depth = self.depths[self.taken]
            if node in self.space.goals:
                return FOUND
            if self.is_closed(node, cost, depth):
                continue
            self.close(node, cost, depth)
            for child, price in self.space.edges(node):
                self.transitions += 1
                if depth == self.max_depth:
                    self.cut = self.cut or not self.is_closed(child, cost + price, depth + 1)
                elif not (self.skip_closed and self.is_closed(child, cost + price, depth + 1)):
                    self.add(child, self.taken, cost + price, depth + 1)
        return RUNNING

    def is_closed(self, node: Node, cost: float, depth: int) -> bool:
        """Whether the node has been expanded already, on terms at least as good."""
        closed_at = self.closed.get(node, INFINITY)
        if closed_at == INFINITY or (self.BY_COST and cost < closed_at):
            return False
        return not self.LIMITED or depth >= self.closed_depths[node]

    def close(self, node: Node, cost: float, depth: int) -> None:
        self.expanded += 1
        self.closed[node] = cost
        if self.LIMITED:
            self.closed_depths[node] = depth

    def add(self, node: Node, parent: int, cost: float, depth: int) -> None:
        left = self.space.estimate(node) if self.BY_ESTIMATE else 0
        if left != INFINITY:
            priority = self.BY_DEPTH * depth + self.BY_COST * cost + self.weight * left
            self.open.push((priority, left, len(self.entries)))
            self.entries.append((node, parent, cost))
            self.depths.append(depth)

    def solution(self) -> list[Node]:
        return branch(self.entries, self.taken)

    def held(self) -> int:
        return len(self.closed)

    def reached(self) -> float:
        return self.depths[self.taken] if self.depths else 0
