"""A digest of functions and of everything that they can read."""

import marshal
import sys
from collections import deque
from contextlib import suppress
from functools import cached_property, partial
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

CLASS_BOOKKEEPING = {"__module__", "__firstlineno__", "__doc__", "__dict__", "__weakref__"}


def fingerprint(*things: Any) -> bytes:
    """Equal when compiled code may be reused, in this process or another."""
    return Survey(*things).digest


def is_library(thing: Any) -> bool:
    """Whether this belongs to Python itself, whose insides need not be read."""
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None)
    package = str(name).partition(".")[0]
    if package not in sys.stdlib_module_names:
        return package == "numpy"
    home = getattr(sys.modules.get(package), "__file__", None)
    return home is None or home.startswith(sys.base_prefix)


def is_machinery(thing: Any) -> bool:
    """Whether this is part of Ferryman's workings, whose caches are no concern of the user's."""
    package, _, rest = str(getattr(thing, "__module__", "")).partition(".")
    is_ours = package == "ferryman" and not rest.startswith(("puzzles", "formats."))
    return is_ours and not getattr(thing, "__closure__", None)


def codes_in(code: CodeType) -> list[CodeType]:
    nested = [c for const in code.co_consts if type(const) is CodeType for c in codes_in(const)]
    return [code, *nested]


class Survey:
    """A walk over all that some objects can reach, breadth-first so that depth is no danger."""

    def __init__(self, *things: Any) -> None:
        self.pieces: list[bytes] = []
        self.numbers: dict[int, int] = {}
        self.met: list[Any] = []
        self.functions: list[FunctionType] = []
        self.library: list[Any] = []  # functions, classes and instances from Python's own
        self.queue = deque(things)
        while self.queue:
            self.visit(self.queue.popleft())

    @property
    def digest(self) -> bytes:
        from _blake2 import blake2b  # hashlib would load OpenSSL

        return blake2b(marshal.dumps(self.pieces, 2), digest_size=20).digest()

    def visit(self, thing: Any) -> None:
        if id(thing) in self.numbers:
            self.pieces.append(b"@%d" % self.numbers[id(thing)])
            return
        kind = type(thing)
        if kind in (set, frozenset) and set(map(type, thing)) in ({str}, {int}):
            # `marshal` sorts too, but far more slowly.
            self.pieces.append(kind.__name__.encode() + marshal.dumps(sorted(thing), 2))
            return
        if kind.__module__ == "builtins" and kind is not CodeType:
            with suppress(ValueError):
                self.pieces.append(marshal.dumps(thing, 2))
                return
        self.numbers[id(thing)] = len(self.met)
        self.met.append(thing)
        parts = self.parts_of(thing)
        self.pieces.append(f"{kind.__name__} of {len(parts)}".encode())
        self.queue.extend(parts)

    def parts_of(self, thing: Any) -> list[Any]:
        kind = type(thing)
        if hasattr(kind, "__fingerprint__"):
            return [thing.__fingerprint__()]
        if isinstance(thing, FunctionType | type | ModuleType | BuiltinFunctionType):
            return self.parts_of_definition(thing)
        if kind is CodeType:
            names = thing.co_names, thing.co_varnames, thing.co_freevars, thing.co_cellvars
            return [
                thing.co_code,
                thing.co_exceptiontable,
                thing.co_argcount,
                names,
                *thing.co_consts,
            ]
        if kind is MethodType:
            return [thing.__func__, thing.__self__]
        if kind is property:
            return [thing.fget, thing.fset]
        if kind is cached_property:
            return [thing.func]
        if kind is partial:
            return [thing.func, thing.args, thing.keywords]
        if is_library(kind) and hasattr(thing, "__wrapped__"):
            return [thing.__wrapped__]
        if hasattr(kind, "_member_map_"):
            return [kind, thing._name_, thing._value_, settings_of(thing)]
        return [kind, *self.data_in(thing)]

    def data_in(self, thing: Any) -> list[Any]:
        kind, parts = type(thing), []
        if isinstance(thing, dict):
            parts = [list(thing), list(dict.values(thing)), getattr(thing, "default_factory", None)]
        elif isinstance(thing, set | frozenset):
            parts = sorted(thing, key=repr)  # the order of iteration varies between processes
        elif isinstance(thing, list | tuple | deque):
            parts = list(thing)
        elif is_library(kind):
            with suppress(TypeError, ValueError):
                view = memoryview(thing)
                return [view.format, view.shape, view.tobytes()]
            if " at 0x" not in (text := repr(thing)):
                parts = [text]
            with suppress(Exception):
                parts += [thing.getstate()]  # a random generator
        with suppress(TypeError):
            state = object.__getstate__(thing)
            own, slots = state if isinstance(state, tuple) else (state, None)
            found = {**(own or {}), **(slots or {})}
            if not is_library(kind) or kind.__name__ == "SimpleNamespace":
                cached = [n for n in found if isinstance(getattr(kind, n, None), cached_property)]
                parts += [{name: found[name] for name in found if name not in cached}]
        return parts

    def parts_of_definition(self, thing: Any) -> list[Any]:
        owner = getattr(thing, "__self__", None) if type(thing) is BuiltinFunctionType else None
        if owner is not None and not isinstance(owner, ModuleType):
            return [thing.__name__, owner]
        if is_library(thing) or is_machinery(thing) or isinstance(thing, BuiltinFunctionType):
            self.library.append(thing)
            return [getattr(thing, "__module__", None), thing.__name__]
        if isinstance(thing, ModuleType):
            # Its functions, and all of a package, are found through the code that names them.
            return [] if thing.__package__ else [settings_of(thing)]
        if isinstance(thing, type):
            members = {
                name: member
                for name, member in vars(thing).items()
                if name not in CLASS_BOOKKEEPING and is_written_by_user(name, member)
            }
            return [thing.__qualname__, thing.__bases__, members]
        self.functions.append(thing)
        names = list(dict.fromkeys(n for code in codes_in(thing.__code__) for n in code.co_names))
        read = {n: thing.__builtins__[n] for n in names if n in thing.__builtins__}
        read |= {n: thing.__globals__[n] for n in names if n in thing.__globals__}
        for name, cell in zip(thing.__code__.co_freevars, thing.__closure__ or (), strict=True):
            with suppress(ValueError):
                read[name] = cell.cell_contents
        scopes = [value for value in read.values() if isinstance(value, ModuleType)]
        for scope in scopes:
            for name in names:
                # Ferryman's own names appear only when first used.
                if name in vars(scope) and scope.__name__ != "ferryman":
                    read[f"{scope.__name__}.{name}"] = value = vars(scope)[name]
                    if isinstance(value, ModuleType) and value not in scopes:
                        scopes.append(value)
        return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, read, vars(thing)]


def settings_of(holder: Any) -> dict[str, Any]:
    found = vars(holder).items()
    return {n: v for n, v in found if n[0] != "_" and not (callable(v) or type(v) is ModuleType)}


def is_written_by_user(name: str, member: Any) -> bool:
    if not name.startswith("_"):
        return True
    function = getattr(member, "__func__", member)
    if isinstance(function, FunctionType):
        return not function.__name__.startswith("__annotate")
    return not name.endswith("_") and name != "_abc_impl"
