"""Where packed nodes are kept in order: files that only grow, and memory that stands in for one."""

import ctypes
import errno
import fcntl
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ferryman.errors import LimitReached, ProblemError
from ferryman.stores.heap import Heap

VERIFIED_AT_ONCE = 1 << 20


def memory_at(address: int, size: int) -> memoryview:
    return _VIEW(address, size, _WRITABLE)  # type: ignore[no-any-return]


_WRITABLE = 0x200
_VIEW = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_ssize_t, ctypes.c_int)(
    ("PyMemoryView_FromMemory", ctypes.pythonapi)
)


@contextmanager
def explained(folder: str) -> Iterator[None]:
    """Turns what the system says about a work folder into our errors."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise LimitReached(
                f"There is no more room in the work folder {folder} ({error.strerror}). "
                "Free some space, and run the same command to go on."
            ) from None
        raise ProblemError(f"Cannot use {folder} as a work folder: {error.strerror}.") from None


def damaged(path: str, fault: str) -> ProblemError:
    return ProblemError(
        f"The work folder is damaged: {path} {fault}. Nothing was deleted. "
        "Restore the file, or start again in an empty folder."
    )


def open_locked(path: str, create: bool) -> int:
    """A descriptor that no other run has. The system lets go of it however this one ends."""
    descriptor = os.open(path, os.O_RDWR | os.O_NOFOLLOW | os.O_CREAT * create, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(descriptor)
        if not isinstance(error, BlockingIOError):
            raise
        raise ProblemError(
            f"The work folder {os.path.dirname(path)} is in use by another run. "
            "Wait for that to end, or choose another folder."
        ) from None
    return descriptor


def write_all(descriptor: int, data: memoryview, offset: int) -> None:
    while data:
        written = os.pwrite(descriptor, data, offset)
        data, offset = data[written:], offset + written


def read_all(descriptor: int, into: memoryview, offset: int) -> bool:
    """Fill the memory, and say whether the file had enough."""
    while into and (count := os.preadv(descriptor, [into], offset)):
        into, offset = into[count:], offset + count
    return not into


class Journal:
    """Bytes that are only added to. `mark` says how far it has come."""

    size = 0

    def append(self, data: memoryview) -> None:
        raise NotImplementedError

    def read(self, offset: int, into: memoryview) -> None:
        raise NotImplementedError

    def release(self, size: int) -> None:
        """The first so many bytes will not be read again."""

    def mark(self) -> dict[str, int]:
        return {"bytes": self.size}


class MemoryJournal(Journal):
    def __init__(self, heap: Heap) -> None:
        self.block = heap.allocate(1 << 20)

    def append(self, data: memoryview) -> None:
        end = self.size + len(data)
        if end > len(self.block):
            self.block.extend(1 << end.bit_length())
        self.block.memory[self.size : end] = data
        self.size = end

    def read(self, offset: int, into: memoryview) -> None:
        into[:] = memory_at(self.block.address + offset, len(into))

    def release(self, size: int) -> None:
        self.block.discard(size)


class FileJournal(Journal):
    def __init__(self, path: str, mark: dict[str, int]) -> None:
        """The mark is what was committed. What lies beyond it is unfinished, and is ignored."""
        self.path, self.folder = path, os.path.dirname(path)
        self.size, self.checksum = mark["bytes"], mark["crc32"]
        self._lost: OSError | None = None  # the system reports lost writes only once
        if self.size and not os.path.lexists(path):
            raise damaged(path, "is missing")
        with explained(self.folder):
            self.descriptor = open_locked(path, create=True)

    def verify(self, check: Any) -> None:
        """`check` is called now and then, and raises to stop."""
        buffer, checksum = memoryview(bytearray(VERIFIED_AT_ONCE)), 0
        for offset in range(0, self.size, len(buffer)):
            self.read(offset, part := buffer[: self.size - offset])
            checksum = zlib.crc32(part, checksum)
            check()
        if checksum != self.checksum:
            raise damaged(self.path, "does not match its checksum")

    def drop_unfinished(self) -> None:
        with explained(self.folder):
            os.ftruncate(self.descriptor, self.size)

    def append(self, data: memoryview) -> None:
        with explained(self.folder):
            if os.fstat(self.descriptor).st_size < self.size:  # writing on would hide the gap
                raise damaged(self.path, "is cut short")
            write_all(self.descriptor, data, self.size)
        self.size, self.checksum = self.size + len(data), zlib.crc32(data, self.checksum)

    def read(self, offset: int, into: memoryview) -> None:
        with explained(self.folder):
            if not read_all(self.descriptor, into, offset):
                raise damaged(self.path, "is cut short")

    def mark(self) -> dict[str, int]:
        return {"bytes": self.size, "crc32": self.checksum}

    def sync(self) -> None:
        with explained(self.folder):
            if self._lost is None:
                try:
                    return os.fsync(self.descriptor)
                except OSError as error:
                    self._lost = error
            raise self._lost

    def close(self) -> None:
        os.close(self.descriptor)
