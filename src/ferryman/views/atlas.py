"""Number the states that a picture mentions, and remember their text and their moves."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ferryman.engines.moves import moves_from
from ferryman.problem import Problem
from ferryman.views import markup


class Move(NamedTuple):
    action: str
    target: int
    cost: float


class Atlas:
    """States are numbered as they are met. Of those that share a key, the first stands for all."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.states: list[Any] = []
        self.labels: dict[int, str] = {}
        self.known_moves: dict[int, list[Move]] = {}
        self.size = 0  # about how many bytes the labels and moves will take in a page
        self._numbers: dict[Any, int] = {}
        self._key = problem.state_key or (lambda state: state)
        self._goal_keys = set(map(self._key, problem.goals or ()))
        self.starts = list(dict.fromkeys(map(self.number, problem.starts)))

    def number(self, state: Any) -> int:
        number = self._numbers.setdefault(self._key(state), len(self.states))
        if number == len(self.states):
            self.states.append(state)
        return number

    def key(self, number: int) -> Any:
        return self._key(self.states[number])

    def is_goal(self, number: int) -> bool:
        test = self.problem.goal_test
        return bool(test(self.states[number])) if test else self.key(number) in self._goal_keys

    def label(self, number: int) -> str:
        if number not in self.labels:
            self.labels[number] = markup.block(self.problem.text(self.states[number]))
            self.size += len(self.labels[number].encode()) + 16
        return self.labels[number]

    def moves(self, number: int) -> list[Move]:
        if number not in self.known_moves:
            moves = self.known_moves[number] = [
                Move(markup.line(action), self.number(state), cost)
                for action, state, cost in moves_from(self.problem, self.states[number])
            ]
            self.size += sum(len(move.action) + 20 for move in moves)
        return self.known_moves[number]

    def cheapest_move(self, source: int, target: int) -> int:
        """The position, among the source's moves, of the cheapest that leads to the target."""
        moves = self.moves(source)
        leading = (index for index, move in enumerate(moves) if move.target == target)
        return min(leading, key=lambda index: moves[index].cost)

    def around(self, centre: Iterable[int]) -> Iterator[tuple[int, int]]:
        """Lazily, each state reachable from these, with its distance in moves, nearest first."""
        depths = dict.fromkeys(centre, 0)
        waiting = list(depths)
        yield from depths.items()
        for number in waiting:
            for _, target, _ in self.moves(number):
                if target not in depths:
                    depths[target] = depths[number] + 1
                    waiting.append(target)
                    yield target, depths[target]
