"""The interpreter's stores: Python's own containers."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Entries(list["tuple[Any, int, float]"]):
    __slots__ = ()

    def latest(self, node: Any) -> int:
        """The number of the last entry for a node."""
        return next(n for n in reversed(range(len(self))) if self[n][0] == node)


class Parents(list[int]):
    __slots__ = ()

    def lineage(self, number: int, roots: int) -> list[int]:
        """The numbers from a root down to this one. The first nodes are roots, and not listed."""
        numbers = [number]
        while number >= roots:
            number = self[number - roots]
            numbers.append(number)
        return numbers[::-1]


class Queue(list["tuple[float, float, int]"]):
    """A binary heap of (priority, tie, number). Numbers are unique, so no states are compared."""

    def __init__(self) -> None:
        from heapq import heappop, heappush
        from types import MethodType

        self.push: Any = MethodType(heappush, self)
        self.take: Any = MethodType(heappop, self)


class PlainStorage:
    PACKED = False

    def cost(self, value: float) -> float:
        """A cost, in the type that this storage adds up."""
        return value

    def nodes(self) -> Any:
        return []

    def numbers(self, small: bool = False) -> Any:
        """A list of whole numbers, which are `small` if they only number entries."""
        return []

    def edges(self) -> Any:
        """A list of (node, cost)."""
        return []

    def entries(self) -> Any:
        """A list of (node, whole number, cost)."""
        return Entries()

    def parents(self) -> Any:
        """A list of numbers that never decrease."""
        return Parents()

    def node_set(self) -> Any:
        """A dict with None for values: it is faster than a set, for keeping its order."""
        return {}

    def node_map(self) -> Any:
        """A mapping from nodes to costs."""
        return {}

    def path(self) -> Any:
        """A stack of nodes that can tell at once whether it holds one."""
        return {}

    def queue(self) -> Any:
        """(priority, tie, entry number), pushed in the order of the numbers; the least is taken."""
        return Queue()
