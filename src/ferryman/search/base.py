"""What every algorithm shares.

An algorithm sees only *nodes*: states in the interpreter, packed integers in native code. It keeps
all that it knows in attributes, so that `step(budget)` can stop after so many expansions and go on
later. Attributes in capitals are fixed for the whole search, and fold away when compiled.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ferryman.search.protocols import Node

INFINITY = float("inf")
UNLIMITED = 2**62
EXACT = 2**53  # native code adds in floats, which hold every whole number below this
NO_PARENT = -1

# How a step ended.
RUNNING = 0
FOUND = 1
EXHAUSTED = 2
AT_DEPTH = 3  # every state within `max_depth` is known
WIDE = 4  # the layer is wide enough for a parallel sweep


def pick(nodes: Any, numbers: Iterable[int]) -> list[Node]:
    """Some of a list's nodes. A packed list has a faster way than indexing."""
    return [nodes[n] for n in numbers] if isinstance(nodes, list) else nodes.pick(numbers)


class Search:
    def __init__(self) -> None:
        self.expanded = 0
        self.transitions = 0
        self.cut = False  # whether a depth limit has hidden anything

    def begin(self) -> int:
        """Take in the starts."""
        raise NotImplementedError

    def step(self, budget: int) -> int:
        raise NotImplementedError

    def solution(self) -> list[Node]:
        """The path to the goal just found."""
        raise NotImplementedError

    def held(self) -> int:
        """The most states kept at once."""
        raise NotImplementedError

    def visited(self) -> int:
        """The count that `max_states` bounds."""
        return self.held()

    def reached(self) -> float:
        """The depth, cost or bound so far, for reports."""
        raise NotImplementedError
