"""Answers for the nodes that native code gives back, and spot checks on those that it does not."""

from collections import Counter
from collections.abc import Callable
from time import perf_counter
from typing import Any

from ferryman.compiler.intrinsics import load
from ferryman.engines.native.codec import Codec
from ferryman.engines.native.program import refusal
from ferryman.engines.native.routines import Routine

# An escape costs several times what the interpreter would have spent on the state.
TOLERATED = 1000
TOLERATED_SHARE = 0.1
AUDIT_SHARE = 0.005  # of the time


class Escapes:
    def __init__(self, codec: Codec) -> None:
        self.codec = codec
        self.counts: Counter[tuple[Routine, int]] = Counter()
        self._cells: list[tuple[Routine, int]] = []
        self._audits = 0
        self._unsupported = False
        self._next_audit = perf_counter() + 0.01

    def answer(self, routine: Routine, node: int, result: int) -> Any:
        self.counts[routine, result] += 1
        self._unsupported |= routine.compiled.obstacle(result).permanent
        return routine.interpreted(self.codec, self.codec.decode(node))

    def take_unsupported(self) -> bool:
        """Whether unsupported code has run since this was last asked."""
        ran, self._unsupported = self._unsupported, False
        return ran

    def check_rate(self, expanded: int) -> None:
        """Give up on native code if the interpreter alone would be faster."""
        if self.counts.total() > TOLERATED + TOLERATED_SHARE * expanded:
            (routine, result), _ = self.counts.most_common(1)[0]
            raise refusal(routine.compiled.obstacle(result))

    def follow(self, routine: Routine, cell: int) -> None:
        self._cells.append((routine, cell))

    def spot_check(self, first: Callable[[], None]) -> None:
        """Now and then, make a check and audit the node that a routine was last given."""
        began = perf_counter()
        if began < self._next_audit:
            return
        first()
        self._audits += 1
        routine, cell = self._cells[self._audits % len(self._cells)]
        if node := load(cell, self.codec.bits):  # 0 may only mean that it was never called
            routine.audit(self.codec, node)
        self._next_audit = began + (perf_counter() - began) / AUDIT_SHARE
