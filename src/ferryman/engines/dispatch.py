"""Gives a job to an engine. Under `auto` that is the interpreter, until the search proves large.

A job is a function of an engine. It may be started several times, so it must have no effects.
"""

import sys
from time import thread_time

from ferryman.engines.interpreter import Interpreter
from ferryman.errors import NotCompilable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ferryman.engines.engine import Engine
    from ferryman.engines.task import Task
    from ferryman.engines.watch import Watch

# Work is states expanded plus successors produced: a count, so that runs repeat.
WARM_UP = 30_000
WARM_UP_IF_COMPILED = 200  # where an earlier search has compiled the same function
WARM_UP_SECONDS = 0.25  # of processor time, for functions too slow to reach the count
NATIVE = "ferryman.engines.native.driver"


class _Answered(Exception):
    """Carries the native engine's answer out of the interpreter's unfinished search."""


def perform[T](job: Callable[[Engine], T], task: Task, watch: Watch) -> T:
    engine = watch.options.engine
    try:
        if engine == "native":
            return _natively(job, task, watch)
        interpreter = Interpreter(task, watch)
        watch.engine = "python"
        # Copying a graph that is already a table would take longer than searching it.
        if engine == "auto" and not task.forward.is_table and watch.fallback is None:
            interpreter.on_slice = _WarmUp(job, task, watch).review
        return job(interpreter)
    except _Answered as answered:
        return answered.args[0]  # type: ignore[no-any-return]
    except MemoryError:
        watch.out_of_memory()
    finally:
        watch.retire()


def _natively[T](job: Callable[[Engine], T], task: Task, watch: Watch) -> T:
    from ferryman.engines.native.driver import perform_natively

    watch.engine = "native"
    return perform_natively(job, task, watch)


class _WarmUp:
    def __init__(self, job: Callable[[Engine], Any], task: Task, watch: Watch) -> None:
        self.job, self.task, self.watch = job, task, watch
        self.began = thread_time()
        self.over = False

    def review(self) -> None:
        """Once the search proves large, start it again natively. Return only to go on here."""
        watch = self.watch
        if self.over or not self._is_large():
            return
        self.over = True
        interpreted, watch.searches = watch.searches, []
        try:
            raise _Answered(_natively(self.job, self.task, watch))
        except NotCompilable as obstacle:
            watch.fallback = summary(obstacle)
            watch.engine, watch.searches = "python", interpreted

    def _is_large(self) -> bool:
        work = sum(search.expanded + search.transitions for search in self.watch.searches)
        seconds = thread_time() - self.began
        if self.task.eager or work >= WARM_UP or seconds >= WARM_UP_SECONDS:
            return True
        native = sys.modules.get(NATIVE)
        ready = getattr(native, "is_ready", None)  # another thread may still be importing it
        return work >= WARM_UP_IF_COMPILED and ready is not None and ready(self.task, seconds)


def summary(obstacle: NotCompilable) -> str:
    """An obstacle in one line."""
    return getattr(obstacle, "summary", None) or " ".join(str(obstacle).split())
