"""Measure an amount of water with jugs that have no markings."""

from itertools import permutations, product

from ferryman.errors import ProblemError
from ferryman.problem import Problem
from ferryman.puzzles.arguments import LETTERS, whole, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

type Levels = tuple[int, ...]

MAX_SIZE = 10**12


def jugs(*sizes_then_amount: object) -> Problem:
    """Jugs of these sizes start empty, and any one must hold the amount: `jugs(4, 3, 2)`."""
    sizes, amount = _read(sizes_then_amount)
    pairs = tuple(permutations(range(len(sizes)), 2))

    def moves(levels: Levels) -> Iterator[tuple[str, Levels]]:
        for jug, size in enumerate(sizes):
            if levels[jug] < size:
                yield f"FILL {LETTERS[jug]}", _set(levels, jug, size)
        for jug, level in enumerate(levels):
            if level > 0:
                yield f"EMPTY {LETTERS[jug]}", _set(levels, jug, 0)
        for target, source in pairs:
            room = sizes[target] - levels[target]
            if 0 < room <= levels[source]:
                after = _pour(levels, source, target, room)
                yield f"FILL {LETTERS[target]}<-{LETTERS[source]}", after
        for source, target in pairs:
            if 0 < levels[source] < sizes[target] - levels[target]:
                after = _pour(levels, source, target, levels[source])
                yield f"EMPTY {LETTERS[source]}->{LETTERS[target]}", after

    def predecessors(levels: Levels) -> Iterator[tuple[str, Levels]]:
        for jug, size in enumerate(sizes):
            if levels[jug] == size:
                for level in range(size):
                    yield f"FILL {LETTERS[jug]}", _set(levels, jug, level)
            if levels[jug] == 0:
                for level in range(1, size + 1):
                    yield f"EMPTY {LETTERS[jug]}", _set(levels, jug, level)
        for source, target in pairs:
            if levels[target] == sizes[target]:
                action = f"FILL {LETTERS[target]}<-{LETTERS[source]}"
            elif levels[source] == 0:
                action = f"EMPTY {LETTERS[source]}->{LETTERS[target]}"
            else:
                continue
            for poured in range(1, min(levels[target], sizes[source] - levels[source]) + 1):
                yield action, _pour(levels, target, source, poured)

    def list_goals() -> Iterator[Levels]:
        for first, size in enumerate(sizes):  # the first jug that holds the amount
            if amount <= size:
                before = [[n for n in range(s + 1) if n != amount] for s in sizes[:first]]
                after = [range(s + 1) for s in sizes[first + 1 :]]
                yield from product(*before, [amount], *after)

    return Problem(
        start=(0,) * len(sizes),
        moves=moves,
        predecessors=predecessors,
        goal=lambda levels: amount in levels,
        list_goals=list_goals,
        show=lambda levels: f"({','.join(map(str, levels))})",
    )


def _set(levels: Levels, jug: int, level: int) -> Levels:
    return (*levels[:jug], level, *levels[jug + 1 :])


def _pour(levels: Levels, source: int, target: int, litres: int) -> Levels:
    after = list(levels)
    after[source] -= litres
    after[target] += litres
    return tuple(after)


def _read(arguments: object) -> tuple[Levels, int]:
    numbers = words(arguments)
    if len(numbers) < 2:
        raise ProblemError("Give the jug sizes, then the amount wanted, as in: jugs 4 3 2")
    whole(len(numbers) - 1, "The number of jugs", 1, len(LETTERS))
    sizes = tuple(whole(size, "A jug's size", 1, MAX_SIZE) for size in numbers[:-1])
    return sizes, whole(numbers[-1], "The amount wanted", 0, MAX_SIZE)
