"""Problem files: Python modules with a Problem's keywords as top-level names."""

import os
import sys

from ferryman.errors import ProblemError
from ferryman.formats import read_bytes
from ferryman.problem import Problem, is_mapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NEAR_MISSES = {
    "neighbours": "neighbors",
    "successors": "moves",
    "initial": "start",
    "initial_state": "start",
    "START": "start",
}

_siblings: set[str] = set()  # modules that the last file imported from its own folder


def load_python(path: str) -> Problem:
    names = _import(path)
    if isinstance(names.get("problem"), Problem):
        return names["problem"]  # type: ignore[no-any-return]
    try:
        return Problem(**_keywords(names))
    except ProblemError as error:
        hints = [
            f" Should `{found}` be called `{meant}`?"
            for found, meant in NEAR_MISSES.items()
            if found in names and meant not in names and f"`{meant}" in str(error)
        ]
        raise ProblemError(f"{path}: {error}{''.join(hints)}") from None


def _keywords(names: dict[str, Any]) -> dict[str, Any]:
    """A script has other variables too, so take the first of each set of alternatives."""
    usable = dict(names)
    for name in ("moves", "show", "neighbors", "edges"):
        value = names.get(name)
        if not callable(value) and (name in ("moves", "show") or not is_mapping(value)):
            usable.pop(name, None)
    forms = ("moves", "neighbors", "edges")
    if not usable.keys() & forms:  # then let Problem say what is wrong with the one given
        usable |= {name: names[name] for name in forms if name in names}
    keywords = {}
    for alternatives in (
        *(forms, ("start", "starts"), ("goal", "goals"), ("predecessors", "reversible")),
        *(("state_key",), ("heuristic",), ("show",)),
    ):
        if chosen := next((name for name in alternatives if name in usable), None):
            keywords[chosen] = usable[chosen]
    return keywords


def _import(path: str) -> dict[str, Any]:
    """Run the file as a module, afresh each time, and return its names."""
    location = os.path.abspath(path)
    try:
        code = compile(read_bytes(path), location, "exec", dont_inherit=True)
    except SyntaxError as error:
        line = f", line {error.lineno}" if error.lineno else ""
        source = f"\n    {error.text.strip()}" if error.text else ""
        raise ProblemError(f"{path}{line}: syntax error: {error.msg}{source}") from None

    folder, filename = os.path.split(location)
    module = type(sys)("problem_" + os.path.splitext(filename)[0].replace(".", "_"))
    module.__file__ = location
    sys.modules[module.__name__] = module
    # Another folder's `helpers` must not stand in for this one's.
    while _siblings:
        sys.modules.pop(_siblings.pop(), None)
    known = set(sys.modules)
    sys.path.insert(0, folder)
    try:
        exec(code, vars(module))
    finally:
        # From here on, a sibling called random.py must not hide the library that Ferryman needs.
        if folder in sys.path:
            sys.path.remove(folder)
        if folder not in sys.path:
            sys.path.append(folder)
        _siblings.update(name for name in sys.modules.keys() - known if _lies_in(folder, name))
    return vars(module)


def _lies_in(folder: str, module: str) -> bool:
    top = os.path.join(folder, module.partition(".")[0])
    file = getattr(sys.modules[module], "__file__", None) or ""
    return file == top + ".py" or file.startswith(top + os.sep)
