"""State-space search in plain Python, compiled to machine code."""

__version__ = "0.1.0"

# Every name loads on first use, so that a small search pays only for what it runs.
_HOMES = {
    "Problem": "problem",
    "load": "formats",
    "solve": "api.solving",
    "solutions": "api.listing",
    "cheapest": "api.counting",
    "explore": "api.exploring",
    "reachable": "api.tables",
    "distances": "api.tables",
    "trace": "api.tracing",
    "compare": "api.comparing",
    "explain": "api.explaining",
    "view": "views.view",
    "to_networkx": "views.networkx_graph",
    "Distances": "api.tables",
    "Reachable": "api.tables",
    "Census": "results",
    "Solution": "results",
    "Stats": "results",
    "FerrymanError": "errors",
    "LimitReached": "errors",
    "NotCompilable": "errors",
    "ProblemError": "errors",
    "Unsolvable": "errors",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ferryman import puzzles
    from ferryman.api.comparing import compare
    from ferryman.api.counting import cheapest
    from ferryman.api.explaining import explain
    from ferryman.api.exploring import explore
    from ferryman.api.listing import solutions
    from ferryman.api.solving import solve
    from ferryman.api.tables import Distances, Reachable, distances, reachable
    from ferryman.api.tracing import trace
    from ferryman.errors import (
        FerrymanError,
        LimitReached,
        NotCompilable,
        ProblemError,
        Unsolvable,
    )
    from ferryman.formats import load
    from ferryman.problem import Problem
    from ferryman.results import Census, Solution, Stats
    from ferryman.views.networkx_graph import to_networkx
    from ferryman.views.view import view
else:

    def __getattr__(name):
        if name == "puzzles":
            return __import__("ferryman.puzzles").puzzles
        if name not in _HOMES:
            raise AttributeError(f"module 'ferryman' has no attribute {name!r}")
        value = globals()[name] = getattr(
            __import__(_HOMES[name], globals(), None, [name], 1), name
        )
        return value

    def __dir__():
        return __all__


__all__ = [
    "Census",
    "Distances",
    "FerrymanError",
    "LimitReached",
    "NotCompilable",
    "Problem",
    "ProblemError",
    "Reachable",
    "Solution",
    "Stats",
    "Unsolvable",
    "cheapest",
    "compare",
    "distances",
    "explain",
    "explore",
    "load",
    "puzzles",
    "reachable",
    "solutions",
    "solve",
    "to_networkx",
    "trace",
    "view",
]
