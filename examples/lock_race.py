"""Find the race in a lock whose threads look at the other's flag before they raise their own.

A solution is the shortest interleaving that puts both threads in the critical section. With the
two lines swapped there is none, and exit status 1 is the proof.

    ferryman solve examples/lock_race.py
    ferryman solve examples/lock_race.py -- --flag-first
"""

import sys
from typing import NamedTuple

PROGRAM = ["wait", "raise", "enter", "lower"]
if "--flag-first" in sys.argv:
    PROGRAM = ["raise", "wait", "enter", "lower"]


class Thread(NamedTuple):
    line: int = 0
    flag: bool = False


start = (Thread(), Thread())


def moves(threads):
    for me, thread in enumerate(threads):
        other, flag = threads[1 - me], thread.flag
        match PROGRAM[thread.line]:
            case "wait" if other.flag:
                continue
            case "raise":
                flag = True
            case "lower":
                flag = False
        after = Thread((thread.line + 1) % len(PROGRAM), flag)
        yield f"thread {me}: {PROGRAM[thread.line]}", (other, after) if me else (after, other)


def goal(threads):
    return all(PROGRAM[thread.line - 1] == "enter" for thread in threads)


def show(threads):
    return "  ".join(f"next {PROGRAM[t.line]:5} flag {t.flag:d}" for t in threads)
