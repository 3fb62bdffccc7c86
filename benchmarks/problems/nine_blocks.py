"""Nine blocks, top first, as one would write them for a hand-written search."""

start = (tuple("abcdefghi"),)


def neighbors(stacks):
    for source, stack in enumerate(stacks):
        top, under = stack[:1], stack[1:]
        rest = [*stacks[:source], *stacks[source + 1 :]]
        left = [under] if under else []
        if under:
            yield tuple(sorted([*rest, under, top]))
        for target, other in enumerate(rest):
            yield tuple(sorted([*rest[:target], top + other, *rest[target + 1 :], *left]))
