"""Run a command on one problem or on each line of a file, and turn errors into exit statuses."""

import sys
import time

from ferryman.cli import commands, problems
from ferryman.cli.output import BAD_INPUT, LIMIT, UNSOLVABLE
from ferryman.errors import ProblemError, SearchEnded, Unsolvable
from ferryman.views.progress import Reporter, on_terminal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from typing import Any

    from ferryman.cli.output import Output
    from ferryman.problem import Problem

SEARCH_OPTIONS = (
    *("engine", "threads", "work_dir"),
    *("max_states", "max_depth", "max_time", "max_memory"),
)


def run(request: Namespace, output: Output) -> int:
    sys.set_int_max_str_digits(0)  # a count of solutions can be longer than Python likes to print
    problems.check(request)
    options = commands.given(request, *SEARCH_OPTIONS)
    if request.mpi:
        options["comm"] = _world()
        output.silent = options["comm"].rank > 0
    if request.each is None:
        return _answer(request, options, output)

    statuses = []
    for output.line, text in problems.each_line(request.each):
        statuses.append(_answer(request, options, output, text))
        output.flush()
    if not statuses:
        raise ProblemError(f"{request.each} has no problems in it. Put one on each line.")
    return max(statuses)


def _answer(request: Namespace, options: dict[str, Any], output: Output, line: str = "") -> int:
    options, progress = dict(options), Reporter()
    if request.no_progress is not True and on_terminal() and not output.silent:
        options["progress"] = progress
    try:
        try:
            began = time.monotonic()
            problem = _build(request, line, options.get("comm"))
            if problems.is_pddl(request) and request.max_time:
                options["max_time"] = max(0, request.max_time - (time.monotonic() - began))
            return commands.COMMANDS[request.command](problem, request, options, output)
        finally:
            progress.close()
    except SearchEnded as ended:
        unsolvable = isinstance(ended, Unsolvable)
        commands.report_ended(ended, "unsolvable" if unsolvable else "limit", request, output)
        return UNSOLVABLE if unsolvable else LIMIT
    except BrokenPipeError:
        raise
    except (Exception, SystemExit) as error:  # sys.exit(1) in a problem proves nothing
        output.error(error)
        if request.json and request.each is not None:
            output.json(status="error", error=str(error))
        return BAD_INPUT


def _build(request: Namespace, line: str, comm: Any) -> Problem:
    if comm is None:
        return problems.build(request, line)
    from ferryman.engines.scale.ranks import ranks_of

    with ranks_of(comm).united():  # or a file that fails on one rank leaves the others waiting
        return problems.build(request, line)


def _world() -> Any:
    try:
        from mpi4py import MPI
    except (ImportError, RuntimeError) as error:
        raise ProblemError(
            f"--mpi needs mpi4py and an MPI library ({error}). "
            "Run: pip install 'ferryman[mpi]' mpich"
        ) from None
    return MPI.COMM_WORLD
