"""Breadth-first search. The queue is a log of every node, so a layer is a stretch of it."""

from ferryman.search.base import AT_DEPTH, EXHAUSTED, FOUND, RUNNING, UNLIMITED, WIDE, Search, pick

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Iterator

    from ferryman.search.protocols import Node, Space, Storage

DEAD_ENDS_KEPT = 100


class BreadthFirst(Search):
    def __init__(
        self,
        storage: Storage,
        space: Space,
        max_depth: int = UNLIMITED,
        seeking: bool = True,
        paths: bool = False,
    ) -> None:
        """A search that is not `seeking` a goal keeps parents only if `paths` will be asked for."""
        super().__init__()
        self.PACKED = storage.PACKED
        self.keeps_parents = seeking or paths
        self.space = space
        self.nodes = storage.nodes()
        self.parents = storage.parents()  # of each node that is not a start, by number
        self.seen = storage.node_set()
        self.layers = storage.numbers()  # the size of each layer begun
        self.layer_end = 0
        self.dead_ends = storage.numbers()
        self.dead_end_count = 0
        self.max_depth = max_depth
        self.seeking = seeking
        self.wide = UNLIMITED  # an engine that can sweep a layer in parallel lowers this

    def begin(self) -> int:
        for node in self.space.starts:
            if node not in self.seen:
                self.seen[node] = None
                self.nodes.append(node)
                if self.seeking and node in self.space.goals:
                    return FOUND
        return RUNNING

    def step(self, budget: int) -> int:
        return self.advance(budget, self.space.goals)

    def advance(self, budget: int, goals: Container[Node]) -> int:
        """Expand nodes in the order found. A goal, once found, is the last node in the log."""
        nodes, parents, seen, seeking = self.nodes, self.parents, self.seen, self.seeking
        children_of, layer_end, transitions = self.space.children, self.layer_end, 0
        keeps_parents, packed = self.keeps_parents, self.PACKED
        for number in range(self.expanded, self.expanded + budget):
            if number == layer_end:
                outcome = self.open_layer()
                if outcome != RUNNING:
                    return self.pause(number, transitions, outcome)
                layer_end = self.layer_end
            children = children_of(nodes[number])
            if not children:
                self.note_dead_end(number)
            transitions += len(children)
            if packed:
                for child in children:
                    seen.prefetch(child)
            for child in children:
                if child not in seen:
                    seen[child] = None
                    nodes.append(child)
                    if keeps_parents:
                        parents.append(number)
                        if seeking and child in goals:
                            return self.pause(number + 1, transitions, FOUND)
        return self.pause(self.expanded + budget, transitions, RUNNING)

    def pause(self, expanded: int, transitions: int, outcome: int) -> int:
        self.expanded = expanded
        self.transitions += transitions
        return outcome

    def open_layer(self) -> int:
        size = len(self.nodes) - self.layer_end
        if size == 0:
            return EXHAUSTED
        if len(self.layers) == self.max_depth:
            return AT_DEPTH
        self.layers.append(size)
        self.layer_end += size
        return WIDE if size >= self.wide else RUNNING

    def note_dead_end(self, number: int) -> None:
        self.dead_end_count += 1
        if self.dead_end_count <= DEAD_ENDS_KEPT:
            self.dead_ends.append(number)

    def layer_sizes(self) -> list[int]:
        waiting = len(self.nodes) - self.layer_end
        return [*self.layers, waiting] if waiting else list(self.layers)

    def reached_costs(self) -> Iterator[tuple[Node, float]]:
        """Each node and its depth, nearest first."""
        from itertools import chain, count, repeat

        depths = chain.from_iterable(map(repeat, count(), self.layer_sizes()))
        return zip(self.nodes, depths, strict=True)

    def logged(self) -> Iterable[Node]:
        """The nodes, by the numbers that `path_to` takes."""
        return self.nodes  # type: ignore[no-any-return]

    def number_of(self, node: Node) -> int:
        return self.nodes.index(node)  # type: ignore[no-any-return]

    def path_to(self, number: int) -> list[Node]:
        roots = len(self.nodes) - len(self.parents)
        return pick(self.nodes, self.parents.lineage(number, roots))

    def solution(self) -> list[Node]:
        return self.path_to(len(self.nodes) - 1)

    def held(self) -> int:
        return len(self.nodes)

    def reached(self) -> float:
        return len(self.layers)
