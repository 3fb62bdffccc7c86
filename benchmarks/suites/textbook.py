"""The uninformed searches, beside Python."""

from benchmarks.harness import (
    PROBLEMS,
    PROGRAMS,
    WORKLOADS,
    Bench,
    Run,
    census_counts,
    expect,
    expected_in,
    ferryman,
    python,
    reference,
    times,
)

SEARCHES = [
    ("dfs", "jugs 1400 1402 1406 1"),  # unsolvable, so all of the time is search
    ("dfs", "hanoi 9 4"),  # a very long solution, which Python must replay
    ("iddfs", "sliding 284/567/301"),
    ("bidirectional", "hanoi 13 4"),
]


def run(bench: Bench) -> None:
    _beside_hand_written(bench)
    _beside_the_interpreter(bench)
    if bench.wants("solutions"):
        bench.table("The first of `solutions`", "problem", "`solve` s", "first solution s", "ratio")
        for problem in (("hanoi", 6, 4), ("hanoi", 10, 4), ("sliding", "8 6 7/2 5 4/3 0 1")):
            one, first = (
                ferryman("solve", *problem),
                ferryman("solve", *problem, "--all", "--first", 1),
            )
            expect("the first solution", first.answer, cost=one.answer["cost"])
            name = " ".join(map(str, problem))
            bench.row(name, one.seconds, first.seconds, times(first.seconds / one.seconds))


def _beside_hand_written(bench: Bench) -> None:
    def row(name: str, theirs: Run, ours: Run, **expected: object) -> None:
        expect(f"{name}, by hand", theirs.answer, **expected)
        expect(name, ours.answer, **expected)
        ratio = times(theirs.seconds / ours.seconds)
        bench.row(name, theirs.seconds, ours.seconds, ratio, ours.answer.get("engine", ""))

    bench.table(
        "Beside hand-written Python", "job", "by hand s", "Ferryman s", "speed-up", "engine"
    )
    if bench.wants("corridor"):
        path, counts = WORKLOADS / "corridor.py", expected_in(WORKLOADS)["corridor"]
        row(
            "`explore` on corridor",
            reference(path),
            ferryman("explore", path),
            **census_counts(counts),
        )
    if bench.wants("interpreter"):
        path, counts = PROGRAMS / "water_jugs.py", expected_in(PROGRAMS)["water_jugs"]
        ours = ferryman("explore", path, "--engine", "python")
        row(
            "`explore --engine python` on water_jugs",
            reference(path),
            ours,
            **census_counts(counts),
        )
    if bench.wants("blocks"):
        tower = "a b c d e f g h i"
        ours = ferryman("explore", "blocks", tower, tower)
        row(
            "`explore` on nine blocks",
            reference(PROBLEMS / "nine_blocks.py"),
            ours,
            states=4_596_553,
        )
    if bench.wants("hardest"):
        ours = ferryman("hardest", "sliding", "1 2 3 4 5/6 7 8 9 0")
        row(
            "`hardest` on 2x5 tiles",
            python(PROBLEMS / "hardest_by_hand.py"),
            ours,
            cost=55,
            count=2,
        )


def _beside_the_interpreter(bench: Bench) -> None:
    bench.table(
        "Native beside interpreted", "strategy", "problem", "interpreted s", "default s", "speed-up"
    )
    for strategy, problem in SEARCHES:
        if not bench.wants(strategy):
            continue
        command = ("solve", *problem.split(), "--strategy", strategy)
        slow = ferryman(*command, "--engine", "python", statuses=(0, 1))
        fast = ferryman(*command, statuses=(slow.status,))
        expect(strategy, fast.answer, engine="native")
        if slow.answer["optimal"]:
            expect(strategy, fast.answer, length=slow.answer["length"])
        ratio = times(slow.seconds / fast.seconds)
        bench.row(strategy, f"`{problem}`", slow.seconds, fast.seconds, ratio)
