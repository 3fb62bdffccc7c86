import nographs


def _adapt(function):
    return lambda state, _: function(state)


def _length(traversal, space):
    traversal.start_from(space.start, build_paths=True).go_to(space.goal)
    return len(traversal.paths[space.goal]) - 1


def bfs(space):
    return _length(nographs.TraversalBreadthFirst(_adapt(space.neighbors)), space)


def dfs(space):
    # It pushes the moves in order and so tries the last first.
    last_first = _adapt(lambda state: list(space.neighbors(state))[::-1])
    return bool(_length(nographs.TraversalDepthFirst(last_first), space))


def bidirectional(space):
    search = nographs.BSearchBreadthFirst((_adapt(space.neighbors),) * 2)
    return search.start_from((space.start, space.goal), build_path=True)[0]


def dijkstra(space):
    traversal = nographs.TraversalShortestPaths(_adapt(space.edges))
    _length(traversal, space)
    return traversal.distance


def astar(space):
    traversal = nographs.TraversalAStar(_adapt(space.edges))
    traversal.start_from(space.heuristic, space.start, build_paths=True).go_to(space.goal)
    return traversal.paths[space.goal] and traversal.path_length


def explore(space):
    traversal = nographs.TraversalBreadthFirst(_adapt(space.neighbors))
    return 1 + sum(1 for _ in traversal.start_from(space.start))
