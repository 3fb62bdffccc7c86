"""Runs a sharded search: agrees on the problem and its layout, resumes, and commits at the end."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ferryman.compiler.fingerprint import fingerprint
from ferryman.compiler.intrinsics import load
from ferryman.engines import memory
from ferryman.engines.engine import Engine
from ferryman.engines.native.driver import MOST_WIDENINGS
from ferryman.engines.native.engine import NativeEngine, Unranked
from ferryman.engines.native.fingerprints import fingerprint_of, remember
from ferryman.engines.native.program import Program, require_purity
from ferryman.engines.native.routines import Misfits
from ferryman.engines.scale import recipe
from ferryman.engines.scale.folder import Folder, Record
from ferryman.engines.scale.ranks import Ranks, Setback
from ferryman.engines.scale.scheduler import Scheduler
from ferryman.engines.scale.sharded import Sharded
from ferryman.engines.task import Task
from ferryman.engines.watch import Watch
from ferryman.errors import NotCompilable, ProblemError, SearchEnded
from ferryman.search.base import UNLIMITED
from ferryman.stores.freezing import compiling

type Job[T] = Callable[[Engine, Sharded], T]


class Widen(Setback):
    """Some successors of the node in `args[0]` do not fit the layout."""


def perform_sharded[T](job: Job[T], task: Task, watch: Watch, ranks: Ranks, work_dir: Any) -> T:
    """The job is given a search that has begun, or been resumed, and an engine to run it with."""
    if watch.options.engine == "python":
        raise ProblemError(
            'A work folder and MPI hold packed states, so they do not go with engine="python".'
        )
    watch.engine = watch.options.engine = "native"
    _share_machine(watch, ranks.neighbours())
    identity = _identity(task, ranks)
    if len({repr(each) for each in ranks.gather(identity)}) > 1:
        raise ProblemError(
            "The ranks do not all have the same problem. Its start, its code and the constants "
            "that it reads must not depend on the rank, the clock or chance."
        )
    folder = None if work_dir is None else Folder(work_dir, ranks, identity)
    try:
        return _Driver(task, watch, ranks, folder).perform(job)
    except MemoryError:
        watch.out_of_memory()
    except SearchEnded as ended:
        ended.stats = ended.stats or watch.stats()
        raise
    except NotCompilable as error:
        error.add_note("A work folder and MPI need the native engine. Without them, this can run.")
        raise
    finally:
        if folder is not None:
            folder.close()


class _Driver:
    def __init__(self, task: Task, watch: Watch, ranks: Ranks, folder: Folder | None) -> None:
        self.task, self.watch, self.ranks, self.folder = task, watch, ranks, folder
        self.steps: list[recipe.Step] = []

    def perform[T](self, job: Job[T]) -> T:
        if self.folder is not None:
            self.folder.open()
        if self.folder is not None and self.folder.manifest:
            program = self._recall(self.folder)
        else:
            program = self.lay_out(None, 0)
        while True:
            try:
                return self._attempt(job, program)
            except Widen as widen:
                parent = widen.args[0]
            except Unranked:
                program.ranks = False
                continue
            if len(self.steps) > MOST_WIDENINGS:
                raise NotCompilable("The states keep outgrowing their layout.")
            program = self.lay_out(program, parent)

    def _recall(self, folder: Folder) -> Program:
        layout, program = folder.manifest["layout"], None
        self.steps = list(layout["recipe"])
        for step in self.steps:
            program = recipe.replay(self.task, program, step)
        if program is None or recipe.digest(program) != layout["digest"]:
            raise folder.refusal("its states are not packed as this run would pack them")
        return program

    def lay_out(self, narrower: Program | None, parent: int) -> Program:
        """Rank 0 samples, and the others follow its steps. Old codes are void, so work restarts."""
        step: recipe.Step = {}
        if self.ranks.rank == 0:
            program, step = recipe.record(self.task, self.watch.options.max_depth, narrower, parent)
        self.steps.append(self.ranks.gather(step)[0])
        if self.ranks.rank > 0:
            program = recipe.replay(self.task, narrower, self.steps[-1])
        with compiling:
            require_purity(self.task)
        digest = recipe.digest(program)
        if len(set(self.ranks.gather(digest))) > 1:
            raise ProblemError(
                "The ranks see different states. The moves must be the same for equal states, "
                "on every rank."
            )
        if self.folder is not None:
            layout = {"recipe": self.steps, "digest": digest, "node_bytes": program.codec.bits // 8}
            self.folder.start_over(layout)
        return program

    def _attempt[T](self, job: Job[T], program: Program) -> T:
        engine = search = None
        try:
            with self.ranks.united():
                engine = NativeEngine(self.task, self.watch, program, large=True)
                if self.folder is not None:
                    self.folder.open_journals(self.watch.check)
                search = Sharded(engine, self.ranks, self.folder)
                return self._run(job, engine, search)
        except Widen, Unranked:
            self.watch.searches.clear()
            raise
        except (SearchEnded, KeyboardInterrupt) as stop:
            if self.folder is not None and self.ranks.all_have(stop):
                with suppress(Exception), self.ranks.united():
                    if search is not None:
                        search.close()  # on a full disk, this makes room for the manifest
                    self.folder.commit(None if search is None else search.finished)
            raise
        finally:
            self.watch.retire()
            if search is not None:
                search.close()
            if engine is not None:
                engine.close()

    def _run[T](self, job: Job[T], engine: NativeEngine, search: Sharded) -> T:
        scheduler = Scheduler(engine, search)
        try:
            engine.audit()
            search.begin()
            if len(search.layer_sizes()) - 1 > search.max_depth:
                self.watch.too_deep()
            answer = job(scheduler, search)
        except Misfits:
            raise Widen(_parent_of_misfits(engine, search)) from None
        engine.check_escapes()
        search.commit()
        return answer


def _parent_of_misfits(engine: NativeEngine, search: Sharded) -> int:
    """A lane stops at the node that it was expanding."""
    for node in sorted(load(lane.expander.cell, engine.codec.bits) for lane in search.lanes):
        try:
            engine.routines["forward"].interpreted(engine.codec, engine.codec.decode(node))
        except Misfits:
            return node
        except Exception:  # an idle lane has no real node
            continue
    raise ProblemError("The moves must be the same whenever they are given equal states.")


def _share_machine(watch: Watch, neighbours: int) -> None:
    """By default, the ranks on a machine divide its memory and its cores."""
    options = watch.options
    if options.max_memory is None:
        resident = memory.resident()
        watch.memory_limit = resident + (memory.default_limit() - resident) // neighbours
    if options.threads == UNLIMITED:
        options.threads = max(options.thread_count() // neighbours, 1)


def _identity(task: Task, ranks: Ranks) -> Record:
    """What must be the same for two runs to share their work."""
    problem, names = task.problem, recipe.Names()
    remember(task)
    goal = b""
    if task.seeking:
        goals = sorted(map(names, problem.goals or ()))
        goal = fingerprint(fingerprint_of(task, problem.goal_test), goals)
    return {
        "question": "solve" if task.seeking else "explore",
        "ranks": ranks.size,
        "python": "{}.{}".format(*sys.version_info),
        "starts": fingerprint(sorted(map(names, problem.starts))).hex(),
        "moves": fingerprint(task.forward.form, fingerprint_of(task, task.forward.function)).hex(),
        "state_key": fingerprint_of(task, problem.state_key).hex(),
        "reversible": bool(problem.reversible),
        "goal": goal.hex(),
    }
