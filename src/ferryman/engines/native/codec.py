"""How a state becomes a node: its key in the low bits and, under a `state_key`, itself above."""

from collections.abc import Sequence
from typing import Any

from ferryman.compiler.layouts import Misfit, infer_layout
from ferryman.engines.task import Task
from ferryman.stores.lists import Width, word_bits


class Codec:
    """Its methods for one state compile."""

    def __init__(self, samples: Sequence[Any], task: Task, generosity: int) -> None:
        self.key = key = task.problem.state_key
        source = task.forward.function
        self.states = self.keys = infer_layout(samples, generosity, source)
        self.shift = 0
        if key is not None:
            self.keys = infer_layout([key(state) for state in samples], generosity, source)
            self.shift = -(-max(self.keys.bits, 1) // 8) * 8
        self.bits = word_bits(self.shift + self.states.bits)
        # Kernels are compiled for a width, so round it up as far as costs nothing.
        roomy = 31 if self.keys.bits < 32 else -(-self.keys.bits // 63) * 63
        self.width = Width(min(roomy, self.bits) if key is None else self.shift, self.bits)

    def encode(self, state: Any) -> int:
        if self.key is None:
            return self.states.encode(state)
        return self.keys.encode(self.key(state)) | self.states.encode(state) << self.shift

    def decode(self, node: int) -> Any:
        return self.states.decode(node >> self.shift & (1 << self.states.bits) - 1)

    def decode_all(self, nodes: Sequence[int]) -> list[Any]:
        if self.key is not None:
            nodes = [node >> self.shift & (1 << self.states.bits) - 1 for node in nodes]
        return self.states.shape.decode_all(nodes)

    def find(self, state: Any) -> int:
        """The key bits of the node that equals a state, or -1."""
        return self.keys.find(state if self.key is None else self.key(state))

    def fits(self, state: Any) -> bool:
        try:
            self.encode(state)
        except Misfit:
            return False
        return True
