"""The landmark-cut lower bound (Helmert and Domshlak, 2009)."""

import math
from collections.abc import Callable
from heapq import heappop, heappush

from ferryman.formats.pddl.heuristics.relaxation import GOAL, UNREACHED, Relaxation


def make_landmark_cut(relaxation: Relaxation) -> Callable[[int], float]:
    """Each round finds operators of which every plan uses one, and charges for the cheapest."""
    needs, gives, owner = relaxation.needs, relaxation.gives, relaxation.owner
    users, givers, steps_of = relaxation.users, relaxation.givers, relaxation.steps_of
    full_costs, need_counts = relaxation.costs, relaxation.need_counts
    true_facts, fact_count = relaxation.true_facts, relaxation.fact_count
    fact_bits = fact_count.bit_length()

    def landmark_cut(state: int) -> float:
        costs = list(full_costs)
        waiting = list(need_counts)
        level = [UNREACHED] * fact_count  # the cost of a fact's dearest chain of steps
        hardest = [-1] * len(needs)  # a step's need with the highest level
        zoned = [0] * fact_count  # the last round in which the goal followed from a fact for free
        charged = [0] * len(full_costs)  # the last round in which an operator was charged
        heap = true_facts(state)
        for fact in heap:
            level[fact] = 0

        def take(step: int) -> None:
            highest = -1
            for need in needs[step]:
                if level[need] >= highest:
                    highest = level[need]
                    hardest[step] = need
            reach = highest + costs[owner[step]]
            for given in gives[step]:
                if reach < level[given]:
                    level[given] = reach
                    heappush(heap, reach << fact_bits | given)

        zone: list[int] = []
        paid: list[int] = []  # steps into the zone that still cost something
        cut: list[int] = []
        total = turn = 0
        while True:
            while heap:
                entry = heappop(heap)
                fact = entry & (1 << fact_bits) - 1
                if entry >> fact_bits == level[fact]:
                    for step in users[fact]:
                        if turn == 0:
                            waiting[step] -= 1
                        if hardest[step] == fact if turn else waiting[step] == 0:
                            take(step)
            if level[GOAL] == 0:
                return total
            if level[GOAL] == UNREACHED:
                return math.inf

            turn += 1
            zone.append(GOAL)
            zoned[GOAL] = turn
            paid.clear()
            while zone:
                for step in givers[zone.pop()]:
                    need = hardest[step]
                    if need >= 0 and zoned[need] != turn:
                        if costs[owner[step]]:
                            paid.append(step)
                        else:
                            zoned[need] = turn
                            zone.append(need)

            cut.clear()
            charge = UNREACHED
            for step in paid:
                operator = owner[step]
                if zoned[hardest[step]] != turn and charged[operator] != turn:
                    charged[operator] = turn
                    cut.append(operator)
                    charge = min(charge, costs[operator])
            total += charge
            for operator in cut:
                costs[operator] -= charge
                for step in steps_of[operator]:
                    if hardest[step] >= 0:
                        take(step)

    return landmark_cut
