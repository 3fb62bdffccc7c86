"""The commands and their options."""

import argparse
import sys

from ferryman import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PROBLEMS = """\
PROBLEM is a file, or a built-in puzzle with its arguments:
  maze.py [-- ARGS]              a problem file, and arguments for it
  couples.toml                   a river file
  domain.pddl task.pddl          a planning task
  jugs 4 3 2                     jug sizes, then the amount wanted
  farmer                         wolf, goat and cabbage
  missionaries 3 2               missionaries (and as many cannibals), boat seats
  blocks "c a/b" "a b c"         start and goal stacks, top block first
  sliding "8 6 7/2 5 4/3 0 1"    rows, or one flat square; 0 is the gap
  hanoi 12 4                     discs, pegs
  pancakes 3 1 4 2               a stack, top first
  rush-hour BOARD                36 cells: A is the red car, o is empty, x is a wall

exit status: 0 answered, 1 proved unsolvable, 2 bad input or an error in the
problem's code, 3 a limit reached, 130 interrupted"""


def count(text: str) -> int:
    """A whole number, also as 1,000,000 or 1e6."""
    number = float(text.replace(",", ""))
    if not number.is_integer() or number < 0:
        raise ValueError(text)
    return int(number)


def name(text: str) -> str:
    return text.strip().lower()


def _flag(help: str) -> dict[str, Any]:
    return {"action": "store_true", "help": help}


def _value(metavar: str, type: Any, help: str) -> dict[str, Any]:
    return {"metavar": metavar, "type": type, "help": help}


TRACED = "bfs (the default), dfs, dijkstra, astar or greedy"
OPTIONS: dict[str, dict[str, Any]] = {
    "strategy": _value("NAME", name, TRACED),
    "strategies": _value("NAMES", name, "only these, with commas between"),
    "weight": _value("W", float, "multiply astar's heuristic by W: faster, at most W times dearer"),
    "all": _flag("list every loop-free solution, cheapest first"),
    "first": _value("N", count, "with --all, stop after N solutions"),
    "through-goals": _flag("with --all, let a solution pass through a goal"),
    "print": {"choices": ("actions", "states"), "type": name, "help": "print only these"},
    "tree": _flag("draw the search tree"),
    "skip-closed": _flag("leave closed states out of the open list"),
    "reverse-moves": _flag("try the moves in the opposite order"),
    "max-steps": _value("N", count, "stop after N steps (default: 1000)"),
    "output": _value("FILE", str, "a .html, .svg or .dot file (default: view.html)"),
    "title": _value("TEXT", str, "the page's title"),
    "max-nodes": _value("N", count, "the most states or tree nodes to draw"),
    "work-dir": _value("DIR", str, "keep layers on disk there, and resume from it"),
    "mpi": _flag("spread the states over the ranks of mpiexec"),
    "engine": _value("NAME", name, "auto (the default), python or native"),
    "threads": _value("N", count, "threads of the native engine (default: one a core)"),
    "max-states": _value("N", count, "stop at N states"),
    "max-depth": _value("N", count, "look no further than N moves"),
    "max-time": _value("SECONDS", float, "stop after this long"),
    "max-memory": _value("SIZE", str, "such as 500M or 2G (default: most of what is free)"),
    "no-progress": _flag("show no live progress on a terminal"),
    "json": _flag("print one JSON object a line"),
    "each": _value("FILE", str, "answer a built-in puzzle for each line of arguments; - is stdin"),
    "goal": _value("BOARD", str, "sliding: the goal (default: counts up, then the gap)"),
    "places": _value("N", str, "blocks: the most stacks there can be"),
}
SOLVE_STRATEGY = _value(
    "NAME",
    name,
    "auto (the default), bfs, dfs, backtracking, iddfs, backward, bidirectional, dijkstra, "
    "astar, idastar or greedy",
)

SEARCH = "engine threads max-states max-depth max-time max-memory no-progress"
COMMANDS = {  # name: summary, options, examples
    "solve": (
        "find a solution, by default a cheapest one",
        f"strategy weight reverse-moves all first through-goals print {SEARCH} work-dir mpi",
        [
            "jugs 4 3 2",
            "farmer --all --print states",
            "sliding --each boards.txt --json",
            "maze.py --strategy astar --max-memory 2G",
        ],
    ),
    "cheapest": ("count the least-cost solutions", SEARCH, ["missionaries 5 3"]),
    "explore": (
        "count all the reachable states, by depth",
        f"{SEARCH} work-dir mpi",
        ["hanoi 8 4"],
    ),
    "hardest": ("find the states farthest from a goal", SEARCH, ['sliding "1 2 3/4 5 6/7 8 0"']),
    "trace": (
        "show the open and closed lists at each step of a search",
        f"strategy weight tree skip-closed reverse-moves max-steps {SEARCH}",
        ["jugs 4 3 2 --strategy dfs", "farmer --tree --skip-closed"],
    ),
    "compare": (
        "run the strategies side by side, each for at most --max-time",
        f"strategies {SEARCH}",
        ['blocks "a b c d e f" "b c d e f a" --places 3'],
    ),
    "explain": ("say whether the problem compiles, and how it is stored", "", ["hanoi 12 4"]),
    "view": (
        "write an interactive page or a picture of the state space",
        f"output strategy tree skip-closed reverse-moves title max-nodes {SEARCH}",
        ["farmer -o farmer.html", "jugs 4 3 2 --tree --strategy dfs -o tree.svg"],
    ),
}


def parse(arguments: list[str]) -> argparse.Namespace:
    """Options that were not given are None, so the library's defaults are the only ones."""
    passed_on: list[str] = []
    if "--" in arguments:
        split = arguments.index("--")
        arguments, passed_on = arguments[:split], arguments[split + 1 :]
    if not arguments or arguments[0] not in COMMANDS:
        _without_command(arguments)
    command = arguments[0]
    request = argparse.Namespace(command=command, passed_on=passed_on)
    vars(request).update((option.replace("-", "_"), None) for option in OPTIONS)
    return _parser(command).parse_intermixed_args(arguments[1:], request)


def _parser(command: str) -> argparse.ArgumentParser:
    summary, options, examples = COMMANDS[command]
    parser = argparse.ArgumentParser(
        prog=f"ferryman {command}",
        usage="%(prog)s PROBLEM [options]",
        description=summary.capitalize() + ".",
        epilog=_examples([f"{command} {example}" for example in examples]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        suggest_on_error=True,
        add_help=False,
    )
    # Adding to the parser itself would load argparse's colour themes, which outlast a small search.
    group = parser.add_argument_group("options")
    group.add_argument("problem", nargs="*", help=argparse.SUPPRESS)
    group.add_argument("-h", "--help", action="help", help="show this help")
    common = "goal places" if command == "view" else "json each goal places"
    for option in f"{options} {common}".split():
        settings = SOLVE_STRATEGY if (command, option) == ("solve", "strategy") else OPTIONS[option]
        short = ["-o"] if option == "output" else []
        group.add_argument(*short, f"--{option}", **settings)
    return parser


def _without_command(arguments: list[str]) -> None:
    """Print the help, the version or an error, and exit."""
    listing = "".join(f"\n  {command:10}{about[0]}" for command, about in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="ferryman",
        usage="%(prog)s COMMAND PROBLEM [options]",
        description=f"State-space search in plain Python, compiled.\n\ncommands:{listing}",
        epilog=_examples(["solve jugs 4 3 2", "explore maze.py", "solve --help"]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        suggest_on_error=True,
    )
    parser.add_argument("COMMAND", choices=list(COMMANDS), help=argparse.SUPPRESS)
    parser.add_argument("--version", action="version", version=f"ferryman {__version__}")
    if not arguments:
        parser.print_help(sys.stderr)
        parser.exit(2)
    if arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version"):
        parser.error("the command comes first, as in: ferryman solve jugs 4 3 2 --json")
    parser.parse_args(arguments[:1])


def _examples(commands: list[str]) -> str:
    lines = "".join(f"\n  ferryman {command}" for command in commands)
    return f"examples:{lines}\n\n{PROBLEMS}"
