"""Rush Hour: slide the cars until the red one, A, reaches the right edge.

A state holds the place of each car, A first, and then the walls. Since it describes the whole
board, one `moves` serves every board, and is compiled once for all of them.
"""

from ferryman.errors import ProblemError
from ferryman.problem import Problem
from ferryman.puzzles.arguments import LETTERS, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

type Cars = tuple[int, ...]

SIDE = 6
CELLS = range(SIDE * SIDE)
ACROSS, DOWN = 1, SIDE

# A place is an index into this list of the cells that a piece can cover. Place 0 is off the board.
PLACES: list[tuple[int, ...]] = [(), *((cell,) for cell in CELLS)] + [
    tuple(range(cell, cell + length * step, step))
    for step in (ACROSS, DOWN)
    for length in (2, 3)
    for cell in CELLS
    if cell // step % SIDE + length <= SIDE
]
PLACE_OF = {cells: place for place, cells in enumerate(PLACES)}
COVERS = [sum(1 << cell for cell in cells) for cells in PLACES]
STEP = [cells[1] - cells[0] if len(cells) > 1 else 0 for cells in PLACES]
AT_EXIT = [len(cells) > 1 and cells[-1] % SIDE == SIDE - 1 for cells in PLACES]


def _onward(sign: int) -> list[int]:
    """For each place, the next one along its lane, or 0 where there is none."""
    return [
        PLACE_OF.get(tuple(cell + sign * step for cell in cells), 0) if step else 0
        for cells, step in zip(PLACES, STEP, strict=True)
    ]


DIRECTIONS = ((_onward(-1), "left", "up"), (_onward(1), "right", "down"))


def moves(cars: Cars) -> Iterator[tuple[str, Cars]]:
    taken = 0
    for place in cars:
        taken |= COVERS[place]
    for car, place in enumerate(cars):
        others = taken ^ COVERS[place]
        for onward, across, down in DIRECTIONS:
            to, distance = onward[place], 1
            while to and not others & COVERS[to]:
                way = across if STEP[place] == ACROSS else down
                yield f"{LETTERS[car]} {way} {distance}", (*cars[:car], to, *cars[car + 1 :])
                to, distance = onward[to], distance + 1


def escaped(cars: Cars) -> bool:
    return AT_EXIT[cars[0]]


def show(cars: Cars) -> str:
    marks = ["."] * len(CELLS)
    for car, place in enumerate(cars):
        for cell in PLACES[place]:
            marks[cell] = LETTERS[car] if STEP[place] else "x"
    return "\n".join(" ".join(marks[row : row + SIDE]) for row in CELLS[::SIDE])


def rush_hour(*board: object) -> Problem:
    """36 cells, row by row, or a line of Michael Fogleman's database.

    A letter is part of a car, `o` or `.` is empty and `x` is a wall. A move slides one car any
    distance.
    """
    marks = _read_marks(board)
    cars = [_place(name, marks) for name in LETTERS]
    if STEP[cars[0]] != ACROSS:
        raise ProblemError("The board needs a red car, A, that lies across it.")
    while not cars[-1]:
        cars.pop()
    walls = [PLACE_OF[(cell,)] for cell in CELLS if marks[cell] == "x"]
    return Problem(start=(*cars, *walls), moves=moves, goal=escaped, reversible=True, show=show)


def _read_marks(board: object) -> str:
    """The cells, with capitals for cars, `x` for walls and `.` for the rest."""
    text = "".join(str(word) for word in words(board) if not str(word).isdigit()).replace("/", "")
    for mark in text:
        if mark != "." and not (mark.isascii() and mark.isalpha()):
            raise ProblemError(
                f"The board holds {mark!r}. Use letters for cars, o or . for space, x for walls."
            )
    if len(text) != len(CELLS):
        raise ProblemError(f"A board has {len(CELLS)} cells, row by row; this has {len(text)}.")
    if "XX" in text[2 * SIDE : 3 * SIDE]:
        raise ProblemError("X is a wall, and here it blocks the exit. Call the red car A.")
    if "." not in text and (text.isupper() or text.islower()):
        if "N" in text.upper():
            raise ProblemError(
                "With all letters in one case, car O cannot be told from empty cells. "
                "Write cars in capitals, and empty cells as o or as dots."
            )
        text = text.replace("O", "o")
    elif text.islower() and "n" in text:
        text = text.upper()  # dots are the empty cells, and o is the car after n
    return text.replace("o", ".").upper().replace("X", "x")


def _place(name: str, marks: str) -> int:
    cells = tuple(cell for cell in CELLS if marks[cell] == name) if name in marks else ()
    if len(cells) == 1 or cells not in PLACE_OF:
        raise ProblemError(
            f"Car {name} must cover two or three cells in a line, but covers "
            + ", ".join(f"row {cell // SIDE + 1} column {cell % SIDE + 1}" for cell in cells)
            + "."
        )
    return PLACE_OF[cells]
