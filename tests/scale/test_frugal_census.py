"""The two-bit census and the last-layers census, brought on early by lowering their thresholds."""

import math
import random
from collections import Counter

import pytest
from scale_problems import PANCAKE_LAYERS, check_census, hashed_pancakes, pancakes

from ferryman import LimitReached, Problem, ProblemError, explore
from ferryman.api import exploring
from ferryman.compiler.layouts import Field
from ferryman.engines.scale import census, window
from ferryman.engines.scale.two_bit import TwoBitCensus
from ferryman.stores import indexes, packed


@pytest.fixture
def chosen(monkeypatch):
    """The searches that `frugal_census` has picked."""
    picks, choose = [], census.frugal_census
    monkeypatch.setattr(exploring, "LARGE", 20)
    monkeypatch.setattr(window, "ROOMY", 1024)
    monkeypatch.setattr(indexes, "CHEAP_ENOUGH", 1 << 12)
    monkeypatch.setitem(packed.FIRST_SLOT_BITS, False, 8)
    monkeypatch.setattr(census, "frugal_census", lambda *a: picks.append(choose(*a)) or picks[-1])
    return picks


def swaps(start):
    def neighbors(row):
        for i in range(len(start) - 1):
            yield (*row[:i], row[i + 1], row[i], *row[i + 2 :])

    return Problem(start=start, neighbors=neighbors)


def test_pancakes_in_two_bits_have_the_published_layers_on_any_threads(chosen):
    one, two = (explore(pancakes(9), engine="native", threads=threads) for threads in (1, 2))
    assert [type(search) for search in chosen] == [TwoBitCensus] * 2
    assert one.layers == two.layers == PANCAKE_LAYERS[9]
    assert one.transitions == two.transitions == 8 * math.factorial(9)
    assert one.farthest == two.farthest


def scrambler(n):
    return [] if n % 13 == 12 else [(5 * n + 1) % 65_521, (n * n + 3) % 65_521, n // 3]


@pytest.mark.parametrize(
    "problem",
    [swaps((0, 0, 1, 1, 2, 2, 3, 3, 4)), Problem(start=0, neighbors=scrambler)],
    ids=["repeats", "one-way moves and dead ends"],
)
def test_two_bits_agree_with_a_plain_search(chosen, problem):
    check_census(explore(problem, engine="native"), problem)
    assert isinstance(chosen[-1], TwoBitCensus)


def test_two_bits_keep_to_the_limits(chosen):
    assert explore(pancakes(9), engine="native", max_depth=10).radius == 10
    for limit in {"max_depth": 9}, {"max_states": 300_000}:
        with pytest.raises(LimitReached, match=next(iter(limit))):
            explore(pancakes(9), engine="native", **limit)
    assert {type(search) for search in chosen} == {TwoBitCensus}


@pytest.mark.parametrize(("bits", "values", "places"), [(4, 16, 9), (3, 7, 7), (6, 40, 5)])
def test_a_rank_gives_back_its_permutation(bits, values, places):
    shuffle = random.Random(bits).sample
    pool = shuffle(range(1 << bits), values)
    fields = [Field("", bits * n, bits, 1 << bits, "") for n in range(places)]
    index = indexes.Permutation(fields, set(pool), [])
    for _ in range(200):
        code = sum(value << bits * n for n, value in enumerate(shuffle(pool, places)))
        assert index.code_at(index.rank(code)) == code


def torus(side, extra=lambda x, y: ()):
    """Spread out so far that the states must be hashed."""

    def neighbors(place):
        x, y = place[0] >> 20, place[1] >> 20
        near = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1), *extra(x, y)]
        return [(a % side << 20, b % side << 20) for a, b in near]

    return Problem(start=(0, 0), neighbors=neighbors, reversible=True)


def test_reversible_moves_need_only_the_last_layers(chosen):
    result = explore(torus(1000), engine="native")
    steps = Counter(min(x, 1000 - x) for x in range(1000))
    assert result.layers == [
        sum(steps[x] * steps[depth - x] for x in range(depth + 1)) for depth in range(1001)
    ]
    assert result.farthest == [(500 << 20, 500 << 20)]
    assert chosen[-1].inner.seen.limit < result.states
    assert chosen[-1].dropped > result.states // 2


@pytest.mark.parametrize("reversible", [False, True])
def test_a_window_gives_the_same_census_as_a_whole_log(chosen, reversible):
    problem = hashed_pancakes(8, reversible=reversible)
    result = explore(problem, engine="native")
    assert isinstance(chosen[-1], window.Window)
    assert result.layers == PANCAKE_LAYERS[8]
    assert result.farthest == explore(problem, engine="python").farthest


def test_one_move_with_no_way_back_is_caught(chosen):
    problem = torus(1000, lambda x, y: [(3, 3)] if (x, y) == (450, 450) else [])
    with pytest.raises(ProblemError, match="reversible=True is not true"):
        explore(problem, engine="native")
