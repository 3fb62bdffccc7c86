"""Runs a search whose steps are Python that calls kernels, under the native engine's checks."""

from collections.abc import Iterable
from typing import Any

from ferryman.engines.engine import Engine
from ferryman.engines.native.engine import NativeEngine
from ferryman.search.base import Search


class Scheduler(Engine):
    def __init__(self, native: NativeEngine, search: Search) -> None:
        """From now on the limits and the reports follow this search."""
        super().__init__(native.task, native.watch)
        self.native = native
        self.watch.searches[-1:] = [search]

    def step(self, search: Search, budget: int) -> int:
        outcome = search.step(budget)
        self.native.raise_failure()
        return outcome

    def between_slices(self, search: Search) -> None:
        self.native.between_slices(search)

    def states_of(self, nodes: Iterable[int]) -> list[Any]:
        return self.native.states_of(nodes)
