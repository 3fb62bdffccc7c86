"""Grounds PDDL with Fast Downward's translator. It is GPL, so it stays in its own process."""

import os
import re
import subprocess
import sys
import tempfile
import time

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
_OUT_OF_MEMORY = 20
_TRUISM = "new-axiom@ferryman"  # named like the translator's own predicates, which are not shown


def translate(domain: Source, task: Source, seconds: float | None, memory: int | None) -> Task:
    deadline = None if seconds is None else time.monotonic() + seconds
    ground, output = _run(domain, task, deadline, memory)
    stand_in = re.search(r"Generating (un)?solvable task", output)
    if stand_in is None:
        return ground
    # For an empty or unreachable goal it writes a stand-in. A goal that it cannot see through
    # gets the real states and moves.
    ground, _ = _run(*_with_opaque_goal(domain, task), deadline, memory)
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


def _run(
    domain: Source, task: Source, deadline: float | None, memory: int | None
) -> tuple[Task, str]:
    with tempfile.TemporaryDirectory(prefix="ferryman-") as folder:
        *inputs, result = (os.path.join(folder, name) for name in ("domain", "task", "sas"))
        for path, source in zip(inputs, (domain, task), strict=True):
            with open(path, "w", encoding="ascii") as file:
                file.write(source.text)
        status, output = _call([*inputs, "--sas-file", result, *_OPTIONS], deadline, memory)
        if status == 0:
            with open(result, encoding="ascii") as file:
                return read_task(file), output
    if "No module named 'fast_downward" in output or "No module named fast_downward" in output:
        raise ProblemError("Reading PDDL needs the pddl extra. Run: pip install 'ferryman[pddl]'")
    if status == _OUT_OF_MEMORY or "MemoryError" in output:
        raise LimitReached(f"The memory limit was reached while grounding {task.path}.")
    if status < 0:
        raise LimitReached(f"Signal {-status} ended the translator while grounding {task.path}.")
    raise explain_failure(domain, task, output)


def _call(arguments: list[str], deadline: float | None, memory: int | None) -> tuple[int, str]:
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "fast_downward.translate", *arguments],
        env=os.environ | {"PYTHONHASHSEED": "0", "PYTHON_COLORS": "0"},  # repeatable and plain
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            timeout = None if deadline is None else deadline - time.monotonic()
            output, _ = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            raise LimitReached("The time limit was reached while grounding the task.") from None
        finally:
            process.kill()
            process.wait()
    return process.returncode, output
