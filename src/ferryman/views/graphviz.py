"""Lay out DOT as SVG.

Graphviz runs in a process of its own: it is C that can crash, and that would not hear Ctrl-C.
"""

import subprocess
import sys
from importlib.util import find_spec

from ferryman.errors import LimitReached, ProblemError

MAX_SECONDS = 60

_DRAW = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(format="svg", prog="dot"))
"""
_WAY_OUT = "Draw fewer states with `max_nodes`, or write an .html page."


def check_installed() -> None:
    if find_spec("pygraphviz") is None:
        raise ProblemError(
            "An .svg picture needs Graphviz: pip install 'ferryman[view]'. "
            "An .html page and a .dot file need nothing more."
        )


def to_svg(dot: str) -> str:
    command = [sys.executable, "-P", "-c", _DRAW]
    try:
        result = subprocess.run(
            command, input=dot.encode(), capture_output=True, timeout=MAX_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise LimitReached(f"Graphviz did not finish in {MAX_SECONDS} s. {_WAY_OUT}") from None
    if result.returncode:
        said = result.stderr.decode(errors="replace").strip().splitlines()
        cause = said[-1] if said and result.returncode == 1 else "it crashed"
        raise ProblemError(f"Graphviz could not lay out this picture ({cause}). {_WAY_OUT}")
    return result.stdout.decode()
