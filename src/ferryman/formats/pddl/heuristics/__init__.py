"""Heuristics for planning tasks. Nothing is built, or even imported, until a search asks."""

from functools import cached_property
from typing import TYPE_CHECKING

from ferryman.formats.pddl.successors import Space

if TYPE_CHECKING:
    from ferryman.formats.pddl.heuristics.stages import Heuristic, Stages


class StagedHeuristic:
    """A function of a state, with stronger versions for searches that prove hard."""

    def __init__(self, space: Space, *, admissible: bool) -> None:
        self.space, self._admissible = space, admissible

    def stages(self) -> Stages:
        """Each version, and how many states a search should store before it takes the next."""
        from ferryman.formats.pddl.heuristics.stages import estimates, lower_bounds

        return lower_bounds(self.space) if self._admissible else estimates(self.space)

    @cached_property
    def _first(self) -> Heuristic:
        return next(self.stages())[0]

    def __call__(self, state: int) -> float:
        return self._first(state)
