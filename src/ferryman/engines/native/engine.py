"""Runs searches as compiled kernels over packed stores."""

from collections.abc import Callable, Iterable
from itertools import batched
from typing import Any

from ferryman.compiler.intrinsics import load
from ferryman.compiler.layouts import Misfit
from ferryman.engines import memory
from ferryman.engines.engine import Engine
from ferryman.engines.native.crew import Crew
from ferryman.engines.native.escapes import Escapes
from ferryman.engines.native.program import Program, require_purity, routines_of, tailored
from ferryman.engines.native.race import Race
from ferryman.engines.native.routines import Expansion, Misfits
from ferryman.engines.native.space import (
    Estimator,
    Expander,
    ListedGoals,
    PackedSpace,
    TestedGoals,
)
from ferryman.engines.native.sweep import THIN, WIDE_LAYER, Lane, Sweeper
from ferryman.engines.task import Task
from ferryman.engines.watch import Watch
from ferryman.errors import LimitReached, NotCompilable
from ferryman.search.base import AT_DEPTH, EXACT, INFINITY, RUNNING, UNLIMITED, WIDE, Search
from ferryman.search.bidirectional import Bidirectional
from ferryman.search.breadth_first import BreadthFirst
from ferryman.stores.freezing import compiling, freeze, kernel, structure_of
from ferryman.stores.heap import UNRANKED, Heap
from ferryman.stores.packed import Outgrown, PackedStorage, Scattered

RETAILOR_AFTER = 400_000  # states expanded
DECODED_BETWEEN_CHECKS = 1 << 14
WORTH_A_SWEEP = 1_000_000  # successors, which take about as long as compiling one
FIRST_BUDGET = 64
MANY_STARTS = 500  # more than this repay compiling the loop that takes them in


class Unranked(Exception):
    """A state has shown that the index was a wrong guess."""


class Retailored(Exception):
    """The search has proved large enough to deserve a layout of its own."""

    def __init__(self, program: Program) -> None:
        self.program = program


class NativeEngine(Engine):
    storage: PackedStorage

    def __init__(self, task: Task, watch: Watch, program: Program, large: bool) -> None:
        super().__init__(task, watch)
        self._budget = FIRST_BUDGET
        self.program = program
        self.codec = program.codec
        self.routines = routines_of(task)
        with compiling:
            for routine in self.routines.values():
                program.link(routine, task)
            index = program.index()
        self.heap = Heap(watch.check)
        self.storage = PackedStorage(self.heap, self.codec.width, index, large)
        self.escapes = Escapes(self.codec)
        self._race = Race(task.interpreted_pace)
        self._room_at_next_look = INFINITY
        self.may_retailor = False
        self.keeps_memory = False  # whether the answer holds on to the stores
        self._sweepers: dict[int, Sweeper] = {}
        self._sweeping = self._sweeps_allowed = False
        self._last_expanded = task.last_expanded
        self.crew = Crew(watch.options.thread_count(), self.heap)

    def space(self, backward: bool = False, starts: Iterable[Any] | None = None) -> Any:
        task = self.task
        if starts is None:
            starts = task.goal_states or () if backward else task.problem.starts
        key_mask = (1 << self.codec.width.key) - 1
        distinct: dict[int, int] = {}
        for node in map(self.node_of, starts):
            distinct.setdefault(node & key_mask, node)
        nodes = self.storage.nodes()
        nodes.assign(list(distinct.values()))
        expander, estimator = self.expander(backward), None
        if "heuristic" in self.routines:
            codec, cell = self.codec, expander.cell
            self._last_expanded = lambda: codec.decode(load(cell, codec.bits))
            estimator = Estimator(self.heap, self.codec, self.routines["heuristic"], self.escapes)
        return PackedSpace(backward, nodes, expander, self.goals(backward), estimator)

    def expander(self, backward: bool) -> Expander:
        routine = self.routines["backward" if backward else "forward"]
        assert isinstance(routine, Expansion)
        return Expander(self.heap, self.codec, routine, self.escapes)

    def goals(self, backward: bool) -> Any:
        if "goal" in self.routines:
            return TestedGoals(self.heap, self.codec, self.routines["goal"], self.escapes)
        task = self.task
        states = task.problem.starts if backward else task.goal_states if task.seeking else ()
        # A goal that the layout cannot hold is not lost: reaching it widens the layout.
        keys = {self.codec.find(state) for state in states or ()} - {-1}
        return ListedGoals(self.heap, self.codec, list(keys))

    def node_of(self, state: Any) -> int:
        try:
            return self.codec.encode(state)
        except Misfit:
            raise Misfits([state]) from None

    def states_of(self, nodes: Iterable[int]) -> list[Any]:
        states: list[Any] = []
        for some in batched(nodes, DECODED_BETWEEN_CHECKS, strict=False):
            if states:
                self.watch.check()
            states += self.codec.decode_all(some)
        return states

    def table(self, search: Any) -> Any:
        from ferryman.engines.native.table import packed_table

        return packed_table(self, search)

    def path_finder(self, search: Any) -> Callable[[Any], list[Any]]:
        from ferryman.engines.native.table import PathFinder

        return PathFinder(self, search)

    def adopt[S: Search](self, search: S) -> S:
        # Kernels are emitted while LLVM has the user's code, unless that may well be in vain.
        if any(
            o.permanent and o.line for r in self.routines.values() for o in r.compiled.obstacles
        ):
            self.audit()
        structure = structure_of(search)
        self._sweepers.clear()
        self._sweeping = type(search) is BreadthFirst and self.program.branches
        if self._sweeping:
            self._add_sweeper(search, structure, 0, None)
        else:
            kernel(type(search).step, structure, int)
        self.storage.expect_growth()
        self.audit()
        search = freeze(search, structure)
        self._sweeps_allowed = False
        if self._sweeping or self.program.sweeps:
            self._allow_sweeps(search)
        return search

    def _allow_sweeps(self, search: Any) -> None:
        self._sweeps_allowed = True
        for side in _layered(search):
            side.wide = WIDE_LAYER

    def audit(self) -> list[Any]:
        """Check the routines on the samples, and list what makes a few of those escape."""
        tolerance = 0.5 if self.watch.options.engine == "native" else 0.15
        with compiling:
            found = [self.program.audit(r, self.task, tolerance) for r in self.routines.values()]
        return [obstacle for obstacle in found if obstacle is not None]

    def begin(self, search: Any) -> None:
        sides = getattr(search, "sides", [search])
        if sum(len(side.space.starts) for side in sides) > MANY_STARTS:
            self._outcome = kernel(type(search).begin, type(search))(search)
        else:
            self._outcome = search.begin()
        self.raise_failure()

    def step(self, search: Any, budget: int) -> int:
        self.task.last_expanded = self._last_expanded
        if search.transitions > WORTH_A_SWEEP and not self._sweeps_allowed:
            self._allow_sweeps(search)
        if self._sweeping:
            outcome = self._sweep(search, budget)
        else:
            outcome = kernel(type(search).step, type(search), int)(search, budget)
            self._sweeping = outcome == WIDE
        self.raise_failure()
        if search.reached() >= EXACT and self.whole_costs():
            raise NotCompilable(
                'Costs add up to over 2**53, which native code would round. Pass engine="python".'
            )
        return RUNNING if outcome == WIDE else outcome

    def _sweep(self, search: Any, budget: int) -> int:
        turn = getattr(search, "turn", 0)
        sides = _layered(search)
        side, goals = sides[turn], sides[1 - turn].seen if len(sides) == 2 else None
        if turn not in self._sweepers:
            self._add_sweeper(side, type(side), turn, goals)
        outcome = self._sweepers[turn].step(side, goals, budget, self.crew)
        if isinstance(search, Bidirectional):
            search.tally()
        if _is_users(self.heap.failure):
            # Lanes run ahead. The plain loop will show whether the search truly gets that far.
            self.heap.calm()
            side.wide, self._sweeping = UNLIMITED, False
        if outcome == THIN or (outcome == AT_DEPTH and goals is not None):
            self._sweeping = False
            return RUNNING
        return outcome

    def _add_sweeper(self, side: Any, structure: type, turn: int, other_seen: Any) -> None:
        backward = side.space.backward
        seen = structure_of(side.seen)()  # each lane's copy is filled in before each step

        def make_lane() -> Lane:
            goals = self.goals(backward) if other_seen is None else other_seen
            return Lane(self.heap, self.expander(backward), seen, goals)

        self._sweepers[turn] = Sweeper(self.heap, structure, make_lane)
        self.program.sweeps = True

    def between_slices(self, search: Search) -> None:
        self.watch.check()
        if self.storage.sparse and self.watch.memory_room < self._room_at_next_look:
            self._check_scatter()
        self.escapes.spot_check(self.check_escapes)
        if self.may_retailor and search.expanded > RETAILOR_AFTER:
            self.may_retailor = False
            with compiling:
                own = tailored(self.task, self.program, self.watch.options.max_depth)
            if own is not None:
                raise Retailored(own)
        self._race.check(sum(each.expanded + each.transitions for each in self.watch.searches))
        if self.escapes.counts and self.watch.options.engine == "auto":
            self.escapes.check_rate(sum(each.expanded for each in self.watch.searches))

    def _check_scatter(self) -> None:
        """Counting pages is slow, so do it only as the process grows."""
        watch = self.watch
        if self.storage.is_scattered(sum(search.held() for search in watch.searches)):
            raise Scattered
        self._room_at_next_look = watch.memory_room - memory.resident() // 4

    def check_escapes(self) -> None:
        """Code that the compiler could not follow might have changed what it took for constant."""
        if self.escapes.take_unsupported():
            with compiling:
                require_purity(self.task)

    def raise_failure(self) -> None:
        if self.heap.failure is not None:
            raise self.heap.failure
        if self.heap.state == UNRANKED:
            raise Unranked

    def whole_costs(self) -> bool:
        """Whether the samples' moves all cost whole numbers."""
        if not self.task.weighted:
            return True
        try:
            moves = [
                m for state in self.program.spread(50) for m in self.task.forward.unchecked(state)
            ]
        except Exception:  # a sample that the search never reached
            return True
        return not any(isinstance(cost, float) for _, _, cost in moves)

    def close(self) -> None:
        start = self.task.problem.start
        self.task.last_expanded = lambda: start
        self._sweepers.clear()
        if self.keeps_memory:
            self.heap.seal()
        else:
            self.heap.close()


def _layered(search: Any) -> list[Any]:
    """The breadth-first searches that make up a search."""
    return [side for side in getattr(search, "sides", [search]) if isinstance(side, BreadthFirst)]


def _is_users(failure: BaseException | None) -> bool:
    ours = (Misfits, Outgrown, NotCompilable, LimitReached, MemoryError)
    return isinstance(failure, Exception) and not isinstance(failure, ours)
