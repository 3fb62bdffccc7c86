"""What `view` chooses to draw, and how it writes files."""

import json
import re
import subprocess
import sys

import pytest

from ferryman import Problem, ProblemError, view
from ferryman.puzzles import farmer, hanoi


def data(picture):
    return json.loads(re.search(r'application/json">(.*?)</script>', picture.html())[1])


def fail(state):
    raise FileNotFoundError("the user's own")


BROKEN = Problem(start=0, neighbors=fail, goal=1)


@pytest.mark.parametrize(
    "name", ["missing/page.html", "folder.html", "file/page.dot", "a.png", "a"]
)
def test_a_bad_path_fails_before_the_search(tmp_path, name):
    (tmp_path / "folder.html").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(ProblemError, match=re.escape(name)):
        view(BROKEN, tmp_path / name)


def test_a_failed_run_leaves_the_old_file(tmp_path):
    path = tmp_path / "page.html"
    path.write_text("old")
    with pytest.raises(FileNotFoundError, match="the user's own"):
        view(BROKEN, path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_replacing_a_file_keeps_its_permissions_and_links(tmp_path):
    path, link = tmp_path / "graph.DOT", tmp_path / "link.dot"
    path.touch(0o600)
    link.symlink_to(path)
    view(farmer(), link)
    assert path.read_text().startswith("digraph")
    assert link.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o600


def test_only_svg_needs_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    view(farmer(), tmp_path / "a.html")
    view(farmer(), tmp_path / "a.dot")
    with pytest.raises(ProblemError, match=r"ferryman\[view\]"):
        view(BROKEN, tmp_path / "a.svg")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.dot", "a.html"]


@pytest.mark.parametrize("option", [{"strategy": "iddfs"}, {"max_nodes": 0}, {"max_nodes": 10**6}])
def test_bad_options_are_named(option):
    with pytest.raises(ProblemError, match=str(*option.values())):
        view(BROKEN, **option)


def test_an_endless_space_still_shows_its_solution():
    problem = Problem(start=0, neighbors=lambda n: [n + 1, n - 1], goal=10)
    picture = view(problem, max_states=2000)
    scene = data(picture)
    path = [layer[0] for layer in scene["layers"]]
    assert [scene["labels"][state] for state in path] == [str(n) for n in range(11)]
    assert [scene["left"][state] for state in path] == list(range(10, -1, -1))
    assert any("Only the first depths" in note for note in picture.notes)
    assert "<title>depth 0 to 20: 41 states</title>" in picture.html()
    assert any("only on the solution" in note for note in picture.notes)


def test_a_long_solution_is_drawn_in_part():
    picture = view(hanoi(7), max_nodes=50)
    scene = data(picture)
    assert sum(map(len, scene["layers"])) == 50
    assert scene["left"][scene["starts"][0]] == 2**7 - 1
    assert "50 of 2,187 states: the first 49 moves of the solution" in picture.notes[0]


def test_large_states_do_not_make_a_large_page():
    def show(n):
        return f"{n}\n" + ("#" * 500 + "\n") * 100

    problem = Problem(
        start=1, neighbors=lambda n: [2 * n % 5003, (n + 1) % 5003], goal=999, show=show
    )
    assert len(view(problem).html().encode()) < 5_000_000


def test_states_that_share_a_key_are_one_node():
    def swaps(cards):
        return [
            (f"swap {i}", [*cards[:i], cards[i + 1], cards[i], *cards[i + 2 :]]) for i in (0, 1)
        ]

    scene = data(view(Problem(start=[3, 2, 1], moves=swaps, goal=[1, 2, 3], state_key=tuple)))
    assert list(map(len, scene["layers"])) == [1, 2, 2, 1]
    assert sorted(scene["left"]) == [0, 1, 1, 2, 2, 3]


def test_the_solution_is_drawn_in_the_problems_own_states():
    easier = Problem(start="a", neighbors={"a": ["b"], "b": ["c"]}, goal="c")
    scene = data(view(Problem(start=0, neighbors={0: [1], 1: [2]}, goal=2, reduced=lambda: easier)))
    assert scene["labels"] == ["0", "1", "2"]


def test_the_command_writes_the_file_and_says_what_is_left_out(tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "ferryman", "view", "hanoi", "6", "3", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)

    result = run("-o", "towers.html")
    assert (result.returncode, result.stdout) == (0, "")
    assert "of 729 states" in result.stderr
    assert "<title>hanoi 6 3</title>" in (tmp_path / "towers.html").read_text(encoding="utf-8")
    assert run("-o", "missing/towers.html").returncode == 2


def test_a_long_line_is_wrapped_and_not_cut():
    words = [f"fact-{n}" for n in range(100)]
    (label,) = data(view(Problem(start=" ".join(words), neighbors={})))["labels"]
    assert label.split() == words
    assert max(map(len, label.split("\n"))) <= 60
