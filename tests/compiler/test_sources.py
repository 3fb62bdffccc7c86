"""Functions compile wherever they were typed, and say so where there is no source."""

import importlib.util
import subprocess
import sys

import pytest

import ferryman

SCRIPT = """\
import math, ferryman
def neighbors(n):
    return [n + math.gcd(n, 1)]

problem = ferryman.Problem(start=0, neighbors=neighbors, goal=lambda n: n == 3)
found = ferryman.solve(problem, engine="native")
print(found.length, found.stats.engine)
"""
NOTEBOOK = f"""\
from IPython.core.interactiveshell import InteractiveShell
InteractiveShell.instance().run_cell({SCRIPT!r}).raise_error()
"""


@pytest.mark.parametrize(
    ("arguments", "typed"),
    [(["-c", SCRIPT], ""), (["-i"], SCRIPT), (["-c", NOTEBOOK], "")],
    ids=["command", "prompt", "notebook"],
)
def test_functions_without_a_file(arguments, typed, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    done = subprocess.run([sys.executable, *arguments], input=typed, capture_output=True, text=True)
    assert done.stdout == "3 native\n", done.stderr


def test_lambdas_on_one_line_are_told_apart():
    steps = [lambda n: [n + 1], lambda n: [n + 2], lambda n: [(lambda m: m + 3)(n)]]
    problems = [ferryman.Problem(start=0, neighbors=step, goal=6) for step in steps]
    assert [ferryman.solve(problem, engine="native").length for problem in problems] == [6, 3, 2]


def test_a_function_from_exec_has_no_source():
    names = {}
    exec("def neighbors(n): return [n + 1]", names)
    problem = ferryman.Problem(start=0, neighbors=names["neighbors"], goal=3)
    assert ferryman.solve(problem).length == 3
    explanation = ferryman.explain(problem)
    assert not explanation.compiles
    assert "source" in explanation.reason


def test_an_edited_file_is_not_mistaken_for_the_running_code(tmp_path):
    path = tmp_path / "edited.py"
    path.write_text("def neighbors(n):\n    return [n + 3, n + 71]\n")
    spec = importlib.util.spec_from_file_location("edited", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    path.write_text("def neighbors(n):\n    return [n + 22]\n")
    with pytest.raises(ferryman.NotCompilable, match="has changed"):
        ferryman.solve(
            ferryman.Problem(start=0, neighbors=module.neighbors, goal=3), engine="native"
        )
