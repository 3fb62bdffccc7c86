"""The length of a relaxed plan (Hoffmann and Nebel, 2001): a good guess, but no bound."""

import math
from collections.abc import Callable
from heapq import heappop, heappush

from ferryman.formats.pddl.heuristics.relaxation import GOAL, UNREACHED, Relaxation

_HIGHEST = 1 << 30  # sums of levels can grow exponentially


def make_relaxed_plan(
    relaxation: Relaxation, length_weight: int, sum_weight: int
) -> Callable[[int], float]:
    """Weigh the plan's length with the sum over the goals, which counts shared steps again.

    Both count actions and ignore their costs, which finds a plan soonest.
    """
    needs, gives, owner = relaxation.needs, relaxation.gives, relaxation.owner
    users, need_counts, free = relaxation.users, relaxation.need_counts, relaxation.free
    true_facts, fact_count = relaxation.true_facts, relaxation.fact_count
    lengths = [int(operator != free) for operator in owner]
    fact_bits = fact_count.bit_length()

    def relaxed_plan(state: int) -> float:
        waiting = list(need_counts)
        effort = list(lengths)  # a step's own, plus the levels of its needs
        level = [UNREACHED] * fact_count
        giver = [-1] * fact_count
        heap = true_facts(state)
        for fact in heap:
            level[fact] = 0
        while heap and level[GOAL] == UNREACHED:
            entry = heappop(heap)
            fact = entry & (1 << fact_bits) - 1
            if entry >> fact_bits == level[fact]:
                for step in users[fact]:
                    effort[step] += level[fact]
                    waiting[step] -= 1
                    if waiting[step] == 0:
                        reach = min(effort[step], _HIGHEST)
                        for given in gives[step]:
                            if reach < level[given]:
                                level[given] = reach
                                giver[given] = step
                                heappush(heap, reach << fact_bits | given)
        if level[GOAL] == UNREACHED:
            return math.inf

        used = [0] * (free + 1)
        length = 0
        wanted = [GOAL]
        while wanted:
            fact = wanted.pop()
            step = giver[fact]
            if step >= 0:
                giver[fact] = -1
                if not used[owner[step]]:
                    used[owner[step]] = 1
                    length += lengths[step]
                for need in needs[step]:
                    wanted.append(need)
        return length * length_weight + level[GOAL] * sum_weight

    return relaxed_plan
