"""Undirected state spaces of about `size` states, each with its goal far from its start."""

import math
import random
import zlib
from types import SimpleNamespace as Space


def terrain(size):
    """A grid with one large constant table, and roads whose cost depends on the slope."""
    side = math.isqrt(size)
    chance = random.Random(size)
    height = [[chance.randrange(9) for _ in range(side)] for _ in range(side)]

    def neighbors(cell):
        x, y = cell
        for a, b in (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1):
            if 0 <= a < side and 0 <= b < side:
                yield a, b

    def edges(cell):
        x, y = cell
        for a, b in (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1):
            if 0 <= a < side and 0 <= b < side:
                yield (a, b), 1 + abs(height[a][b] - height[x][y])

    def heuristic(cell):
        return 2 * side - 2 - cell[0] - cell[1]

    corner = (side - 1, side - 1)
    return Space(start=(0, 0), goal=corner, neighbors=neighbors, edges=edges, heuristic=heuristic)


def line(size):
    """A solution half as long as the space is large."""

    def neighbors(n):
        return [m for m in (n + 1, n + 2, n - 1, n - 2) if 0 <= m < size]

    return Space(start=0, goal=size - 1, neighbors=neighbors)


def wide(size):
    """Forty counters, of which only every tenth turns."""
    top = round(size**0.25) - 1

    def neighbors(counters):
        for place in range(0, 40, 10):
            for value in counters[place] + 1, counters[place] - 1:
                if 0 <= value <= top:
                    yield (*counters[:place], value, *counters[place + 1 :])

    start = tuple(place % 10 for place in range(40))
    return Space(start=start, goal=tuple(value or top for value in start), neighbors=neighbors)


def switches(size):
    """Strings in which each move flips one letter."""
    length = round(math.log2(size))

    def neighbors(word):
        return [word[:i] + ("b" if word[i] == "a" else "a") + word[i + 1 :] for i in range(length)]

    return Space(start="a" * length, goal="b" * length, neighbors=neighbors)


def uncompilable(size):
    """The switches again, behind a checksum that keeps them in the interpreter."""
    space = switches(size)

    def neighbors(word):
        return space.neighbors(word) if zlib.crc32(word.encode()) else []

    return Space(start=space.start, goal=space.goal, neighbors=neighbors)


SPACES = {make.__name__: make for make in (terrain, line, wide, switches, uncompilable)}
