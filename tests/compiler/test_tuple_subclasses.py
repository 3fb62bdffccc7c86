"""Tuples of the user's own classes."""

from collections import namedtuple
from itertools import product

import pytest
from harness import check_value

import ferryman

PAIRS = list(product(range(-3000, 3000, 499), repeat=2))


class Vector(tuple):
    def __add__(self, other):
        return Vector(a + b for a, b in zip(self, other, strict=True))


class Spot(tuple):
    def __new__(cls, x, y):
        return super().__new__(cls, (x, y))

    x = property(lambda self: self[0])


class Span(namedtuple("Span", "low high", defaults=[7])):
    def __new__(cls, a, b=None):
        return super().__new__(cls, a) if b is None else super().__new__(cls, min(a, b), max(a, b))


class Tagged(namedtuple("Tagged", "n")):
    def __init__(self, n):
        self.double = 2 * n


def test_they_are_made_as_python_makes_them():
    check_value(lambda v: v + Vector([1, 2]), [Vector(pair) for pair in PAIRS])
    check_value(lambda spot: Spot(spot[1], spot.x), [Spot(*pair) for pair in PAIRS])
    check_value(lambda pair: (Span(*pair), Span(pair[0]), tuple.__new__(Spot, pair)), PAIRS)


def test_replace_and_make_do_not_call_new():
    check_value(lambda pair: (Span._make(pair), Span(*pair)._replace(low=9999)), PAIRS)


def test_attributes_beside_the_items_are_not_lost():
    problem = ferryman.Problem(
        start=Tagged(1), neighbors=lambda t: [Tagged(t.n + 1)] * (t.double < 400_000)
    )
    assert ferryman.explore(problem).states == 200_000
    with pytest.raises(ferryman.NotCompilable, match="more than its items"):
        ferryman.explore(problem, engine="native")
