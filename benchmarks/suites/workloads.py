"""Large searches, beside C++ with states packed by hand."""

from statistics import geometric_mean

from benchmarks.harness import (
    WORKLOADS,
    Bench,
    census_counts,
    cpp,
    expect,
    expected_in,
    ferryman,
    times,
)

BREADTH_FIRST = ("pancakes", "hanoi", "jugs", "tiles")


def run(bench: Bench) -> None:
    expected = expected_in(WORKLOADS)
    bench.table(
        "`solve` beside hand-packed C++",
        *("workload", "states", "C++ s", "Ferryman s", "speed-up", "one thread s", "speed-up"),
        *("C++ MiB", "Ferryman MiB"),
    )
    ratios = []
    for name in filter(bench.wants, (*BREADTH_FIRST, "heavy_pancakes")):
        path, counts = WORKLOADS / f"{name}.py", expected[name]
        key, best = ("length", "fewest_moves") if name in BREADTH_FIRST else ("cost", "least_cost")
        theirs = cpp(name)
        ours, alone = ferryman("solve", path), ferryman("solve", path, "--threads", 1)
        expect(f"C++ on {name}", theirs.answer, **{key: counts[best]})
        expect(name, ours.answer, engine="native", **{key: counts[best]})
        expect(f"{name} on one thread", alone.answer, states=ours.answer["states"])
        expect(name, ferryman("explore", path).answer, **census_counts(counts))
        ratio, ratio_alone = theirs.seconds / ours.seconds, theirs.seconds / alone.seconds
        bench.row(
            *(name, f"{counts['states']:,}", theirs.seconds, ours.seconds, times(ratio)),
            *(alone.seconds, times(ratio_alone), round(theirs.mib), round(ours.mib)),
        )
        if name in BREADTH_FIRST:
            ratios.append(ratio)
    if len(ratios) == len(BREADTH_FIRST):
        print(f"\nGeometric mean of the first four: {times(geometric_mean(ratios))}.")
