"""Additive pattern databases for the sliding puzzle, built with `distances`.

The tiles are split into groups. A group's table holds the moves that its tiles need to get home
when the other tiles are alike and move for free. Each real move shifts one tile, so the tables'
values can be added. A square board is split in two ways, and the larger sum counts.
"""

import math
from collections.abc import Callable, Iterator
from itertools import batched

import ferryman
from ferryman.problem import Problem
from ferryman.puzzles.grids import adjacent_cells, symmetries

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


class Patterns:
    """The abstract puzzle, in which a state is the gap's cell and then the cells of some tiles."""

    def __init__(self, size: int, width: int) -> None:
        self.width = width
        self.beside = adjacent_cells(size, width)
        self.board = (1 << size) - 1
        self.first_column = sum(1 << cell for cell in range(0, size, width))

    def region(self, gap: int, places: Cells) -> int:
        """The cells, as bits, that the gap can reach without moving any of these tiles."""
        free = self.board ^ sum(1 << place for place in places)
        reached, before = 1 << gap, 0
        while reached != before:
            before = reached
            across = reached << 1 & ~self.first_column | (reached & ~self.first_column) >> 1
            reached |= (across | reached << self.width | reached >> self.width) & free
        return reached

    def abstract(self, gap: int, places: Cells) -> Cells:
        """Other tiles move for free, so the last cell of its region can stand for the gap."""
        return (self.region(gap, places).bit_length() - 1, *places)


def _table(patterns: Patterns, home: Cells) -> ferryman.Distances:
    tiles = range(1, len(home))

    def neighbors(state: Cells) -> Iterator[Cells]:
        reached = patterns.region(state[0], state[1:])
        for tile in tiles:
            for cell in patterns.beside[state[tile]]:
                if reached >> cell & 1:
                    yield patterns.abstract(state[tile], (*state[1:tile], cell, *state[tile + 1 :]))

    problem = Problem(start=home, goal=home, neighbors=neighbors, reversible=True)
    return ferryman.distances(problem, engine="native")


def pattern_heuristic(goal: Cells, width: int) -> Heuristic:
    size, gap = len(goal), goal.index(0)
    patterns = Patterns(size, width)
    views = symmetries(size, width)
    partitions = [_partition(size, width, gap)]
    if size == width * width:
        transposed = views[4]
        groups = _partition(size, width, transposed[gap])
        partitions.append([tuple(transposed[cell] for cell in group) for group in groups])
    tables: dict[Cells, ferryman.Distances] = {}

    def lookup(group: Cells) -> tuple[ferryman.Distances, Cells, Cells]:
        """A table, the mirror to see the board in, and the tiles: mirror images share a table."""
        homes = {
            patterns.abstract(view[gap], tuple(sorted(view[cell] for cell in group))): view
            for view in views
        }
        home = min(homes)
        if home not in tables:
            tables[home] = _table(patterns, home)
        view = homes[home]
        return tables[home], view, tuple(goal[view.index(cell)] for cell in home[1:])

    sums = tuple(tuple(map(lookup, partition)) for partition in partitions)

    def heuristic(board: Cells) -> float:
        where = [0] * size
        for cell, tile in enumerate(board):
            where[tile] = cell
        return max(
            sum(
                table[patterns.abstract(view[where[0]], tuple(view[where[t]] for t in tiles))]
                for table, view, tiles in lookups
            )
            for lookups in sums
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
