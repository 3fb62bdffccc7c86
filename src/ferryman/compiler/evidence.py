"""What sample values, in the order met, suggest about those still to come."""

from collections.abc import Sequence
from typing import Any

FEW_SYMBOLS = 64
SELDOM = 50  # once in so many samples
MOST_PARTS = 4096


def is_growing(sizes: Sequence[int]) -> bool:
    """A true bound is met early and often."""
    most = max(sizes)
    return most > max(sizes[: (len(sizes) + 1) // 2]) or sizes.count(most) * SELDOM < len(sizes)


def keep_coming(things: Sequence[Any]) -> bool:
    """Whether the later half has any that the earlier half lacks."""
    return len(set(things[: len(things) // 2])) < len(set(things))


def are_symbols(texts: Sequence[str], generosity: int) -> bool:
    """Names recur; strings that are boards or codes keep being new."""
    distinct = set(texts)
    settled = not keep_coming(texts)
    # A few names that turn up late are still names, unless that keeps happening.
    settled |= 0 < generosity < 3 and SELDOM * len(distinct) <= len(texts)
    recur = settled and len(distinct) <= 4 * FEW_SYMBOLS and 8 * len(distinct) <= len(texts)
    return recur or all(len(text) == 1 for text in distinct)


def are_only_items(tuples: Sequence[Any]) -> bool:
    """Whether tuples of one type can be taken apart and rebuilt as plain ones can."""
    kind = type(tuples[0])
    readers = "__len__", "__iter__", "__getitem__"
    if any(getattr(kind, name) is not getattr(tuple, name) for name in readers):
        return False
    is_structseq = hasattr(kind, "n_sequence_fields")
    return not is_structseq and not (kind.__dictoffset__ and any(map(vars, tuples)))


def outline(thing: Any) -> Any:
    if type(thing) is tuple:
        return tuple(set(map(type, thing)) - {type(None)})
    return type(thing)


def are_alike(columns: Sequence[Sequence[Any]]) -> bool:
    """Whether the places of a tuple hold one sort of thing, apart from None and empty tuples."""
    outlines = {outline(t) for column in columns for t in (*column[:4], *column[-4:])}
    if len(outlines - {type(None), ()}) > 1:
        return False
    fixed = [{len(t) for t in column if type(t) is tuple} for column in columns]
    return any(len(sizes) != 1 for sizes in fixed) or all(sizes == fixed[0] for sizes in fixed)


def holds_a_list_twice(state: Any) -> bool:
    pending, seen = [state], set()
    for thing in pending:
        if type(thing) is list:
            if id(thing) in seen:
                return True
            seen.add(id(thing))
        if isinstance(thing, list | tuple | dict) and len(pending) < MOST_PARTS:
            pending += thing.values() if isinstance(thing, dict) else thing
    return False
