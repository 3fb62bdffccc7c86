"""Turns a plain object into a C structure with the same methods, which native code can be given.

Attributes in capitals become constants of the structure's class, and those that begin with an
underscore stay behind. The rest become fields: numbers, nested objects (copied), tuples of like
objects, and services or compiled functions (by address). Objects alike in all but their fields'
values share a class, and so share compiled kernels.
"""

import ctypes
from collections.abc import Callable
from functools import lru_cache
from threading import RLock
from typing import Any

from ferryman.compiler.jit import Compiled, compile_function
from ferryman.stores.heap import Service

_SCALARS = {
    bool: ctypes.c_bool,
    int: ctypes.c_int64,
    float: ctypes.c_double,
    Service: ctypes.c_int64,
    Compiled: ctypes.c_int64,
}

compiling = RLock()  # searches in several threads take turns with the compiler and its caches


def structure_of(value: Any) -> Any:
    """The ctypes type that holds a value."""
    if type(value) in _SCALARS:
        return _SCALARS[type(value)]
    if isinstance(value, ctypes.Structure):
        return type(value)
    if isinstance(value, tuple):
        return structure_of(value[0]) * len(value)
    constants, fields = [], []
    for name, attribute in vars(value).items():
        if name.isupper():
            constants.append((name, attribute))
        elif name[0] != "_":
            fields.append((name, structure_of(attribute)))
    return _structure(type(value), tuple(constants), tuple(fields))  # type: ignore[arg-type]


@lru_cache(maxsize=1024)
def _structure(base: type, constants: tuple[Any, ...], fields: tuple[Any, ...]) -> type:
    namespace = {"_fields_": fields, "__init__": ctypes.Structure.__init__, **dict(constants)}
    return type(base.__name__, (base, ctypes.Structure), namespace)


def freeze[T](value: T, structure: Any = None) -> T:
    frozen = (structure or structure_of(value))()
    _fill(frozen, value)
    return frozen  # type: ignore[no-any-return]


def thaw(frozen: Any) -> Any:
    """A plain copy of a frozen store, which compiled code can take for a constant."""
    structure = type(frozen)
    plain: Any = object.__new__(structure.__bases__[0])
    vars(plain).update({name: value for name, value in vars(structure).items() if name.isupper()})
    for name, _ in structure._fields_:
        value = getattr(frozen, name)
        setattr(plain, name, thaw(value) if isinstance(value, ctypes.Structure) else value)
    return plain


def _fill(frozen: Any, value: Any) -> None:
    if isinstance(value, tuple):
        for number, item in enumerate(value):
            _fill(frozen[number], item)
        return
    for name, _ in frozen._fields_:
        attribute = getattr(value, name)
        if isinstance(attribute, int | float | ctypes.Structure):
            setattr(frozen, name, attribute)
        elif isinstance(attribute, Service | Compiled):
            setattr(frozen, name, attribute.address)
            if isinstance(attribute, Service):
                attribute.owner = frozen
        else:
            _fill(getattr(frozen, name), attribute)


def kernel(function: Callable[..., Any], *parameters: type) -> Compiled:
    """One of our own functions, compiled for these structures."""
    with compiling:
        return _kernel(function, parameters)


@lru_cache(maxsize=128)
def _kernel(function: Callable[..., Any], parameters: tuple[type, ...]) -> Compiled:
    return compile_function(function, *parameters, checked=False)
