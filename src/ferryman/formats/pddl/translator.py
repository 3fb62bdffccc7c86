"""Grounds PDDL with Fast Downward's translator. It is GPL, so it stays in its own process."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress

from ferryman.engines import memory
from ferryman.engines.options import Options, size_text
from ferryman.errors import LimitReached, ProblemError
from ferryman.formats.pddl.sas import read_task
from ferryman.formats.pddl.source import Source, explain_failure
from ferryman.formats.pddl.task import Task

# Keep every state and move, once each, so that counts are right. `solve` prunes for itself.
_OPTIONS = (
    "--keep-unimportant-variables",
    "--keep-unreachable-facts",
    "--keep-no-ops",
    "--skip-variable-reordering",
    "--condition-normalization-strategy=axiomatize_disjunctions_existentials",
)
_CHECK_SECONDS = 0.02
_OUT_OF_MEMORY = 20
_TRUISM = "new-axiom@ferryman"  # named like the translator's own predicates, which are not shown


def translate(domain: Source, task: Source, limits: Options) -> Task:
    deadline = time.monotonic() + limits.max_time
    most_memory = memory.default_limit() if limits.max_memory is None else limits.max_memory

    def check(pid: int) -> None:
        if time.monotonic() >= deadline:
            limit = f"{limits.max_time:g} s (max_time)"
        elif memory.resident() + memory.resident(pid) > most_memory:
            limit = f"{size_text(most_memory)} of memory (max_memory)"
        else:
            return
        raise LimitReached(f"Stopped at the limit of {limit}, while grounding {task.path}.")

    ground, output = _run(domain, task, check)
    stand_in = re.search(r"Generating (un)?solvable task", output)
    if stand_in is None:
        return ground
    # For an empty or unreachable goal it writes a stand-in. A goal that it cannot see through
    # gets the real states and moves.
    ground, _ = _run(*_with_opaque_goal(domain, task), check)
    return ground._replace(goal=None if stand_in[1] else ())


def _with_opaque_goal(domain: Source, task: Source) -> tuple[Source, Source]:
    text, declared = re.subn(r"\(\s*:predicates", rf"\g<0> ({_TRUISM})", domain.text, count=1)
    if not declared:
        raise domain.error("the domain has no :predicates section.")
    text = text.rstrip().removesuffix(")") + f"(:derived ({_TRUISM}) (and)))"
    goal = r"(?s)\(\s*:goal.*?(?=\(\s*:metric|\)\s*\Z)"
    return (
        domain._replace(text=text),
        task._replace(text=re.sub(goal, f"(:goal ({_TRUISM}))", task.text, count=1)),
    )


def _run(domain: Source, task: Source, check: Callable[[int], None]) -> tuple[Task, str]:
    with tempfile.TemporaryDirectory(prefix="ferryman-") as folder:
        *inputs, result = (os.path.join(folder, name) for name in ("domain", "task", "sas"))
        for path, source in zip(inputs, (domain, task), strict=True):
            with open(path, "w", encoding="ascii") as file:
                file.write(source.text)
        status, output = _call([*inputs, "--sas-file", result, *_OPTIONS], check)
        if status == 0:
            with open(result, encoding="ascii") as file:
                return read_task(file), output
    if "No module named 'fast_downward" in output or "No module named fast_downward" in output:
        raise ProblemError("Reading PDDL needs the pddl extra. Run: pip install 'ferryman[pddl]'")
    if status == _OUT_OF_MEMORY:
        raise LimitReached(f"The system ran out of memory while grounding {task.path}.")
    if status < 0:
        raise LimitReached(f"Signal {-status} ended the translator while grounding {task.path}.")
    raise explain_failure(domain, task, output)


def _call(arguments: list[str], check: Callable[[int], None]) -> tuple[int, str]:
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "fast_downward.translate", *arguments],
        env=os.environ | {"PYTHONHASHSEED": "0", "PYTHON_COLORS": "0"},  # repeatable and plain
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            while True:
                check(process.pid)
                with suppress(subprocess.TimeoutExpired):
                    output, _ = process.communicate(timeout=_CHECK_SECONDS)
                    return process.returncode, output
        finally:
            process.kill()
            process.wait()
