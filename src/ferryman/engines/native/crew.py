"""Runs one kernel on several threads at once."""

import _thread
import ctypes
from collections.abc import Callable, Sequence
from time import perf_counter, process_time
from typing import Any

from ferryman.compiler.intrinsics import call, fetch_add
from ferryman.stores.heap import Heap

SCHED_YIELD = ctypes.cast(ctypes.CDLL(None).sched_yield, ctypes.c_void_p).value or 0
SECONDS_ALONE = 0.0004  # a search that is over by then starts no threads
SECONDS_TO_JUDGE = 0.002
LINE = 128  # counters this far apart share no cache line


def wait_for(counter: int, value: int) -> None:
    """Wait for another thread to bring a counter up to a value. It is never long."""
    while fetch_add(counter, 0) != value:
        call(SCHED_YIELD)


class Crew:
    """Decides how many threads each slice gets. Results never depend on that, only speed."""

    def __init__(self, most: int, heap: Heap) -> None:
        self.most, self.heap = most, heap
        self._seconds = 0.0
        self._crowded_until = 0.0
        self._cores = 1

    def size(self) -> int:
        if self._seconds < SECONDS_ALONE:
            return 1
        return self._cores if self._seconds < self._crowded_until else self.most

    def run(self, work: Callable[[Any], object], lanes: Sequence[Any]) -> None:
        began, used = perf_counter(), process_time()
        together(work, lanes, self.heap)
        seconds = perf_counter() - began
        self._seconds += seconds
        # Threads that share cores with others mostly wait for each other's turns.
        cores = (process_time() - used) / seconds
        if seconds > SECONDS_TO_JUDGE and cores < 0.65 * len(lanes) > 1:
            self._cores, self._crowded_until = max(int(cores), 1), self._seconds + 6 * seconds


def together(work: Callable[[Any], object], lanes: Sequence[Any], heap: Heap) -> None:
    """Do the work for each lane, the first in this thread. None is running when this returns."""
    helpers = [_Helper(work, lane, heap) for lane in lanes[1:]]
    try:
        unstarted = [helper for helper in helpers if not helper.start()]
        work(lanes[0])
        for helper in unstarted:
            helper.run()
        for helper in helpers:
            helper.finished.acquire()
    except BaseException as error:
        heap.fail(error)
    # After Ctrl-C there is no knowing which have started, and the memory must outlive them all.
    while True:
        try:
            for helper in helpers:
                helper.gate.acquire()
            return
        except BaseException as error:
            heap.fail(error)


class _Helper:
    def __init__(self, work: Callable[[Any], object], lane: Any, heap: Heap) -> None:
        self.work, self.lane, self.heap = work, lane, heap
        self.gate = _thread.RLock()  # held while it works; taken first, it keeps the helper out
        self.finished = _thread.allocate_lock()
        self.finished.acquire()

    def start(self) -> bool:
        try:
            _thread.start_new_thread(self.run, ())
        except RuntimeError:  # the system has no more threads
            return False
        return True

    def run(self) -> None:
        if self.gate.acquire(blocking=False):
            try:
                self.work(self.lane)
            except BaseException as error:
                self.heap.fail(error)
            self.gate.release()
            self.finished.release()
