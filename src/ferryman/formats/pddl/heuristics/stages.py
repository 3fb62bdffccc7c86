"""Which heuristic to search with, and for how long before it pays to build a better one."""

import math
from collections.abc import Callable, Iterator
from random import Random

from ferryman.formats.pddl.heuristics.databases import make_lookup, partition_costs
from ferryman.formats.pddl.heuristics.landmark_cut import make_landmark_cut
from ferryman.formats.pddl.heuristics.patterns import PatternSearch
from ferryman.formats.pddl.heuristics.relaxation import Relaxation
from ferryman.formats.pddl.heuristics.relaxed_plan import make_relaxed_plan
from ferryman.formats.pddl.successors import Space

type Heuristic = Callable[[int], float]
type Stage = tuple[Heuristic, int | None]  # and the states to store before trying the next

# Work on patterns, sample states, and states to search. The first effort is interpreted. Each
# search lasts about as long as the next effort takes to prepare.
_EFFORTS = ((20_000, 2, 25_000), (100_000, 2, 16_000_000), (1_000_000, 4, None))

# Landmark cut is far slower than a lookup, and is worth that where it sees this many actions more.
_LANDMARK_LEAD = 2.5
_INTERPRETED_STEPS = 600_000  # relaxed steps that the interpreter takes while LLVM would compile
_COMPILED_STEPS = 50_000_000


def lower_bounds(space: Space) -> Iterator[Stage]:
    task, packing = space.task, space.packing
    relaxation = Relaxation(task, packing)
    landmark_cut = make_landmark_cut(relaxation)
    depth = make_relaxed_plan(relaxation)(packing.start)
    if depth == math.inf:
        yield landmark_cut, None
        return
    paid = sorted(cost for cost in relaxation.costs if cost) or [1]
    lead = _LANDMARK_LEAD * paid[len(paid) // 2]

    search = PatternSearch(task)
    random = Random(0)
    for budget, count, patience in _EFFORTS:
        states = [packing.start, *(_wander(space, int(depth), random) for _ in range(count - 1))]
        samples = [[packing.value(s, v) for v in range(len(task.variables))] for s in states]
        solved = search.extend(budget, samples)
        lookup = make_lookup(partition_costs(solved, search.index.costs, samples), packing)

        gains = [gain for s in states if math.isfinite(gain := landmark_cut(s) - lookup(s))]
        if sum(gains) <= lead * len(gains):
            yield lookup, patience
        elif patience is None:
            yield _best_of(lookup, landmark_cut), None
        elif budget == _EFFORTS[0][0]:
            yield _best_of(lookup, landmark_cut), _patience(relaxation, _INTERPRETED_STEPS)
        else:
            yield _best_of(lookup, landmark_cut), _patience(relaxation, _COMPILED_STEPS)
            yield lookup, patience // 4  # a higher bound does not always prune more


def estimates(space: Space) -> Iterator[Stage]:
    relaxation = Relaxation(space.task, space.packing)
    relaxed_plan = make_relaxed_plan(relaxation)
    yield relaxed_plan, _patience(relaxation, 2 * _INTERPRETED_STEPS)
    yield relaxed_plan, None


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
