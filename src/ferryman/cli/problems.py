"""Turn the PROBLEM words of a command into a Problem."""

import os
import re
import sys

from ferryman import formats
from ferryman.errors import ProblemError
from ferryman.problem import brief

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Iterator

    from ferryman.problem import Problem

EXAMPLES = {
    "jugs": "4 3 2",
    "farmer": "",
    "missionaries": "3 2",
    "blocks": '"c a/b" "a b c"',
    "sliding": '"8 6 7/2 5 4/3 0 1"',
    "hanoi": "12 4",
    "pancakes": "3 1 4 2",
    "rush-hour": "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM",
}
OWN_OPTIONS = {"goal": "sliding", "places": "blocks"}


def puzzle_named(word: str) -> str | None:
    name = word.lower().replace("_", "-")
    return name if name in EXAMPLES else None


def check(request: Namespace) -> None:
    """Refuse what no line of an --each file could put right."""
    if not request.problem:
        raise ProblemError(
            f"Name a problem file or a puzzle, as in: ferryman {request.command} jugs 4 3 2"
        )
    first = request.problem[0]
    puzzle = puzzle_named(first)
    if puzzle is None and not os.path.splitext(first)[1]:
        from difflib import get_close_matches

        close = get_close_matches(first.lower(), EXAMPLES, n=1)
        if os.path.exists(f"{first}.py"):
            close = [f"{first}.py"]
        fix = f"Did you mean {close[0]}?" if close else f"The puzzles: {', '.join(EXAMPLES)}."
        raise ProblemError(f"{brief(first)} is no puzzle, nor a .py, .toml or .pddl file. {fix}")
    for option, owner in OWN_OPTIONS.items():
        if getattr(request, option) is not None and puzzle != owner:
            raise ProblemError(f"--{option} is only for the {owner} puzzle.")
    if request.each is not None and puzzle is None:
        raise ProblemError("--each is for built-in puzzles, as in: sliding --each boards.txt")


def build(request: Namespace, line: str = "") -> Problem:
    """The problem that the command names, with more arguments from a line of an --each file."""
    first, *arguments = request.problem
    if puzzle := puzzle_named(first):
        options = {option: getattr(request, option) for option in OWN_OPTIONS}
        arguments += request.passed_on
        if line:
            arguments += _split(line, puzzle, options)
        return _puzzle(puzzle, arguments, options)
    if len(arguments) > (0 if first.lower().endswith((".py", ".toml")) else 1):
        raise ProblemError(
            f"Unexpected {brief(arguments[-1])} after {first}. Arguments for a problem file go "
            "after --, as in: maze.py -- 20"
        )
    sys.argv = [first, *request.passed_on]
    task = arguments[0] if arguments else None
    return formats.load(first, task, max_time=request.max_time, max_memory=request.max_memory)


def each_line(path: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither blank nor comments."""
    data = sys.stdin.buffer.read() if path == "-" else formats.read_bytes(path)
    for number, line in enumerate(formats.decode(data, path).splitlines(), 1):
        if (text := re.sub(r"(^|\s)#.*", "", line).strip()).strip(",; \t"):
            yield number, text


def _split(line: str, puzzle: str, options: dict[str, str | None]) -> list[str]:
    """The line's words. The puzzle's own option may be among them, and goes into `options`."""
    import shlex

    if re.search(r"(^|[,;])\s*[,;]", line.rstrip(",; \t")):
        raise ProblemError("A value is missing before one of the commas.")
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if '"' in line or "'" in line:
        lexer.whitespace += ",;"
    try:
        words = list(lexer)
    except ValueError as error:
        raise ProblemError(f"{error}.") from None
    if words and puzzle_named(words[0]) == puzzle:
        del words[0]
    for option, owner in OWN_OPTIONS.items():
        if owner == puzzle and f"--{option}" in words:
            at = words.index(f"--{option}")
            words, options[option] = words[:at], " ".join(words[at + 1 :])
    return words


def _puzzle(name: str, arguments: list[str], options: dict[str, str | None]) -> Problem:
    from ferryman import puzzles
    from ferryman.puzzles.arguments import words

    for word in arguments:
        if len(arguments) > 1 and "," in word and re.fullmatch(r"\d{1,3}(,\d{3})+", word):
            raise ProblemError(f"{word} could be one number or several. Leave out its commas.")
    match name, arguments, words(arguments):
        case "jugs", _, numbers:
            return puzzles.jugs(*numbers)
        case "pancakes", _, numbers:
            return puzzles.pancakes(*numbers)
        case "farmer", [], _:
            return puzzles.farmer()
        case "missionaries", _, [pairs, seats]:
            return puzzles.missionaries(pairs, seats)
        case "hanoi", _, [_] | [_, _] as numbers:
            return puzzles.hanoi(*numbers)
        case "blocks", [start, goal], _:
            return puzzles.blocks(start, goal, options["places"])
        case "sliding", [_, *_], _:
            return puzzles.sliding(" ".join(arguments), options["goal"])
        case "rush-hour", [_, *_], _:
            return puzzles.rush_hour(*arguments)
    raise ProblemError(
        f"Wrong number of arguments for {name} ({len(arguments)}). "
        f"Write it as in: {name} {EXAMPLES[name]}".rstrip()
    )


def is_pddl(request: Namespace) -> bool:
    return len(request.problem) == 2 and not puzzle_named(request.problem[0])


def title(request: Namespace) -> str:
    """The problem's name for a page, which may be shared, so without the folders of its files."""
    words = request.problem
    return " ".join(words if puzzle_named(words[0]) else map(os.path.basename, words))
