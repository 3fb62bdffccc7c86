"""Backtracking keeps only the current path. Repeated under a growing bound, it is iterative
deepening; with a heuristic added to the cost, it is IDA*."""

from ferryman.search.base import EXHAUSTED, FOUND, INFINITY, RUNNING, UNLIMITED, Search

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ferryman.search.protocols import Node, Space, Storage


class Backtracking(Search):
    def __init__(
        self,
        storage: Storage,
        space: Space,
        *,
        bound: float = INFINITY,
        max_depth: int = UNLIMITED,
        counts_moves: bool = True,
        informed: bool = False,
        through_goals: bool = False,
    ) -> None:
        super().__init__()
        self.COUNTS_MOVES = counts_moves  # whether to bound the length, whatever the moves cost
        self.INFORMED = informed
        self.space = space
        self.path = storage.path()
        self.pending = storage.entries()  # (node, depth, cost): the moves not yet tried
        self.fresh = storage.entries()
        self.bound = storage.cost(bound)
        self.beyond = INFINITY  # the least total that went over the bound
        self.max_depth = max_depth
        self.through_goals = through_goals
        self.deepest = 0

    def begin(self) -> int:
        self.beyond = INFINITY
        for node in self.space.starts:
            self.consider(node, 0, 0)
        self.stack_fresh()
        return RUNNING

    def step(self, budget: int) -> int:
        """Go on to the next goal. Stepping again finds the one after."""
        path, pending = self.path, self.pending
        for _ in range(budget):
            if not pending:
                return EXHAUSTED
            node, depth, cost = pending.pop()
            while len(path) > depth:
                path.popitem()
            path[node] = None
            if depth > self.deepest:
                self.deepest = depth
            arrived = node in self.space.goals
            if self.through_goals or not arrived:
                self.expand(node, depth, cost)
            if arrived:
                return FOUND
        return RUNNING

    def expand(self, node: Node, depth: int, cost: float) -> None:
        self.expanded += 1
        if self.COUNTS_MOVES:
            for child in self.space.children(node):
                if child not in self.path:
                    self.consider(child, depth + 1, cost + 1)
        else:
            for child, price in self.space.edges(node):
                if child not in self.path:
                    self.consider(child, depth + 1, cost + price)
        self.stack_fresh()

    def consider(self, node: Node, depth: int, cost: float) -> None:
        self.transitions += 1
        left = self.space.estimate(node) if self.INFORMED else 0
        if left == INFINITY:
            return
        if depth > self.max_depth:
            self.cut = True
        elif cost + left <= self.bound:
            self.fresh.append((node, depth, cost))
        elif cost + left < self.beyond:
            self.beyond = cost + left

    def stack_fresh(self) -> None:
        """Push the fresh moves so that the first is on top."""
        fresh = self.fresh
        while fresh:
            self.pending.append(fresh.pop())

    def deepen(self) -> bool:
        """After a fruitless pass, raise the bound just enough, unless it turned nothing away."""
        if self.beyond == INFINITY:
            return False
        self.bound = self.beyond
        return True

    def solution(self) -> list[Node]:
        return list(self.path)

    def held(self) -> int:
        return self.deepest + 1

    def visited(self) -> int:
        return max(self.expanded, self.held())

    def reached(self) -> float:
        return len(self.path) if self.bound == INFINITY else self.bound
