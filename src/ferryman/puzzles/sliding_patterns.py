"""Additive pattern databases for the sliding puzzle, built with `distances`.

The tiles are split into groups. A group's table holds the moves that its tiles need to get home
on a board with no others. Each real move shifts one tile, so the tables' values can be added.
"""

import math
from collections.abc import Callable, Iterator
from itertools import batched

import ferryman
from ferryman.problem import Problem
from ferryman.puzzles.grids import adjacent_cells

type Cells = tuple[int, ...]
type Heuristic = Callable[[Cells], float]

MAX_TABLE_STATES = 6_500_000
# Searches of these sizes cost a fraction of what compiling does, and of what the tables do.
TRIVIAL_STATES, EASY_STATES = 5_000, 1_000_000

_latest: dict[tuple[Cells, int], Heuristic] = {}  # one goal's tables, for the next board


class TablesIfHard:
    """A heuristic in stages: a cheap one first, and the tables for a board that outlasts it."""

    def __init__(self, cheap: Heuristic, goal: Cells, width: int) -> None:
        self.cheap = cheap
        self.key = goal, width

    def __call__(self, tiles: Cells) -> float:
        return self.cheap(tiles)

    def stages(self) -> Iterator[tuple[Heuristic, int | None]]:
        tables = _latest.get(self.key)
        if tables is None:
            yield self.cheap, TRIVIAL_STATES
            yield self.cheap, EASY_STATES
            _latest.clear()
            tables = _latest[self.key] = pattern_heuristic(*self.key)
        yield tables, None


def pattern_heuristic(goal: Cells, width: int) -> Heuristic:
    size = len(goal)
    beside = adjacent_cells(size, width)

    def neighbors(places: Cells) -> Iterator[Cells]:
        taken = sum(1 << place for place in places)
        for tile, place in enumerate(places):
            for cell in beside[place]:
                if not taken >> cell & 1:
                    yield (*places[:tile], cell, *places[tile + 1 :])

    def table(homes: Cells) -> ferryman.Distances:
        return ferryman.distances(
            Problem(start=homes, goal=homes, neighbors=neighbors, reversible=True)
        )

    groups = tuple((homes, table(homes)) for homes in _partition(size, width, goal.index(0)))

    # A board mirrored in a diagonal through the gap's home is just as far from the goal,
    # so the same tables give a second opinion.
    views = [tuple(range(size))]
    if size == width * width and goal.index(0) % (width + 1) == 0:
        views.append(tuple(cell % width * width + cell // width for cell in range(size)))
    mirrors = tuple(views)

    def heuristic(tiles: Cells) -> float:
        where = [0] * size
        for cell, tile in enumerate(tiles):
            where[tile] = cell
        return max(
            sum(
                moves_home[tuple(mirror[where[goal[mirror[home]]]] for home in homes)]
                for homes, moves_home in groups
            )
            for mirror in mirrors
        )

    return heuristic


def _partition(size: int, width: int, gap: int) -> list[Cells]:
    """Home cells in compact groups, since neighbours get in each other's way the most.

    The gap's row comes first, then strips two cells wide: 3, 6 and 6 tiles for the 15-puzzle.
    """
    most = max(n for n in range(1, size) if math.perm(size, n) <= MAX_TABLE_STATES)
    row = [cell for cell in range(size) if cell // width == gap // width and cell != gap]
    rest = [cell for cell in range(size) if cell // width != gap // width]
    rest.sort(key=lambda cell: cell % width // 2)
    return [*batched(row, most, strict=False), *batched(rest, most, strict=False)]
