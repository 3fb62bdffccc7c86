"""Decides when a search in the interpreter has proved large enough to compile."""

import sys
from _weakref import ref
from time import thread_time

from ferryman.engines.forecast import Forecast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ferryman.engines.interpreter import Interpreter

# Work is states expanded plus successors produced. A search has proved large once it has reached
# any of these pairs of work and processor seconds: slower functions take less work.
MARKS = ((20_000, 0), (5_000, 0.015), (0, 0.2))
# With few states waiting, as in a maze, the end may well be nearer than compiled code is.
MARKS_IF_THIN = ((100_000, 0), (20_000, 0.04), (0, 0.2))
WORK_IF_COMPILED = 20  # where an earlier search has compiled the same function
WORTH_A_SHARE = 4_000  # work, from which searches with one function add up to a large one
COMPILE_SECONDS = 0.13  # a search that seems nearer than this to its end is left to finish
WAIT_PER_BYTE = 2e-8  # seconds, since large constants are slow to compile too
LLVM = "llvmlite.binding"
NATIVE = "ferryman.engines.native.driver"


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


class WarmUp:
    def __init__(self, interpreter: Interpreter, hand_over: Callable[[bool], None]) -> None:
        """`hand_over` is told whether the functions have been watched for effects."""
        self.interpreter, self.hand_over = interpreter, hand_over
        self.task, self.watch = interpreter.task, interpreter.watch
        self.began = thread_time()
        self.counted = 0.0  # the seconds already in `_spent`
        self.passed_a_mark = self.on_probation = False
        self.forecast = Forecast()

    def review(self) -> None:
        task, searches = self.task, self.watch.searches
        own_work = sum(search.expanded + search.transitions for search in searches)
        work, seconds = task.earlier_work + own_work, thread_time() - self.began
        self._take_notes(own_work, seconds)
        self.interpreter.longest_slice = 64 + work // 32  # so that no threshold is much overshot
        if self.on_probation:
            if seconds >= WAIT_PER_BYTE * task.constant_bytes:
                _spent.seconds = 0
                self.hand_over(True)
        elif task.eager or self._is_compiled(work, seconds):
            self.hand_over(False)
        elif self._is_large(work, seconds):
            # Sampling would derail a function that changes things, so first see whether it does.
            from ferryman.engines.native.fingerprints import remember

            remember(task)
            self.on_probation = True

    def _take_notes(self, work: int, seconds: float) -> None:
        task, search = self.task, self.watch.searches[-1]
        task.landmarks.append(task.last_expanded())
        task.interpreted_pace = seconds / work if work else None
        self.forecast.note(search.expanded, search.held() - search.expanded)
        if work >= WORTH_A_SHARE:
            _spent.add(task.forward.function, seconds - self.counted)
            self.counted = seconds

    def _is_large(self, work: int, seconds: float) -> bool:
        if work < WORTH_A_SHARE and seconds < COMPILE_SECONDS:  # quickly, for tiny searches
            return False
        cost = COMPILE_SECONDS / 2 if LLVM in sys.modules else COMPILE_SECONDS
        if _spent.on(self.task.forward.function) >= cost:
            return True
        search = self.watch.searches[-1]
        marks = MARKS_IF_THIN if search.held() < 1.1 * search.expanded else MARKS
        self.passed_a_mark |= any(work >= enough and seconds >= time for enough, time in marks)
        if not self.passed_a_mark:
            return False
        done = sum(each.expanded for each in self.watch.searches)
        return seconds * max(self.forecast.states_left(), done) >= cost * done

    def _is_compiled(self, work: int, seconds: float) -> bool:
        ready = getattr(sys.modules.get(NATIVE), "is_ready", None)
        return work >= WORK_IF_COMPILED and ready is not None and ready(self.task, seconds)
