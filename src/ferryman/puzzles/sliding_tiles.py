"""The 8-puzzle, the 15-puzzle and their kin on any rectangle."""

import math

from ferryman.errors import ProblemError, Unsolvable
from ferryman.problem import Problem
from ferryman.puzzles.arguments import check_distinct, rows, whole
from ferryman.puzzles.grids import adjacent_cells, steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

type Board = tuple[int, ...]

MAX_CELLS = 100
SMALL_BOARD = 10  # cells: with so few states, no table repays its building


def sliding(board: object, goal: object = None) -> Problem:
    """Rows, or one flat square, with 0 for the gap: `sliding("8 6 7/2 5 4/3 0 1")`.

    The default goal counts up and ends in the gap. A state is the tiles, row by row.
    """
    start, width = _read(board, "board")
    cells = range(len(start))
    target = (*cells[1:], 0) if goal is None else _read(goal, "goal", (len(start), width))[0]
    beside = adjacent_cells(len(cells), width)
    ways = {-1: "left", 1: "right", -width: "up", width: "down"}
    from_home = [[steps(cell, target.index(t), width) if t else 0 for t in cells] for cell in cells]

    def moves(tiles: Board) -> Iterator[tuple[str, Board]]:
        gap = tiles.index(0)
        for cell in beside[gap]:
            after = list(tiles)
            after[gap], after[cell] = tiles[cell], 0
            yield f"{tiles[cell]} {ways[gap - cell]}", tuple(after)

    def manhattan(tiles: Board) -> float:
        return sum(from_home[cell][tile] for cell, tile in enumerate(tiles))

    def parity(tiles: Board) -> int:
        """A move swaps two cells and takes the gap one step, so it never changes this."""
        inversions = sum(tiles[a] > tiles[b] for b in cells for a in range(b))
        return (inversions + steps(tiles.index(0), 0, width)) % 2

    def show(tiles: Board) -> str:
        texts = [str(tile or ".").rjust(len(str(cells[-1]))) for tile in tiles]
        return "\n".join(" ".join(texts[row : row + width]) for row in cells[::width])

    def refute() -> Problem:
        raise Unsolvable(
            "There is no solution: the board and the goal differ in parity, which no move changes. "
            "Swapping any two tiles would mend that."
        )

    problem = Problem(
        start=start, goal=target, moves=moves, heuristic=manhattan, reversible=True, show=show
    )
    wanted = parity(target)
    if parity(start) != wanted:
        return problem.replace(
            heuristic=lambda tiles: manhattan(tiles) if parity(tiles) == wanted else math.inf,
            reduced=refute,
        )
    if len(cells) <= SMALL_BOARD:
        return problem
    from ferryman.puzzles.sliding_patterns import TablesIfHard

    return problem.replace(heuristic=TablesIfHard(manhattan, target, width))


def _read(board: object, what: str, like: tuple[int, int] | None = None) -> tuple[Board, int]:
    """The tiles and the width. `like` is the size and width that they must have."""
    grid = rows(board)
    if all(len(row) == 1 and isinstance(row[0], str) for row in grid):
        grid = [list(row[0]) for row in grid]  # one digit a tile, as in 867/254/301
    size = whole(sum(map(len, grid)), f"The number of cells in the {what}", 2, MAX_CELLS)
    width = len(grid[0])
    if any(len(row) != width for row in grid):
        lengths = ", ".join(str(len(row)) for row in grid)
        raise ProblemError(
            f"The rows of the {what} must be equally long, but have {lengths} cells."
        )
    if len(grid) == 1:
        width = like[1] if like else math.isqrt(size)
        if not like and width * width != size:
            raise ProblemError(
                f'{size} cells do not make a square. Put a slash between rows, as in "1 2 3/4 5 0".'
            )
    if like and like != (size, width):
        raise ProblemError(
            f"The goal must have the board's shape: {like[0] // like[1]} rows of {like[1]} cells."
        )
    tiles = tuple(
        0
        if tile in (".", "_")
        else whole(tile, f"A tile of the {what} (0 is the gap)", 0, size - 1)
        for row in grid
        for tile in row
    )
    check_distinct(tiles, f"In the {what}, tile")
    return tiles, width
