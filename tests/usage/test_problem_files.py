import sys

import pytest

import ferryman

COUNTING = "start = 0\ngoal = 3\ndef neighbors(n):\n    return [n + 1] if n < 9 else []\n"


@pytest.fixture(autouse=True)
def private_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_a_scripts_other_variables_do_not_get_in_the_way(write):
    others = (
        "moves = [1, 2]\nedges = {0: {3: 1}}\nstarts = 5\ngoals = 7\nshow = True\nproblem = 1\n"
    )
    guard = "if __name__ == '__main__':\n    raise SystemExit\n"
    assert ferryman.solve(ferryman.load(write("a.py", COUNTING + others + guard))).length == 3


def test_problem_wins_over_the_other_names(write):
    text = "import ferryman\nproblem = ferryman.Problem(start=2, goal=3, neighbors=neighbors)\n"
    assert ferryman.solve(ferryman.load(write("a.py", COUNTING + text))).length == 1


def test_each_file_imports_its_own_siblings(write):
    for folder, goal in (("one", 4), ("two", 7)):
        write(f"{folder}/settings.py", f"goal = {goal}\n")
        path = write(f"{folder}/a.py", COUNTING + "from settings import goal\n")
        assert ferryman.solve(ferryman.load(path)).length == goal


def test_an_edited_file_is_read_again(write):
    for goal in "35":
        assert ferryman.load(write("a.py", COUNTING.replace("3", goal))).goal == int(goal)


def test_a_windows_file(write):
    path = write("a.py", "\ufeff" + COUNTING.replace("\n", "\r\n"))
    assert ferryman.solve(ferryman.load(path), engine="native").length == 3


def test_prints_go_to_standard_error_and_arguments_to_the_file(run, write):
    path = write("a.py", COUNTING + "import sys\ngoal = int(sys.argv[1])\nprint('hello')\n")
    result = run("solve --json", path, "--", 5)
    assert (result.record["length"], result.err) == (5, "hello\n")


@pytest.mark.parametrize(
    ("text", "messages"),
    [
        ("start = 0\ngoal = 1", ["a.py", "no moves"]),
        (COUNTING.replace("start", "begin"), ["no start"]),
        (COUNTING.replace("goal", "end"), ["goal"]),
        (COUNTING.replace("neighbors", "neighbours"), ["`neighbours` be called `neighbors`"]),
        (COUNTING.replace("(n):", "(n)"), ["line 3", "syntax error", "def neighbors(n)"]),
        (COUNTING.replace("start = 0", "start = [0]"), ["list", "tuple"]),
        (COUNTING.replace("[n + 1]", "[[n]]"), ["list", "tuple"]),
        (COUNTING.replace("return ", ""), ["returned None"]),
        (COUNTING.replace("neighbors", "moves"), ["`neighbors`"]),
        (COUNTING.replace("n + 1", "1 // (1 - n)"), ["a.py", "line 4", "ZeroDivisionError"]),
        (COUNTING + "import sys\nsys.exit(1)", ["SystemExit"]),
        (COUNTING + "import no_such_module", ["no_such_module"]),
    ],
)
def test_mistakes_are_named(run, write, text, messages):
    result = run("solve", write("a.py", text))
    assert (result.status, result.out) == (2, "")
    assert all(message in result.err for message in messages), result.err
    assert "ferryman/" not in result.err
