"""Compiled code that is slower than the interpreter gives the search back."""

from itertools import count

import pytest

import ferryman
from ferryman.engines.native import race


@pytest.fixture
def slow_clock(monkeypatch):
    monkeypatch.setattr(race, "thread_time", count().__next__)


def test_a_search_that_keeps_losing_ends_in_the_interpreter(slow_clock):
    problem = ferryman.Problem(start=0, neighbors=lambda n: [n + 1] * (n < 999_999))
    census = ferryman.explore(problem)
    assert (census.states, census.stats.engine) == (1_000_000, "python")
    assert "slower" in census.stats.fallback
    assert ferryman.explore(problem, engine="native").stats.engine == "native"


def test_one_lap_won_settles_it(slow_clock):
    laps = race.Race(pace=0.01)
    for work in (0, 1, 2, 500, 501, 502, 503, 504):
        laps.check(work)
    assert laps.pace is None
