"""PDDL tasks from the planning competitions, beside Fast Downward's recorded times."""

import json
from statistics import geometric_mean

from benchmarks.harness import FERRYMAN, Bench, expect, ferryman, run_once, times, yardstick

# Fast Downward's A*, whole process: blind yardsticks, blind MiB and LM-cut yardsticks.
FAST_DOWNWARD = {
    "blocks/probBLOCKS-8-0.pddl": (0.19, 29, 0.04),
    "blocks/probBLOCKS-9-0.pddl": (2.7, 383, 0.27),
    "gripper/prob06.pddl": (0.68, 98, 7.1),
    "gripper/prob07.pddl": (3.7, 407, None),  # stopped at 8
    "logistics00/probLOGISTICS-6-0.pddl": (0.22, 29, 0.05),
    "depot/p03.pddl": (1.8, 193, 1.5),
    "driverlog/p05.pddl": (3.7, 363, 0.06),
    "miconic/s9-0.pddl": (2.1, 181, 0.04),
}


def run(bench: Bench) -> None:
    folder = bench.data("pddl")
    tasks = json.loads((folder / "optimal.json").read_text())
    tasks = [task for task in tasks if bench.wants(task["problem"])]

    def solve(task: dict) -> list:
        return ["solve", folder / task["domain"], folder / task["problem"]]

    def check(task: dict, answer: dict) -> None:
        status = "unsolvable" if task["cost"] is None else "solved"
        expect(task["problem"], answer, status=status, cost=task["cost"])

    bench.table(
        "PDDL, against Fast Downward",
        *("task", "`dijkstra`, s", "against its blind A*", "MiB", "its MiB"),
        *("default, s", "against its better A*"),
    )
    ratios = []
    for task in tasks:
        if task["problem"] in FAST_DOWNWARD:
            blind, mib, landmarks = FAST_DOWNWARD[task["problem"]]
            ours, default = ferryman(*solve(task), "--strategy", "dijkstra"), ferryman(*solve(task))
            check(task, ours.answer)
            check(task, default.answer)
            first = blind * yardstick() / ours.seconds
            second = min(blind, landmarks or blind) * yardstick() / default.seconds
            ratios.append((first, second))
            name = task["problem"].removesuffix(".pddl")
            bench.row(
                name,
                ours.seconds,
                times(first),
                round(ours.mib),
                mib,
                default.seconds,
                times(second),
            )
    if ratios:
        first, second = map(geometric_mean, zip(*ratios, strict=True))
        bench.row("geometric mean", "", times(first), "", "", "", times(second))

    bench.table("PDDL, every task at its least cost", "domain", "tasks", "slowest, s")
    for domain in dict.fromkeys(task["domain"] for task in tasks):
        seconds = []
        for task in tasks:
            if task["domain"] == domain:
                result = run_once(FERRYMAN, *solve(task), "--json", statuses=(0, 1))
                check(task, result.answer)
                seconds.append(result.seconds)
        bench.row(domain.partition("/")[0], len(seconds), max(seconds))
