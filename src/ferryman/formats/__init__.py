"""Read a problem from files: Python, a river crossing in TOML, or PDDL."""

import os

from ferryman.errors import ProblemError
from ferryman.problem import Problem


def load(
    path: str | os.PathLike[str],
    task: str | os.PathLike[str] | None = None,
    *,
    max_time: float | None = None,
    max_memory: int | str | None = None,
) -> Problem:
    """Read a problem file (.py) or a river file (.toml), or a PDDL domain and its task.

    The limits bound the grounding of PDDL, which can be as hard as a search.
    """
    path = os.fspath(path)
    if task is not None:
        from ferryman.formats.pddl import load_pddl

        return load_pddl(path, os.fspath(task), max_time=max_time, max_memory=max_memory)
    match os.path.splitext(path)[1].lower():
        case ".py":
            from ferryman.formats.python_file import load_python

            return load_python(path)
        case ".toml":
            from ferryman.formats.river import load_river

            return load_river(path)
        case ".pddl":
            raise ProblemError(f"{path}: PDDL takes two files, the domain and then the task.")
    raise ProblemError(f"{path}: a problem file must end in .py, .toml or .pddl.")


def read_bytes(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise ProblemError(f"Cannot read {path}: {error.strerror}.") from None


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ProblemError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
