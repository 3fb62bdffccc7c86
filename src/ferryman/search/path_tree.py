"""Every loop-free path to a goal, cheapest first.

Candidates form one tree with shared prefixes. The most promising is completed by A*; each turning
that the completion passes by becomes a new candidate. One that is stuck, or can only loop, is
dropped, and Python frees its branch. So the wait for the next path never grows exponentially.
"""

from heapq import heappop, heappush
from itertools import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterable, Iterator, Sequence

    type Arcs = Callable[[int], list[tuple[int, float]]]


class Branch:
    """A path: its last state, which arc led there, and the path before."""

    __slots__ = ("arc", "cost", "depth", "parent", "state")

    def __init__(self, state: int, cost: float, parent: Branch | None = None, arc: int = 0) -> None:
        self.state, self.cost, self.parent, self.arc = state, cost, parent, arc
        self.depth: int = 0 if parent is None else parent.depth + 1

    def lineage(self) -> list[Branch]:
        branches = [self]
        while (parent := branches[-1].parent) is not None:
            branches.append(parent)
        return branches[::-1]


class PathTree:
    def __init__(
        self,
        arcs: Arcs,
        goals: Container[int],
        left: Sequence[float],
        bound: float,
        max_depth: int,
        tick: Callable[[], None],
    ) -> None:
        """`left` is each state's least cost to a goal; `tick` is called now and then."""
        self.arcs, self.goals, self.left = arcs, goals, left
        self.bound, self.max_depth, self.tick = bound, max_depth, tick
        self.cut = False  # whether `max_depth` has hidden a path
        self._order = count()
        self._candidates: list[tuple[float, int, Branch, Branch | None]] = []

    def paths(self, starts: Iterable[int]) -> Iterator[list[Branch]]:
        for start in starts:
            self._propose(Branch(start, 0))
        for turn in count():
            if not self._candidates:
                return
            if turn % 64 == 63:
                self.tick()
            promise, _, stem, end = heappop(self._candidates)
            end = end or self._complete(stem)
            if end is None or end.cost > self.bound:
                continue
            if end.cost > promise:
                heappush(self._candidates, (end.cost, -next(self._order), stem, end))
                continue
            path = end.lineage()
            if end.depth <= self.max_depth:
                yield path
            else:
                self.cut = True
            self._propose_turnings(path, stem.depth)

    def _propose(self, branch: Branch) -> None:
        promise = branch.cost + self.left[branch.state]
        if promise <= self.bound:
            # Newest first among equals, which keeps the tree small.
            heappush(self._candidates, (promise, -next(self._order), branch, None))

    def _propose_turnings(self, path: list[Branch], first: int) -> None:
        behind = {branch.state for branch in path[:first]}
        for depth in range(first, len(path)):
            branch = path[depth]
            behind.add(branch.state)
            taken = path[depth + 1].arc if depth + 1 < len(path) else None
            for arc, (child, price) in enumerate(self.arcs(branch.state)):
                if arc != taken and child not in behind:
                    if depth < self.max_depth:
                        self._propose(Branch(child, branch.cost + price, branch, arc))
                    else:
                        self.cut = True

    def _complete(self, stem: Branch) -> Branch | None:
        """The cheapest way on to a goal that does not cross the stem."""
        closed = {branch.state for branch in stem.lineage()[:-1]}
        waiting = [(stem.cost, 0, 0, stem)]
        while waiting:
            branch = heappop(waiting)[3]
            if branch.state in self.goals:
                return branch
            if branch.state not in closed:
                closed.add(branch.state)
                for arc, (child, price) in enumerate(self.arcs(branch.state)):
                    cost = branch.cost + price
                    if child not in closed and (promise := cost + self.left[child]) <= self.bound:
                        longer = Branch(child, cost, branch, arc)
                        heappush(waiting, (promise, -longer.depth, next(self._order), longer))
        return None
