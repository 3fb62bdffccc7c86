"""Eight pancakes, each burnt on one side. A flip turns over those that it lifts."""

start = tuple(range(1, 9))
goal = tuple(-size for size in start)


def moves(stack):
    for k in range(1, len(stack) + 1):
        yield k, tuple(-size for size in reversed(stack[:k])) + stack[k:]
