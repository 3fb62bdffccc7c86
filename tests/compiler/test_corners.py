"""Corners of the language, where compiled code must still give Python's answer or escape."""

import copy
import itertools
import math
from collections import deque
from contextlib import suppress

import pytest
from harness import escapes_of
from program_library import subsets

import ferryman

PAIRS = list(itertools.product(range(-3, 4), repeat=2))
NANS = [math.nan, 1.0]


def maps_a_number(pair):
    map(abs, pair[0] if pair[1] > 0 else pair)
    yield 1


def zips_a_number(pair):
    zip(pair, pair[0] or pair, strict=False)
    yield 1


def enumerates_a_number(pair):
    enumerate(pair[0] or pair)
    yield 1


def filters_a_number(pair):
    filter(None, pair[0] or pair)
    yield 1


def generates_from_a_number(pair):
    (n for n in pair[0] or pair)
    yield 1


def grows_a_set_under_a_generator(pair):
    members = set(pair)
    doubles = (2 * n for n in members)
    members.add(2)
    yield sum(doubles)


class Sized:
    def __init__(self, size):
        self.size = size

    def __len__(self):
        return self.size


def has_a_negative_length(pair):
    yield len(Sized(pair[0]))


def is_true_with_a_negative_length(pair):
    yield bool(Sized(pair[0]))


def zips_a_late_error(pair):
    count = 0
    try:
        for _ in zip((1 // n for n in (1, pair[0])), (n for n in (1, 2)), strict=False):
            count += 1
    except ZeroDivisionError:
        pass
    yield count


def total(*numbers, last):
    return sum(numbers) * 10 + last


def pops_after_spreading(pair):
    items = list(pair)
    yield total(*items, last=items.pop())


def reads_the_list_being_sorted(pair):
    items = list(pair)
    items.sort(key=lambda n: n * (len(items) - 1))
    yield tuple(items)


def finds_a_nan(pair):
    yield NANS[pair[0] % 2] in NANS


class Never:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return False


def finds_itself(pair):
    own = Never(pair[0])
    yield own in [own]


def grows_a_dict_under_a_map(pair):
    table = dict.fromkeys(pair)
    sizes = map(abs, table)
    table[2] = None
    yield sum(sizes)


@pytest.mark.parametrize(
    "function",
    [
        *(maps_a_number, zips_a_number, enumerates_a_number, filters_a_number),
        *(generates_from_a_number, grows_a_set_under_a_generator, grows_a_dict_under_a_map),
        *(has_a_negative_length, is_true_with_a_negative_length, zips_a_late_error),
        *(reads_the_list_being_sorted, finds_a_nan),
    ],
)
def test_agrees_or_escapes(function):
    assert len(escapes_of(function, PAIRS)) < len(PAIRS)


@pytest.mark.parametrize(
    "compare",
    [
        lambda x, y: x in [y],
        lambda x, y: x in {y},
        lambda x, y: x in {0: y}.values(),
        lambda x, y: (x,) == (y,),
        lambda x, y: {0: x} == {0: y},
        lambda x, y: [x, y].count(x),
        lambda x, y: len({x, y}),
        lambda x, y: len(dict.fromkeys([x, y])),
    ],
)
def test_containers_find_a_nan_by_its_identity(compare):
    def outcomes(pair):
        x = pair[0] * math.inf
        yield compare(x, x if pair[1] else 0.5)

    assert 0 < len(escapes_of(outcomes, PAIRS)) < len(PAIRS)


def test_members_that_differ_only_in_their_inner_types_stay_in_the_interpreter():
    def neighbors(state):
        n, _ = state
        return [(n + 1, frozenset({(n % 2 == 0 or 1, 1), (n % 5, 2)}))] * (n < 80_000)

    problem = ferryman.Problem(start=(0, frozenset()), neighbors=neighbors)
    census = ferryman.explore(problem)
    assert (census.states, census.stats.engine) == (80_001, "python")
    assert "different types" in census.stats.fallback


def test_an_object_is_found_by_its_identity():
    assert len(escapes_of(finds_itself, PAIRS)) == len(PAIRS)


def test_a_lone_starred_list_is_unpacked_after_the_keywords():
    with pytest.raises(ferryman.NotCompilable, match="after working out the keywords"):
        escapes_of(pops_after_spreading, PAIRS)


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_mapping_from_neighbors_is_refused_however_late(engine):
    def neighbors(n):
        return {n + 1: 5} if n == 30_000 else [n + 1] * (n < 40_000)

    with pytest.raises(ferryman.ProblemError, match="edges"):
        ferryman.explore(ferryman.Problem(start=0, neighbors=neighbors), engine=engine)


def swaps_a_member(pair):
    members = {x for x in [0] if pair[1] > 0}
    for _ in members:
        members ^= {*pair}
    yield frozenset(members)


def swaps_a_wide_member(pair):
    members = {pair[0] << 40}
    for member in members:
        members.remove(member)
        members.add(member + 1 if member < (pair[0] << 40) + 3 else member)
    yield frozenset(members)


def renames_a_key(pair):
    table = dict.fromkeys(range(pair[0] % 3 + 1), 0)
    for key in table:
        if key == pair[1]:
            table[key + pair[0] // 3] = table.pop(key)
    yield tuple(table)


def moves_a_key(pair):
    table = {"a": pair[0]}
    for key in table:
        table[key] = table.pop(key)
        yield 1


@pytest.mark.parametrize(
    "function", [swaps_a_member, swaps_a_wide_member, renames_a_key, moves_a_key]
)
def test_a_collection_that_changes_but_keeps_its_size_while_looped_over(function):
    with suppress(ferryman.NotCompilable):
        escapes_of(function, list(itertools.product(range(9), repeat=2)))


DEQUE_CHANGES = [
    lambda queue: queue.appendleft(1) if len(queue) < 5 else None,
    lambda queue: queue.append(queue.pop()),
    lambda queue: (queue.append(queue.pop()), sum(queue)),
    lambda queue: queue.rotate(),
    lambda queue: queue.reverse(),
    lambda queue: queue.clear(),
]


@pytest.mark.parametrize("change", DEQUE_CHANGES)
@pytest.mark.parametrize("wrap", [iter, enumerate, reversed, lambda q: zip(q, "abc", strict=False)])
@pytest.mark.parametrize("make", [deque, lambda pair: deque(range(pair[0] % 4))])
def test_a_deque_that_changes_while_looped_over(change, wrap, make):
    def moves(pair):
        queue = make(pair)
        for _ in wrap(queue):
            if pair[1] > 0:
                change(queue)
        yield tuple(queue)

    with suppress(ferryman.NotCompilable):
        escapes_of(moves, PAIRS)


def test_a_loop_over_a_deque_may_change_others_or_leave():
    def moves(pair):
        queue = deque([pair[0]])
        for _ in range(pair[1] % 4):
            following = deque()
            for item in queue:
                following.extend((item + 1, item - 1))
            queue = following
        for place, item in enumerate(queue):
            queue[place] = item + sum(1 for _ in queue)
        for item in reversed(queue):
            if item == 2:
                queue.remove(item)
                break
        queue.extend(queue)
        yield tuple(queue)

    assert not escapes_of(moves, PAIRS)


def test_a_distance_rounds_its_coordinates_first():
    points = [(2**53 + 1, 2), (2**53 + 3, 1), (5, 2)]
    assert len(escapes_of(lambda p: [math.dist((p[1], 1), (p[0], 0))], points)) <= 2


def test_recursive_generators_do_not_multiply_their_callers_code():
    def moves(pair):
        yield max(subsets((*range(26),)[: pair[0] % 4]), key=sum)

    assert not escapes_of(moves, PAIRS)


ROW, BAG = [1, 2], {"a": 1}
HELD_TWICE = [
    lambda n: [[*range(n % 4), 5]] * 2,
    lambda n: [[5, n]] * (n % 3 + 1),
    lambda n: [ROW] * (n % 3 + 1),
    lambda n: [(ROW, [7])[n % 2], ROW],
    lambda n: [BAG, BAG],
    lambda n: [{"a": n}] * (n % 3 + 1),
]


@pytest.mark.parametrize("make", HELD_TWICE)
def test_a_deep_copy_keeps_aliases(make):
    def moves(pair):
        rows = copy.deepcopy(make(pair[0]))
        key = "a" if isinstance(rows[0], dict) else 0
        rows[0][key] -= 1
        yield rows[-1][key]

    with suppress(ferryman.NotCompilable):
        escapes_of(moves, PAIRS)


def test_a_deep_copy_of_rows_chosen_at_run_time():
    def moves(pair):
        rows = copy.deepcopy([[*range(pair[0] % 3)], [[1], [2, 3]][pair[1] % 2]])
        rows[1].append(4)
        yield tuple(map(tuple, rows))

    assert not escapes_of(moves, PAIRS)


def test_a_set_chosen_at_run_time_is_the_same_set():
    def moves(pair):
        one, other = {pair[0] << 20, pair[1]}, {pair[1] << 20}
        chosen = one if pair[0] > 0 else other
        chosen.add(5)
        yield sum(one), sum(other), sum(chosen)

    assert not escapes_of(moves, PAIRS)


def test_a_set_in_bits_chosen_over_one_in_the_arena_is_the_same_set():
    def moves(pair):
        wide, empty = {pair[0] << 20 for _ in range(pair[1])}, set()
        chosen = empty if pair[0] > 0 else wide
        chosen ^= {1, 3}
        yield sum(wide), sum(empty), sum(chosen)

    assert not escapes_of(moves, PAIRS)


def test_complex_numbers_that_share_a_constant_part_can_meet():
    def moves(pair):
        upright = pair[0] * 1j
        yield upright + upright if pair[1] > 0 else upright

    assert not escapes_of(moves, PAIRS)
