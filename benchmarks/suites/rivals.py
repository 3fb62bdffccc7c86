"""Each question at several sizes, beside a search by hand, NoGraphs and networkx."""

import sys

from benchmarks.harness import Bench, expect, run_once, times

ON_REQUEST = True

SIZES = ((100, 1000), (10_000, 1), (100_000, 1), (1_000_000, 1))  # states, searches
LARGEST_FOR_NETWORKX = 100_000
JOBS = {
    "terrain": "bfs dfs bidirectional dijkstra astar explore reachable distances cheapest",
    "line": "bfs dfs bidirectional explore",
    "wide": "bfs distances",
    "switches": "bfs reachable cheapest",
    "uncompilable": "bfs bidirectional explore distances",
}
LIBRARIES = {
    "with_nographs": "bfs dfs bidirectional dijkstra astar explore",
    "with_networkx": "bidirectional dijkstra astar reachable",
}


def run(bench: Bench) -> None:
    bench.table(
        "Beside other ways to search in Python",
        *("job", "states", "searches", "Ferryman s", "by hand s", "speed-up"),
        *("NoGraphs s", "networkx s"),
    )
    for space, jobs in JOBS.items():
        for job in jobs.split():
            for size, searches in SIZES:
                if bench.wants(f"{job} on {space} {size:,}"):
                    _row(bench, job, space, size, searches)


def _row(bench: Bench, job: str, space: str, size: int, searches: int) -> None:
    def attempt(contender: str) -> dict:
        command = ("-m", "benchmarks.rivals", contender, job, space, size, searches)
        return run_once(sys.executable, *command).answer

    def seconds(contender: str) -> float | str:
        too_large = contender == "with_networkx" and size > LARGEST_FOR_NETWORKX
        if too_large or job not in LIBRARIES.get(contender, job).split():
            return ""
        result = attempt(contender)
        expect(f"{job} on {space} {contender}", result, answer=by_hand["answer"])
        return result["seconds"]

    by_hand = attempt("by_hand")
    ours = seconds("with_ferryman")
    bench.row(
        *(f"{job} on {space}", f"{size:,}", f"{searches:,}", ours, by_hand["seconds"]),
        *(times(by_hand["seconds"] / ours), *map(seconds, LIBRARIES)),
    )
