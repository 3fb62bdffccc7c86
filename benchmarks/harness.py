"""Time whole processes, check their answers and print tables."""

import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORKLOADS, PROGRAMS, PROBLEMS = HERE / "workloads", HERE / "programs", HERE / "problems"
BUILD = HERE.parent / "build"
FERRYMAN = Path(sys.executable).with_name("ferryman")

# A command is repeated until it has had this many runs or this long, and the median is kept.
MOST_RUNS, ENOUGH_SECONDS = 21, 1.5


class Skipped(Exception):
    """Something that a suite needs is missing."""


class WrongAnswer(Exception):
    pass


@dataclass(frozen=True)
class Run:
    seconds: float
    mib: float  # peak resident memory
    status: int
    stdout: str

    @property
    def answers(self) -> list[dict]:
        return [json.loads(line) for line in self.stdout.splitlines()]

    @property
    def answer(self) -> dict:
        return self.answers[0]


def run_once(*command, timeout=None, statuses=(0,)) -> Run:
    """One cold run. Past the timeout it is killed, and its status is negative."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as results:
        began = time.perf_counter()
        process = subprocess.Popen(words, stdout=results, stderr=subprocess.PIPE, text=True)
        alarm = threading.Timer(timeout, process.kill) if timeout else None
        if alarm:
            alarm.start()
        with process.stderr:
            notes = process.stderr.read()
        if alarm:
            alarm.cancel()
        _, waited, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = status = os.waitstatus_to_exitcode(waited)
        if status not in statuses and not (timeout and seconds >= timeout):
            raise WrongAnswer(f"{' '.join(words)} exited with {status}: {notes}")
        results.seek(0)
        unit = 2**20 if sys.platform == "darwin" else 2**10
        return Run(seconds, usage.ru_maxrss / unit, status, results.read())


def measure(*command, **settings) -> Run:
    runs = [run_once(*command, **settings)]
    while len(runs) < MOST_RUNS and sum(run.seconds for run in runs) < ENOUGH_SECONDS:
        runs.append(run_once(*command, **settings))
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def ferryman(*arguments, **settings) -> Run:
    return measure(FERRYMAN, *arguments, "--json", **settings)


def python(*arguments, **settings) -> Run:
    return measure(sys.executable, *arguments, **settings)


def reference(path: Path) -> Run:
    """The census of a problem file by the hand-written Python search."""
    return python(PROGRAMS / "reference.py", path)


@cache
def cpp(workload: str, folder: Path = WORKLOADS) -> Run:
    """The faster of the C++ builds. The second is stopped once it has lost."""
    first, *others = _baselines(folder)
    best = measure(first, workload, statuses=(0, 1))
    for program in others:
        run = run_once(program, workload, timeout=best.seconds, statuses=(0, 1))
        if run.status >= 0 and run.seconds < best.seconds:
            best = run
    return best


def yardstick() -> float:
    """The seconds that the C++ baseline takes on hanoi, as a unit that travels between machines."""
    return cpp("hanoi").seconds


@cache
def _baselines(folder: Path) -> list[Path]:
    query = ["pkg-config", "--cflags", "--libs", "absl_flat_hash_map", "absl_hash"]
    found = shutil.which("g++") and shutil.which("pkg-config")
    abseil = subprocess.run(query, capture_output=True, text=True) if found else None
    if abseil is None or abseil.returncode:
        raise Skipped("the C++ baseline needs: apt-get install g++ libabsl-dev pkg-config")
    BUILD.mkdir(exist_ok=True)
    builds = {
        BUILD / folder.name: abseil.stdout.split(),
        BUILD / f"{folder.name}-std": ["-DSTD_MAP"],
    }
    for program, flags in builds.items():
        source = folder / "baseline.cc"
        subprocess.run(
            ["g++", "-O3", "-std=c++20", "-DNDEBUG", source, "-o", program, *flags], check=True
        )
    return list(builds)


def expect(what: str, answer: dict, /, **expected) -> None:
    for key, value in expected.items():
        if answer.get(key) != value:
            raise WrongAnswer(f"{what}: {key} is {answer.get(key)!r}, not {value!r}")


def expected_in(folder: Path) -> dict[str, dict]:
    return json.loads((folder / "expected.json").read_text())


def census_counts(expected: dict) -> dict:
    return {key: expected[key] for key in ("states", "transitions", "radius")}


def times(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio < 2 else f"{ratio:.1f}x"


def machine() -> str:
    gib = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{platform.system()} {platform.machine()}, {os.process_cpu_count()} cores, "
        f"{gib:.0f} GiB, Python {platform.python_version()}"
    )


class Bench:
    """What a suite is given: the user's choices, and a table to print rows into."""

    def __init__(self, data: Path | None, only: str | None) -> None:
        self._data, self._only = data, only

    def data(self, name: str) -> Path:
        """A file or folder of public instances, which are not part of the repository."""
        if self._data is None or not (self._data / name).exists():
            raise Skipped(f"it needs {name}; name its folder with --data, or DATA= for make")
        return self._data / name

    def wants(self, name: str) -> bool:
        return self._only is None or self._only in name

    def table(self, title: str, *header: str) -> None:
        print(f"\n### {title}\n")
        self.row(*header)
        self.row(*["---"] * len(header))

    def row(self, *cells: object) -> None:
        texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
        print(f"| {' | '.join(texts)} |", flush=True)
