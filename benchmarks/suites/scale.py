"""Searches beyond memory. The 13 pancakes run only when asked for: `--only "13 pancakes"`."""

import math
import os
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import (
    BUILD,
    FERRYMAN,
    PROBLEMS,
    Bench,
    Run,
    Skipped,
    WrongAnswer,
    expect,
    ferryman,
    run_once,
    times,
)

ON_REQUEST = True

# Stacks at each number of flips from the sorted one, as published with CayleyPy.
LAYERS = {
    11: "1 10 90 809 6429 43891 252737 1174766 4126515 9981073 14250471 9123648 956354 6",
    12: "1 11 110 1099 9883 77937 533397 3064788 14141929 49337252 118420043 169332213 "
    "111050066 13032704 167",
    13: "1 12 132 1451 14556 130096 1030505 7046318 40309555 184992275 639783475 1525125357 "
    "2183056566 1458653648 186874852 2001",
}
HASHED = PROBLEMS / "packed_pancakes.py"
LIMIT_MIB = 160

# Shared memory and loopback only.
LOCAL = ["-launcher", "fork", "-iface", "lo", "-hosts", "127.0.0.1"]
TRANSPORT = ["env", "MPIR_CVAR_CH4_NETMOD=ucx", "UCX_TLS=self,sm"]


def run(bench: Bench) -> None:
    def row(name: str, count: int, result: Run, remark: str = "") -> None:
        expect(name, result.answer, layers=[int(size) for size in LAYERS[count].split()])
        nanoseconds = 1e9 * result.seconds / math.factorial(count)
        bench.row(name, result.seconds, round(result.mib), round(nanoseconds), remark)

    bench.table("Beyond memory", "census", "seconds", "MiB", "ns a state", "")
    if bench.wants(name := "12 pancakes, in two bits a state"):
        row(name, 12, ferryman("explore", "pancakes", *range(1, 13)))
    if bench.wants(name := "13 pancakes, in two bits a state") and not bench.wants(""):
        row(name, 13, ferryman("explore", "pancakes", *range(1, 14)))

    if bench.wants("11 pancakes, hashed, on disk"):
        in_memory = ferryman("explore", HASHED)
        row("11 pancakes, hashed", 11, in_memory)
        BUILD.mkdir(exist_ok=True)  # the system's temporary folder may be in memory
        with tempfile.TemporaryDirectory(dir=BUILD) as folder:
            flags = ["--work-dir", folder, "--max-memory", f"{LIMIT_MIB}M", "--json"]
            on_disk = run_once(FERRYMAN, "explore", HASHED, *flags)
        if on_disk.mib > LIMIT_MIB:
            raise WrongAnswer(f"{on_disk.mib:.0f} MiB is over the limit of {LIMIT_MIB} MiB")
        remark = f"{times(on_disk.seconds / in_memory.seconds)} the time in memory"
        row(f"11 pancakes, hashed, on disk under {LIMIT_MIB} MiB", 11, on_disk, remark)

    if bench.wants("11 pancakes, hashed, over MPI"):
        one, two = _on_ranks(1), _on_ranks(2)
        row("11 pancakes, hashed, one rank of one thread", 11, one)
        remark = f"{times(one.seconds / two.seconds)} the speed of one; MiB of the larger"
        row("11 pancakes, hashed, two ranks of one thread", 11, two, remark)


def _on_ranks(count: int) -> Run:
    mpiexec = shutil.which("mpiexec", path=Path(sys.executable).parent)
    if mpiexec is None or (os.process_cpu_count() or 1) < 2:
        raise Skipped("MPI needs two cores, and: pip install mpi4py mpich")
    command = [FERRYMAN, "explore", HASHED, "--mpi", "--threads", 1, "--json"]
    return run_once(*TRANSPORT, mpiexec, *LOCAL, "-n", count, *command)
