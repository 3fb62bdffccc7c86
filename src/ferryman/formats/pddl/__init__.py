"""Planning tasks in PDDL, as ordinary problems."""

import os

from ferryman.engines.options import Options
from ferryman.formats.pddl.heuristics import StagedHeuristic
from ferryman.formats.pddl.packing import Packing
from ferryman.formats.pddl.pruning import (
    drop_irrelevant_operators,
    drop_unused_values,
    relevant_variables,
)
from ferryman.formats.pddl.source import read_sources
from ferryman.formats.pddl.successors import Space
from ferryman.formats.pddl.translator import translate
from ferryman.problem import Problem


def load_pddl(
    domain: str | os.PathLike[str],
    task: str | os.PathLike[str],
    *,
    max_time: float | None = None,
    max_memory: int | str | None = None,
) -> Problem:
    """Ground a task, within the limits. Actions are text such as `(stack a b)`; states are ints."""
    limits = Options(max_time=max_time, max_memory=max_memory)
    ground = drop_unused_values(translate(*read_sources(domain, task), limits))
    relevant = relevant_variables(ground)
    packing = Packing(ground, relevant)
    whole = Space(ground, packing)
    useful = drop_irrelevant_operators(ground, relevant)
    pruned = whole if useful == ground else Space(useful, packing)
    problem = Problem(
        start=packing.start,
        moves=whole.moves,
        goal=whole.goal,
        heuristic=StagedHeuristic(pruned, admissible=True),
        estimate=StagedHeuristic(pruned, admissible=False),
        show=whole.show,
    )

    # A useful action may have side effects that do not matter. A key merges the states that
    # differ only by those, and leaves the states of the plan whole.
    changed = {effect.fact[0] for operator in useful.operators for effect in operator.effects}
    mask = packing.mask(relevant)

    def relevant_part(state: int) -> int:
        return state & mask

    key = relevant_part if packing.mask(changed - relevant) else None
    return problem.replace(reduced=lambda: problem.replace(moves=pruned.moves, state_key=key))
