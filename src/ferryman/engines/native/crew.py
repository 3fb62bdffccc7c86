"""Runs one kernel on several threads at once."""

import ctypes
import threading
from collections.abc import Callable, Sequence
from time import perf_counter, process_time
from typing import Any

from ferryman.compiler.intrinsics import call, fetch_add
from ferryman.stores.heap import Heap

SCHED_YIELD = ctypes.cast(ctypes.CDLL(None).sched_yield, ctypes.c_void_p).value or 0
SECONDS_ALONE = 0.002  # a search that is over by then starts no threads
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
        if seconds > SECONDS_ALONE and cores < 0.65 * len(lanes) > 1:
            self._cores, self._crowded_until = max(int(cores), 1), self._seconds + 6 * seconds


def together(work: Callable[[Any], object], lanes: Sequence[Any], heap: Heap) -> None:
    """Do the work for each lane, the first in this thread. None is running when this returns."""
    helpers = []
    try:
        for lane in lanes[1:]:
            helpers.append(helper := threading.Thread(target=work, args=(lane,), daemon=True))
            try:
                helper.start()
            except RuntimeError:  # the system has no more threads; fewer can do it all
                break
        work(lanes[0])
    except BaseException as error:
        heap.fail(error)
    for helper in helpers:
        while True:
            try:
                if helper.ident is not None:
                    helper.join()
                break
            except BaseException as error:  # the memory must outlive the helper, even on Ctrl-C
                heap.fail(error)
