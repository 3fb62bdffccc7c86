"""Restack blocks one at a time."""

from ferryman.errors import ProblemError
from ferryman.problem import Problem
from ferryman.puzzles.arguments import check_distinct, rows, whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

type Stack = tuple[str, ...]
type Stacks = tuple[Stack, ...]

MAX_BLOCKS = 100


def blocks(start: object, goal: object, places: int | str | None = None) -> Problem:
    """Stacks are listed top block first: `blocks("c a/b", "a b c")`. `places` limits how many."""
    first, last = _read(start), _read(goal)
    room = MAX_BLOCKS if places is None else whole(places, "The number of places", 1, MAX_BLOCKS)
    _check_match(first, last, room)

    def moves(stacks: Stacks) -> Iterator[tuple[str, Stacks]]:
        for source, stack in enumerate(stacks):
            block = stack[0]
            rest = list(stacks)
            rest[source] = stack[1:]
            if len(stack) > 1 and len(stacks) < room:
                yield f"{block} to table", _tidy([*rest, (block,)])
            for target, other in enumerate(stacks):
                if target != source:
                    after = rest.copy()
                    after[target] = (block, *other)
                    yield f"{block} onto {other[0]}", _tidy(after)

    return Problem(start=first, goal=last, moves=moves, reversible=True, show=_draw)


def _tidy(stacks: Iterable[Stack]) -> Stacks:
    """Where a stack stands on the table makes no difference."""
    return tuple(sorted(stack for stack in stacks if stack))


def _draw(stacks: Stacks) -> str:
    height = max(map(len, stacks))
    width = max(len(block) for stack in stacks for block in stack) + 2
    columns = [[""] * (height - len(stack)) + [f"[{block}]" for block in stack] for stack in stacks]
    levels = zip(*columns, strict=True)
    return "\n".join(" ".join(cell.ljust(width) for cell in level).rstrip() for level in levels)


def _read(stacks: object) -> Stacks:
    result = _tidy(tuple(str(block).lower() for block in row) for row in rows(stacks))
    names = [block for stack in result for block in stack]
    whole(len(names), "The number of blocks", 1, MAX_BLOCKS)
    check_distinct(names, "Block")
    return result


def _check_match(start: Stacks, goal: Stacks, places: int) -> None:
    have, want = ({block for stack in stacks for block in stack} for stacks in (start, goal))
    for odd, where, other in ((want - have, "goal", "start"), (have - want, "start", "goal")):
        if odd:
            raise ProblemError(
                f"The {where} has blocks that the {other} lacks: {', '.join(sorted(odd))}. "
                'Both need the same blocks, with spaces between them, as in "c a/b" "a b c".'
            )
    for stacks, where in ((start, "start"), (goal, "goal")):
        if len(stacks) > places:
            raise ProblemError(f"The {where} has {len(stacks)} stacks, but places is {places}.")
