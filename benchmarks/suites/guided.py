"""Searches with heuristics and public instances, timed in yardsticks."""

import json
import random

from benchmarks.harness import Bench, Run, expect, ferryman, yardstick

STACKS, PANCAKES = 10, 40


def run(bench: Bench) -> None:
    def row(name: str, result: Run, key: str, expected: list[int]) -> None:
        expect(name, {key: [answer[key] for answer in result.answers]}, **{key: expected})
        bench.row(name, result.seconds, result.seconds / yardstick(), round(result.mib))

    bench.table("Guided searches", "job", "seconds", "yardsticks", "MiB")
    if bench.wants("pancakes"):
        shuffle = random.Random(0).sample
        runs = [
            ferryman("solve", "pancakes", *shuffle(range(1, PANCAKES + 1), PANCAKES))
            for _ in range(STACKS)
        ]
        for result in runs:
            expect("pancakes", result.answer, optimal=True)
        mean = sum(result.seconds for result in runs) / STACKS
        name = f"a random stack of {PANCAKES} pancakes, mean of {STACKS} processes"
        bench.row(name, mean, mean / yardstick(), round(max(result.mib for result in runs)))
    if bench.wants("rush-hour"):
        path = bench.data("rushhour.txt")
        lines = [line.split() for line in path.read_text().splitlines()]
        name = f"{len(lines):,} Rush Hour boards"
        for command, key, column in (("solve", "length", 0), ("explore", "states", 2)):
            result = ferryman(command, "rush-hour", "--each", path)
            row(f"`{command}` on {name}", result, key, [int(line[column]) for line in lines])
    if bench.wants("korf"):
        goal = " ".join(map(str, range(16)))
        result = ferryman("solve", "sliding", "--each", bench.data("korf100.txt"), "--goal", goal)
        lengths = json.loads(bench.data("korf100.json").read_text())
        row("Korf's 100 fifteen-puzzles, tables included", result, "length", lengths)
