"""Run under mpiexec, so that many cases share one start-up. Each rank prints what it saw."""

import json
import os
import signal
import sys

import scale_problems as problems
from mpi4py import MPI
from scale_runs import SETTINGS

from ferryman import Problem, explore, solve
from ferryman.engines.scale import resident, sharded

comm, folder = MPI.COMM_WORLD, sys.argv[1]
last = comm.rank == comm.size - 1
seen = {"rank": comm.rank}


def failure(call):
    try:
        call()
    except BaseException as error:
        return f"{type(error).__name__}: {error} {getattr(error, '__notes__', '')}"


def on_last_rank(action):
    """A census in which the last rank alone does something as its fourth layer ends."""
    end_layers = sharded.Log.end_layers

    def interfering(log, ends):
        end_layers(log, ends)
        if last and len(log.ends) == 4:
            action()

    sharded.Log.end_layers = interfering
    try:
        return failure(lambda: explore(problems.one_way(), comm=comm))
    finally:
        sharded.Log.end_layers = end_layers


class Unpicklable(Exception):
    def __init__(self):
        super().__init__("local trouble")


def raise_unpicklable():
    raise Unpicklable


def answers():
    for name in "one_way", "wide", "widening", "keyed", "crossing":
        problem = getattr(problems, name)()
        problems.check_census(explore(problem, comm=comm), problem)
    seen["path"] = solve(problems.one_way(goal=9_999), comm=comm).states
    seen["unsolvable"] = failure(lambda: solve(problems.one_way(goal=-1), comm=comm))
    local = {"comm": comm, "work_dir": f"{folder}/disk-{comm.rank}"}  # as if on separate machines
    failure(lambda: explore(problems.one_way(), max_depth=9, **local))
    problems.check_census(explore(problems.one_way(), **local), problems.one_way())
    local["work_dir"] += "-new" * (comm.rank == 0)
    seen["old work"] = failure(lambda: explore(problems.one_way(), **local))
    hub = Problem(start=0, neighbors=lambda n: [1] * 400 + list(range(2, 2000) if n == 0 else ()))
    seen["hub"] = explore(hub, comm=comm).layers


def failures():
    dividing = Problem(start=0, neighbors=lambda n: [n + 1 + 0 // (n - 400)])
    seen["user"] = failure(lambda: explore(dividing, comm=comm))
    seen["time"] = failure(
        lambda: explore(problems.one_way(), comm=comm, max_time=0 if last else 99)
    )
    seen["option"] = failure(lambda: explore(problems.one_way(), comm=comm, threads=int(not last)))
    seen["different"] = failure(lambda: explore(problems.pancakes(5 + last), comm=comm))
    seen["ctrl-c"] = on_last_rank(lambda: os.kill(os.getpid(), signal.SIGINT))
    seen["unpicklable"] = on_last_rank(raise_unpicklable)

    if last:  # so one rank spills, and the others do not
        resident.SPARE_BYTES = SETTINGS["resident.SPARE_BYTES"]
    resident.FIRST_SLOT_BITS = 8
    problem, both = problems.hashed_pancakes(9, reversible=True), {"comm": comm, "work_dir": folder}
    seen["states"] = failure(lambda: explore(problem, max_states=100_000, **both))
    seen["layers"] = explore(problem, **both).layers


{"answers": answers, "failures": failures}[sys.argv[2]]()
everything = comm.gather(seen)
for each in everything or ():
    print(json.dumps(each))
