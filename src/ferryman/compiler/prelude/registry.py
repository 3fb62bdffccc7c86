"""Which function of the prelude stands in for which of Python's."""

import itertools as it
import os
from collections.abc import Callable
from types import FunctionType
from typing import Any

FOLDER = os.path.dirname(__file__) + os.sep

MISSING: Any = object()  # for an argument that was not given

IMPLEMENTATIONS: dict[Any, Any] = {}
METHODS: dict[tuple[type, str], Any] = {}
PRIMITIVES: set[Any] = set()
STARRED: dict[Any, Any] = {}
READ_AHEAD: set[Any] = set()
NEVER_FOLDED: set[Any] = set()

# The arguments that each lazy iterator loops over.
SOURCES: dict[Any, slice] = {
    **dict.fromkeys([zip, it.zip_longest, it.product, it.compress], slice(None)),
    **dict.fromkeys([map, filter, it.starmap, it.filterfalse], slice(1, None)),
    **dict.fromkeys([it.takewhile, it.dropwhile], slice(1, None)),
    **dict.fromkeys([iter, enumerate, reversed, it.islice, it.cycle, it.groupby], slice(1)),
    **dict.fromkeys([it.accumulate, it.pairwise, it.batched, it.permutations], slice(1)),
    **dict.fromkeys([it.combinations, it.combinations_with_replacement], slice(1)),
}

# What the prelude reads from a local dict, and how Python gets the same from a constant one.
INSIDES: dict[str, Callable[[Any], Any]] = {
    "_ferry_keys": tuple,
    "_ferry_values": lambda mapping: tuple(dict.values(mapping)),
    "_ferry_shuffled": lambda mapping: False,
    "_ferry_default": lambda mapping: getattr(mapping, "default_factory", None),
}


def is_prelude(thing: Any) -> bool:
    return type(thing) is FunctionType and thing.__code__.co_filename.startswith(FOLDER)


def implements[F](*originals: Any, folds: bool = True) -> Callable[[F], F]:
    """Unless it `folds`, Python is not asked even when the arguments are constant."""

    def register(function: F) -> F:
        IMPLEMENTATIONS.update(dict.fromkeys(originals, function))
        NEVER_FOLDED.update(() if folds else (function, *originals))
        return function

    return register


def reads_ahead[F](function: F) -> F:
    """Mark a generator that takes its input sooner than the iterator it stands in for."""
    READ_AHEAD.add(function)
    return function


def takes_starred[F](*originals: Any) -> Callable[[F], F]:
    """Stand in for `original(*items)`, given `items`, where their number is not known.

    A bound method's receiver comes after them.
    """

    def register(function: F) -> F:
        STARRED.update(dict.fromkeys(originals, function))
        return function

    return register


def methods_of[C](*kinds: type) -> Callable[[C], C]:
    def register(holder: C) -> C:
        for name, method in vars(holder).items():
            if is_prelude(method) and not name.startswith("__annotate"):
                METHODS.update({(kind, name): method for kind in kinds})
        return holder

    return register


def primitive(function: Callable[..., Any]) -> Any:
    """A function that is called while compiling, with shapes for arguments, and emits code."""
    PRIMITIVES.add(function)
    return function
