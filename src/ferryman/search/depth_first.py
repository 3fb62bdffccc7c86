"""Depth-first search with a closed set."""

from ferryman.search.base import EXHAUSTED, FOUND, RUNNING, Search, pick

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ferryman.search.protocols import Node, Space, Storage

# In a dense graph the same children would pile up on the stack again and again. So only this many
# go on at first, above a reminder to come back for twice as many.
FIRST_HELPING = 32


class DepthFirst(Search):
    def __init__(self, storage: Storage, space: Space) -> None:
        super().__init__()
        self.PACKED = storage.PACKED
        self.space = space
        self.open = storage.entries()  # (node, depth, how many children to take)
        self.closed = storage.node_set()
        self.path = storage.nodes()
        self.fresh = storage.nodes()

    def begin(self) -> int:
        for node in self.space.starts:
            self.fresh.append(node)
        self.stack_fresh(0)
        return RUNNING

    def step(self, budget: int) -> int:
        closed, path, fresh = self.closed, self.path, self.fresh
        for _ in range(budget):
            if not self.open:
                return EXHAUSTED
            node, depth, helping = self.open.pop()
            if helping == FIRST_HELPING and node in closed:
                continue
            closed[node] = None
            while len(path) > depth:
                path.pop()
            path.append(node)
            if node in self.space.goals:
                return FOUND

            children = self.space.children(node)
            self.expanded += helping == FIRST_HELPING
            self.transitions += len(children)
            if self.PACKED:
                for child in children:
                    closed.prefetch(child)
            for child in children:
                if child not in closed:
                    if len(fresh) == helping:
                        self.open.append((node, depth, 2 * helping))
                        break
                    fresh.append(child)
            self.stack_fresh(depth + 1)
        return RUNNING

    def stack_fresh(self, depth: int) -> None:
        """Push the fresh nodes so that the first is on top."""
        stack, fresh = self.open, self.fresh
        while fresh:
            stack.append((fresh.pop(), depth, FIRST_HELPING))

    def solution(self) -> list[Node]:
        return pick(self.path, range(len(self.path)))

    def held(self) -> int:
        return len(self.closed)

    def reached(self) -> float:
        return len(self.path)
