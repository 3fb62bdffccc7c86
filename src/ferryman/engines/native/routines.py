"""The user's functions, compiled for one node at a time, each beside its interpreted twin.

Native code calls a routine with the address of a node. A negative result is an *escape*: native
code was not sure, and the interpreter answers for that node instead.
"""

import ctypes
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from typing import Any

from ferryman.compiler.intrinsics import any_order, escape, load, load_float, store, store_float
from ferryman.compiler.jit import Compiled, compile_function
from ferryman.compiler.layouts import Misfit
from ferryman.engines.moves import Moves, items, note_state
from ferryman.engines.native.codec import Codec
from ferryman.engines.task import Task
from ferryman.errors import NotCompilable
from ferryman.problem import brief
from ferryman.search.base import EXACT, INFINITY

ADDRESS, ROOM = 2**56 - 1, 2**32 - 1  # masks that tell the compiler no sum of these overflows
OUR_BUG = 'This is a bug in Ferryman. Please report it, and pass engine="python" meanwhile.'


class Misfits(Exception):
    """The search has met these states, and the layout cannot hold them."""

    def __init__(self, states: list[Any]) -> None:
        self.states = states


class Routine:
    PARAMETERS = 1
    function: Callable[[Any], Any]  # the user's
    name: str
    compiled: Compiled

    def compile(self, codec: Codec) -> Compiled:
        with self._blaming_the_compiler():
            return compile_function(self.glue(codec), *[int] * self.PARAMETERS)

    def wait(self) -> int:
        """The address of the machine code, once LLVM has made it."""
        with self._blaming_the_compiler():
            return self.compiled.address

    @contextmanager
    def _blaming_the_compiler(self) -> Iterator[None]:
        try:
            yield
        except NotCompilable, MemoryError:
            raise
        except Exception as error:
            raise NotCompilable(
                f"The compiler failed on `{self.name}` ({error!r}). {OUR_BUG}"
            ) from error

    def glue(self, codec: Codec) -> Callable[..., Any]:
        raise NotImplementedError

    def interpreted(self, codec: Codec, state: Any) -> Any:
        """The true answer, in native terms. It raises what the user should see."""
        raise NotImplementedError

    def native(self, codec: Codec, cell: int) -> tuple[int, Any]:
        """The result of the compiled call and, unless that is an escape, the answer."""
        raise NotImplementedError

    def agree(self, native: Any, interpreted: Any) -> bool:
        return bool(native == interpreted)

    def audit(self, codec: Codec, node: int) -> int:
        """Compare the twins on one node. Gives the native result, negative for an escape."""
        cell = ctypes.create_string_buffer(node.to_bytes(codec.bits // 8, "little"), codec.bits + 8)
        result, answer = self.native(codec, ctypes.addressof(cell))
        if result < 0:
            return result
        state = codec.decode(node)
        try:
            if self.agree(answer, self.interpreted(codec, state)):
                return result
        except Exception:  # native code should have escaped
            pass
        raise NotCompilable(
            f"Compiled and interpreted `{self.name}` disagree on the state {brief(state)}. "
            f"Does it give different results for equal states? If not: {OUR_BUG}"
        )


class Expansion(Routine):
    """(node, where the children go, where their costs go, room for how many) -> how many."""

    PARAMETERS = 4

    def __init__(self, moves: Moves) -> None:
        self.moves = moves
        self.function = moves.function
        self.name = "predecessors" if moves.backward else moves.problem.form

    def glue(self, codec: Codec) -> Callable[..., Any]:
        function, form, bits = self.function, self.moves.form, codec.bits
        refused = Mapping if form == "neighbors" else ()
        if form == "edges":
            edges = function
            function = lambda state: items(edges(state))  # noqa: E731

        def expand(cell: int, children: int, costs: int, room: int) -> int:
            children, costs, room = children & ADDRESS, costs & ADDRESS, room & ROOM
            count = 0
            for move in any_order(function(codec.decode(load(cell, bits))), refused):
                if count >= room:
                    escape()
                if form == "neighbors":
                    child = move
                elif form == "pairs":
                    _, child = move
                else:
                    if form == "edges":
                        child, cost = move
                    else:
                        _, child, cost = move
                    store_float(costs + 8 * count, _checked_cost(cost))
                store(children + bits // 8 * count, bits, codec.encode(child))
                count += 1
            return count

        return expand

    def interpreted(self, codec: Codec, state: Any) -> list[tuple[int, float]]:
        moves = self.moves.listed(state)
        edges, misfits = [], []
        for _, child, cost in moves:
            try:
                edges.append((codec.encode(child), _native_cost(cost)))
            except Misfit:
                misfits.append(child)
            except NotCompilable:
                raise
            except Exception as error:
                note_state(error, "finding the key of", child)
                raise
        for child in misfits:
            try:
                hash(child if codec.key is None else codec.key(child))
            except TypeError as error:
                self.moves.blame(error, state)
                raise
        if misfits:
            raise Misfits(misfits)
        return edges

    def native(self, codec: Codec, cell: int) -> tuple[int, Any]:
        stride, room = codec.bits // 8, 4096
        children, costs = ctypes.create_string_buffer(stride * room), (ctypes.c_double * room)()
        count = self.compiled(cell, ctypes.addressof(children), ctypes.addressof(costs), room)
        data = ctypes.string_at(children, stride * max(count, 0))
        nodes = [
            int.from_bytes(data[n * stride : (n + 1) * stride], "little") for n in range(count)
        ]
        return count, [(n, costs[i] if self.moves.weighted else 1) for i, n in enumerate(nodes)]

    def agree(self, native: Any, interpreted: Any) -> bool:
        return sorted(native) == sorted(interpreted)


class GoalTest(Routine):
    """(node) -> 0 or 1."""

    name = "goal"

    def __init__(self, task: Task) -> None:
        assert task.problem.goal_test is not None
        self.function = task.problem.goal_test
        self.checked = task.goal_test()

    def glue(self, codec: Codec) -> Callable[..., Any]:
        function, bits = self.function, codec.bits

        def test(cell: int) -> int:
            return 1 if function(codec.decode(load(cell, bits))) else 0

        return test

    def interpreted(self, codec: Codec, state: Any) -> int:
        return 1 if self.checked(state) else 0

    def native(self, codec: Codec, cell: int) -> tuple[int, Any]:
        result = self.compiled(cell)
        return result, result


class Estimation(Routine):
    """(node) -> 0, with the estimate written after the node."""

    name = "heuristic"

    def __init__(self, task: Task) -> None:
        assert task.heuristic is not None
        self.function = task.heuristic
        self.checked = task.estimator()

    def glue(self, codec: Codec) -> Callable[..., Any]:
        function, bits = self.function, codec.bits

        def estimate(cell: int) -> None:
            value = function(codec.decode(load(cell, bits)))
            store_float(cell + bits // 8, INFINITY if value == INFINITY else _checked_cost(value))

        return estimate

    def interpreted(self, codec: Codec, state: Any) -> float:
        return _native_cost(self.checked(state))

    def native(self, codec: Codec, cell: int) -> tuple[int, Any]:
        return self.compiled(cell), load_float(cell + codec.bits // 8)


def _checked_cost(cost: Any) -> float:
    if isinstance(cost, float):
        if not 0 <= cost < INFINITY:
            escape()
    elif not (isinstance(cost, Integral) and 0 <= int(cost) < EXACT):
        escape()
    return float(cost)


def _native_cost(cost: Any) -> float:
    if isinstance(cost, float) or (isinstance(cost, Integral) and cost < EXACT):
        return float(cost)
    raise NotCompilable(
        f"Native code adds costs as floats, which would round {brief(cost)}. Use floats, or whole "
        'numbers below 2**53, or pass engine="python".'
    )
