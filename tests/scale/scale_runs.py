"""Runs the command on problem files, alone or under mpiexec on this machine."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
MPIEXEC = shutil.which("mpiexec", path=Path(sys.executable).parent)

# With no memory to spare, a search spills at once. It also commits every layer.
SETTINGS = {"resident.SPARE_BYTES": 1 << 60, "resident.FIRST_SLOT_BITS": 8}
EAGER = {"sharded.COMMIT_SECONDS": 0, "sharded.COMMIT_SHARE": 1e9}


def problem_file(folder, call, settings=(), more=""):
    lines = ["from scale_problems import *", f"problem = {call}", more]
    if settings:
        lines.append("from ferryman.engines.scale import resident, sharded")
        lines += [f"{name} = {value}" for name, value in settings.items()]
    (path := folder / "problem.py").write_text("\n".join(lines))
    return path


def launch(*arguments, ranks=None, seed="random", **settings):
    """Python, with these arguments. Ranks talk over shared memory and loopback only."""
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(HERE), "PYTHONHASHSEED": seed}
    if ranks is not None:
        local = ["-launcher", "fork", "-iface", "lo", "-hosts", "127.0.0.1"]
        command = [MPIEXEC, *local, "-n", str(ranks), *command]
        environment |= {"MPIR_CVAR_CH4_NETMOD": "ucx", "UCX_TLS": "self,sm"}
    pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(
        command, env=environment, text=True, stdin=subprocess.DEVNULL, **pipes, **settings
    )


def start(*arguments, ranks=None, **settings):
    flags = ["--json"] if ranks is None else ["--json", "--mpi"]
    return launch("-m", "ferryman", *arguments, *flags, ranks=ranks, **settings)


def finish(process):
    """The exit status, the JSON printed, and the notes. A hang is a failure."""
    try:
        results, notes = process.communicate(timeout=120)
    finally:
        process.terminate()
    lines = [json.loads(line) for line in results.splitlines() if line.startswith("{")]
    return process.returncode, lines, notes


def run(*arguments, **settings):
    return finish(start(*arguments, **settings))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def committed_layers(folder):
    try:
        shares = json.loads((folder / "ferryman.json").read_text())["shares"]
    except FileNotFoundError:
        return 0
    return shares[0]["layers"]["bytes"] // 8 if shares else 0
