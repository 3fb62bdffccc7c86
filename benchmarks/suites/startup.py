"""Small searches, where starting up is the whole cost."""

from benchmarks.harness import FERRYMAN, PROBLEMS, Bench, expect, measure, python, times


def run(bench: Bench) -> None:
    bench.table("Start-up", "process", "ms", "times `python -c pass`")
    bare = python("-c", "pass")
    script = python(PROBLEMS / "small_script.py")
    expect("the small script", {"printed": script.stdout.split()}, printed=["4", "False"])
    command = measure(FERRYMAN, "solve", "jugs", 4, 3, 2)
    for name, result in (
        ("`python -c pass`", bare),
        ("a script that imports ferryman and solves the jugs", script),
        ("`ferryman solve jugs 4 3 2`, piped", command),
    ):
        bench.row(name, result.seconds * 1000, times(result.seconds / bare.seconds))
