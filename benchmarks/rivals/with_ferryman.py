import ferryman


def _problem(space):
    return ferryman.Problem(
        start=space.start, goal=space.goal, neighbors=space.neighbors, reversible=True
    )


def _costed(space):
    return ferryman.Problem(
        start=space.start, goal=space.goal, edges=space.edges, heuristic=space.heuristic
    )


def bfs(space):
    return ferryman.solve(_problem(space), "bfs").length


def dfs(space):
    return bool(ferryman.solve(_problem(space), "dfs"))


def bidirectional(space):
    return ferryman.solve(_problem(space), "bidirectional").length


def dijkstra(space):
    return ferryman.solve(_costed(space), "dijkstra").cost


def astar(space):
    return ferryman.solve(_costed(space), "astar").cost


def explore(space):
    return ferryman.explore(_problem(space)).states


def reachable(space):
    return ferryman.reachable(_problem(space))[space.goal]


def distances(space):
    return ferryman.distances(_problem(space))[space.start]


def cheapest(space):
    return ferryman.cheapest(_problem(space)).count
