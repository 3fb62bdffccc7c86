"""The twenty everyday programs run natively, with their known counts and least costs."""

import json
from pathlib import Path

import pytest

import ferryman

FOLDER = Path(__file__).parents[2] / "benchmarks" / "programs"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_program(name):
    problem, expected = ferryman.load(FOLDER / f"{name}.py"), EXPECTED[name]
    census = ferryman.explore(problem)
    assert census.stats.engine == "native"
    for figure in ("states", "transitions", "radius"):
        assert getattr(census, figure) == expected[figure]
    if expected["least_cost"] is None:
        with pytest.raises(ferryman.Unsolvable):
            ferryman.solve(problem, engine="native")
    else:
        assert ferryman.solve(problem, engine="native").cost == expected["least_cost"]
