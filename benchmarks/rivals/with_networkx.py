"""networkx needs the whole graph first, so building it is part of each job."""

import networkx


def _graph(space, weighted=False):
    graph, states = networkx.Graph(), [space.start]
    graph.add_node(space.start)
    for state in states:
        moves = space.edges(state) if weighted else ((c, 1) for c in space.neighbors(state))
        for child, cost in moves:
            if child not in graph:
                states.append(child)
            graph.add_edge(state, child, weight=cost)
    return graph


def bidirectional(space):
    return len(networkx.bidirectional_shortest_path(_graph(space), space.start, space.goal)) - 1


def dijkstra(space):
    return networkx.single_source_dijkstra(_graph(space, True), space.start, space.goal)[0]


def astar(space):
    graph = _graph(space, True)
    return networkx.astar_path_length(
        graph, space.start, space.goal, lambda s, _: space.heuristic(s)
    )


def reachable(space):
    return networkx.single_source_shortest_path_length(_graph(space), space.start)[space.goal]
