"""The Towers of Hanoi, on any number of pegs."""

from ferryman.problem import Problem
from ferryman.puzzles.arguments import LETTERS, whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

type Places = tuple[int, ...]

MAX_DISCS = 64


def hanoi(discs: int | str, pegs: int | str = 3) -> Problem:
    """Move a tower to the last peg. A state is the peg of each disc, smallest first."""
    height = whole(discs, "The number of discs", 1, MAX_DISCS)
    width = whole(pegs, "The number of pegs", 2, len(LETTERS))

    def moves(places: Places) -> Iterator[tuple[str, Places]]:
        top = [height] * width
        for disc in reversed(range(height)):
            top[places[disc]] = disc
        for source in range(width):
            disc = top[source]
            for target in range(width):
                if disc < top[target]:
                    after = (*places[:disc], target, *places[disc + 1 :])
                    yield f"{LETTERS[source]}->{LETTERS[target]}", after

    def show(places: Places) -> str:
        towers: list[list[str]] = [[] for _ in range(width)]
        for disc in reversed(range(height)):
            towers[places[disc]].append(str(disc + 1))
        return "  ".join(f"{LETTERS[peg]}[{' '.join(tower)}]" for peg, tower in enumerate(towers))

    first, last = (0,) * height, (width - 1,) * height
    return Problem(start=first, goal=last, moves=moves, reversible=True, show=show)
