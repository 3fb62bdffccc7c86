"""Fields and items of ctypes structures, arrays and pointers, which live in memory."""

import ctypes
from typing import Any

from .. import flow
from ..obstacles import Unsupported
from ..shapes.base import Value
from ..shapes.floating import Float, to_float
from ..shapes.integer import Int
from ..shapes.memory import load_integer, load_leaf, offset_by, store_integer, store_leaf
from ..shapes.references import Foreign
from . import numbers, operators

SIGNED_CODES = "bhilq"


def is_indexable(value: Value) -> bool:
    return isinstance(value, Foreign) and issubclass(value.kind, ctypes.Array | ctypes._Pointer)


def read(kind: Any, address: Int) -> Value:
    if issubclass(kind, ctypes.Structure | ctypes.Array):
        return Foreign(kind, address)
    if issubclass(kind, ctypes._Pointer):
        return Foreign(kind, load_integer(address, 64, signed=True))
    if kind is ctypes.c_double:
        return load_leaf(address, Float(""))
    signed = kind._type_ in SIGNED_CODES or kind is ctypes.c_void_p
    number = load_integer(address, 8 * ctypes.sizeof(kind), signed)
    return number.truth() if kind is ctypes.c_bool else number


def write(kind: Any, address: Int, value: Value) -> None:
    if isinstance(value, Foreign) and issubclass(kind, ctypes._Pointer):
        store_integer(address, 64, value.address)
    elif issubclass(kind, ctypes.Structure | ctypes.Array | ctypes._Pointer):
        raise Unsupported("Compiled code cannot copy a whole structure.")
    elif kind is ctypes.c_double:
        store_float(address, value)
    else:
        number = operators.truth(value) if kind is ctypes.c_bool else numbers.integer(value)
        store_integer(address, 8 * ctypes.sizeof(kind), number)


def store_float(address: Int, value: Value) -> None:
    if value.kind is None:
        value = flow.split(value, lambda case: to_float(numbers.number(case)))
    store_leaf(address, Float(""), to_float(numbers.number(value)))


def place_of_field(structure: Foreign, name: str) -> tuple[Any, Int] | None:
    descriptor = getattr(structure.kind, name, None)
    if not isinstance(descriptor, ctypes.CField):
        return None
    return descriptor.type, offset_by(structure.address, descriptor.offset)


def field(structure: Foreign, name: str) -> Value | None:
    if name == "contents" and is_indexable(structure):
        return Foreign(structure.kind._type_, structure.address)
    place = place_of_field(structure, name)
    return read(*place) if place else None


def set_field(structure: Foreign, name: str, value: Value) -> None:
    place = place_of_field(structure, name)
    if place is None:
        raise Unsupported(f"`{name}` is not a field of {structure.kind.__name__}.")
    write(*place, value)


def place_of_item(items: Foreign, index: Value) -> tuple[Any, Int]:
    kind = items.kind._type_
    return kind, offset_by(items.address, numbers.integer(index), ctypes.sizeof(kind))
