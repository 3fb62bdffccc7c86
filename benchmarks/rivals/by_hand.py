"""Each job as a programmer would write it without a library."""

import heapq
from collections import deque


def _path(parents, state):
    path = []
    while state is not None:
        path.append(state)
        state = parents[state]
    return path[::-1]


def bfs(space):
    neighbors, goal = space.neighbors, space.goal
    parents, waiting = {space.start: None}, deque([space.start])
    while (state := waiting.popleft()) != goal:
        for child in neighbors(state):
            if child not in parents:
                parents[child] = state
                waiting.append(child)
    return len(_path(parents, goal)) - 1


def dfs(space):
    neighbors, goal = space.neighbors, space.goal
    parents, stack = {}, [(space.start, None)]
    while goal not in parents:
        state, parent = stack.pop()
        if state not in parents:
            parents[state] = parent
            stack += [(child, state) for child in neighbors(state) if child not in parents][::-1]
    return bool(_path(parents, goal))


def bidirectional(space):
    neighbors = space.neighbors
    near, far, layer, other = {space.start: None}, {space.goal: None}, [space.start], [space.goal]
    while True:
        if len(layer) > len(other):
            near, far, layer, other = far, near, other, layer
        following = []
        for state in layer:
            for child in neighbors(state):
                if child not in near:
                    near[child] = state
                    if child in far:
                        return len(_path(near, child)) + len(_path(far, child)) - 2
                    following.append(child)
        layer = following


def astar(space, guided=True):
    edges, goal, heuristic = space.edges, space.goal, space.heuristic
    best, parents, heap = {space.start: 0}, {space.start: None}, [(0, 0, space.start)]
    while True:
        _, cost, state = heapq.heappop(heap)
        if state == goal:
            return _path(parents, goal) and cost
        if cost == best[state]:
            for child, step in edges(state):
                total = cost + step
                if child not in best or total < best[child]:
                    best[child], parents[child] = total, state
                    bound = total + heuristic(child) if guided else total
                    heapq.heappush(heap, (bound, total, child))


def dijkstra(space):
    return astar(space, guided=False)


def _depths(neighbors, origin):
    depths, queue = {origin: 0}, deque([origin])
    while queue:
        state = queue.popleft()
        depth = depths[state] + 1
        for child in neighbors(state):
            if child not in depths:
                depths[child] = depth
                queue.append(child)
    return depths


def explore(space):
    return len(_depths(space.neighbors, space.start))


def reachable(space):
    return _depths(space.neighbors, space.start)[space.goal]


def distances(space):
    return _depths(space.neighbors, space.goal)[space.start]


def cheapest(space):
    """Counts the shortest paths, and lists the states on them."""
    neighbors, layers, seen = space.neighbors, [{space.start: 1}], {space.start}
    while space.goal not in layers[-1]:
        following = {}
        for state, ways in layers[-1].items():
            for child in neighbors(state):
                if child not in seen:
                    following[child] = following.get(child, 0) + ways
        seen.update(following)
        layers.append(following)
    useful = [{space.goal}]
    for layer in reversed(layers[:-1]):
        useful.append({back for state in useful[-1] for back in neighbors(state) if back in layer})
    return layers[-1][space.goal]
