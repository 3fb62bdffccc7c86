"""A work folder keeps the recipe of its layout, so the same recipe must always give the same one.

If one of these fails, folders that users have stored would be refused. Keep the old inference for
format 1, or migrate its folders.
"""

import pytest

from ferryman import Problem, puzzles
from ferryman.engines.native import sampling
from ferryman.engines.scale import recipe
from ferryman.engines.task import Task
from ferryman.search.base import UNLIMITED


def grows(state):
    x, word, taken = state
    return [(x + 1, word, taken), (x, (word + "ab"[x % 2])[-6:], taken | {("n", x % 7)})]


def drifts(cells):
    return [
        cells - {(x, y)} | {((x * 5 + y) % 83, (y + step) % 79)}
        for x, y in cells
        for step in (1, 7)
    ]


PROBLEMS = {
    "sparse": Problem(start=frozenset({(0, 0), (5, 9), (20, 3)}), neighbors=drifts),
    "jugs": puzzles.jugs(97, 101, 103, 1),
    "pancakes": puzzles.pancakes(*range(1, 10)),
    "blocks": puzzles.blocks("a b c d e f g", "g f e d c b a"),
    "growing": Problem(start=(0, "", frozenset()), neighbors=grows),
}
DIGESTS = {
    "sparse": "ea2c032a2e7313b2735f9fdebd1d3b523d6c99ed",
    "jugs": "056d29c55797d38a0591623c705852be1cc4595e",
    "pancakes": "2d568263cdde7a7d89fa48d64a4db1cb7eadfed0",
    "blocks": "4ad22a6b3c9e449c833a1d8eccb5a6c8ef127246",
    "growing": "bbd88d0d64a2f13b523eec69ee9e8ae3132336fb",
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_recipe_gives_the_layout_that_it_gave_in_format_1(monkeypatch, name):
    monkeypatch.setattr(sampling, "SECONDS", 60)
    task = Task(PROBLEMS[name], seeking=False)
    _, step = recipe.record(task, UNLIMITED, None, 0)
    assert recipe.digest(recipe.replay(task, None, step)) == DIGESTS[name]
