"""From a Python function to machine code that can be called."""

import ctypes
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any

from ..errors import NotCompilable
from . import flow, llvm
from .context import context
from .ir import ir
from .obstacles import Obstacle, Restart, Unreachable, Unsupported
from .operations import calls, numbers
from .prelude import (  # noqa: F401  (each registers what it implements)
    builtins,
    dicts,
    functions,
    iterators,
    lists,
    machine,
    mappings,
    maths,
    reflection,
    sequences,
    sets,
    strings,
)
from .shapes.base import Const, Value
from .shapes.integer import machine_word
from .shapes.references import Foreign

MOST_PASSES = 24
RECURSION_ROOM = 20_000  # each inlined call costs the compiler some tens of Python frames
SWITCH_SECONDS = 0.0002  # the thread that runs LLVM needs the interpreter between its calls

_lock = threading.RLock()


class Compiled:
    """Machine code, which lives as long as this object. A negative result is an escape."""

    def __init__(self, text: str, parameters: int) -> None:
        self.obstacles = context.obstacles
        self.tables = context.tables
        self.instructions = ir.size
        self.parameters = parameters
        self.library = llvm.Library(text)
        self.function: Callable[..., int] | None = None

    @property
    def address(self) -> int:
        return self.library.address()

    def __call__(self, *arguments: Any) -> int:
        if self.function is None:
            prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * self.parameters)
            self.function = prototype(self.address)
        return self.function(*[a if isinstance(a, int) else ctypes.addressof(a) for a in arguments])

    def obstacle(self, result: int) -> Obstacle:
        return self.obstacles[-result - 1]


def compile_function(function: Any, *parameters: type, checked: bool = True) -> Compiled:
    """Compile a function of integers and ctypes structures, which returns a count or None.

    Checked code escapes wherever it is unsure. Unchecked code is trusted not to overflow, and must
    compile whole. Raises NotCompilable.
    """
    with _lock:
        limit, interval = sys.getrecursionlimit(), sys.getswitchinterval()
        sys.setswitchinterval(min(interval, SWITCH_SECONDS))
        sys.setrecursionlimit(limit + RECURSION_ROOM)
        try:
            functions.register_late()
            context.begin(checked)
            emit_until_stable(function, parameters)
            return Compiled(finished_text(len(parameters)), len(parameters))
        except Unsupported as error:
            raise not_compilable(context.pin(error)) from None
        finally:
            sys.setrecursionlimit(limit)
            sys.setswitchinterval(interval)
            context.begin(checked)


def not_compilable(obstacle: Obstacle) -> NotCompilable:
    return NotCompilable(str(obstacle), obstacle.line)


def emit_until_stable(function: Any, parameters: Sequence[type]) -> None:
    for _ in range(MOST_PASSES):
        context.begin_pass()
        try:
            emit(function, parameters)
        except Restart:
            context.begin_afresh()
            continue
        if context.stable:
            return
    raise Unsupported(
        "The lists in this function keep changing shape, as when they nest ever deeper."
    )


def emit(function: Any, parameters: Sequence[type]) -> None:
    words = [machine_word(f"%p{i}") for i in range(len(parameters))]
    arguments: list[Value] = [
        word if kind is int else Foreign(kind, word)
        for kind, word in zip(parameters, words, strict=True)
    ]

    def finish(result: Value) -> None:
        returned = "0" if result.kind is type(None) else numbers.integer(result).at(64)
        ir.block.end = f"ret i64 {returned}"
        context.returns.append(ir.block)
        raise Unreachable

    with flow.Label():
        calls.call_into(Const(function), arguments, {}, finish)


def finished_text(parameters: int) -> str:
    refusals = [(block.number, result) for block, result in context.refusals if block.live]
    returns = any(block.live for block in context.returns)
    if refusals and not (context.checked and returns):
        raise not_compilable(context.obstacles[-refusals[0][1] - 1])
    # Paths that were waiting to meet one that was refused escape for the same reason.
    fallback = context.result_for(Obstacle("Compiled code cannot go on from here.", "", True))
    for block in ir.blocks:
        if block.end is None:
            later = (result for number, result in refusals if number >= block.number)
            block.end = f"ret i64 {next(later, fallback)}"
    return ir.text(parameters)
