"""Real processes: killed, interrupted, out of disk, and short of memory."""

import random
import resource
import signal
import time

import pytest
from scale_problems import PANCAKE_LAYERS, by_hand, crossing
from scale_runs import EAGER, SETTINGS, committed_layers, finish, launch, problem_file, run, start


def wait_for_layers(process, folder, count):
    while committed_layers(folder) < count and process.poll() is None:
        time.sleep(0.002)


def test_killed_at_random_moments_it_still_counts_exactly(tmp_path):
    folder, chance = tmp_path / "work", random.Random(8)
    command = ["explore", problem_file(tmp_path, "hashed_pancakes(9)", SETTINGS | EAGER)]
    statuses = []
    for layers in 1, 5, 7, 8, 9:
        process = start(*command, "--work-dir", folder)
        wait_for_layers(process, folder, max(layers, committed_layers(folder) + 1))
        time.sleep(chance.uniform(0, 0.02))
        process.kill()
        statuses.append(finish(process)[0])
    assert statuses[0] == -signal.SIGKILL
    assert set(statuses) <= {0, -signal.SIGKILL}
    _, [answer], _ = run(*command, "--work-dir", folder)
    assert (answer["layers"], answer["transitions"]) == (PANCAKE_LAYERS[9], 8 * 362_880)


def test_ctrl_c_keeps_the_finished_layers(tmp_path):
    folder = tmp_path / "work"
    never = {"sharded.COMMIT_SECONDS": 1000}
    process = start(
        "explore", problem_file(tmp_path, "hashed_pancakes(10)", never), "--work-dir", folder
    )
    while process.poll() is None and sum(f.stat().st_size for f in folder.glob("layers.0")) < 48:
        time.sleep(0.002)
    process.send_signal(signal.SIGINT)
    assert finish(process)[0] == 130
    assert committed_layers(folder) >= 5


def test_a_file_that_cannot_grow_is_a_limit(tmp_path):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_001, 300_001))

    folder = tmp_path / "work"
    command = [
        "explore",
        problem_file(tmp_path, "hashed_pancakes(9)", SETTINGS),
        "--work-dir",
        folder,
    ]
    status, [answer], _ = run(*command, preexec_fn=small_files)
    assert (status, answer["status"]) == (3, "limit")
    assert committed_layers(folder) == 6
    assert run(*command)[1][0]["layers"] == PANCAKE_LAYERS[9]


def test_resuming_does_not_depend_on_the_hash_seed(tmp_path):
    command = ["explore", problem_file(tmp_path, "crossing()"), "--work-dir", tmp_path / "work"]
    assert run(*command, "--max-depth", 7, seed="1")[0] == 3
    _, [answer], _ = run(*command, seed="2")
    assert answer["layers"] == [len(layer) for layer in by_hand(crossing())[0]]


WITHIN_MEMORY = """
import json, sys, ferryman
from ferryman.engines import memory
from scale_problems import hashed_pancakes
ferryman.explore(hashed_pancakes(4), engine="native")
limit = memory.resident() + (28 << 20)
census = ferryman.explore(hashed_pancakes(10), work_dir=sys.argv[1], max_memory=limit)
peak = next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps({"states": census.states, "spare": limit - 1024 * int(peak)}))
"""


@pytest.mark.skipif("sys.platform != 'linux'", reason="it reads /proc")
def test_a_space_that_needs_more_than_the_limit_stays_within_it(tmp_path):
    _, [answer], _ = finish(launch("-c", WITHIN_MEMORY, tmp_path))  # its table would take 64 MiB
    assert answer["states"] == 3_628_800
    assert answer["spare"] >= 0
