"""A set with few members out of very many is packed as a list of them."""

import random
from dataclasses import dataclass

import pytest
from harness import Native, check, check_value

import ferryman
from ferryman.compiler.layouts import Misfit, infer_layout


@dataclass(frozen=True)
class Cell:
    x: int
    y: int


def scattered(seed, size):
    chance = random.Random(seed)
    return frozenset((chance.randrange(90), chance.randrange(90)) for _ in range(size))


CRATES = [scattered(seed, seed % 5) for seed in range(600)]
CELLS = [frozenset(Cell(*crate) for crate in crates) for crates in CRATES]
NAMES = [frozenset(f"{x}-{y}" for x, y in crates) for crates in CRATES]
TEAMS = list(zip(CRATES, CRATES[2:], strict=False))
MIXED = [(n % 3, crates, frozenset(range(n % 4))) for n, crates in enumerate(CRATES)]
TARGETS = frozenset().union(*CRATES[:40])


@pytest.mark.parametrize("states", [CRATES, CELLS, NAMES, TEAMS, MIXED])
def test_they_are_small_and_come_back_whole(states):
    layout = infer_layout(states)
    assert layout.bits <= 128
    assert [layout.decode(layout.encode(state)) for state in states] == states
    check_value(lambda state: state, states)


def test_compiled_code_packs_them_as_python_does():
    check(lambda crates: [crates - {(x, y)} | {(x + 1, y)} for x, y in crates], CRATES)
    check_value(lambda cells: frozenset(Cell(c.y, c.x) for c in cells), CELLS)
    check_value(lambda teams: (teams[1], teams[0] ^ teams[1]), TEAMS)
    check_value(lambda crates: (crates <= TARGETS, len(crates & TARGETS)), CRATES)
    check_value(lambda crates: crates if len(crates) > 1 else CRATES[4], CRATES)
    check_value(lambda crates: frozenset({min(crates), max(crates)}), CRATES)


@pytest.mark.parametrize(
    "stranger", [frozenset({(1, 9999)}), frozenset({(1, 2, 3)}), scattered(0, 9), ((1, 2),)]
)
def test_what_does_not_fit_is_noticed(stranger):
    layout = infer_layout(CRATES)
    with pytest.raises(Misfit):
        layout.encode(stranger)
    assert layout.find(stranger) == -1
    native = Native(lambda crates: [stranger if crates else crates], CRATES, CRATES)
    assert all(isinstance(native(crates), list) != bool(crates) for crates in CRATES)


def test_a_set_with_too_many_members_for_a_roster_stays_in_bits():
    halves = [frozenset(range(first, 1500, 2)) for first in range(0, 1400, 99)] * 2
    halves = [frozenset(range(1500)), *halves]
    check_value(lambda members: frozenset(1499 - n for n in members) - {min(members)}, halves)


def test_a_domino_reaches_every_place_on_a_large_board():
    side = 120

    def neighbors(domino):
        for dx, dy in (1, 0), (-1, 0), (0, 1), (0, -1):
            moved = frozenset((x + dx, y + dy) for x, y in domino)
            if all(0 <= x < side and 0 <= y < side for x, y in moved):
                yield moved

    corner = frozenset({(side - 2, side - 1), (side - 1, side - 1)})
    problem = ferryman.Problem(start=frozenset({(0, 0), (1, 0)}), neighbors=neighbors, goal=corner)
    assert ferryman.explore(problem, engine="native").states == side * (side - 1)
    assert ferryman.reachable(problem, engine="native")[corner] == 2 * side - 3
