"""Twenty programs in everyday Python, beside a hand-written search of each."""

import math
from statistics import geometric_mean

from benchmarks.harness import (
    PROGRAMS,
    Bench,
    WrongAnswer,
    census_counts,
    expect,
    expected_in,
    ferryman,
    reference,
    times,
)


def run(bench: Bench) -> None:
    bench.table(
        "`explore` on everyday programs",
        *("program", "states", "by hand s", "Ferryman s", "speed-up", "engine", "`solve` engine"),
    )
    ratios = []
    for name, counts in expected_in(PROGRAMS).items():
        if not bench.wants(name):
            continue
        path = PROGRAMS / f"{name}.py"
        theirs, ours = reference(path), ferryman("explore", path)
        expect(name, ours.answer, **census_counts(counts))
        solved = ferryman("solve", path, statuses=(0, 1)).answer
        cost, least = solved["cost"], counts["least_cost"]
        if cost != least and (None in (cost, least) or not math.isclose(cost, least)):
            raise WrongAnswer(f"{name}: cost {cost}, not {least}")
        ratios.append(theirs.seconds / ours.seconds)
        bench.row(
            *(name, f"{counts['states']:,}", theirs.seconds, ours.seconds, times(ratios[-1])),
            *(ours.answer["engine"], solved["engine"]),
        )
    if ratios:
        print(f"\nGeometric mean: {times(geometric_mean(ratios))}.")
