"""Problems that each strain the stores in another way, and a plain search to check them against."""

from dataclasses import dataclass
from enum import Enum

from ferryman import Problem

# OEIS A092113.
PANCAKE_LAYERS = {
    8: [1, 7, 42, 251, 1191, 4281, 10561, 15011, 8520, 455],
    9: [1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804],
}


def pancakes(count, **more):
    def moves(stack):
        for k in range(2, count + 1):
            yield k, stack[:k][::-1] + stack[k:]

    return Problem(start=tuple(range(count)), moves=moves, **more)


def hashed_pancakes(count, **more):
    """One integer of 44 bits or more, which no index can number."""

    def moves(stack):
        flipped = stack & 63
        for k in range(2, count + 1):
            flipped = flipped << 6 | stack >> 6 * (k - 1) & 63
            yield k, stack >> 6 * k << 6 * k | flipped

    return Problem(start=sum(size << 6 * size for size in range(count)), moves=moves, **more)


def one_way(**more):
    """Moves lead many layers back, and one state in eleven is a dead end."""

    def neighbors(n):
        return [] if n % 11 == 10 else [(3 * n + 1) % 30_011, (n * n + 7) % 30_011, n // 2]

    return Problem(starts=[0, 5], neighbors=neighbors, **more)


def wide(**more):
    """States of three words."""

    def neighbors(state):
        low, high = state
        return [
            ((low * 5 + step) % 4001, (low * 5 + step) % 4001 * 3**70 + high % 2) for step in (1, 2)
        ]

    return Problem(start=(0, 1), neighbors=neighbors, **more)


def widening(**more):
    """One state, far from the start and from any short walk, leads to much larger numbers."""

    def neighbors(place):
        x, y = place
        if (x, y) == (699, 19):
            yield x, 10**6
        if y < 20:
            yield min(x + 1, 699), y
            yield x, min(y + 1, 19)

    return Problem(start=(0, 0), neighbors=neighbors, **more)


def keyed(**more):
    """Three tokens on a ring, in any order."""

    def neighbors(tokens):
        for i in range(3):
            yield (*tokens[:i], (tokens[i] + 1) % 24, *tokens[i + 1 :])

    return Problem(
        start=(0, 0, 0), neighbors=neighbors, state_key=lambda tokens: tuple(sorted(tokens)), **more
    )


class Side(Enum):
    NEAR = 0
    FAR = 1


@dataclass(frozen=True)
class Crossing:
    across: frozenset
    boat: Side


NAMES = frozenset(["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "owl", "pig"])


def crossing(**more):
    """Objects and sets of strings, whose moves come in an order that the hash seed decides."""

    def neighbors(state):
        if state.boat is Side.NEAR:
            for name in NAMES - state.across:
                yield Crossing(state.across | {name}, Side.FAR)
        else:
            yield Crossing(state.across, Side.NEAR)

    return Problem(start=Crossing(frozenset(), Side.NEAR), neighbors=neighbors, **more)


def by_hand(problem):
    """The keys in each layer, the number of transitions, and the keys of the dead ends."""
    key = problem.state_key or (lambda state: state)
    layer, layers, transitions, dead_ends = list(problem.starts), [], 0, set()
    seen = set(map(key, layer))
    while layer:
        layers.append(set(map(key, layer)))
        parents, layer = layer, []
        for state in parents:
            children = list(problem.successors(state))
            transitions += len(children)
            if not children:
                dead_ends.add(key(state))
            for child in children:
                child = child[1] if problem.form == "moves" else child
                if key(child) not in seen:
                    seen.add(key(child))
                    layer.append(child)
    return layers, transitions, dead_ends


def check_census(census, problem):
    key = problem.state_key or (lambda state: state)
    layers, transitions, dead_ends = by_hand(problem)
    assert census.layers == [len(layer) for layer in layers]
    assert (census.states, census.transitions) == (sum(census.layers), transitions)
    assert census.dead_end_count == len(dead_ends)
    for sample, whole in (census.farthest, layers[-1]), (census.dead_ends, dead_ends):
        keys = set(map(key, sample))
        assert keys <= whole
        assert len(keys) == len(sample) == min(len(whole), 100)
