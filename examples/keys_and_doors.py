"""Walk from @ to $. A capital letter is a door, which opens once you hold its small letter.

ferryman solve examples/keys_and_doors.py --print actions
"""

MAZE = [
    "###############",
    "#@..#...A...#$#",
    "#.#.#.#####.#C#",
    "#.#..b#...#...#",
    "#.#####.#.###B#",
    "#a..#c..#.....#",
    "###############",
]
STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}

start = (1, 1, frozenset())


def moves(state):
    row, column, keys = state
    for direction, (down, across) in STEPS.items():
        cell = MAZE[row + down][column + across]
        if cell == "#" or (cell.isupper() and cell.lower() not in keys):
            continue
        yield direction, (row + down, column + across, keys | {cell} if cell.islower() else keys)


def goal(state):
    row, column, _ = state
    return MAZE[row][column] == "$"


def show(state):
    row, column, keys = state
    return f"row {row}, column {column}, keys: {' '.join(sorted(keys)) or 'none'}"
