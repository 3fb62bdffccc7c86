"""What packed stores need beyond plain Python. Each is one instruction when compiled."""

import ctypes
from collections.abc import Iterable
from typing import Any, NoReturn


class Escape(Exception):
    """What `escape` raises in the interpreter."""


def load(address: int, bits: int) -> int:
    """Read an unsigned integer of 8, 16, 32 or a multiple of 64 bits."""
    return int.from_bytes(ctypes.string_at(address, bits // 8), "little")


def store(address: int, bits: int, value: int) -> None:
    """Write the low bits of an integer."""
    low = value & ((1 << bits) - 1)
    ctypes.memmove(address, low.to_bytes(bits // 8, "little"), bits // 8)


def load_float(address: int) -> float:
    return ctypes.c_double.from_address(address).value


def store_float(address: int, value: float) -> None:
    ctypes.c_double.from_address(address).value = value


def prefetch(address: int) -> None:
    """Start fetching memory that will soon be needed. Any address is safe."""


def fetch_add(address: int, amount: int) -> int:
    """Add to a 64-bit counter and return its old value. Only compiled code does so atomically."""
    counter = ctypes.c_int64.from_address(address)
    counter.value += amount
    return counter.value - amount


def trailing_zeros(value: int) -> int:
    """The position of the lowest set bit of a positive integer."""
    return (value & -value).bit_length() - 1


def call(address: int, *arguments: int) -> int:
    """Call another compiled function."""
    prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * len(arguments))
    return int(prototype(address)(*arguments))


def any_order[T](items: Iterable[T], refused: Any = ()) -> Iterable[T]:
    """Promise that the loop over these items means the same in any order.

    A collection of the `refused` types escapes.
    """
    if isinstance(items, refused):
        escape()
    return items


def escape() -> NoReturn:
    """Give up on this call, so that the interpreter can take it."""
    raise Escape
