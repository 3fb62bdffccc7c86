"""Spot checks on `reversible=True`, for searches that forget old layers on the strength of it."""

from collections.abc import Iterable
from time import perf_counter
from typing import NoReturn

from ferryman.engines.native.engine import NativeEngine
from ferryman.errors import ProblemError
from ferryman.problem import brief

CHECKED_SHARE = 0.005  # of the time
CHECKED_MOVES = 8


class Reversibility:
    def __init__(self, engine: NativeEngine) -> None:
        self.task, self.codec = engine.task, engine.codec
        self._next_check = 0.0

    def spot_check(self, node: int) -> None:
        began = perf_counter()
        if began < self._next_check:
            return
        state, key, listed = self.codec.decode(node), self.task.key, self.task.forward.listed
        for _, child, _ in listed(state)[:CHECKED_MOVES]:
            if all(key(back) != key(state) for _, back, _ in listed(child)):
                _refuse(f"the move from {brief(state)} to {brief(child)} has no way back")
        self._next_check = began + (perf_counter() - began) / CHECKED_SHARE

    def check_dead_ends(self, nodes: Iterable[int]) -> None:
        key, starts = self.task.key, self.task.problem.starts
        for state in map(self.codec.decode, nodes):
            if all(key(start) != key(state) for start in starts):
                _refuse(f"a move leads to {brief(state)}, which has no moves")

    def met_again(self, node: int) -> NoReturn:
        """A move with no way back floods the forgotten layers, and so reaches any of them."""
        _refuse(f"a move with no way back has led to {brief(self.codec.decode(node))} again")


def _refuse(fault: str) -> NoReturn:
    raise ProblemError(f"reversible=True is not true here: {fault}. Remove it.")
