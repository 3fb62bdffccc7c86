"""Gives a job to an engine. Under `auto` that is the interpreter, until the search proves large.

A job is a function of an engine. It may be started several times, so it must have no effects.
"""

import sys

from ferryman.engines.interpreter import Interpreter
from ferryman.engines.warm_up import LLVM, WarmUp
from ferryman.errors import NotCompilable
from ferryman.search.base import UNLIMITED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ferryman.engines.engine import Engine
    from ferryman.engines.task import Task
    from ferryman.engines.watch import Watch

COMPILER_BYTES = 100 << 20


class _Answered(Exception):
    """Carries the native engine's answer out of the interpreter's unfinished search."""


def perform[T](job: Callable[[Engine], T], task: Task, watch: Watch) -> T:
    engine = watch.options.engine
    interpreter = Interpreter(task, watch)
    try:
        if engine == "native":
            return _natively(job, task, watch)
        watch.engine = "python"
        # Copying a graph that is already a table would take longer than searching it.
        if engine == "auto" and not task.forward.is_table and watch.fallback is None:
            warm_up = WarmUp(interpreter, lambda watched: _hand_over(job, interpreter, watched))
            interpreter.on_slice = warm_up.review
        return job(interpreter)
    except _Answered as answered:
        return answered.args[0]  # type: ignore[no-any-return]
    except MemoryError:
        watch.out_of_memory()
    finally:
        interpreter.on_slice = None  # a cycle, which would keep its memory
        watch.retire()


def _natively[T](
    job: Callable[[Engine], T], task: Task, watch: Watch, check_purity: bool = False
) -> T:
    from ferryman.engines.native.driver import perform_natively

    watch.engine = "native"
    return perform_natively(job, task, watch, check_purity)


def _hand_over(job: Callable[[Engine], Any], interpreter: Interpreter, check_purity: bool) -> None:
    """Start the job again natively. Return only for the interpreter to go on with it."""
    task, watch = interpreter.task, interpreter.watch
    interpreter.on_slice, interpreter.longest_slice = None, UNLIMITED
    interpreted, watch.searches = watch.searches, []
    try:
        if LLVM not in sys.modules:
            _require_room(watch)
        raise _Answered(_natively(job, task, watch, check_purity))
    except NotCompilable as obstacle:
        watch.fallback = summary(obstacle)
        watch.engine, watch.searches = "python", interpreted


def _require_room(watch: Watch) -> None:
    watch.check_memory(0)
    if watch.memory_room < COMPILER_BYTES:
        raise NotCompilable("The compiler itself would not fit within `max_memory`.")


def summary(obstacle: NotCompilable) -> str:
    """An obstacle in one line: without the quoted source, or the advice to use the interpreter."""
    lines = str(obstacle).splitlines()
    text = ": ".join(line for line in lines if not line.startswith("    "))
    return text.replace(', or pass engine="python"', "").replace(' Pass engine="python".', "")
