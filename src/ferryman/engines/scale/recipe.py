"""A layout that another process can make again, without any state being written down.

A layout is inferred from samples, and samples are found by moves from the start. So a *recipe*
lists which states were expanded, by their numbers in the order met. It has a step for the first
layout, and one for each widening, which names the node whose successors did not fit.
"""

import marshal
from collections.abc import Iterable
from enum import Enum
from hashlib import blake2b
from typing import Any

from ferryman.compiler.fingerprint import fingerprint
from ferryman.compiler.inference import is_symbol
from ferryman.engines.native.program import Program, lay_out
from ferryman.engines.native.sampling import Sampler
from ferryman.engines.task import Task
from ferryman.stores.hashed import mixed

type Step = dict[str, Any]


class Names:
    """Gives a state bytes that are the same in any process, whatever its hash seed."""

    def __init__(self) -> None:
        self._symbols: dict[Any, bytes] = {}

    def __call__(self, thing: Any, depth: int = 0) -> bytes:
        try:
            return marshal.dumps(thing, 2)  # which sorts the members of sets
        except ValueError:
            pass
        if is_symbol(type(thing)) or isinstance(thing, Enum):
            if thing not in self._symbols:
                self._symbols[thing] = fingerprint(thing)
            return self._symbols[thing]
        if isinstance(thing, int | float | str) or depth > 32:
            return repr(thing).encode()
        if isinstance(thing, dict):
            thing = list(thing.items())
        elif not isinstance(thing, set | frozenset | tuple | list):
            thing = [type(thing).__qualname__, object.__getstate__(thing)]
        parts = [self(part, depth + 1) for part in thing]
        return marshal.dumps(sorted(parts) if isinstance(thing, set | frozenset) else parts, 2)


class _InOrder:
    """Moves in an order that does not depend on how the user's function iterates over sets."""

    def __init__(self, task: Task, met: list[Any]) -> None:
        self.moves, self.met, self.names = task.forward, met, Names()

    def unchecked(self, state: Any) -> list[Any]:
        moves = sorted(self.moves.unchecked(state), key=lambda move: self.names(move[1]))
        self.met += [move[1] for move in moves]
        return moves


class _Recorder(Sampler):
    """Samples as usual, for as long as time allows, and notes in the step what it expands."""

    def __init__(self, task: Task, max_depth: int, step: Step) -> None:
        super().__init__(task, max_depth)
        self.step = step
        self.met: list[Any] = []
        self.directions = [_InOrder(task, self.met)]  # type: ignore[list-item]
        self._numbers: dict[int, int] = {}
        self._numbered = 0
        self._trail: list[int] = []

    def near(self, origins: Iterable[Any]) -> list[Any]:
        self.met += origins
        self._trail = self.step["near"] = []
        return super().near(list(self.met))

    def far(self, origins: list[Any]) -> list[Any]:
        self._trail = self.step["far"] = []
        return super().far(origins)

    def _expand(self, state: Any) -> tuple[list[Any], list[Any]]:
        for number in range(self._numbered, len(self.met)):
            self._numbers.setdefault(id(self.met[number]), number)
        self._numbered = len(self.met)
        self._trail.append(self._numbers[id(state)])
        return super()._expand(state)


class _Replayer(_Recorder):
    def near(self, origins: Iterable[Any]) -> list[Any]:
        self.met += origins
        self._seen.update(map(self.key, self.met))
        return [*self.met, *self._follow("near")]

    def far(self, origins: list[Any]) -> list[Any]:
        return self._follow("far")

    def _follow(self, trail: str) -> list[Any]:
        found = []
        for number in self.step[trail]:
            if number < len(self.met):  # else the moves are not what they were: the digest shows it
                found += Sampler._expand(self, self.met[number])[1]
        return found


def record(
    task: Task, max_depth: int, narrower: Program | None, parent: int
) -> tuple[Program, Step]:
    """A first program, or one wider than another, for the successors of a node."""
    step: Step = {} if narrower is None else {"parent": hex(parent)}
    return _apply(task, narrower, _Recorder(task, max_depth, step)), step


def replay(task: Task, narrower: Program | None, step: Step) -> Program:
    return _apply(task, narrower, _Replayer(task, 0, step))


def _apply(task: Task, narrower: Program | None, sampler: _Recorder) -> Program:
    if narrower is None:
        return lay_out(task, [], sorted(task.problem.starts, key=Names()), sampler, 0)
    codec = narrower.codec
    moves = _InOrder(task, []).unchecked(codec.decode(int(sampler.step["parent"], 16)))
    misfits = [child for _, child, _ in moves if not codec.fits(child)]
    return lay_out(task, narrower.samples, misfits, sampler, narrower.generosity + 1)


def digest(program: Program) -> str:
    """Equal only if codes mean the same states, and hash to the same ranks."""
    codec, names = program.codec, Names()
    fields = [(f.offset, f.bits, f.count) for f in codec.states.fields + codec.keys.fields]
    codes = [(names(state), codec.encode(state)) for state in program.spread(2000)]
    text = marshal.dumps([tuple(codec.width), fields, codes, mixed(3**99, 3)], 2)
    return blake2b(text, digest_size=20).hexdigest()
