"""The states that generated programs run on, and the lines that take each kind apart."""

from itertools import combinations, combinations_with_replacement, permutations, product
from typing import NamedTuple

from program_library import Box, Colour, Heading, Point, Tally


class Shape(NamedTuple):
    states: list
    opening: str  # always binds the integers `a` and `b`
    names: dict  # what else it binds, and the kind of each


def pairs(values):
    return Shape(list(product(values, repeat=2)), "a, b = state", {})


def sized(states, kind, a, b):
    return Shape(states, f"a, b = {a}, {b}", {"state": kind})


SMALL = list(product((-7, -2, -1, 0, 1, 2, 3, 8), repeat=2))
ROWS = list(permutations((-2, 0, 1, 3, 4)))[::3]
RAGGED = list(dict.fromkeys(row[:size] for row in ROWS[::3] for size in range(6)))
TEXTS = ["".join(text) for size in range(5) for text in product("ab.", repeat=size)][::2]
CODES = ["".join(text) for text in product("aB1 ", repeat=4)][::5]
SETS = [frozenset(c) for size in range(4) for c in combinations((-1, 0, 1, 2, 8, 9, 16), size)]
LONG = [tuple((i * k + k * k) % 7 for i in range(30)) for k in range(7)]
PILES = [
    (row[:a], row[a:b], row[b:c], row[c:])
    for k, (a, b, c) in enumerate(combinations_with_replacement(range(0, 10, 3), 3))
    for row in [tuple((n * 2 + k) % 9 for n in range(9))]
] * 2

SHAPES = [
    Shape(SMALL, "a, b = state", {}),
    pairs(range(8)),
    pairs((-300, -129, -128, 0, 127, 128, 255, 256)),
    pairs((-(2**31), -1, 0, 3, 2**31 - 1, 2**31, 2**32)),
    pairs((-(2**63), -(2**62), -1, 0, 2, 2**53 + 1, 2**63 - 1)),
    pairs((0, 1, 5, 2**63, 2**64 - 1)),
    pairs((-(3**50), -(2**64), -3, 0, 1, 2**64, 2**127)),
    sized([3**k % 2**90 for k in range(0, 120, 3)], "int", "state >> 70", "state & 15"),
    sized(ROWS, "tuple", "state[0]", "state[-1]"),
    sized(RAGGED, "tuple", "len(state)", "sum(state)"),
    sized(LONG, "tuple", "state[1]", "state[2]"),
    sized(TEXTS, "str", "len(state)", "state.find('b')"),
    sized(CODES, "str", "state.count('a')", "ord(state[0]) - 50"),
    sized([text.encode() for text in TEXTS], "bytes", "len(state)", "sum(state) % 7"),
    sized(SETS, "frozenset", "len(state)", "sum(state)"),
    sized([Point(*pair) for pair in SMALL], "point", "state.x", "state.y"),
    sized([Box(sum(row), row) for row in RAGGED], "box", "state.size", "len(state.items)"),
    sized([complex(*pair) for pair in SMALL], "complex", "int(state.real)", "int(state.imag)"),
    Shape([Tally(*pair) for pair in SMALL], "a, b = state.count, state.step", {}),
    Shape([(a, b, a / 4 + b / 10) for a, b in SMALL], "a, b, f = state", {"f": "float"}),
    Shape(
        [(a, b, Colour(a % 3), b if (a + b) % 3 else None, a < b) for a, b in SMALL],
        "a, b, colour, maybe, flag = state",
        {"colour": "colour", "maybe": "maybe", "flag": "bool"},
    ),
    Shape([(a, Heading(b % 4)) for a, b in SMALL], "a, b = state", {}),
    Shape([(a, b > 0) for a, b in SMALL[::3]], "a, b = state", {}),
    Shape(
        [(row[:2], (row[:3], row[2:], row[1:4])) for row in ROWS],
        "(a, b), rows = state\ngrid = [list(row) for row in rows]",
        {"grid": "grid"},
    ),
    Shape(
        [(row, text, members) for row, text, members in zip(RAGGED, TEXTS, SETS, strict=False)],
        "row, text, members = state\na, b = len(row) - len(text), sum(members)",
        {"row": "tuple", "text": "str", "members": "frozenset"},
    ),
    Shape(
        [(row[: k % 3], row[k % 3 : k % 5], row[k % 5 :]) for k, row in enumerate(ROWS)],
        "left, middle, right = state\na, b = len(left), sum(right)",
        {"left": "tuple", "middle": "tuple", "right": "tuple"},
    ),
    Shape(
        PILES,
        "left, middle, _, right = state\na, b = len(left), sum(right)",
        {"left": "tuple", "middle": "tuple", "right": "tuple"},
    ),
    Shape(
        [frozenset(divmod(n, 3) for n in members) for members in SETS],
        "a, b = min(state, default=(0, 1))",
        {"state": "cells"},
    ),
    Shape(
        [frozenset(divmod(k * 37 + n * 501, 61) for n in range(k % 6)) for k in range(240)],
        "a, b = min(state, default=(0, 1))",
        {"state": "cells"},
    ),
]
