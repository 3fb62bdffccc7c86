"""Rectangles whose cells are numbered row by row."""


def steps(a: int, b: int, width: int) -> int:
    """The Manhattan distance between two cells."""
    return abs(a // width - b // width) + abs(a % width - b % width)


def adjacent_cells(size: int, width: int) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(b for b in range(size) if steps(a, b, width) == 1) for a in range(size))


def symmetries(size: int, width: int) -> list[tuple[int, ...]]:
    """Where each cell goes under four flips, the identity first; on a square, transposed too."""
    rows, columns = range(0, size, width), range(width)
    flips = [
        tuple(row + column for row in rows[::down] for column in columns[::across])
        for down in (1, -1)
        for across in (1, -1)
    ]
    if size != width * width:
        return flips
    return flips + [tuple(cell % width * width + cell // width for cell in flip) for flip in flips]
