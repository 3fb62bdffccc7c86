"""Best-first search: Dijkstra's algorithm, A* and greedy search differ only in their priority."""

from ferryman.search.base import EXHAUSTED, FOUND, INFINITY, NO_PARENT, RUNNING, Search

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ferryman.search.protocols import Entry, Graph, Log, Node, Storage


class BestFirst(Search):
    """Takes the node of least cost + weight * estimate; a greedy search, of least estimate.

    Ties go to the lower estimate, and then to the older entry. A node found again at less cost is
    opened again, so an admissible heuristic need not be consistent.
    """

    def __init__(
        self,
        storage: Storage,
        space: Graph,
        *,
        weight: float = 0,
        greedy: bool = False,
        bound: float = INFINITY,
        seeking: bool = True,
    ) -> None:
        super().__init__()
        self.PACKED = storage.PACKED
        self.INFORMED = weight > 0
        self.GREEDY = greedy
        self.SEEKING = seeking
        self.space = space
        self.weight = storage.cost(weight)
        self.entries = storage.entries()  # (node, the parent's entry, cost): the search tree
        self.costs = storage.node_map()
        self.open = storage.queue()
        self.settled = storage.numbers(small=True)  # the entries taken, in order
        self.bound = storage.cost(bound)  # on the priority
        self.beyond = INFINITY  # the least priority that went over the bound

    def begin(self) -> int:
        for node in self.space.starts:
            if node not in self.costs:
                self.reach(node, NO_PARENT, 0)
        return RUNNING

    def step(self, budget: int) -> int:
        costs, queue, entries = self.costs, self.open, self.entries
        for _ in range(budget):
            if not queue:
                return EXHAUSTED
            _, _, number = queue.take()
            if self.PACKED and queue:
                self.look_ahead()
            node, _, cost = entries[number]
            if cost > costs[node]:
                continue
            self.settled.append(number)
            if self.SEEKING and node in self.space.goals:  # type: ignore[attr-defined]
                return FOUND

            self.expanded += 1
            edges = self.space.edges(node)
            if self.PACKED:
                for child, _ in edges:
                    costs.prefetch(child)
            for child, price in edges:
                total = cost + price
                if total < costs.get(child, INFINITY) and not (self.GREEDY and child in costs):
                    self.reach(child, number, total)
            self.transitions += len(edges)
        return RUNNING

    def look_ahead(self) -> None:
        """Start fetching from memory what the next two turns will probably need."""
        upcoming = self.open.peek()
        self.costs.prefetch(self.entries[upcoming][0])
        later = self.open.links[upcoming]
        self.entries.prefetch(later)
        self.open.links.prefetch(later)

    def reach(self, node: Node, parent: int, cost: float) -> None:
        left = self.space.estimate(node) if self.INFORMED else 0
        if left == INFINITY:
            self.costs[node] = cost
            return
        priority = left if self.GREEDY else cost + self.weight * left
        if priority > self.bound:
            self.beyond = min(self.beyond, priority)
            return
        self.costs[node] = cost
        self.open.push((priority, left, len(self.entries)))
        self.entries.append((node, parent, cost))

    def reached_costs(self) -> Iterator[tuple[Node, float]]:
        """Each node taken and its cost, in the order taken."""
        for number in self.settled:
            node, _, cost = self.entries[number]
            yield node, cost

    def logged(self) -> Iterable[Node]:
        """The nodes, by the numbers that `path_to` takes. A node's last entry is its best."""
        return (node for node, _, _ in self.entries)

    def number_of(self, node: Node) -> int:
        return self.entries.latest(node)  # type: ignore[no-any-return]

    def path_to(self, number: int) -> list[Node]:
        return branch(self.entries, number)

    def solution(self) -> list[Node]:
        return self.path_to(self.settled[len(self.settled) - 1])

    def held(self) -> int:
        return len(self.costs)

    def reached(self) -> float:
        taken = len(self.settled)
        return self.entries[self.settled[taken - 1]][2] if taken else 0


def branch(entries: Log[Entry], number: int) -> list[Node]:
    """The nodes from the root of a search tree to one of its entries."""
    path = []
    while number != NO_PARENT:
        node, number, _ = entries[number]
        path.append(node)
    return path[::-1]
