"""Finds out what a problem's states look like: the nearest ones, and some far away."""

from collections.abc import Callable, Iterable
from time import thread_time
from typing import Any

from ferryman.engines.task import Task

NEAR_MOVES = 1000
FAR_MOVES = 5000
WALK_STEPS = 250
SECONDS = 0.05  # for each of the two: a slow function, or numbers that explode, gets fewer samples
WIDE_LAYER = 24


class Sampler:
    """Exceptions are dropped here: the search itself will meet those that matter."""

    def __init__(self, task: Task, max_depth: int) -> None:
        self.key = task.key
        self.directions = [task.forward]
        if task.backward is not None and task.backward.backward:
            self.directions.append(task.backward)
        self.is_goal: Callable[[Any], Any] = lambda state: False
        if task.seeking and task.backward is None:
            self.is_goal = task.problem.goal_test or task.goal_test()
        self.max_depth = max_depth
        self.branches = False  # whether layers soon grow wide
        self._seen: set[Any] = set()
        self._random = 1

    def near(self, origins: Iterable[Any]) -> list[Any]:
        """The origins and the states around them, breadth first."""
        layer = list(origins)
        found = list(layer)
        self._seen.update(map(self.key, layer))
        moves, deadline = 0, thread_time() + SECONDS
        for _ in range(min(self.max_depth + 1, WALK_STEPS)):
            known = len(found)
            for state in layer:
                if moves > NEAR_MOVES or thread_time() > deadline:
                    return found
                children, fresh = self._expand(state)
                found += fresh
                moves += len(children) + 1
                self.branches |= len(found) - known >= WIDE_LAYER
            layer = found[known:]
        return found

    def far(self, origins: list[Any]) -> list[Any]:
        """What random walks meet. Each prefers new states, and some go on from an earlier one."""
        found: list[Any] = []
        moves, deadline = 0, thread_time() + SECONDS
        fruitless = 0
        while moves < FAR_MOVES and fruitless < 8:
            known = len(found)
            onward = found and self.max_depth >= WALK_STEPS and self._below(2)
            state = self._one_of(found if onward else origins)
            for _ in range(min(self.max_depth + 1, WALK_STEPS)):
                if moves > FAR_MOVES or thread_time() > deadline:
                    return found
                children, fresh = self._expand(state)
                found += fresh
                moves += len(children) + 1
                if not children:
                    break
                state = self._one_of(fresh or children)
            fruitless = 0 if len(found) > known else fruitless + 1
        return found

    def _expand(self, state: Any) -> tuple[list[Any], list[Any]]:
        """A state's neighbours, and those of them not met before."""
        try:
            if self.is_goal(state):
                return [], []
            children = [move[1] for way in self.directions for move in way.unchecked(state)]
            seen, key = self._seen, self.key
            fresh = []
            for child in children:
                if (name := key(child)) not in seen:
                    seen.add(name)
                    fresh.append(child)
        except Exception:
            return [], []
        return children, fresh

    def _one_of(self, states: list[Any]) -> Any:
        return states[self._below(len(states))]

    def _below(self, limit: int) -> int:
        """A fixed sequence, and not `random`, which is slow to import."""
        self._random = self._random * 48271 % 2147483647
        return (self._random >> 8) % limit
