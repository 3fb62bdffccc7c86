"""Rows that pass items between them are packed end to end."""

import random
from typing import NamedTuple

import pytest
from harness import Native, check

import ferryman
from ferryman.compiler.layouts import Misfit, infer_layout


class Yard(NamedTuple):
    turn: int
    tracks: tuple


def dealt(items, rows, seed):
    chance, piles = random.Random(seed), [[] for _ in range(rows)]
    for item in chance.sample(items, len(items)):
        piles[int(chance.random() ** 3 * rows)].append(item)
    return piles


PEGS = [tuple(map(tuple, dealt(range(10), 4, seed))) for seed in range(200)]
WORDS = [tuple("".join(row) for row in dealt("abcdefghi", 9, seed) if row) for seed in range(200)]
YARDS = [Yard(n % 3, pegs) for n, pegs in enumerate(PEGS)]


def shifts(rows):
    for n in range(len(rows) - 1):
        yield (*rows[:n], rows[n][:-1], rows[n][-1:] + rows[n + 1], *rows[n + 2 :])


@pytest.mark.parametrize("states", [PEGS, WORDS, YARDS])
def test_they_fit_a_word_and_come_back_whole(states):
    layout = infer_layout(states)
    assert layout.bits <= 64
    assert [layout.decode(layout.encode(state)) for state in states] == states


def test_compiled_code_packs_them_as_python_does():
    check(shifts, PEGS)
    check(shifts, WORDS)
    check(lambda yard: [Yard(yard.turn, rows) for rows in shifts(yard.tracks)], YARDS)


@pytest.mark.parametrize(
    "stranger",
    [
        ((9,) * 4,) * 4,
        ((1,), (), ()),
        ((1,), (), (), (), ()),
        ((99,), (), (), ()),
        ([1], (), (), ()),
    ],
)
def test_what_does_not_fit_is_noticed(stranger):
    layout = infer_layout(PEGS)
    with pytest.raises(Misfit):
        layout.encode(stranger)
    assert layout.find(stranger) == -1
    native = Native(lambda rows: [stranger if rows[1] else rows], PEGS, PEGS)
    assert all(isinstance(native(rows), list) != bool(rows[1]) for rows in PEGS)


def test_items_that_arrive_late_widen_the_layout():
    def neighbors(state):
        clock, rows = state
        if clock < 3000:
            return [(clock + 1, (*rows[1:], rows[0]))]
        return [(clock, ((7, *rows[0]), *rows[1:]))] if sum(map(len, rows)) < 30 else []

    problem = ferryman.Problem(start=(0, PEGS[0]), neighbors=neighbors)
    assert ferryman.explore(problem, engine="native").states == 3001 + 20
