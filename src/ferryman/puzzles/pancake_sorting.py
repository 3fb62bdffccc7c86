"""Sort a stack of pancakes by flipping its top."""

from ferryman.errors import ProblemError
from ferryman.problem import Problem
from ferryman.puzzles.arguments import check_distinct, whole, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

type Stack = tuple[int, ...]

MAX_PANCAKES, MAX_SIZE = 200, 1_000_000


def pancakes(*sizes: object) -> Problem:
    """The sizes are listed top first, and the smallest must end on top: `pancakes(3, 1, 4, 2)`."""
    start = _read(sizes)
    goal = tuple(sorted(start))
    height = len(goal)
    rank = {size: place for place, size in enumerate(goal)}

    def moves(stack: Stack) -> Iterator[tuple[str, Stack]]:
        for count in range(2, height + 1):
            yield f"flip {count}", stack[:count][::-1] + stack[count:]

    def gaps(stack: Stack) -> int:
        """Neighbours that differ by more than one size must be parted, each by its own flip."""
        count, below = 0, height  # the plate is one size up from the largest
        for size in reversed(stack):
            count += abs(rank[size] - below) > 1
            below = rank[size]
        return count

    return Problem(
        start=start,
        goal=goal,
        moves=moves,
        heuristic=gaps,
        reversible=True,
        show=lambda stack: " ".join(map(str, stack)),
    )


def _read(sizes: object) -> Stack:
    stack = tuple(whole(size, "A pancake's size", 0, MAX_SIZE) for size in words(sizes))
    if not stack:
        raise ProblemError("Give the pancakes' sizes, top first, as in: pancakes 3 1 4 2")
    whole(len(stack), "The number of pancakes", 1, MAX_PANCAKES)
    check_distinct(stack, "Size")
    return stack
