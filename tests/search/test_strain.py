"""Limits, Ctrl-C, threads and forks. What concerns the whole process runs in one of its own."""

import pickle
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from problems import PANCAKE_LAYERS, grid, pancakes

import ferryman
from ferryman import LimitReached, Problem, ProblemError
from ferryman.api.strategies import STRATEGIES
from ferryman.engines.memory import container_room
from ferryman.engines.options import parse_size

ENGINES = ["python", "native"]
ENDLESS = """
import resource, sys
import ferryman

def neighbors(state):
    x, y = state
    return [((x * 3 + 1) % 2**30, y), (x, (y * 5 + 1) % 2**30), ((x + y) % 2**30, y)]

problem = ferryman.Problem(start=(1, 2), neighbors=neighbors, goal=(-1, -1))

def peak_mib():
    with open("/proc/self/status") as status:
        return int(status.read().split("VmHWM:")[1].split()[0]) / 1024
"""


def run(tmp_path, script):
    (tmp_path / "script.py").write_text(ENDLESS + textwrap.dedent(script))
    done = subprocess.run(
        [sys.executable, tmp_path / "script.py"], capture_output=True, text=True, timeout=100
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("limit", [{"max_time": 0.05}, {"max_states": 5000}])
def test_every_strategy_honours_its_limits(engine, strategy, limit):
    problem = Problem(
        start=0,
        neighbors=lambda n: [n + 2, n - 2],
        goal=1,
        reversible=True,
        heuristic=lambda n: 0,
    )
    with pytest.raises(LimitReached, match=next(iter(limit))):
        ferryman.solve(problem, strategy, engine=engine, **limit)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(("engine", "mib"), [("python", 80), ("native", 250)])
@pytest.mark.parametrize("strategy", ["bfs", "dfs", "astar"])
def test_an_endless_space_ends_at_the_memory_limit(tmp_path, engine, mib, strategy):
    (peak,) = run(
        tmp_path,
        f"""
        problem = problem.replace(heuristic=lambda state: 0)
        try:
            ferryman.solve(problem, "{strategy}", engine="{engine}", max_memory="{mib}M")
        except ferryman.LimitReached as stop:
            assert stop.stats.states > 50_000
            print(peak_mib())
        """,
    )
    assert 0.5 * mib < float(peak) < 1.1 * mib


@pytest.mark.parametrize("engine", ENGINES)
def test_ctrl_c_stops_a_search_and_the_next_one_works(tmp_path, engine):
    words = run(
        tmp_path,
        f"""
        import signal

        signal.signal(signal.SIGALRM, signal.default_int_handler)
        def alarm(report):
            if not signal.getitimer(signal.ITIMER_REAL)[0] and not report.done:
                signal.setitimer(signal.ITIMER_REAL, 0.013)

        for strategy in ("bfs", "dfs", "iddfs", "astar"):
            try:
                ferryman.solve(problem, strategy, engine="{engine}", progress=alarm, max_time=20)
            except KeyboardInterrupt:
                signal.setitimer(signal.ITIMER_REAL, 0)
                print(ferryman.solve(problem.replace(goal=(13, 2)), engine="{engine}").length)
        """,
    )
    assert words == ["2"] * 4


def test_a_small_search_never_loads_the_compiler(tmp_path):
    script = """
    ferryman.solve(problem.replace(goal=(13, 2)))
    print(*(name for name in sys.modules if "llvm" in name or "compiler" in name))
    """
    assert run(tmp_path, script) == []


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_searches_neither_leak_nor_mind_a_fork(tmp_path):
    growth, status = run(
        tmp_path,
        """
        import os, warnings

        def search(times, **options):
            for n in range(times):
                near = problem.replace(start=(n, 2), goal=(9 * n + 4, 11))
                assert ferryman.solve(near, **options).length <= 3

        search(100, engine="native")
        before = peak_mib()
        search(1000, engine="native")
        print(peak_mib() - before, flush=True)
        warnings.simplefilter("ignore")
        if (child := os.fork()) == 0:
            search(3, engine="native", strategy="astar")
            os._exit(0)
        print(os.waitpid(child, 0)[1])
        """,
    )
    assert (float(growth) < 5, status) == (True, "0")


def test_a_solution_can_come_back_from_a_worker():
    found = ferryman.solve(grid(2))
    copy = pickle.loads(pickle.dumps(found))
    assert (copy.states, str(copy)) == (found.states, str(found))


def test_the_compiler_is_not_loaded_where_it_would_not_fit(tmp_path):
    script = """
    try:
        ferryman.explore(problem, max_memory="60M")
    except ferryman.LimitReached as stop:
        print(stop.stats.engine, "llvmlite" in sys.modules)
    """
    assert run(tmp_path, script) == ["python", "False"]


def test_searches_in_several_threads_at_once():
    with ThreadPoolExecutor(3) as pool:
        censuses = pool.map(lambda n: ferryman.explore(pancakes(n), engine="native"), [9, 8, 7, 9])
        assert [census.layers for census in censuses] == [PANCAKE_LAYERS[n] for n in (9, 8, 7, 9)]


def test_astar_out_of_memory_goes_on_as_idastar(monkeypatch):
    monkeypatch.setattr("ferryman.engines.interpreter.GROWTH_BYTES_PER_STATE", 2**40 // 20)
    found = ferryman.solve(grid(6, heuristic=lambda place: 0), engine="python", max_memory="1T")
    assert (found.strategy, found.length, found.optimal) == ("idastar", 12, True)


def test_progress_is_reported_and_then_ended():
    reports = []
    endless = Problem(start=0, neighbors=lambda n: [n + 1])
    with pytest.raises(LimitReached):
        ferryman.explore(endless, engine="python", max_time=0.25, progress=reports.append)
    assert [report.done for report in reports] == [False] * (len(reports) - 1) + [True]
    assert 0 < reports[0].states <= reports[-1].states


def test_a_containers_limit_counts(tmp_path):
    group = tmp_path / "jobs"
    (group / "mine").mkdir(parents=True)
    (group / "mine" / "memory.max").write_text("max\n")
    (group / "memory.max").write_text("1000\n")
    (group / "memory.current").write_text("400\n")
    (group / "memory.stat").write_text("anon 300\ninactive_file 100\n")
    (tmp_path / "groups").write_text("0::/jobs/mine\n")
    assert container_room(str(tmp_path), str(tmp_path / "groups")) == [700]


def test_sizes_are_in_powers_of_1024():
    sizes = ["2G", "1.5 KiB", "500mb", "77", 0]
    assert list(map(parse_size, sizes)) == [2 << 30, 1536, 500 << 20, 77, 0]


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ({"max_memory": "lots"}, "2G"),
        ({"max_time": -1}, "0 or more"),
        ({"threads": 0}, "1 or more"),
        ({"engine": "nativ"}, "Did you mean native"),
        ({"strategy": "a*"}, "astar"),
        ({"max_state": 5}, "Did you mean max_states"),
    ],
)
def test_a_bad_option_is_named(option, words):
    with pytest.raises(ProblemError, match=words):
        ferryman.solve(grid(1), **option)
