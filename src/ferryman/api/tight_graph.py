"""Counts least-cost paths where moves have costs, some perhaps nothing."""

from heapq import heappop, heappush

from ferryman.search.base import INFINITY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from ferryman.api.corridor import Corridor
    from ferryman.engines.watch import Watch

    type Graph = dict[int, list[int]]


def count_in(corridor: Corridor, watch: Watch) -> tuple[int, float, list[Any]]:
    """How many least-cost paths there are, their cost, and the states on them."""
    cost, graph, goals = _tight_moves(corridor, watch)
    count, used, longest = _count_paths(graph, corridor.starts, goals, watch)
    if longest > watch.options.max_depth:
        watch.too_deep()
    return count, cost, [corridor.states[number] for number in sorted(used)]


def _tight_moves(corridor: Corridor, watch: Watch) -> tuple[float, Graph, set[int]]:
    """The least cost, the moves that waste nothing on the way to it, and the goals they reach."""
    spent: dict[int, float] = {}
    waiting: list[tuple[float, int]] = sorted((0, start) for start in corridor.starts)
    while waiting:
        cost, number = heappop(waiting)
        if number not in spent:
            spent[number] = cost
            if len(spent) % 4096 == 0:
                watch.check()
            for child, price in corridor.arcs(number):
                if child not in spent:
                    heappush(waiting, (cost + price, child))
    least = min(spent.get(goal, INFINITY) for goal in corridor.goals)
    goals = {goal for goal in corridor.goals if spent.get(goal) == least}
    graph = {
        number: [child for child, price in corridor.arcs(number) if cost + price == spent[child]]
        for number, cost in spent.items()
    }
    useful = set(_finishing_order(_transposed(graph), goals, set()))
    return least, {n: [c for c in graph[n] if c in useful] for n in graph if n in useful}, goals


def _count_paths(
    graph: Graph, starts: list[int], goals: set[int], watch: Watch
) -> tuple[int, set[int], int]:
    """How many loop-free paths reach a goal, the states on them, and the longest one's length.

    Only free moves can form cycles here. Within each knot of them the paths have to be walked.
    """
    arrivals = dict.fromkeys(graph, 0) | dict.fromkeys(starts, 1)
    depths = dict.fromkeys(graph, 0)
    count = longest = walked = 0
    used: set[int] = set()
    for knot in _components(graph):
        for entry in knot:
            for path in _walks(graph, entry, knot) if arrivals[entry] else ():
                end, depth = path[-1], depths[entry] + len(path) - 1
                exits = [child for child in graph[end] if child not in knot]
                for child in exits:
                    arrivals[child] += arrivals[entry]
                    depths[child] = max(depths[child], depth + 1)
                if end in goals:
                    count += arrivals[entry]
                    longest = max(longest, depth)
                if exits or end in goals:
                    used.update(path)
                if (walked := walked + 1) % 4096 == 0:
                    watch.check()
    return count, used, longest


def _walks(graph: Graph, entry: int, knot: set[int]) -> Iterator[list[int]]:
    """Every loop-free path from the entry that stays in the knot."""
    path: list[int] = []
    pending = [(entry, 0)]
    while pending:
        number, depth = pending.pop()
        path[depth:] = [number]
        yield path
        pending += [(c, depth + 1) for c in graph[number] if c in knot and c not in path]


def _components(graph: Graph) -> Iterator[set[int]]:
    """The strongly connected components, each before those it leads to (Kosaraju)."""
    backward = _transposed(graph)
    placed: set[int] = set()
    for number in reversed(_finishing_order(graph, graph, set())):
        if number not in placed:
            yield set(_finishing_order(backward, [number], placed))


def _finishing_order(graph: Graph, roots: Iterable[int], seen: set[int]) -> list[int]:
    """The states not yet seen that the roots reach, each after its descendants."""
    order = []
    stack = [(-1, iter(roots))]
    while stack:
        for child in stack[-1][1]:
            if child not in seen:
                seen.add(child)
                stack.append((child, iter(graph[child])))
                break
        else:
            order.append(stack.pop()[0])
    return order[:-1]


def _transposed(graph: Graph) -> Graph:
    backward: Graph = {number: [] for number in graph}
    for number, children in graph.items():
        for child in children:
            backward[child].append(number)
    return backward
