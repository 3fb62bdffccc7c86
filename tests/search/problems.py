"""Problems with known counts, written as users write them."""

from ferryman import Problem

# OEIS A092113
PANCAKE_LAYERS = {
    7: [1, 6, 30, 149, 543, 1357, 1903, 1016, 35],
    8: [1, 7, 42, 251, 1191, 4281, 10561, 15011, 8520, 455],
    9: [1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804],
}


def flips(stack):
    for k in range(2, len(stack) + 1):
        yield k, stack[:k][::-1] + stack[k:]


def heavy_flips(stack):
    for k in range(2, len(stack) + 1):
        yield k, stack[:k][::-1] + stack[k:], k


def pancakes(count, **more):
    return Problem(start=tuple(range(count)), moves=flips).replace(**more)


def hanoi(discs, pegs):
    def moves(where):
        top = [discs] * pegs
        for disc in reversed(range(discs)):
            top[where[disc]] = disc
        for source in range(pegs):
            for target in range(pegs):
                if (disc := top[source]) < top[target]:
                    yield (source, target), (*where[:disc], target, *where[disc + 1 :])

    return Problem(start=(0,) * discs, goal=(pegs - 1,) * discs, moves=moves)


def tiles(board, width, **more):
    cells = range(len(board))
    beside = [
        [b for b in cells if abs(a // width - b // width) + abs(a % width - b % width) == 1]
        for a in cells
    ]

    def neighbors(tiles):
        gap = tiles.index(0)
        for cell in beside[gap]:
            after = list(tiles)
            after[gap], after[cell] = after[cell], 0
            yield tuple(after)

    return Problem(start=board, neighbors=neighbors, **more)


def grid(side, **more):
    """Walk right or down to the far corner."""

    def neighbors(place):
        x, y = place
        return [(a, b) for a, b in ((x + 1, y), (x, y + 1)) if a <= side and b <= side]

    return Problem(start=(0, 0), neighbors=neighbors, goal=(side, side)).replace(**more)
