"""A problem's layout and compiled code, kept for later searches with the same functions."""

from collections import Counter
from copy import copy
from itertools import filterfalse
from time import thread_time
from typing import Any

from ferryman.compiler.jit import Compiled
from ferryman.compiler.obstacles import Obstacle
from ferryman.engines.native.codec import Codec
from ferryman.engines.native.fingerprints import changed_function, fingerprint_of
from ferryman.engines.native.routines import Estimation, Expansion, GoalTest, Routine
from ferryman.engines.native.sampling import Sampler
from ferryman.engines.task import Task
from ferryman.errors import NotCompilable
from ferryman.problem import brief
from ferryman.stores.indexes import CHEAP_ENOUGH, LARGEST, Index, choose_index

KEPT = 16  # programs, and routines of each
MOST_SAMPLES = 12_000
AUDITED_STATES = 24
AUDIT_SECONDS = 0.004
SET_UP_SECONDS, SET_UP_WORK = 0.001, 3000  # what starting compiled code costs, and equals

_programs: dict[bytes, Program] = {}
_patience: dict[Any, float] = {}  # by the code of each function compiled: see `is_ready`
_usual_work: dict[Any, int] = {}


class Program:
    def __init__(self, samples: list[Any], codec: Codec, generosity: int, branches: bool) -> None:
        self.samples = samples
        self.codec = codec
        self.generosity = generosity
        self.branches = branches
        self.ranks = True  # until a state shows that the samples only looked like permutations
        self.may_be_sparse = True  # until a search finds its states too far apart
        self.searches = 0
        self.sweeps = False  # whether a search has had the kernel for wide layers compiled
        self.shared = False  # whether the layout may owe its size to other searches
        self._compiled: dict[bytes, Compiled] = {}
        self._refused: dict[bytes, NotCompilable] = {}
        self._audited: dict[bytes, Obstacle | None] = {}
        self._indexes: dict[tuple[bool, bool], Index | None] = {}

    def spread(self, count: int) -> list[Any]:
        """A few samples, from near to far."""
        return list(filter(self.codec.fits, self.samples[:: len(self.samples) // count + 1]))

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
        if identity in self._refused:
            raise copy(self._refused[identity])
        try:
            routine.compiled = self._compiled.get(identity) or routine.compile(self.codec)
        except NotCompilable as error:
            _recall(self._refused, identity, copy(error))  # a copy keeps no frames alive
            raise
        _recall(self._compiled, identity, routine.compiled)
        for forgotten in self._audited.keys() - self._compiled.keys():
            del self._audited[forgotten]

    def audit(self, routine: Routine, task: Task, tolerance: float) -> Obstacle | None:
        """Try new code on some samples. Gives what makes a few escape; raises if too many do."""
        identity = _identity(routine, task)
        if identity not in self._audited:
            results = []
            routine.wait()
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
    return NotCompilable(str(obstacle), obstacle.line)


def require_purity(task: Task) -> None:
    """Refuse functions that have changed anything they read."""
    if (function := changed_function(task)) is None:
        return
    # The compiler may be able to name the line.
    codec = Codec(_origins(task), task, generosity=1)
    for routine in routines_of(task).values():
        routine.compile(codec)
    raise NotCompilable(
        f"Something that `{getattr(function, '__name__', 'the function')}` reads changes during "
        "the search, and compiled code would take it for constant. Leave outside things as they "
        'are (`functools.cache` memoises), or pass engine="python".'
    )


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
    """Whether a search interpreted for so long should move to code that is compiled already."""
    if _patience.get(task.forward.code, seconds + 1) > seconds:
        return False
    program = _programs.get(_program_key(task))
    ready = (
        program is not None
        and all(program.has(routine, task) for routine in routines_of(task).values())
        and all(map(program.codec.fits, _origins(task)))
    )
    if not ready:  # a run of small searches should not go on paying to look
        _recall(_patience, task.forward.code, 10 * task.fingerprint_seconds + SET_UP_SECONDS)
    return ready


def note_size(task: Task, work: int) -> None:
    """Expect the next search with this function to be like the last few."""
    usual = (work + _usual_work.get(task.forward.code, work)) // 2
    _recall(_usual_work, task.forward.code, usual)
    patience = task.fingerprint_seconds + SET_UP_SECONDS
    repaid = usual / SET_UP_WORK > patience / SET_UP_SECONDS
    _recall(_patience, task.forward.code, 0 if repaid else patience)


def own_program(task: Task, max_depth: int) -> Program:
    return lay_out(task, [], _origins(task), Sampler(task, max_depth), 0)


def tailored(task: Task, shared: Program, max_depth: int) -> Program | None:
    """A layout for this task alone, if it is clearly better than one that other tasks shaped."""
    own = own_program(task, max_depth)
    sizes = [LARGEST if (index := p.index()) is None else index.size for p in (own, shared)]
    smaller = own.codec.bits < shared.codec.bits or 16 * sizes[0] <= sizes[1] > CHEAP_ENOUGH
    return own if smaller else None


def program_for(task: Task, max_depth: int) -> Program:
    origins, known = _origins(task), _programs.get(_program_key(task))
    if known is not None and all(map(known.codec.fits, origins)):
        known.shared = True
        return _keep(task, known)
    program = own_program(task, max_depth)
    if known is not None:
        # One layout for both saves compiling in turn for each, unless it is much worse.
        # Starts that have differed once will differ again, so it leaves room.
        try:
            both = lay_out(task, known.samples, program.samples, None, generosity=1)
        except NotCompilable:
            both = program
        if both.codec.bits <= 2 * max(program.codec.bits, known.codec.bits):
            both.branches, both.shared = program.branches, True
            program = both
    return _keep(task, program)


def widened(task: Task, program: Program, misfits: list[Any], max_depth: int) -> Program:
    sampler = Sampler(task, max_depth)
    # A start unlike the earlier ones is no sign that states grow.
    generosity = 0 if program.searches > 1 else program.generosity + 1
    wider = lay_out(task, program.samples, misfits, sampler, generosity)
    wider.branches, wider.shared = program.branches, program.shared
    wider.may_be_sparse = program.may_be_sparse
    return _keep(task, wider)


def lay_out(
    task: Task, known: list[Any], origins: list[Any], sampler: Sampler | None, generosity: int
) -> Program:
    program = _from_samples(task, known, origins, sampler, generosity)
    for state in filterfalse(program.codec.fits, origins[:AUDITED_STATES]):
        raise NotCompilable(
            f"Part of the state {brief(state)} equals a value of another type that other states "
            'hold. Stick to one type there, or pass engine="python".'
        )
    return program


def _from_samples(
    task: Task, known: list[Any], origins: list[Any], sampler: Sampler | None, generosity: int
) -> Program:
    known = known[:: len(known) // MOST_SAMPLES + 1]
    near = known + (origins if sampler is None else sampler.near(origins))
    far = near + (
        [] if sampler is None else task.landmarks + sampler.far(origins + task.landmarks[-4:])
    )
    branches = sampler is not None and sampler.branches
    # Walks can go far beyond where the search will, to states that are huge or cannot be packed.
    try:
        program = Program(far, Codec(far, task, generosity), generosity, branches)
    except NotCompilable:
        return Program(near, Codec(near, task, generosity), generosity, branches)
    if program.codec.bits > 128 and len(far) > len(near):
        modest = Codec(near, task, generosity)
        if program.codec.bits > 3 * max(modest.bits, 64):
            return Program(near, modest, generosity, branches)
    return program


def _keep(task: Task, program: Program) -> Program:
    _recall(_programs, _program_key(task), program)
    return program


def _recall[K, V](cache: dict[K, V], key: K, value: V) -> None:
    """Put something in a cache that keeps the most recent few."""
    cache.pop(key, None)
    cache[key] = value
    if len(cache) > KEPT:
        del cache[next(iter(cache))]


def _origins(task: Task) -> list[Any]:
    goals = () if task.backward is None else task.goal_states or ()
    return [*task.problem.starts, *goals]


def _program_key(task: Task) -> bytes:
    parts = (task.forward.function, task.problem.state_key)
    return task.forward.form.encode() + b"".join(fingerprint_of(task, part) for part in parts)


def _identity(routine: Routine, task: Task) -> bytes:
    return type(routine).__name__.encode() + fingerprint_of(task, routine.function)
