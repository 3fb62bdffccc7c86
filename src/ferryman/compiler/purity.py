"""Which calls Python may make while compiling: those that change nothing and always agree."""

import dis
import itertools
from collections import Counter, defaultdict, deque
from collections.abc import ItemsView, Iterator, KeysView, ValuesView
from types import FunctionType, MappingProxyType
from typing import Any

from .fingerprint import Survey, codes_in, is_library
from .shapes.base import Const, Value
from .shapes.choice import Choice, things_of
from .shapes.record import Record

PURE_MODULES = {
    *("math", "cmath", "itertools", "fractions", "decimal", "string", "_string", "re", "_sre"),
    *("_operator", "operator", "_bisect", "bisect", "statistics", "unicodedata", "enum", "copy"),
    *("collections", "_collections", "functools", "_functools", "dataclasses", "typing", "numbers"),
    "datetime",
}
PURE_BUILTINS = {
    *(abs, all, any, ascii, bin, bool, bytes, callable, chr, complex, dict, divmod, enumerate),
    *(filter, float, format, frozenset, getattr, hasattr, hex, int, isinstance, issubclass, len),
    *(list, map, max, min, oct, ord, pow, range, repr, reversed, round, set, slice, sorted, str),
    *(sum, tuple, type, zip, object, iter, next, super, property, staticmethod, classmethod),
}
IMPURE_NAMES = {"setitem", "delitem", "insort", "insort_left", "insort_right", "call", "next"}
FINITE_ITERATORS = {
    *(zip, enumerate, reversed, itertools.product, itertools.permutations, itertools.chain),
    *(itertools.combinations, itertools.combinations_with_replacement, itertools.pairwise),
    *(itertools.zip_longest, itertools.batched, itertools.compress),
}
FRESH_RESULTS = {list, set, dict, sorted, deque}
FRESH_METHODS = {
    *("copy", "split", "rsplit", "splitlines", "union", "difference", "intersection"),
    *("symmetric_difference", "findall", "_asdict", "tolist"),
}
CHANGING_METHODS = {
    *("append", "appendleft", "extend", "extendleft", "insert", "remove", "pop", "popleft", "sort"),
    *(
        "reverse",
        "rotate",
        "clear",
        "add",
        "discard",
        "update",
        "setdefault",
        "popitem",
        "subtract",
    ),
    *("difference_update", "intersection_update", "symmetric_difference_update", "move_to_end"),
    *("__setitem__", "__delitem__", "__next__", "send", "fill", "put"),
}
IMMUTABLE = (str, bytes, tuple, frozenset, range, int, float, complex)
CONTAINERS = (list, dict, set, deque, bytearray, defaultdict, Counter)


def is_pure_library(thing: Any) -> bool:
    name = getattr(thing, "__name__", "")
    module = getattr(thing, "__module__", None)
    owner = getattr(thing, "__self__", None)
    in_place = module == "_operator" and hasattr(list, f"__{name}__") and name.startswith("i")
    if name in IMPURE_NAMES or (in_place and name != "index"):
        return False
    if isinstance(owner, type) and owner in PURE_BUILTINS:
        return True
    return module in PURE_MODULES or (module == "builtins" and thing in PURE_BUILTINS)


def makes_iterator(thing: Any) -> bool:
    return thing is iter or (isinstance(thing, type) and issubclass(thing, Iterator))


def changes_receiver(kind: type, name: str) -> bool:
    return name in CHANGING_METHODS and not issubclass(kind, IMMUTABLE)


def is_pure_method(kind: type, name: str) -> bool:
    if changes_receiver(kind, name):
        return False
    views = KeysView, ValuesView, ItemsView, MappingProxyType
    module = kind.__module__
    return issubclass(kind, IMMUTABLE + CONTAINERS + views) or module in PURE_MODULES


def is_plain_argument(value: Value) -> bool:
    if isinstance(value, Record):
        return all(map(is_plain_argument, value.items))
    if not isinstance(value, Const | Choice):
        return True
    if isinstance(value, Choice) and value.table.kinds <= {*IMMUTABLE, *CONTAINERS}:
        return True
    samples = {type(thing): thing for thing in things_of(value)}.values()
    return all(map(is_plain_thing, samples))


def is_plain_thing(thing: Any) -> bool:
    if isinstance(thing, Iterator):
        return False
    if callable(thing) and not isinstance(thing, type):
        owner = getattr(thing, "__self__", None)
        return is_pure_library(thing) or is_pure_method(type(owner), getattr(thing, "__name__", ""))
    kind = type(thing)
    hooks = "__len__", "__iter__", "__bool__", "__abs__", "__getitem__", "__str__", "__index__"
    own = (getattr(kind, name, None) for name in hooks)
    return not any(isinstance(hook, FunctionType) and not is_library(hook) for hook in own)


def may_loop_or_write(function: FunctionType) -> bool:
    """Whether it assigns a global, or has a `while` that an unused argument may never end."""
    for code in codes_in(function.__code__):
        instructions = list(dis.get_instructions(code))
        starts = {i.offset for i in instructions if i.opname == "FOR_ITER"}
        starts |= {i.start_offset for i in instructions if i.opname == "FOR_ITER"}
        for instruction in instructions:
            if instruction.opname in ("STORE_GLOBAL", "DELETE_GLOBAL", "IMPORT_NAME"):
                return True
            if instruction.opname == "JUMP_BACKWARD" and instruction.argval not in starts:
                return True
    return False


def fingerprint_if_pure(*things: Any) -> bytes | None:
    """A digest that shows whether calling these changed anything, if nothing else can happen."""
    survey = Survey(*things)
    harmless = all(
        is_pure_library(thing)
        or thing is next
        or (isinstance(thing, type) and issubclass(thing, BaseException))
        or (getattr(thing, "__module__", "") == "builtins" and isinstance(thing, type))
        or thing.__name__ in PURE_MODULES
        for thing in survey.library
    )
    has_iterator = any(isinstance(thing, Iterator) for thing in survey.met)
    if not harmless or has_iterator or any(map(may_loop_or_write, survey.functions)):
        return None
    return survey.digest
