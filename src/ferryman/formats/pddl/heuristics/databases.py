"""Pattern databases that add up, by saturated cost partitioning (Seipp, Keller, Helmert, 2020).

Projections take turns. Each keeps only as much of each operator's cost as its distances need,
and leaves the rest to the next, so their sum is a lower bound. Different orders suit different
states, and the heuristic is the best of several.
"""

import math
from collections.abc import Callable, Sequence
from random import Random

from ferryman.engines.watch import check_limits
from ferryman.formats.pddl.heuristics.patterns import Solved
from ferryman.formats.pddl.heuristics.projection import DEAD, Projection
from ferryman.formats.pddl.packing import Packing

type Partition = dict[Projection, list[int]]  # distances that may be added


def partition_costs(
    solved: list[Solved], costs: list[int], samples: Sequence[Sequence[int]]
) -> list[Partition]:
    """An order made for each sample state, then random orders of what proved useful in those.

    The first sample is the start.
    """
    contested = _contested_costs(solved, costs)

    def by_merit(state: Sequence[int]) -> list[Projection]:
        """First those that give this state the most, for what they take from the others."""
        merit = {
            projection: distances[projection.number(state)] / max(1, taken)
            for (projection, distances), taken in zip(solved, contested, strict=True)
        }
        return sorted(merit, key=lambda projection: -merit[projection])

    partitions = [_saturate(by_merit(state), costs, state) for state in samples]
    overshadowed_first = sorted(
        by_merit(samples[0]), key=set(_projections(partitions)).__contains__
    )
    partitions.append(_saturate(overshadowed_first, costs, samples[0]))
    useful = _projections(partitions)
    random = Random(0)
    for _ in range(len(partitions)):
        random.shuffle(useful)
        # With the reverse, each of two rivals for a cost comes first once.
        partitions += [_saturate(order, costs, samples[0]) for order in (useful, useful[::-1])]
    partitions = [each for n, each in enumerate(partitions) if each not in partitions[:n]]
    return [*partitions, dead_ends] if (dead_ends := _dead_ends(solved, samples[0])) else partitions


def _projections(partitions: list[Partition]) -> list[Projection]:
    return list(dict.fromkeys(projection for each in partitions for projection in each))


def _dead_ends(solved: list[Solved], start: Sequence[int]) -> Partition:
    """Dead ends are found at no cost. A pattern seldom adds to those that its parts find."""
    found: Partition = {}
    for projection, distances in solved:
        if distances[projection.number(start)] == DEAD or (
            not any(set(other.pattern).issubset(projection.pattern) for other in found)
            and projection.has_traps(distances)
        ):
            found[projection] = [DEAD if distance == DEAD else 0 for distance in distances]
    return found


def _contested_costs(solved: list[Solved], costs: list[int]) -> list[int]:
    """How much cost each projection wants that the others want too."""
    claims = [projection.claims(distances) for projection, distances in solved]
    spare = list(costs)
    for each in claims:
        _charge(spare, each)
    return [
        sum(
            [
                min(claim, -spare[operator])
                for operators, claim in each
                for operator in operators
                if claim > 0 > spare[operator]
            ]
        )
        for each in claims
    ]


def _charge(costs: list[int], claims: list[tuple[list[int], int]]) -> None:
    for operators, claim in claims:
        for operator in operators:
            costs[operator] -= claim


def _saturate(order: list[Projection], costs: list[int], state: Sequence[int]) -> Partition:
    """In a first round each takes only what this state needs. A second hands out what is left."""
    check_limits()
    costs = list(costs)
    partition: Partition = {}
    for modest in (True, False):
        for projection in order:
            distances = projection.distances(costs, projection.number(state) if modest else None)
            if set(distances) - {0, DEAD}:
                _charge(costs, projection.claims(distances))
                if earlier := partition.get(projection):
                    distances = [min(a + b, DEAD) for a, b in zip(earlier, distances, strict=True)]
                partition[projection] = distances
    return partition


def make_lookup(partitions: list[Partition], packing: Packing) -> Callable[[int], float]:
    """A table entry holds one lane of bits for each partition, so one pass adds up them all."""
    highest = max(
        sum(max(set(distances) - {DEAD}, default=0) for distances in partition.values())
        for partition in partitions
    )
    lane_bits = max(1, highest.bit_length())
    lane_mask = (1 << lane_bits) - 1
    lanes = tuple(range(0, lane_bits * len(partitions), lane_bits))
    dead = 1 << lane_bits * len(partitions)

    table: list[int] = []
    rows = []
    for projection in _projections(partitions):
        entries = [0] * projection.size
        for lane, partition in zip(lanes, partitions, strict=True):
            for state, distance in enumerate(partition.get(projection, ())):
                entries[state] |= dead if distance == DEAD else distance << lane
        digits = tuple(
            (packing.fields[variable].shift, packing.fields[variable].mask, weight)
            for variable, (_, weight) in zip(projection.pattern, projection.digits, strict=True)
        )
        rows.append((len(table), digits))
        table += entries

    def lookup(state: int) -> float:
        sums = 0
        for index, digits in rows:
            for shift, mask, weight in digits:
                index += (state >> shift & mask) * weight
            sums += table[index]
        if sums >= dead:
            return math.inf
        best = 0
        for lane in lanes:
            if sums >> lane & lane_mask > best:
                best = sums >> lane & lane_mask
        return best

    return lookup
