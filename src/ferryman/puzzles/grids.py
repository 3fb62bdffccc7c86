"""Rectangles whose cells are numbered row by row."""


def steps(a: int, b: int, width: int) -> int:
    """The Manhattan distance between two cells."""
    return abs(a // width - b // width) + abs(a % width - b % width)


def adjacent_cells(size: int, width: int) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(b for b in range(size) if steps(a, b, width) == 1) for a in range(size))
