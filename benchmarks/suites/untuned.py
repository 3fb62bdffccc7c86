"""Two large problems written after the tuning, beside C++ with states packed by hand."""

from benchmarks.harness import HERE, Bench, cpp, expect, ferryman, times

FOLDER = HERE / "untuned"


def run(bench: Bench) -> None:
    bench.table(
        "`solve` on problems that were not tuned for",
        *("problem", "states", "C++ s", "Ferryman s", "speed-up", "C++ MiB", "Ferryman MiB"),
    )
    for name in filter(bench.wants, ("burnt_pancakes", "robots")):
        theirs, ours = cpp(name, FOLDER), ferryman("solve", FOLDER / f"{name}.py", statuses=(0, 1))
        expect(name, ours.answer, engine="native", length=theirs.answer["length"])
        if ours.status:
            expect(name, ours.answer, expanded=theirs.answer["states"])
        bench.row(
            *(name, f"{theirs.answer['states']:,}", theirs.seconds, ours.seconds),
            *(times(theirs.seconds / ours.seconds), round(theirs.mib), round(ours.mib)),
        )
