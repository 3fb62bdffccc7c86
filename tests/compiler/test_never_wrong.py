"""Where compiled code cannot be sure, it escapes or refuses. It never gives another answer."""

import copy
import enum
import itertools
from collections import defaultdict
from dataclasses import dataclass, field

import pytest
from harness import escapes_of

import ferryman
from ferryman.compiler.fingerprint import fingerprint
from ferryman.compiler.layouts import Misfit, infer_layout

PAIRS = list(itertools.product(range(-8, 9), repeat=2))
ROW = [1, 2]
LINKS = defaultdict(list, {0: [1]})


class Tally:
    def __init__(self, count):
        self.count = count

    def bump(self):
        self.count += 1


def first_member(pair):
    for member in {*pair, 8}:
        return [member]


def stops_part_way(pair):
    for member in {*pair, 8}:
        yield member
        if member == 8:
            return


def joins_digits(pair):
    number = 0
    for member in set(pair):
        number = number * 10 + member
    yield number


def lists_a_set(pair):
    yield tuple({*pair, 8})


def breaks_ties(pair):
    yield max({*pair, 8}, key=lambda n: n % 2)


def skips_an_error(pair):
    yield any(1 // n for n in {*pair, 1})


def shrinks_while_looping(pair):
    members = set(pair)
    for member in members:
        members.discard(member)
    yield len(members)


def sorts_sets(pair):
    yield tuple(sorted([frozenset({pair[0], 1}), frozenset({pair[1]}), frozenset({1})]))


def changes_through_an_alias(pair):
    own = Tally(pair[0])
    either = own if pair[1] > 0 else Tally(0)
    either.bump()
    yield own.count


def copies_a_shared_row(pair):
    grid = copy.deepcopy([ROW, ROW])
    grid[0][0] = pair[0]
    yield grid[1][0]


def reverses_then_grows(pair):
    items = list(pair)
    backwards = reversed(items)
    items.append(4)
    yield tuple(backwards), tuple(reversed(dict.fromkeys(pair)))


def overflows_in_a_loop(pair):
    number = pair[0]
    while 0 < abs(number) < 2**70:
        number *= 3
    yield number


def catches_the_wrong_error(pair):
    try:
        yield max(list(range(*pair)))
    except IndexError:
        yield 0


def zips_lazily(pair):
    items = [*pair, 1, 2]
    yield tuple(zip((0,), (items.pop() for _ in range(3)), strict=False)), tuple(items)


def reads_what_it_gathers(pair):
    gathered = {0}
    for n in {*pair, 8}:
        gathered |= {m + n for m in gathered if m % 2 == 0}
    yield frozenset(gathered)


def sets_an_attribute_sometimes(pair):
    tally = Tally(0)
    if pair[0] > 0:
        tally.extra = 1
    yield getattr(tally, "extra", 5)


def changes_what_an_iterator_reads(pair):
    items = [*pair, 0]
    for left, right in itertools.pairwise(items):
        items[1] += 1
        yield left, right


def searches_bytes(pair):
    yield bytes([abs(pair[0]), 1]) in bytes([2, 1, abs(pair[1]), 1]), pair[0] in b"\x01"


@pytest.mark.parametrize(
    "function",
    [
        *(first_member, stops_part_way, joins_digits, lists_a_set, breaks_ties, skips_an_error),
        *(reverses_then_grows, overflows_in_a_loop, catches_the_wrong_error, searches_bytes),
        *(shrinks_while_looping, zips_lazily, reads_what_it_gathers),
    ],
)
def test_agrees_or_escapes(function):
    for obstacle in escapes_of(function, PAIRS):
        assert obstacle.reason


@pytest.mark.parametrize(
    "function",
    [
        *(sorts_sets, changes_through_an_alias, copies_a_shared_row),
        *(changes_what_an_iterator_reads, sets_an_attribute_sometimes),
    ],
)
def test_is_refused_where_every_state_would_escape(function):
    with pytest.raises(ferryman.NotCompilable, match=r"test_never_wrong.py, line \d+"):
        escapes_of(function, PAIRS)


def test_which_tuple_a_state_holds_is_not_known():
    with pytest.raises(ferryman.NotCompilable, match="which object"):
        escapes_of(lambda pair: [pair is PAIRS[0]], PAIRS)


def test_a_flag_has_its_own_idea_of_membership():
    lamp = enum.Flag("Lamp", list("ABCDEFGHIJKL"))
    states = [lamp(n) for n in range(2200)]
    assert not escapes_of(lambda lit: [(lamp(0) in lit, lamp(3) in lit)], states)


def test_a_class_that_also_calls_ferryman_is_pure():
    class Counting:
        def neighbors(self, n):
            return [(n + 1) % 50_000, n // 2]

        def census(self):
            return ferryman.explore(
                ferryman.Problem(start=0, neighbors=self.neighbors), engine="native"
            )

    assert Counting().census().states == 50_000


def appends_outside(pair):
    if pair == (99, 0):
        return
    if pair[0] * pair[1] == 37:
        ROW.append(0)
    yield pair


def assigns_a_global(pair):
    global ROW
    if pair[0] * pair[1] == 37:
        ROW = []
    yield pair


def watches_a_defaultdict(pair):
    yield len(LINKS[pair[0] * 1000]), pair[1] in LINKS


@pytest.mark.parametrize("function", [appends_outside, assigns_a_global, watches_a_defaultdict])
def test_a_write_to_the_outside_is_refused_even_on_a_branch_never_taken(function):
    with pytest.raises(ferryman.NotCompilable, match=r"outside|defaultdict") as refusal:
        escapes_of(function, PAIRS[:150])
    assert function.__code__.co_firstlineno < refusal.value.line


@dataclass(frozen=True)
class Noted:
    place: int
    note: int = field(compare=False)


class Rounded:
    def __init__(self, place):
        self.place = place

    def __eq__(self, other):
        return self.place // 2 == other.place // 2


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        ([Noted(1, 2)], "__eq__"),
        ([Rounded(1)], "__eq__"),
        ([(1, 0), (True, 1)], "mixes bool and int"),
        ([0, 0.0], "mixes float and int"),
        ([float("nan")], "NaN"),
        ([[[0, 0]] * 2], "one list in two places"),
    ],
)
def test_states_whose_equality_is_not_their_bits_have_no_layout(samples, cause):
    with pytest.raises(ferryman.NotCompilable, match=cause):
        infer_layout(samples)


def test_a_layout_finds_by_equality_but_encodes_only_its_own_types():
    layout = infer_layout(PAIRS)
    assert layout.find((1.0, True)) == layout.encode((1, 1))
    assert layout.find((1.5, 0)) == layout.find("ab") == -1
    with pytest.raises(Misfit):
        layout.encode((1, True))


def test_a_fingerprint_follows_whatever_a_function_can_read():
    def reader(settings):
        return lambda state: settings["sizes"][state].count

    settings = {"sizes": [Tally(1)]}
    before = fingerprint(reader(settings))
    assert before == fingerprint(reader(copy.deepcopy(settings)))
    settings["sizes"][0].bump()
    assert before != fingerprint(reader(settings))
