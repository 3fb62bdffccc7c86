"""Each construct compiles, gives CPython's results, and escapes only where CPython raises."""
# ruff: noqa: RUF005, RUF007, B905, UP031, SIM300

import bisect
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
from collections import ChainMap, Counter, UserDict, defaultdict, deque, namedtuple
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from types import MappingProxyType
from typing import NamedTuple

import numpy
import pytest
from harness import check, check_value, escapes_of

from ferryman.compiler.layouts import infer_layout

INTEGERS = [*range(-20, 21)]
PAIRS = list(itertools.product(range(-6, 7), repeat=2))
HUGE = [(a * 3**45 + 7, b * 5**20 + b) for a, b in PAIRS]
WORDS = [(a * 2**60 + 5, b * 2**59 - 1) for a, b in PAIRS]
ROWS = list(itertools.permutations(range(5)))
RAGGED = [row[:size] for row in ROWS[::3] for size in range(6)]
LONG = [tuple((i * k + k * k) % 7 for i in range(40)) for k in range(30)]
TEXTS = ["".join(t) for size in range(6) for t in itertools.product("ab.", repeat=size)]
CODES = ["".join(t) for t in itertools.product("0159", repeat=4)]
SETS = [frozenset(c) for size in range(4) for c in itertools.combinations(range(7), size)]
CELLS = [frozenset((n // 3, n % 3) for n in members) for members in SETS]
GRIDS = [(row[:3], row[2:], row[1:4]) for row in ROWS]

TABLE = {(x, y): x * y for x, y in PAIRS if (x + y) % 3}
STOCK = Counter({1: 1, 2: 3, 4: -1})
SPARSE = {n**7: str(n) for n in INTEGERS}
GRAPH = defaultdict(list, {n: [n + 1, n * 2][: n % 3] for n in range(9)})
WEIGHTS = {n: {n + 1: 2.5, n - 1: 1} for n in INTEGERS}
MAZE = ["#..#", ".#..", "..."]
DICTIONARY = {text for text in TEXTS if len(text) % 2}


class Colour(enum.Enum):
    RED = "r"
    GREEN = "g"
    BLUE = "b"

    def following(self):
        members = list(Colour)
        return members[(members.index(self) + 1) % 3]


class Keys(enum.IntFlag):
    A = 1
    B = 2
    C = 4


class Point(NamedTuple):
    x: int
    y: int = 0

    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)


Pair = namedtuple("Pair", "left right")


@dataclass(frozen=True, order=True, slots=True)
class Robot:
    place: Point
    load: int | None = None

    @property
    def loaded(self):
        return self.load is not None


class Base:
    def __init__(self, a):
        self.a = a

    def size(self):
        return abs(self.a)


class Plain(Base):
    def __init__(self, a, b):
        super().__init__(a)
        self.__b = b

    def size(self):
        return super().size() + self.__b

    def __eq__(self, other):
        return self is other or (isinstance(other, Plain) and vars(self) == vars(other))

    def __hash__(self):
        return hash(self.a)


ROBOTS = [Robot(Point(x, y), None if x < 0 else y) for x, y in PAIRS]


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def common_divisor(a, b):
    return a if b == 0 else common_divisor(b, a % b)


def scaled(n, by=2, *more, shift=0, **others):
    return n * by + shift + sum(more) + len(others)


def each(*functions):
    return pytest.mark.parametrize(
        "function", functions, ids=lambda f: f"line{f.__code__.co_firstlineno}"
    )


@pytest.mark.parametrize("states", [PAIRS, HUGE, WORDS], ids=["small", "huge", "words"])
def test_integer_operators(states):
    def results(pair):
        a, b = pair
        yield a + b, a - b, a * b, a & b, a | b, a ^ b, ~a, -a, abs(b)
        yield a >> 3, a << 2, a % 8, a // 8, a % 7, a // 7, a % -7, a // -7, a**2
        yield int(a < b), int(a >= b), a.bit_length(), b.bit_count(), min(a, b), max(a, b), 0, 0, 0

    check(results, states)
    check_value(lambda pair: divmod(*pair), states)
    check_value(lambda pair: (*divmod(abs(pair[0]), 10**19), *divmod(abs(pair[0]), 10)), states)


@each(
    lambda p: p[0] << p[1],
    lambda p: p[0] >> p[1] * 20,
    lambda p: p[0] ** abs(p[1]) + 2 ** abs(p[0]) + pow(p[0], 5, 11),
    lambda p: (p[0] / p[1], p[0] * 0.1 // 0.3, p[0] * 1.5 % -2.0),
    lambda p: (round(p[0] / 2), int(p[0] / 4), math.floor(p[1] / 4), math.ceil(p[1] / 4)),
    lambda p: (math.sqrt(p[0] * 1000), math.hypot(*p), math.isqrt(p[0] * 10**9)),
    lambda p: (math.hypot(p[0] / 7, p[1] * 1.3), math.dist((0.1, *p), (p[1], 2.7, 1e9))),
    lambda p: (round(p[0] / 8 + p[1] * 0.05, 2), round(p[0] * 0.15, 1), round(p[1] / 2, 0)),
    lambda p: (math.gcd(p[0] * 1000, p[1] * 600), math.comb(p[0], 2), math.prod(p)),
    lambda p: sum([p[0] * 0.1, 0.2, p[1], 0.3]),
    lambda p: (p[0] and p[1], p[0] or p[1], not p[0], -3 < p[0] <= p[1] < 5),
    lambda p: (complex(*p) * 1j + 2, abs(complex(*p)), (complex(*p) + 1).real),
    lambda p: (TABLE[p], TABLE.get(p[::-1], -1), p in TABLE),
    lambda p: (SPARSE.get(p[0] ** 7 + p[1] // 6), p[0] ** 7 in SPARSE),
    lambda p: MAZE[p[0]][p[1]],
    lambda p: (p[0] in range(-4, p[1], 2), len(range(*p)), tuple(range(p[0], p[1], -2))),
    lambda p: common_divisor(abs(p[0]), abs(p[1])),
    lambda p: scaled(p[0], 3, 4, 5, shift=p[1], other=1) + scaled(*p),
    lambda p: functools.partial(scaled, by=p[1])(p[0]),
    lambda p: f"{p[0]}:{p[1]:+03d}",
    lambda p: "%d/%d" % p + f"{p[0]}" + str(p[0] * 100_000),
    lambda p: [operator.add, operator.mul, min][p[0] % 3](*p),
    lambda p: (Point(*p) + Point(1))._replace(y=p[0]),
    lambda p: Pair._make(p).right + Pair(right=1, left=p[0])[0],
    lambda p: (Plain(*p).size(), Plain(*p) == Plain(1, 2), f"{p[0] * 1001:04d}"),
    lambda p: {p[0]: 1, p[1]: 2, 0: 3}[p[0]],
    lambda p: {"x": p[0], "y": p[1]}["xy"[p[0] % 2]],
    lambda p: next((n for n in range(*p) if n % 5 == 0), None),
    lambda p: max((n for n in range(*p) if n % 2), default=None),
    lambda p: len({p[0] * 10**6, p[1] * 10**6, 0} | {1}),
)
def test_pairs(function):
    check_value(function, PAIRS)


@each(
    lambda n: fibonacci(n + 20),
    lambda n: tuple(GRAPH[n]),
    lambda n: sum(k * cost for k, cost in WEIGHTS[n].items()) + 0.0,
    lambda n: list(Colour)[n % 3].following().value,
    lambda n: Keys(n % 8) | Keys.B,
    lambda n: Keys.A in Keys(n % 8),
    lambda n: chr(n + 100) + bin(n * 1000),
    lambda n: (0,) * n + (1,),
    lambda n: tuple(itertools.islice(itertools.count(n), 1, 6, 2)),
    lambda n: bisect.bisect(INTEGERS[::3], n),
)
def test_integers(function):
    check_value(function, INTEGERS)


def restocked(items):
    stock = alias = STOCK.copy()
    stock += Counter(items)
    stock -= Counter([2, 3])
    stock |= Counter([7])
    stock &= Counter([*items, 1, 2, 7])
    return alias


@pytest.mark.parametrize("states", [ROWS, RAGGED, LONG], ids=["fixed", "ragged", "long"])
@each(
    lambda t: (t[t[0]], t[-t[1]], t[::-1], t[t[0] : t[1]], t[-t[2] :], t[::2], t[t[0] :: -2]),
    lambda t: t[: t[0]][::-1] + (9,) + t[t[0] :],
    lambda t: (t.index(3), t.count(1), 4 in t, 9 in t, t[0] in t[1:]),
    lambda t: (t == t[::-1], t < t[::-1], t[:2] >= (2, 2), t != (0, 1, 2)),
    lambda t: (tuple(sorted(t)), tuple(sorted(t, key=lambda n: n % 3, reverse=True))),
    lambda t: (min(t), max(t, key=lambda n: -n % 4), sum(t), any(t), all(t)),
    lambda t: tuple(a - b for a, b in zip(t, t[1:])) + tuple(i * n for i, n in enumerate(t, 1)),
    lambda t: tuple(map(abs, filter(None, reversed(t)))),
    lambda t: (*t[2:], t[0], *t[:1]),
    lambda t: sum(a * b for a, b in itertools.combinations(t, 2)),
    lambda t: tuple(itertools.accumulate(t)) + tuple(b - a for a, b in itertools.pairwise(t)),
    lambda t: tuple(len(list(run)) for _, run in itertools.groupby(t, key=lambda n: n % 2)),
    lambda t: functools.reduce(operator.xor, itertools.chain(t, [7])),
    lambda t: (frozenset(t), len(set(t[:3]) & {1, 2}), Counter(t)[1]),
    lambda t: bytes(t)[1:],
    lambda t: tuple(zip(t, itertools.count(5), t[1:])) + tuple(zip(reversed(t), t, "abc")),
    lambda t: tuple((Counter(t) - Counter({1: 1, 2: 5})).most_common(2)),
    lambda t: tuple((Counter(t) | STOCK).items()) + tuple((STOCK & Counter(t)).items()),
    lambda t: (STOCK <= Counter(t), STOCK > Counter(t), Counter(t, spare=2)["spare"]),
    lambda t: tuple(restocked(t).items()),
    lambda t: frozenset().union(*[(n, n + 3) for n in t if n != 2]),
    lambda t: len({9}.union(*({n // 2} for n in set(t)))),
    lambda t: functools.reduce(lambda x, f: f(x), (str, reversed, "".join, int), sum(t) * 97),
    lambda t: tuple(zip(*[(n, n + 1) for n in t if n < 3])),
    lambda t: Point(*t[: t[0]]) if t[0] == 2 < len(t) else Point(0),
)
def test_tuples(function, states):
    check_value(function, states)


@each(
    lambda s: (s[::-1], s[1:] + s[:1], s * 2, s[-1]),
    lambda s: (s.find("ab"), s.rfind("."), s.count("a"), s.index("."), "b." in s, s.find("a", 2)),
    lambda s: (s.replace(".", "b"), s.replace("ab", "x"), s.replace("a", "", 1)),
    lambda s: (s.startswith("ab"), s.endswith((".", "bb")), s.strip("."), s.upper(), s.isalpha()),
    lambda s: tuple(s.split(".")),
    lambda s: "-".join(sorted(s)),
    lambda s: f"{s[1:]}x{s[:1]}",
    lambda s: (s in DICTIONARY, s < "b", s == "ab", s.ljust(4, "#")),
    lambda s: sum(ord(c) for c in s),
)
def test_strings(function):
    check_value(function, TEXTS)


def test_digits():
    check_value(lambda s: str(int(s[::-1]) + 1).zfill(5) + str((int(s[0]) + 1) % 10), CODES)


@each(
    lambda s: (s | {8}, s - {1, 9}, s & {2, 3, 4, 5, 6}, s ^ {0}),
    lambda s: (s <= {0, 1, 2}, s > {1}, s == frozenset({1, 2}), s.isdisjoint([3, 4]), len(s)),
    lambda s: (min(s), sum(s), tuple(sorted(s)), any(n > 4 for n in s)),
    lambda s: frozenset(n * 2 for n in s if n + 1 not in s),
    lambda s: frozenset(k for k, n in Counter(n // 2 for n in s).items() if n == 2),
    lambda s: ({n: n * n for n in s}.get(3), set(s & {4}).pop(), next(iter(s & {4}))),
    lambda s: s.union([len(s)], {9}).difference(range(2)),
    lambda s: frozenset(n * 10**7 + sum(s) for n in s) == frozenset({10**7 + 1}),
)
def test_sets(function):
    check_value(function, SETS)


def test_successors_may_come_from_a_set_in_any_order():
    def pushes(cells):
        found = []
        for x, y in cells:
            if (x + 1, y) not in cells:
                found.append(cells - {(x, y)} | {(x + 1, y)})
        return found

    check(pushes, CELLS)
    check(lambda s: [s.difference(pair) for pair in itertools.combinations(s, 2)], SETS)
    check(lambda s: itertools.permutations(s, 2), SETS)


@each(
    lambda r: dataclasses.replace(r, load=r.place.x if r.loaded else None),
    lambda r: r.load + 1,
    lambda r: (r == Robot(Point(1, 1), 1), r in ROBOTS[::2], isinstance(r.load, int)),
    lambda r: Robot(r.place, 0) < Robot(Point(2), 3),
    lambda r: copy.replace(r, place=Point(r.load or 0)),
)
def test_dataclasses(function):
    check_value(function, ROBOTS)


def aliases(row):
    a = list(row)
    b = a if row[0] % 2 else a[:]
    b[row[1]] = 9
    grid = [[0, 0]] * 2 + [[1, 1]]
    grid[row[0] % 3][row[1] % 2] += 5
    return tuple(a), tuple(map(tuple, grid))


def list_methods(row):
    items = list(row)
    items.insert(row[0], 7)
    items.remove(row[1])
    last, first = items.pop(), items.pop(0)
    items += [first]
    items.reverse()
    items[1:3] = [last]
    del items[row[2] % 2]
    return tuple(items)


def stacks(row):
    piles = [[] for _ in range(row[0] + 1)]
    for n in row:
        piles[n % len(piles)].append(n)
    piles[-1].append(piles[0].pop())
    return tuple(tuple(pile) for pile in piles)


def flood(row):
    seen, queue, steps = {row[0]}, deque([row[0]]), {row[0]: 0}
    while queue:
        here = queue.popleft()
        for there in (row[here], (here + 2) % 5):
            if there not in seen:
                seen.add(there)
                steps[there] = steps[here] + 1
                queue.append(there)
    return tuple(steps.items())


def wide_flood(row):
    walls = {(n, 2 * n) for n in row[:3]}
    steps, seen, queue = {(9, 9): 0}, {(9, 9)}, deque([(9, 9)])
    while queue and len(steps) < 300:
        x, y = here = queue.popleft()
        for there in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if there not in walls and there not in seen:
                seen.add(there)
                steps[there] = steps[here] + 1
                queue.append(there)
        if x == row[0] + 5:
            del steps[here]
    return sum(steps.values()), steps.get((row[1], 9)), len(seen)


def heap_order(row):
    heap = [(n % 2, n) for n in row]
    heapq.heapify(heap)
    heapq.heappush(heap, (0, row[0]))
    return heapq.heappop(heap), tuple(heap)


def loop_else(row):
    total = 0
    for n in row:
        while n:
            n -= 1
            if n == row[0]:
                break
            total += n
        else:
            continue
        if total > 6:
            break
    else:
        total = -total
    return total


def matching(row):
    match row[: row[0]]:
        case []:
            return 0
        case [1 | 2 as n]:
            return n
        case [_, second, *rest] if second > 1:
            return second * 10 + len(rest)
    match Robot(Point(*row[:2]), row[2] or None):
        case Robot(Point(x, 0), None):
            return -x
        case Robot(load=int(load)):
            return -10 * load
    return None


def closures(row):
    count = 0

    def bump(by):
        nonlocal count
        count += by
        return count

    def evens():
        yield from (n for n in row if n % 2 == 0)
        if row[0]:
            return
        yield 7

    first, *middle, last = [bump(n) for n in evens()]
    return first, len(middle), last, count


def dictionaries(row):
    groups = defaultdict(list)
    for i, n in enumerate(row):
        groups[n % 3].append(i)
    sizes = {key: len(members) for key, members in groups.items()}
    merged = {**sizes, 9: sizes.pop(0)} | dict.fromkeys(row[:1], 0)
    merged.setdefault(5, 5)
    return tuple(merged), tuple(merged.values()), tuple(groups[1])


def chosen_set(row):
    taken = {row[0]} if row[1] % 2 else {row[2], row[3]}
    taken.add(row[4])
    taken.discard(0)
    return frozenset(taken)


def mutable_instances(row):
    thing = Base(row[0])
    other = copy.copy(thing)
    for n in row:
        if n % 2:
            thing.a += n
    return thing.size(), other.a


def recursive_flood(row):
    seen = set()

    def visit(n):
        if n in seen:
            return 0
        seen.add(n)
        return 1 + visit(row[n]) + visit(n * n % 5)

    return visit(row[0])


def byte_swaps(row):
    cells = bytearray(row)
    cells[row[0]], cells[0] = cells[0], 200 + row[1]
    cells *= 2
    return bytes(cells)


def narrow_words(row):
    """Values with one shape but few bits in common meet after each branch."""
    items = [row[0] - 2, 2, row[1] - 2]
    items[row[2] % 3] = 1
    items[:] = [row[1] - 2, 0, 0]
    items.sort()
    name = MAZE[row[0] % 2] if row[1] % 2 else MAZE[1 + row[0] % 2]
    return tuple(items), name


def partial_match(row):
    found = -1
    match row[:2], row[2]:
        case (found, _), 3:
            pass
    return found


def caught(row):
    try:
        return row[1:].index(0)
    except ValueError:
        return -1


@each(aliases, list_methods, stacks, flood, wide_flood, heap_order, loop_else, matching, closures)
def test_statements(function):
    check_value(function, ROWS)


@each(
    dictionaries,
    chosen_set,
    mutable_instances,
    recursive_flood,
    caught,
    byte_swaps,
    partial_match,
    narrow_words,
)
def test_objects(function):
    check_value(function, ROWS)


def test_dicts_in_states():
    def moved(yard):
        after = {**yard, "b": yard["b"] + yard["a"][-1:]}
        after["a"] = after["a"][:-1]
        return after

    check_value(moved, [{"a": list(row[:n]), "b": list(row[n:])} for row in ROWS for n in (0, 3)])
    check_value(lambda bag: bag - Counter([1, 2]), [Counter(row) for row in RAGGED])


def test_numpy_numbers_equal_pythons():
    grid = numpy.arange(12).reshape(3, 4) % 5
    walls = set(map(tuple, numpy.argwhere(grid == 0)))
    check_value(lambda p: (p in walls, p[0] * 10**6 in {Fraction(0)}, int(grid[p] + 1)), PAIRS)


@pytest.mark.parametrize("dtype", ["int8", "int64", "float32", "bool", "U1"])
def test_elements_of_large_numpy_arrays(dtype):
    grid = (numpy.arange(1100 * 1200).reshape(1100, 1200) % 7).astype(dtype).T
    far = [(a * 240, b * 219) for a, b in PAIRS]
    check_value(lambda p: (str(grid[p]), str(grid[p[0] // 2][p[1]]), str(grid[3, p[1]])), far)


def test_dict_views_are_sets():
    def results(row):
        own, other = dict.fromkeys(row[:2], 1), {row[1]: 1, row[3] % 2: 2}
        keys = own.keys()
        made = keys | other.keys(), keys & {0, 1}, keys - STOCK.keys(), {2, 3} - keys, keys ^ other
        equal = keys == {0, 1}, {0, 2} != keys, keys == other.keys(), own.items() <= other.items()
        return tuple(map(frozenset, made)), equal, keys > {1}, keys.isdisjoint(row[3:])

    check_value(results, ROWS)


class Squares(Mapping):
    def __getitem__(self, key):
        return WEIGHTS[key][key - 1] * key * key

    def __iter__(self):
        return iter(range(3))

    def __len__(self):
        return 3


@pytest.mark.parametrize(
    "table",
    [Squares(), ChainMap({1: 2}, {3: 4}), UserDict({1: 2}), MappingProxyType({1: 2})],
    ids=lambda table: type(table).__name__,
)
def test_other_mappings(table):
    def results(n):
        pairs = tuple((key + n, value) for key, value in table.items())
        return pairs, sum(table.values()), max(table.keys()), table.get(2 * n, -1), 2 * n in table

    check_value(results, INTEGERS)


def test_edits_by_slices_keep_a_long_row_packed():
    def swapped(row):
        i, j = sorted((row[1] + 3 * row[2], 20 + row[3]))
        for _ in range(3):
            row = row[:i] + row[j : j + 1] + row[i + 1 : j] + (row[i],) + row[j + 1 :]
            row = row[: j + 9] + (1, 2) + row[j + 11 :]
        return row

    check_value(swapped, [row for row in LONG if row[1] + 3 * row[2] != 20 + row[3]])


def test_slices_that_overlap_are_still_right():
    def edited(row):
        i, j = row[1] - 2, row[2] * 8
        return [row[:i] + (0,) + row[i + 1 :], row[:j] + row[j + 1 : i] + row[i + 1 :]]

    escapes_of(edited, LONG)


def test_a_loop_may_walk_on_from_a_constant():
    def walked(pair):
        at, word, row = 0j, "", ()
        for turn in range(abs(pair[0]) * 3):
            at += (1, 1j)[turn % 2 == pair[1] % 2]
            word += "ab"[turn % 2]
            row += ((), (1,))[turn % 2]
        return at, word, row

    check_value(walked, PAIRS)


def test_counting_the_ones_in_binary():
    check_value(lambda pair: (bin(pair[0]).count("1"), bin(pair[1] > 0).count("1")), HUGE)
    check_value(lambda n: bin(n or 0.5).count("1"), INTEGERS)


def test_starred_arguments_of_a_method():
    def pushed(row):
        items = [7]
        items.append(*[item for item in row if item < 2 and row[0]] or [0])
        return tuple(items)

    check_value(pushed, RAGGED)


def test_fractions():
    def results(x):
        half = max(x / 2, Fraction(-1, 3))
        return 1 - half * x, abs(x) % 2, x // half, x.denominator, x in (1, 2, 0.5), x == 2, not x

    numbers = [Fraction(a, b) for a, b in PAIRS if b]
    check_value(results, numbers)
    assert infer_layout(numbers).find(0.5) == infer_layout(numbers).encode(Fraction(1, 2))


def test_grids():
    def turned(grid):
        rows = copy.deepcopy([list(row) for row in zip(*grid[::-1])])
        rows[grid[0][0] % 3][grid[0][1] % 3] = 0
        return tuple(tuple(row) for row in rows)

    check_value(turned, GRIDS)


def test_recursive_generators():
    def jumps(row, at, path=()):
        if path:
            yield path
        for to in (row[at], (at + 2) % 5):
            if to not in path:
                yield from jumps(row, to, (*path, to))

    check(lambda row: jumps(row, 0), ROWS)
