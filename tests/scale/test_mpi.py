"""Two and three ranks on this machine."""

import os
import signal
import time

import pytest
from scale_problems import PANCAKE_LAYERS, hashed_pancakes, one_way
from scale_runs import (
    EAGER,
    HERE,
    MPIEXEC,
    committed_layers,
    contents,
    finish,
    launch,
    problem_file,
    run,
    start,
)

from ferryman import ProblemError, explore, solve

pytestmark = pytest.mark.skipif(MPIEXEC is None, reason="it needs: pip install mpi4py mpich")

ON_RANK_1 = "import os\nif os.environ['PMI_RANK'] == '1':"


def on_ranks(ranks, folder, cases):
    status, seen, notes = finish(launch(HERE / "scale_on_ranks.py", folder, cases, ranks=ranks))
    assert (status, len(seen)) == (0, ranks), notes
    return seen


def test_every_rank_gets_the_right_answers(tmp_path):
    alone = solve(one_way(goal=9_999), work_dir=tmp_path)
    for seen in on_ranks(2, tmp_path, "answers"):
        assert seen["path"] == alone.states
        assert seen["unsolvable"].startswith("Unsolvable")
        assert seen["hub"] == [1, 1999]
        assert "disk-1 holds other files" in seen["old work"]
    assert (tmp_path / "disk-1" / "states.1").stat().st_size > 0


def test_one_ranks_failure_ends_them_all_with_its_message(tmp_path):
    for seen in on_ranks(3, tmp_path, "failures"):
        assert seen["user"].startswith("ZeroDivisionError")
        assert "the state 400" in seen["user"]
        assert "max_time" in seen["time"]
        assert "`threads` must be" in seen["option"]
        assert "do not all have the same problem" in seen["different"]
        assert seen["ctrl-c"].startswith("KeyboardInterrupt")
        assert "local trouble" in seen["unpicklable"]
        assert "max_states" in seen["states"]
        assert seen["layers"] == PANCAKE_LAYERS[9]
    shares = [path.stat().st_size // 8 for path in tmp_path.glob("states.*")]
    assert sum(shares) == 362_880
    assert max(shares) < 1.02 * min(shares)

    before = contents(tmp_path)
    with pytest.raises(ProblemError, match="made by 3 rank"):
        explore(hashed_pancakes(9, reversible=True), work_dir=tmp_path)
    assert contents(tmp_path) == before


def test_a_killed_rank_ends_the_job_and_the_command_resumes(tmp_path):
    folder, note = tmp_path / "work", tmp_path / "pid"
    tell = f"{ON_RANK_1} print(os.getpid(), file=open({str(note)!r}, 'w'), flush=True)"
    command = [
        "explore",
        problem_file(tmp_path, "hashed_pancakes(10)", EAGER, tell),
        "--work-dir",
        folder,
    ]
    process = start(*command, ranks=2)
    while committed_layers(folder) < 6 and process.poll() is None:
        time.sleep(0.002)
    os.kill(int(note.read_text()), signal.SIGKILL)
    assert finish(process)[0] != 0
    status, [answer], _ = run(*command, ranks=2)  # one answer: only rank 0 prints
    assert (status, answer["states"], answer["radius"]) == (0, 3_628_800, 11)


def test_a_problem_file_that_fails_on_one_rank_is_reported_once(tmp_path):
    fail = f"{ON_RANK_1} raise OSError('no data' + ' here')"
    status, answers, notes = run("explore", problem_file(tmp_path, "one_way()", more=fail), ranks=2)
    assert (status, answers) == (2, [])
    assert notes.count("It was raised on rank 1") == 1
    assert notes.count("OSError: no data here") == 1
