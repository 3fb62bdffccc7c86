"""Chooses how a census goes on, once it has proved large."""

from typing import Any

from ferryman.engines import memory
from ferryman.engines.native.engine import NativeEngine
from ferryman.engines.scale.two_bit import TwoBitCensus
from ferryman.engines.scale.window import Window, roomy_bytes
from ferryman.search.base import AT_DEPTH, Search
from ferryman.stores.dense import BitSet
from ferryman.stores.indexes import Index
from ferryman.stores.two_bit import STRIPE_BITS


def frugal_census(engine: NativeEngine, search: Any) -> Search:
    """Two bits a state if the log is about to rival that, and else a window on the log."""
    index = engine.storage.index
    if index is not None and BitSet in engine.storage.dense and engine.codec.key is None:
        longest = max(index.size // 16, roomy_bytes(engine)) // search.nodes.STRIDE
        # A log is faster, so it stays if it could never be large.
        if index.size > 4 * longest and _run_until_long(engine, search, longest, index):
            freed = index.size // 8
            for compact in (False, True):
                index = engine.program.index(compact)
                if index is not None and index.size // 4 < freed + _room(engine):
                    return TwoBitCensus(engine, index, search)
    return Window(engine, search)


def _run_until_long(engine: NativeEngine, search: Any, longest: int, index: Index) -> bool:
    """Stop at the end of a layer if the next will take the log past a length.

    That point does not depend on how the search is sliced. Gives False if the search ends first, or
    if its layers are too thin to be worth finding in a table.
    """
    max_depth = search.max_depth
    engine.run(
        search,
        until=lambda: (
            search.held() > longest // 2 or search.held() - search.expanded > longest >> 7
        ),
    )
    while len(search.layers) < max_depth:
        search.max_depth = len(search.layers)
        outcome = engine.run(search)
        search.max_depth = max_depth
        before, waiting = [1, *search.layer_sizes()][-2:]
        if outcome != AT_DEPTH or waiting < index.size >> STRIPE_BITS + 2:
            break
        if search.held() + waiting * waiting // before > longest:
            return True
        search.open_layer()
    return False


def _room(engine: NativeEngine) -> int:
    return (engine.watch.memory_limit or memory.default_limit()) - memory.resident()
