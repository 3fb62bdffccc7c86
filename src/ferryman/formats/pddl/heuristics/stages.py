"""Which heuristic to search with, and for how long before it pays to build a better one."""

import math
from collections.abc import Callable, Generator
from itertools import count
from random import Random
from typing import NamedTuple

from ferryman.formats.pddl.heuristics.databases import make_lookup, partition_costs
from ferryman.formats.pddl.heuristics.landmark_cut import make_landmark_cut
from ferryman.formats.pddl.heuristics.patterns import PatternSearch
from ferryman.formats.pddl.heuristics.relaxation import Relaxation
from ferryman.formats.pddl.heuristics.relaxed_plan import make_relaxed_plan
from ferryman.formats.pddl.successors import Space

type Heuristic = Callable[[int], float]
type Stage = tuple[Heuristic, int | None]  # and the states to store before trying the next
# A* sends back the cost up to which it searched.
type Stages = Generator[Stage, float | None]


class Effort(NamedTuple):
    work: int  # on patterns
    samples: int
    patience: int | None  # a search should last about as long as the next effort takes


_EFFORTS = (Effort(20_000, 2, 25_000), Effort(100_000, 2, 16_000_000), Effort(1_000_000, 4, None))

# Landmark cut is far slower than a lookup, and is tried where it sees this many actions more.
_LANDMARK_LEAD = 2.5
_RACE_SHARE = 16  # of the patience, for finding out which of the two is faster

# Slow heuristics are allowed so many relaxed steps, in all the states of a stage.
_INTERPRETED_STEPS = 600_000
_COMPILED_STEPS = 20_000_000


def lower_bounds(space: Space) -> Stages:
    task, packing = space.task, space.packing
    relaxation = Relaxation(task, packing)
    landmark_cut = make_landmark_cut(relaxation)
    depth = make_relaxed_plan(relaxation, 1, 0)(packing.start)
    if depth == math.inf:
        yield landmark_cut, None
        return
    paid = sorted(cost for cost in relaxation.costs if cost) or [1]
    lead = _LANDMARK_LEAD * paid[len(paid) // 2]

    search = PatternSearch(task)
    random = Random(0)
    outrun = False  # landmark cut has lost a race
    for effort in _EFFORTS:
        walks = (_wander(space, int(depth), random) for _ in range(effort.samples - 1))
        states = [packing.start, *walks]
        samples = [[packing.value(s, v) for v in range(len(task.variables))] for s in states]
        solved = search.extend(effort.work, samples)
        lookup = make_lookup(partition_costs(solved, search.index.costs, samples), packing)
        both = _best_of(lookup, landmark_cut)

        gains = [gain for s in states if math.isfinite(gain := landmark_cut(s) - lookup(s))]
        if outrun or sum(gains) <= lead * len(gains):
            yield lookup, effort.patience
        elif effort.patience is None:
            yield both, None
        elif effort is _EFFORTS[0]:
            yield both, _patience(relaxation, _INTERPRETED_STEPS)
        else:
            # A higher bound does not always prune enough to pay, so give each about equal time.
            slow = yield both, _patience(relaxation, _COMPILED_STEPS)
            quick = yield lookup, 1 + effort.patience // _RACE_SHARE
            if outrun := quick is not None and slow is not None and quick >= slow:
                yield lookup, effort.patience
            else:
                yield both, _patience(relaxation, _COMPILED_STEPS * _RACE_SHARE)


def estimates(space: Space) -> Stages:
    """Two guesses take ever longer turns, because they go astray on different tasks."""
    relaxation = Relaxation(space.task, space.packing)
    by_length, by_sum = make_relaxed_plan(relaxation, 256, 1), make_relaxed_plan(relaxation, 1, 1)
    yield by_length, _patience(relaxation, 2 * _INTERPRETED_STEPS)
    for turn in count(1):
        for guess in (by_length, by_sum):
            yield guess, _patience(relaxation, _COMPILED_STEPS * 3**turn)


def _patience(relaxation: Relaxation, steps: int) -> int:
    return 1 + steps // (len(relaxation.needs) + relaxation.fact_count)


def _wander(space: Space, depth: int, random: Random) -> int:
    """The end of a random walk that is, on average, about as long as a plan."""
    state = space.packing.start
    for _ in range(random.randint(0, 2 * depth)):
        if moves := list(space.moves(state)):
            state = random.choice(moves)[1]
    return state


def _best_of(quick: Heuristic, slow: Heuristic) -> Heuristic:
    def best(state: int) -> float:
        bound = quick(state)
        return bound if bound == math.inf else max(bound, slow(state))

    return best
