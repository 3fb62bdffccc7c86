"""Runs one kernel on several threads at once."""

import ctypes
import threading
from collections.abc import Callable, Sequence
from typing import Any

from ferryman.compiler.intrinsics import call, fetch_add
from ferryman.stores.heap import Heap

SCHED_YIELD = ctypes.cast(ctypes.CDLL(None).sched_yield, ctypes.c_void_p).value or 0
LINE = 128  # counters this far apart share no cache line


def wait_for(counter: int, value: int) -> None:
    """Wait for another thread to bring a counter up to a value. It is never long."""
    while fetch_add(counter, 0) != value:
        call(SCHED_YIELD)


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
