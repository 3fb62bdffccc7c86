"""The warm-up leaves a search to the interpreter if its end is in sight."""

import math

import pytest

from ferryman.engines.forecast import Forecast


def forecast_of(queue, expanded):
    forecast = Forecast()
    for done in range(10, expanded + 1, 10):
        forecast.note(done, queue(done))
    return forecast.states_left()


@pytest.mark.parametrize("expanded", [200, 500, 900])
def test_a_queue_that_rises_and_falls_shows_its_end(expanded):
    left = forecast_of(lambda done: done * (1000 - done), expanded)
    assert left == pytest.approx(1000 - expanded)


@pytest.mark.parametrize("queue", [lambda done: 5 * done, lambda done: 3, lambda done: -done])
def test_no_end_is_seen_where_the_queue_shows_none(queue):
    assert forecast_of(queue, 500) == math.inf
