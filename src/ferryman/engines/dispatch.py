"""Gives a job to an engine. Under `auto` that is the interpreter, until the search proves large.

A job is a function of an engine. It may be started several times, so it must have no effects.
"""

import sys
from _weakref import ref
from time import thread_time

from ferryman.engines.forecast import Forecast
from ferryman.engines.interpreter import Interpreter
from ferryman.errors import NotCompilable
from ferryman.search.base import UNLIMITED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ferryman.engines.engine import Engine
    from ferryman.engines.task import Task
    from ferryman.engines.watch import Watch

# Work is states expanded plus successors produced. A search has proved large once it has reached
# any of these pairs of work and processor seconds: slower functions take less work.
WARM_UP = ((20_000, 0), (5_000, 0.015), (0, 0.2))
# With few states waiting, as in a maze, the end may well be nearer than compiled code is.
WARM_UP_IF_THIN = ((100_000, 0), (20_000, 0.04), (0, 0.2))
COMPILE_SECONDS = 0.13  # a search that seems nearer than this to its end is left to finish
WORTH_A_SHARE = 4_000  # work, from which searches with one function add up to a large one
WAIT_PER_BYTE = 2e-8  # seconds, since large constants are slow to compile too
WARM_UP_IF_COMPILED = 20  # where an earlier search has compiled the same function
COMPILER_BYTES = 100 << 20
LLVM = "llvmlite.binding"
NATIVE = "ferryman.engines.native.driver"


class _Answered(Exception):
    """Carries the native engine's answer out of the interpreter's unfinished search."""


class _Spent:
    """The seconds interpreted with the latest function, by searches too small to compile it."""

    def __init__(self) -> None:
        self.function: Callable[[], object] = lambda: None  # weak, since it may hold much
        self.seconds = 0.0

    def add(self, function: object, seconds: float) -> None:
        self.seconds = self.on(function) + seconds
        if type(function).__weakrefoffset__:
            self.function = ref(function)

    def on(self, function: object) -> float:
        return self.seconds if self.function() is function else 0


_spent = _Spent()


def perform[T](job: Callable[[Engine], T], task: Task, watch: Watch) -> T:
    engine = watch.options.engine
    interpreter = Interpreter(task, watch)
    try:
        if engine == "native":
            return _natively(job, task, watch)
        watch.engine = "python"
        # Copying a graph that is already a table would take longer than searching it.
        if engine == "auto" and not task.forward.is_table and watch.fallback is None:
            _WarmUp(job, interpreter)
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


class _WarmUp:
    def __init__(self, job: Callable[[Engine], Any], interpreter: Interpreter) -> None:
        self.job, self.interpreter = job, interpreter
        self.task, self.watch = interpreter.task, interpreter.watch
        self.began = thread_time()
        self.counted = 0.0  # the seconds already in `_spent`
        self.on_probation = False
        self.forecast = Forecast()
        interpreter.on_slice = self.review

    def review(self) -> None:
        """Once the search proves large, start it again natively. Return only to go on here."""
        work = self.task.earlier_work + sum(s.expanded + s.transitions for s in self.watch.searches)
        seconds = thread_time() - self.began
        if work > self.task.earlier_work:
            self.task.interpreted_pace = seconds / (work - self.task.earlier_work)
        if work >= WORTH_A_SHARE:
            _spent.add(self.task.forward.function, seconds - self.counted)
            self.counted = seconds
        self.task.landmarks.append(self.task.last_expanded())
        self.interpreter.longest_slice = 64 + work // 32  # so that no threshold is much overshot
        search = self.watch.searches[-1]
        self.forecast.note(search.expanded, search.held() - search.expanded)
        if self.on_probation:
            if seconds >= WAIT_PER_BYTE * self.task.constant_bytes:
                self._hand_over(check_purity=True)
        elif self.task.eager or self._is_compiled(work, seconds):
            self._hand_over(check_purity=False)
        elif self._is_large(work, seconds):
            # Sampling would derail a function that changes things, so first see whether it does.
            from ferryman.engines.native.fingerprints import remember

            remember(self.task)
            self.on_probation = True

    def _is_large(self, work: int, seconds: float) -> bool:
        if work >= WORTH_A_SHARE and _spent.on(self.task.forward.function) >= COMPILE_SECONDS:
            return True
        search = self.watch.searches[-1]
        marks = WARM_UP_IF_THIN if search.held() < 1.1 * search.expanded else WARM_UP
        if not any(work >= enough and seconds >= long_enough for enough, long_enough in marks):
            return False
        done = sum(each.expanded for each in self.watch.searches)
        cost = COMPILE_SECONDS / 2 if LLVM in sys.modules else COMPILE_SECONDS
        return seconds * max(self.forecast.states_left(), done) >= cost * done

    def _is_compiled(self, work: int, seconds: float) -> bool:
        ready = getattr(sys.modules.get(NATIVE), "is_ready", None)
        return work >= WARM_UP_IF_COMPILED and ready is not None and ready(self.task, seconds)

    def _hand_over(self, check_purity: bool) -> None:
        watch = self.watch
        self.interpreter.on_slice, self.interpreter.longest_slice = None, UNLIMITED
        interpreted, watch.searches = watch.searches, []
        _spent.seconds = 0
        try:
            if LLVM not in sys.modules:
                _require_room(watch)
            raise _Answered(_natively(self.job, self.task, watch, check_purity))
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
