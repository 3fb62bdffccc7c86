"""Eleven pancakes, four bits each in one integer: no field shows a rank, so states are hashed."""

N = 11

start = sum(size << 4 * size for size in range(N))


def moves(stack):
    flipped = stack & 15
    for k in range(2, N + 1):
        flipped = flipped << 4 | stack >> 4 * (k - 1) & 15
        yield k, stack >> 4 * k << 4 * k | flipped
