"""Runs a job natively, and again whenever it proves a guess about the states wrong."""

from collections.abc import Callable

from ferryman.engines.engine import Engine
from ferryman.engines.native.engine import NativeEngine, Retailored, Unranked
from ferryman.engines.native.fingerprints import remember
from ferryman.engines.native.program import (
    is_ready,
    note_size,
    program_for,
    require_purity,
    widened,
)
from ferryman.engines.native.routines import Misfits
from ferryman.engines.task import Task
from ferryman.engines.watch import Watch
from ferryman.errors import LimitReached, NotCompilable
from ferryman.problem import brief
from ferryman.stores.freezing import compiling
from ferryman.stores.packed import Outgrown, Scattered

__all__ = ["is_ready", "perform_natively"]

MOST_WIDENINGS = 12


def perform_natively[T](
    job: Callable[[Engine], T], task: Task, watch: Watch, check_purity: bool = False
) -> T:
    max_depth = watch.options.max_depth
    with compiling:
        if check_purity:
            require_purity(task)
        remember(task)
        program = program_for(task, max_depth)
        if not (check_purity or program.searches):
            require_purity(task)  # sampling has run the functions
    # What `auto` had to compile for is large. What it had ready, or the user sent here, may not be.
    large = watch.options.engine == "auto" and not program.searches
    program.searches += 1
    dense: set[type] = set()  # the kinds of store to have, beyond those that the engine would
    sparse: set[type] = set()
    widenings = 0
    while True:
        engine = NativeEngine(task, watch, program, large)
        storage = engine.storage
        storage.dense |= dense
        storage.sparse, storage.may_be_sparse = sparse, program.may_be_sparse
        engine.may_retailor = program.shared and not (widenings or dense or sparse)
        try:
            answer = job(engine)
            engine.check_escapes()
            with compiling:
                note_size(task, sum(each.expanded + each.transitions for each in watch.searches))
            return answer
        except Misfits as misfits:
            states = misfits.states
            if (widenings := widenings + 1) > MOST_WIDENINGS:
                raise NotCompilable(
                    f"The states keep outgrowing their layout, lately with {brief(states[0])}. "
                    'Pass engine="python".'
                ) from None
            watch.searches.clear()
            with compiling:
                program = widened(task, program, states, max_depth)
            # A wider layout only spaces the same states out.
            program.searches, dense, sparse = 1, set(), storage.dense | sparse
        except Retailored as better:
            watch.searches.clear()
            program, large, dense, sparse = better.program, True, set(), set()
        except Unranked:
            watch.searches.clear()
            program.ranks, dense, sparse = False, set(), set()
        except Outgrown as table:
            watch.searches.clear()
            (sparse if table.sparse else dense).add(table.kind)
        except Scattered:
            watch.searches.clear()
            program.may_be_sparse = False
        except LimitReached:
            if watch.tripped != "max_memory" or not storage.is_scattered(watch.stats().states, 0):
                raise
            watch.searches.clear()
            program.may_be_sparse, watch.tripped = False, None
        except NotCompilable:
            watch.searches.clear()
            raise
        finally:
            watch.retire()
            engine.close()
        watch.check()
