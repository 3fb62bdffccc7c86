"""The memory of one native search, and its way back into Python."""

import ctypes
import mmap
import sys
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any

FAILED = -1

# The values of `Heap.alarm`. While it is raised no state has successors, so any step soon ends.
CALM, RAISED, UNRANKED = 0, 1, 2

_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
_LINUX = sys.platform == "linux"
_POPULATE_WRITE = 23  # MADV_POPULATE_WRITE, which the mmap module does not name
_HUGE_PAGES_FROM = 4 << 20


class Block:
    """Zeroed memory, which costs nothing until it is touched."""

    def __init__(self, size: int, sparse: bool = False) -> None:
        """Little of a `sparse` block will be touched, so it may be larger than the machine."""
        self.memory = _mapped(size, mmap.MAP_NORESERVE if sparse and _LINUX else 0)

    def __len__(self) -> int:
        return len(self.memory)

    @property
    def address(self) -> int:
        return ctypes.addressof(ctypes.c_char.from_buffer(self.memory))

    def extend(self, size: int) -> None:
        """Grow a block that is filled in order. It may move."""
        if not _LINUX:
            smaller, self.memory = self.memory, _mapped(size)
            self.memory.write(smaller)
            return
        try:
            self.memory.resize(size)
        except OSError:
            raise MemoryError from None
        if size >= _HUGE_PAGES_FROM:  # they fill faster, but measured slower for random access
            with suppress(OSError):
                self.memory.madvise(mmap.MADV_HUGEPAGE)

    def populate(self, start: int, size: int) -> None:
        """Take all these pages now, which is several times faster than a fault for each."""
        if _LINUX:
            with suppress(OSError):
                self.memory.madvise(_POPULATE_WRITE, start - start % mmap.PAGESIZE, size)

    def touched(self) -> int:
        """The bytes in the pages that have been read or written."""
        pages = bytearray(-(-len(self) // mmap.PAGESIZE))
        marks = ctypes.byref(ctypes.c_char.from_buffer(pages))
        ctypes.CDLL(None).mincore(ctypes.c_void_p(self.address), ctypes.c_size_t(len(self)), marks)
        return (len(pages) - pages.count(0)) * mmap.PAGESIZE

    def discard(self, size: int) -> None:
        """Give back the pages that lie wholly within the first so many bytes."""
        self.memory.madvise(mmap.MADV_DONTNEED, 0, size - size % mmap.PAGESIZE)


def _mapped(size: int, flags: int = 0) -> mmap.mmap:
    try:
        return mmap.mmap(-1, max(size, 1), flags=mmap.MAP_PRIVATE | flags)
    except OSError, OverflowError:
        raise MemoryError from None


class Heap:
    """Owns the blocks and the services of a search. Native code holds only their addresses."""

    def __init__(self, check: Callable[[int], None]) -> None:
        """`check(size)` raises if a limit has been reached, or would be with so many bytes more."""
        self.check = check
        self.failure: BaseException | None = None
        self._alarm = ctypes.c_int64(CALM)
        self.alarm = ctypes.addressof(self._alarm)
        self._blocks: list[Block] = []
        self._services: list[Service] = []

    def allocate(self, size: int, sparse: bool = False) -> Block:
        self._blocks.append(block := Block(size, sparse))
        return block

    def block_at(self, address: int) -> Block:
        return next(b for b in self._blocks if not b.memory.closed and b.address == address)

    def service(self, handler: Callable[[Any, int], int], insist: bool = False) -> Service:
        self._services.append(service := Service(self, handler, insist))
        return service

    def fail(self, error: BaseException) -> None:
        if self.failure is None or not isinstance(error, Exception):  # Ctrl-C outranks the rest
            self.failure = error
        self._alarm.value = RAISED

    @property
    def state(self) -> int:
        return self._alarm.value

    def calm(self) -> None:
        self.failure, self._alarm.value = None, CALM

    def seal(self) -> None:
        """End the services, so that nothing but its owner keeps this memory alive."""
        for service in self._services:
            service.end()
        self._services.clear()
        self.failure = None
        self.check = lambda size: None

    def close(self) -> None:
        self.seal()
        for block in self._blocks:
            block.memory.close()


class Service:
    """A Python function that native code can `call`. It gives FAILED if the function raises.

    The handler is given the store that holds the service, and the argument of the call.
    """

    def __init__(self, heap: Heap, handler: Callable[[Any, int], int], insist: bool) -> None:
        self.owner: Any = None
        self._loop = self._serve(heap, handler, insist)
        next(self._loop)
        self._callback = _CALLBACK(self._loop.send)
        self.address: int = ctypes.c_void_p.from_buffer(self._callback).value or 0

    def end(self) -> None:
        self._loop.close()
        self.owner = None

    def _serve(
        self, heap: Heap, handler: Callable[[Any, int], int], insist: bool
    ) -> Generator[int, int]:
        # A pending Ctrl-C is raised as soon as Python code runs. A function would get it before
        # its `try`, and ctypes would print and drop it; a generator wakes up inside its own.
        result = 0
        refusal: BaseException | None = None
        while True:
            try:
                while True:
                    argument = yield result
                    # A kernel finishes its slice before it looks, and may ask again at every turn.
                    if insist or refusal is None or heap.failure is not refusal:
                        result = handler(self.owner, argument)
            except GeneratorExit:
                raise
            except BaseException as error:
                heap.fail(error)
                result, refusal = FAILED, heap.failure
                if insist:  # the handler must not be left half done
                    with suppress(MemoryError):
                        result = handler(self.owner, 0)
