"""Bidirectional search: one side from the starts, one from the goals, the smaller growing next."""

from ferryman.search.base import AT_DEPTH, EXHAUSTED, FOUND, INFINITY, RUNNING, UNLIMITED, Search
from ferryman.search.best_first import BestFirst
from ferryman.search.breadth_first import BreadthFirst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ferryman.search.protocols import Node, Space, Storage


class TwoSided[Side: (BreadthFirst, BestFirst)](Search):
    def __init__(self, forward: Side, backward: Side) -> None:
        super().__init__()
        self.sides: tuple[Side, Side] = (forward, backward)
        self.turn = 0

    def held(self) -> int:
        return sum(side.held() for side in self.sides)

    def reached(self) -> float:
        return sum(side.reached() for side in self.sides)

    def tally(self) -> None:
        self.expanded = self.sides[0].expanded + self.sides[1].expanded
        self.transitions = self.sides[0].transitions + self.sides[1].transitions

    def joined(self, near: list[Node], far: list[Node]) -> list[Node]:
        """The whole path, from the halves of the side whose turn it is and of the other."""
        forward, backward = (far, near) if self.turn else (near, far)
        return forward + backward[-2::-1]


class Bidirectional(TwoSided[BreadthFirst]):
    """For moves of equal cost. Sides grow by whole layers, so the first contact is a best one."""

    def __init__(
        self, storage: Storage, forward: Space, backward: Space, max_depth: int = UNLIMITED
    ) -> None:
        super().__init__(BreadthFirst(storage, forward, 0), BreadthFirst(storage, backward, 0))
        self.max_depth = max_depth

    def begin(self) -> int:
        if self.sides[0].begin() == FOUND:
            return FOUND
        return self.sides[1].begin()

    def step(self, budget: int) -> int:
        stop = self.expanded + budget
        while self.expanded < stop:
            side, other = self.sides[self.turn], self.sides[1 - self.turn]
            outcome = side.advance(stop - self.expanded, other.seen)
            self.tally()
            if outcome != AT_DEPTH:
                return outcome
            if len(side.layers) + len(other.layers) == self.max_depth:
                self.cut = True
                return EXHAUSTED
            if len(other.nodes) - other.expanded < len(side.nodes) - side.expanded:
                self.turn = 1 - self.turn
            self.sides[self.turn].max_depth += 1
        return RUNNING

    def solution(self) -> list[Node]:
        side, other = self.sides[self.turn], self.sides[1 - self.turn]
        near = side.solution()
        if not other.nodes:  # a start was a goal
            return near
        return self.joined(near, other.path_to(other.nodes.index(near[-1], other.expanded)))


class BidirectionalDijkstra(TwoSided[BestFirst]):
    """For moves with costs. It goes on past the first contact, until none can be cheaper."""

    def __init__(self, storage: Storage, forward: Space, backward: Space) -> None:
        super().__init__(
            BestFirst(storage, forward, seeking=False), BestFirst(storage, backward, seeking=False)
        )
        self.best = INFINITY
        self.best_turn = 0
        self.best_entry = 0

    def begin(self) -> int:
        self.sides[0].begin()
        return self.sides[1].begin()

    def step(self, budget: int) -> int:
        for _ in range(budget):
            self.turn = int(len(self.sides[1].open) < len(self.sides[0].open))
            side, other = self.sides[self.turn], self.sides[1 - self.turn]
            outcome = side.step(1)
            self.tally()
            if outcome == EXHAUSTED:
                return EXHAUSTED if self.best == INFINITY else FOUND
            number = side.settled[len(side.settled) - 1]
            node, _, cost = side.entries[number]
            rest = other.costs.get(node, INFINITY)
            if rest != INFINITY and cost + rest < self.best:
                self.best, self.best_turn, self.best_entry = cost + rest, self.turn, number
            if cost + other.reached() >= self.best:
                return FOUND
        return RUNNING

    def solution(self) -> list[Node]:
        self.turn = self.best_turn
        near = self.sides[self.turn].path_to(self.best_entry)
        other = self.sides[1 - self.turn]
        return self.joined(near, other.path_to(other.number_of(near[-1])))
