"""What generated programs import: constants, classes and helpers such as users write."""

import enum
import functools
from collections import namedtuple
from dataclasses import dataclass
from typing import NamedTuple

PRIMES = (2, 3, 5, 7, 11, 13, 17)
RAMP = [n * n - 40 for n in range(50)]
MAZE = ["#.ab", ".#c.", "A..1"]
HEIGHTS = [[3, -1, 4], [1, 5, -9], [2, 6, 2**70]]
PRICES = {n: n * 3 - 4 for n in range(-8, 9) if n % 4}
SCORES = {"a": 1, "b": -3, "": 0, "ab": 2**40}
EDGES = {n: [n + 1, n - 2, 0][: n % 4] for n in range(7)}
WALLS = {(x, y) for x in range(-3, 4) for y in range(-3, 4) if (x + 2 * y) % 3}
ODD = frozenset(range(-9, 10, 2))
EQUALS = {1: 10, 2.0: 20, False: 30, 3 + 0j: 40, 2.5: 50, None: 60, "a": 70, (1, 2): 80}

Span = namedtuple("Span", "low high", defaults=[9])


class Colour(enum.Enum):
    RED = 0
    GREEN = 1
    BLUE = 2

    def following(self):
        return Colour((self.value + 1) % 3)


class Heading(enum.IntEnum):
    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3


class Point(NamedTuple):
    x: int
    y: int = 0

    @property
    def norm(self):
        return abs(self.x) + abs(self.y)


@dataclass(frozen=True, order=True)
class Box:
    size: int
    items: tuple = ()

    def __add__(self, other):
        return Box(self.size + other.size, other.items)

    def weight(self, scale=2):
        return self.size * scale + sum(self.items)


class Tally:
    """Mutable, and equal by all its fields."""

    def __init__(self, count, step=1):
        self.count = count
        self.step = step

    def __eq__(self, other):
        return isinstance(other, Tally) and (self.count, self.step) == (other.count, other.step)

    def __hash__(self):
        return hash((self.count, self.step))

    def __repr__(self):
        return f"Tally({self.count}, {self.step})"

    def bump(self):
        self.count += self.step
        return self.count


@dataclass
class Bag:
    items: list
    tally: Tally

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        return self.items[index]

    def add(self, item):
        if len(self) < 8:
            self.items.append(item)
        self.tally.bump()
        return self


class Residue:
    """Equal by less than its fields."""

    def __init__(self, number):
        self.number = number

    def __eq__(self, other):
        return isinstance(other, Residue) and (self.number - other.number) % 3 == 0

    def __hash__(self):
        return self.number % 3

    def __bool__(self):
        return self.number % 3 != 0


def clamp(n, low=-5, *, high=5):
    return max(low, min(n, high))


def total(*numbers, **named):
    return sum(numbers) - sum(named.values())


def digit_sum(n):
    return n if n < 10 else n % 10 + digit_sum(n // 10)


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@functools.cache
def divisors(n):
    return frozenset(d for d in range(1, n + 1) if n % d == 0)


def first_above(numbers, floor):
    for number in numbers:
        if number > floor:
            return number
    return None


def until(numbers, stop):
    for number in numbers:
        if number == stop:
            return
        yield number
    yield stop


def subsets(items):
    if not items:
        yield ()
        return
    for rest in subsets(items[1:]):
        yield rest
        yield (items[0], *rest)


def adder(amount):
    return lambda n: n + amount


def swap_ends(items):
    items[0], items[-1] = items[-1], items[0]
    return items
