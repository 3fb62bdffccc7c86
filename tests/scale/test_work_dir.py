"""A work folder gives the answers that memory gives, and refuses what is not its own."""

import errno
import json
import os

import pytest
import scale_problems as problems
from scale_problems import PANCAKE_LAYERS, by_hand, check_census, hashed_pancakes, one_way
from scale_runs import SETTINGS, committed_layers, contents

from ferryman import LimitReached, NotCompilable, Problem, ProblemError, Unsolvable, explore, solve
from ferryman.engines.scale import sharded


@pytest.fixture
def spilling(monkeypatch):
    for name, value in SETTINGS.items():
        monkeypatch.setattr(f"ferryman.engines.scale.{name}", value)
    monkeypatch.setattr(sharded.Resident, "_grow", overflow)


def overflow(self):
    raise sharded.Overflow


@pytest.fixture(params=["resident", "spilled"])
def either(request, monkeypatch):
    monkeypatch.setattr("ferryman.engines.scale.resident.FIRST_SLOT_BITS", 8)
    if request.param == "spilled":
        request.getfixturevalue("spilling")


@pytest.mark.parametrize("name", ["one_way", "wide", "widening", "keyed", "crossing"])
def test_census_stopped_and_resumed_is_exact(either, tmp_path, name):
    problem = getattr(problems, name)()
    half = len(by_hand(problem)[0]) // 2
    with pytest.raises(LimitReached, match="max_depth"):
        explore(problem, work_dir=tmp_path, max_depth=half)
    assert committed_layers(tmp_path) > half
    check_census(explore(problem, work_dir=tmp_path), problem)
    check_census(explore(problem, work_dir=tmp_path), problem)  # from what was committed alone


@pytest.mark.parametrize("reversible", [False, True])
def test_published_layers(either, tmp_path, reversible):
    problem = hashed_pancakes(9, reversible=reversible)
    with pytest.raises(LimitReached, match="max_states"):
        explore(problem, work_dir=tmp_path, max_states=100_000)
    assert explore(problem, work_dir=tmp_path).layers == PANCAKE_LAYERS[9]


def test_a_shard_larger_than_the_sieve_takes_several_passes(spilling, tmp_path):
    problem = Problem(
        start=0, neighbors=lambda n: [(n * 700 + k) % 400_009 for k in range(700 * (n < 700))]
    )
    assert explore(problem, work_dir=tmp_path).layers == [1, 699, 400_009 - 700]


def test_a_late_widening_is_in_the_recipe(tmp_path):
    assert explore(problems.widening(), work_dir=tmp_path).farthest == [(699, 10**6)]
    assert len(json.loads((tmp_path / "ferryman.json").read_text())["layout"]["recipe"]) > 1


def test_the_path_is_shortest_and_the_same_however_it_was_found(tmp_path, request):
    problem = one_way(goal=lambda n: n % 10_000 == 9_999)
    first = solve(problem, work_dir=tmp_path / "memory", threads=1)
    request.getfixturevalue("spilling")
    with pytest.raises(LimitReached):
        solve(problem, "bfs", work_dir=tmp_path / "disk", max_depth=first.length - 1)
    second = solve(problem, "bfs", work_dir=tmp_path / "disk", threads=2)
    assert first.optimal
    assert first.length == solve(problem, "bfs", engine="python").length
    assert first.states == second.states
    with pytest.raises(LimitReached, match="max_depth"):
        solve(problem, "bfs", work_dir=tmp_path / "disk", max_depth=first.length - 1)


def test_a_long_thin_path_is_found_after_a_stop(tmp_path):
    problem = Problem(
        start=1, neighbors=lambda n: [] if n % 2 == 0 else [n + 1, n + 2], goal=200_001
    )
    with pytest.raises(LimitReached):
        solve(problem, "bfs", work_dir=tmp_path, max_depth=30_000)
    assert solve(problem, "bfs", work_dir=tmp_path).states == list(range(1, 200_002, 2))


def test_thin_layers_count_their_dead_ends(tmp_path):
    problem = Problem(start=1, neighbors=lambda n: [n + 1, n + 2, 1] if n % 2 and n < 9000 else [])
    census = explore(problem, work_dir=tmp_path)
    check_census(census, problem)
    assert census.dead_ends == list(range(2, 201, 2))


def test_ends_of_a_search(either, tmp_path):
    assert solve(one_way(goal=5), work_dir=tmp_path / "start", max_depth=0).states == [5]
    with pytest.raises(Unsolvable):
        solve(one_way(goal=-1), work_dir=tmp_path / "none")
    found = solve(problems.keyed(goal=(9, 2, 5)), work_dir=tmp_path / "keyed")
    assert (found.length, sorted(found.states[-1])) == (16, [2, 5, 9])


def test_a_false_promise_of_reversibility_is_caught(either, tmp_path):
    def neighbors(n):
        step = 1 << 50
        return [max(n - step, 0), n + step if n < 2000 * step else 0]

    with pytest.raises(ProblemError, match="reversible=True is not true"):
        explore(Problem(start=0, neighbors=neighbors, reversible=True), work_dir=tmp_path)


def test_the_users_exception_arrives_as_itself(spilling, tmp_path):
    problem = Problem(start=0, neighbors=lambda n: [n + 1 + 0 // (n - 900)])
    with pytest.raises(ZeroDivisionError):
        explore(problem, work_dir=tmp_path)


@pytest.mark.parametrize("call", ["pwrite", "fsync"])
def test_a_full_disk_is_a_limit_and_loses_nothing(spilling, tmp_path, monkeypatch, call):
    monkeypatch.setattr(sharded, "COMMIT_SECONDS", 0)
    monkeypatch.setattr(sharded, "COMMIT_SHARE", 1e9)
    real, problem = getattr(os, call), hashed_pancakes(8)
    for allowed in 0, 5, 22, 9:
        left = iter(range(allowed))

        def failing(*arguments, left=left):
            if next(left, None) is None:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return real(*arguments)

        with monkeypatch.context() as patch, pytest.raises(LimitReached, match="no more room"):
            patch.setattr(os, call, failing)
            explore(problem, work_dir=tmp_path)
    assert committed_layers(tmp_path) > 0
    assert explore(problem, work_dir=tmp_path).layers == PANCAKE_LAYERS[8]


def refused(folder, cause, problem=None, question=explore):
    before = contents(folder)
    with pytest.raises(ProblemError, match=cause):
        question(problem or hashed_pancakes(8), work_dir=folder)
    assert contents(folder) == before


@pytest.fixture
def begun(tmp_path):
    with pytest.raises(LimitReached):
        explore(hashed_pancakes(8), work_dir=tmp_path, max_depth=4)
    return tmp_path


def test_a_changed_problem_is_refused(begun):
    same = hashed_pancakes(8)
    refused(begun, "start has changed", same.replace(start=same.start ^ 65))
    refused(begun, "a constant that they read", hashed_pancakes(7).replace(start=same.start))
    refused(begun, "`reversible` has changed", same.replace(reversible=True))
    refused(begun, "work of `explore`", same.replace(goal=0), solve)


def test_a_changed_goal_is_refused(tmp_path):
    solve(one_way(goal=16), work_dir=tmp_path)
    refused(tmp_path, "goal has changed", one_way(goal=49), solve)


def test_a_damaged_file_is_refused(begun):
    for name in "states.0", "layers.0", "ferryman.json":
        path = begun / name
        whole = path.read_bytes()
        digit = whole.rindex(b"1") if name == "ferryman.json" else 9
        for damage in whole[:20], b"", whole[:digit] + b"7" + whole[digit + 1 :]:
            path.write_bytes(damage)
            refused(begun, f"damaged: .*{name}")
        path.unlink()
        refused(begun, f"{name} is missing")
        path.write_bytes(whole)
    with open(begun / "states.0", "ab") as states:
        states.write(b"half a layer")
    assert explore(hashed_pancakes(8), work_dir=begun).layers == PANCAKE_LAYERS[8]


def test_a_file_cut_during_the_run_is_noticed(tmp_path, monkeypatch):
    end_layers = sharded.Log.end_layers

    def cut(log, ends):
        end_layers(log, ends)
        if len(log.ends) == 6:
            os.truncate(tmp_path / "states.0", 16)

    monkeypatch.setattr(sharded.Log, "end_layers", cut)
    with pytest.raises(ProblemError, match="cut short"):
        explore(hashed_pancakes(8), work_dir=tmp_path)


def test_another_format_is_refused(begun):
    manifest = begun / "ferryman.json"
    manifest.write_text(manifest.read_text().replace('"format":1', '"format":2'))
    refused(begun, "has format 2")


@pytest.mark.parametrize("name", ["thesis.txt", "states.0", "ferryman.json.new"])
def test_other_peoples_files_are_left_alone(tmp_path, name):
    (tmp_path / name).write_text("mine")
    refused(tmp_path, f"holds other files, such as '{name}'")


def test_a_link_is_not_followed(tmp_path_factory, begun):
    (theirs := tmp_path_factory.mktemp("elsewhere") / "notes").write_text("mine")
    (begun / "ferryman.json.new").symlink_to(theirs)
    refused(begun, "holds other files")


def test_a_folder_in_use_is_refused(tmp_path, monkeypatch):
    begin = sharded.Sharded.begin

    def intrude(search):
        refused(tmp_path, "in use by another run")
        return begin(search)

    monkeypatch.setattr(sharded.Sharded, "begin", intrude)
    assert explore(hashed_pancakes(8), work_dir=tmp_path).layers == PANCAKE_LAYERS[8]


def test_what_cannot_go_with_a_work_folder_says_so(tmp_path):
    (file := tmp_path / "file").write_text("mine")
    folder, problem = tmp_path / "work", one_way(goal=7)
    weighted = Problem(start=0, edges=lambda n: [(n + 1, 2)], goal=3)
    for cause, call in {
        "Cannot use .* as a work folder": lambda: explore(problem, work_dir=file),
        "must be the path": lambda: explore(problem, work_dir=True),
        "must be an mpi4py communicator": lambda: explore(problem, comm=True),
        'engine="python"': lambda: explore(problem, work_dir=folder, engine="python"),
        "not `astar`": lambda: solve(problem, "astar", work_dir=folder),
        "not the least cost": lambda: solve(weighted, work_dir=folder),
    }.items():
        with pytest.raises(ProblemError, match=cause):
            call()
    assert not folder.exists()
    assert not solve(weighted, "bfs", work_dir=folder).optimal


def test_states_that_cannot_be_packed_are_refused(tmp_path):
    problem = Problem(start=range(1), neighbors=lambda state: [range(len(state) % 5 + 1)])
    with pytest.raises(NotCompilable, match="need the native engine"):
        explore(problem, work_dir=tmp_path)
