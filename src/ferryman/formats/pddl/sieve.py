"""Finds which of many conditions hold in a state, without testing them one by one."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from ferryman.formats.pddl.packing import Packing
from ferryman.formats.pddl.task import Condition

BLOCK = 63  # conditions sifted at once: the bits of a machine integer


def make_sieve(
    conditions: Sequence[Condition], packing: Packing
) -> Callable[[list[int]], Iterator[int]]:
    """Return a function from a state's windows to the indices of the conditions that hold.

    For each block of conditions, each window indexes a table of the bits that it leaves possible.
    One level up, a bit stands for a block, so that blocks without hope are skipped. That works
    best when the conditions are ordered by `similarity`.
    """
    table: list[int] = []

    def tabulate(members: Sequence[dict[int, set[int]]]) -> tuple[tuple[int, int], ...]:
        """Add tables for members that each allow some values of some variables."""
        everyone = (1 << len(members)) - 1
        caring: defaultdict[int, int] = defaultdict(int)
        allowing: defaultdict[tuple[int, int], int] = defaultdict(int)
        for bit, member in enumerate(members):
            for variable, values in member.items():
                caring[variable] |= 1 << bit
                for value in values:
                    allowing[variable, value] |= 1 << bit
        lookups = []
        for window in sorted({packing.fields[variable].window for variable in caring}):
            entries = [everyone]
            for variable in packing.windows[window]:
                indifferent = everyone & ~caring[variable]
                codes = range(packing.fields[variable].mask + 1)
                column = [indifferent | allowing.get((variable, code), 0) for code in codes]
                entries = [high & low for high in column for low in entries]
            lookups.append((window, len(table)))
            table.extend(entries)
        return tuple(lookups)

    blocks, summaries = [], []
    for block in _split(conditions):
        members = [{variable: {value} for variable, value in condition} for condition in block]
        blocks.append(tabulate(members))
        shared = set(members[0]).intersection(*members)
        summaries.append({v: set().union(*(member[v] for member in members)) for v in shared})
    first_group = len(blocks)
    lookups = (*blocks, *map(tabulate, _split(summaries)))
    full = tuple((1 << len(part)) - 1 for part in (*_split(conditions), *_split(summaries)))
    groups = len(lookups) - first_group

    def sift(row: int, windows: list[int]) -> int:
        bits = full[row]
        for window, offset in lookups[row]:
            bits &= table[offset + windows[window]]
        return bits

    def matches(windows: list[int]) -> Iterator[int]:
        for group in range(groups):
            hopeful = sift(first_group + group, windows)
            while hopeful:
                block = group * BLOCK + (hopeful ^ (hopeful - 1)).bit_length() - 1
                hopeful &= hopeful - 1
                holding = sift(block, windows)
                while holding:
                    yield block * BLOCK + (holding ^ (holding - 1)).bit_length() - 1
                    holding &= holding - 1

    return matches


def similarity(condition: Condition, packing: Packing) -> list[tuple[int, int, int]]:
    """A sort key that gathers conditions which ask the same of their widest variables."""
    return sorted([(-packing.fields[v].mask, v, value) for v, value in condition])


def _split[T](items: Sequence[T]) -> list[Sequence[T]]:
    return [items[first : first + BLOCK] for first in range(0, len(items), BLOCK)]
