"""A problem's layout and compiled code, kept for later searches with the same functions."""

from collections import Counter
from collections.abc import Callable
from time import thread_time
from typing import Any

from ferryman.compiler.fingerprint import fingerprint
from ferryman.compiler.jit import Compiled
from ferryman.compiler.obstacles import Obstacle
from ferryman.engines.native.codec import Codec
from ferryman.engines.native.routines import Estimation, Expansion, GoalTest, Routine
from ferryman.engines.native.sampling import Sampler
from ferryman.engines.task import Task
from ferryman.errors import NotCompilable
from ferryman.stores.indexes import Index, choose_index

KEPT = 16  # programs, and routines of each
MOST_SAMPLES = 12_000
AUDITED_STATES = 24
AUDIT_SECONDS = 0.004

_programs: dict[bytes, Program] = {}
_fingerprint_seconds: dict[Any, float] = {}  # by the code of each function in `_programs`


class Program:
    def __init__(self, samples: list[Any], codec: Codec, generosity: int, branches: bool) -> None:
        self.samples = samples
        self.codec = codec
        self.generosity = generosity
        self.branches = branches
        self.ranks = True  # until a state shows that the samples only looked like permutations
        self.searches = 0
        self._compiled: dict[bytes, Compiled] = {}
        self._audited: dict[bytes, Obstacle | None] = {}
        self._indexes: dict[tuple[bool, bool], Index | None] = {}

    def spread(self, count: int) -> list[Any]:
        """A few samples, from near to far."""
        return self.samples[:: len(self.samples) // count + 1]

    def index(self, compact: bool = False) -> Index | None:
        kind = (self.ranks, compact)
        if kind not in self._indexes:
            codes = [self.codec.find(state) for state in self.samples[-60:] + self.spread(60)]
            self._indexes[kind] = choose_index(
                self.codec.keys, codes, ranks=self.ranks, compact=compact
            )
        return self._indexes[kind]

    def has(self, routine: Routine, task: Task) -> bool:
        return _identity(routine, task) in self._audited

    def link(self, routine: Routine, task: Task) -> None:
        """Give a routine its compiled code."""
        identity = _identity(routine, task)
        if identity not in self._compiled:
            if len(self._compiled) == KEPT:
                oldest = next(iter(self._compiled))
                del self._compiled[oldest]
                self._audited.pop(oldest, None)
            self._compiled[identity] = routine.compile(self.codec)
        routine.compiled = self._compiled[identity] = self._compiled.pop(identity)

    def audit(self, routine: Routine, task: Task, tolerance: float) -> Obstacle | None:
        """Try new code on some samples. Gives what makes a few escape; raises if too many do."""
        identity = _identity(routine, task)
        if identity not in self._audited:
            results = []
            routine.compiled.address  # noqa: B018 (wait for it before starting the clock)
            deadline = thread_time() + AUDIT_SECONDS
            states = self.spread(AUDITED_STATES)
            for state in states[::3] + states[1::3] + states[2::3]:
                results.append(routine.audit(self.codec, self.codec.encode(state)))
                if thread_time() > deadline and min(results) >= 0:
                    break
            escapes = Counter(
                r for r in results if r < 0 and routine.compiled.obstacle(r).permanent
            )
            worst = routine.compiled.obstacle(escapes.most_common(1)[0][0]) if escapes else None
            if worst is not None and escapes.total() > tolerance * len(results):
                raise refusal(worst)
            self._audited[identity] = worst
        return self._audited[identity]


def refusal(obstacle: Obstacle) -> NotCompilable:
    error = NotCompilable(str(obstacle), obstacle.line)
    where = f"line {obstacle.line}, in {obstacle.function}: " if obstacle.line else ""
    error.summary = where + obstacle.reason  # type: ignore[attr-defined]
    return error


def routines_of(task: Task) -> dict[str, Routine]:
    """What a task needs compiled."""
    routines: dict[str, Routine] = {"forward": Expansion(task.forward)}
    if task.backward is not None:
        routines["backward"] = Expansion(task.backward)
    if task.seeking and task.problem.goal_test is not None and task.backward is None:
        routines["goal"] = GoalTest(task)
    if task.heuristic is not None:
        routines["heuristic"] = Estimation(task)
    return routines


def is_ready(task: Task, seconds: float) -> bool:
    """Whether all that a task needs is compiled, unless finding out would take over so long."""
    if _fingerprint_seconds.get(_code(task.forward.function), seconds + 1) > seconds:
        return False
    program = _programs.get(_program_key(task))
    return (
        program is not None
        and all(program.has(routine, task) for routine in routines_of(task).values())
        and all(map(program.codec.fits, _origins(task)))
    )


def program_for(task: Task, max_depth: int) -> Program:
    origins, known = _origins(task), _programs.get(_program_key(task))
    if known is not None and all(map(known.codec.fits, origins)):
        return _keep(task, known)
    sampler = Sampler(task, max_depth)
    program = _lay_out(task, [], origins, sampler, 0)
    if known is not None:
        # One layout for both saves compiling in turn for each, unless it is much worse.
        try:
            both = _lay_out(task, known.samples, program.samples, None, known.generosity + 1)
        except NotCompilable:
            both = program
        if both.codec.bits <= 2 * max(program.codec.bits, known.codec.bits):
            both.branches = program.branches
            program = both
    return _keep(task, program)


def widened(task: Task, program: Program, misfits: list[Any], max_depth: int) -> Program:
    sampler = Sampler(task, max_depth)
    wider = _lay_out(task, program.samples, misfits, sampler, program.generosity + 1)
    wider.branches = program.branches
    return _keep(task, wider)


def _lay_out(
    task: Task, known: list[Any], origins: list[Any], sampler: Sampler | None, generosity: int
) -> Program:
    key = task.problem.state_key
    known = known[:: len(known) // MOST_SAMPLES + 1]
    near = known + (origins if sampler is None else sampler.near(origins))
    far = near + ([] if sampler is None else sampler.far(origins))
    branches = sampler is not None and sampler.branches
    # Walks can go far beyond where the search will, to states that are huge or cannot be packed.
    try:
        program = Program(far, Codec(far, key, generosity), generosity, branches)
    except NotCompilable:
        return Program(near, Codec(near, key, generosity), generosity, branches)
    if program.codec.bits > 128 and len(far) > len(near):
        modest = Codec(near, key, generosity)
        if program.codec.bits > 3 * max(modest.bits, 64):
            return Program(near, modest, generosity, branches)
    return program


def _keep(task: Task, program: Program) -> Program:
    key = _program_key(task)
    _programs.pop(key, None)
    _programs[key] = program
    _fingerprint_seconds[_code(task.forward.function)] = task.fingerprint_seconds
    for cache in (_programs, _fingerprint_seconds):
        if len(cache) > KEPT:
            del cache[next(iter(cache))]
    return program


def _origins(task: Task) -> list[Any]:
    goals = () if task.backward is None else task.goal_states or ()
    return [*task.problem.starts, *goals]


def _program_key(task: Task) -> bytes:
    parts = (task.forward.function, task.problem.state_key)
    return task.forward.form.encode() + b"".join(_fingerprint(task, part) for part in parts)


def _identity(routine: Routine, task: Task) -> bytes:
    return type(routine).__name__.encode() + _fingerprint(task, routine.function)


def _fingerprint(task: Task, function: Callable[..., Any] | None) -> bytes:
    """Taken once for each question: what a function reads may change only between them."""
    if function is None:
        return b""
    if id(function) not in task.fingerprints:
        began = thread_time()
        task.fingerprints[id(function)] = (function, fingerprint(function))
        task.fingerprint_seconds += thread_time() - began
    return task.fingerprints[id(function)][1]


def _code(function: Any) -> Any:
    return getattr(getattr(function, "func", function), "__code__", type(function))
