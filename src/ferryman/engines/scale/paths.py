"""Finds the path to a goal. No parents are kept: layers are expanded again, last to first."""

from bisect import bisect_left

from ferryman.compiler.intrinsics import load
from ferryman.engines.scale.lanes import PARENTS_PER_LANE, ShardLane, in_parallel
from ferryman.engines.scale.sharded import Sharded
from ferryman.stores.freezing import freeze, kernel
from ferryman.stores.lists import Nodes
from ferryman.stores.shards import Least, Run


def find_parents(lane: ShardLane, parents: Least, path: Nodes, nodes: int, count: int) -> None:
    """Offer those of some nodes that have a move to the last node of the path."""
    size, found = lane.expander.BITS, lane.expander.found
    mask = (1 << found.KEY_BITS) - 1
    key = path[path.length - 1] & mask
    for number in range(count):
        node = load(nodes + size // 8 * number, size)
        found.clear()
        for child in range(lane.expander.gather(node)):
            if found[child] & mask == key:
                parents.offer(node)


def walk_back(
    lane: ShardLane, parents: Least, path: Nodes, end: int, ends: int, count: int
) -> None:
    """Extend the path through whole layers, which lie before an address. `ends` is the last's."""
    for back in range(count):
        size = load(ends - 8 * back, 64) - load(ends - 8 * back - 8, 64) & (1 << 32) - 1
        end -= size * path.STRIDE
        find_parents(lane, parents, path, end, size)
        path.append(parents[0])
        parents.clear()


class PathFinder:
    """Of several goals or parents it takes the least, so that the path is always the same."""

    def __init__(self, search: Sharded) -> None:
        self.search, self.engine, self.log = search, search.engine, search.log
        self.lanes = search.lanes_for(None, self.engine.crew.most)
        heap, width = self.engine.heap, self.engine.codec.width
        self.parents = [freeze(Least(heap, width, 1)) for _ in self.lanes]
        self.path = freeze(self.engine.storage.nodes())
        self.types = type(self.lanes[0]), type(self.parents[0]), type(self.path)

    def nodes(self) -> list[int]:
        self._append_least([self.search.examiner.found])
        ends, depth = self.log.ends, len(self.search.layers) - 1
        while depth >= 0:
            thin = depth - bisect_left(ends, ends[depth] - self.log.chunk)
            if thin > 0 and self.search.ranks.size == 1:
                self._cross_thin_layers(depth, thin)
                depth -= thin
            else:
                for run in self.log.layer(depth):
                    self._search(run)
                self._append_least(self.parents)
                depth -= 1
        return list(self.path)[::-1]

    def _cross_thin_layers(self, depth: int, count: int) -> None:
        log = self.log
        (run,) = log.runs(log.ends[depth - count], log.ends[depth])
        end, ends = run.address + run.length * log.stride, log.ends.buffer_info()[0] + 8 * depth
        walk = kernel(walk_back, *self.types, int, int, int)
        walk(self.lanes[0], self.parents[0], self.path, end, ends, count)
        self.engine.raise_failure()

    def _search(self, run: Run) -> None:
        find = kernel(find_parents, *self.types, int, int)
        threads = min(self.engine.crew.size(), run.length // PARENTS_PER_LANE + 1)

        def search_part(part: int) -> None:
            first, last = (run.length * n // threads for n in (part, part + 1))
            address = run.address + first * self.log.stride
            find(self.lanes[part], self.parents[part], self.path, address, last - first)

        in_parallel(self.engine, search_part, range(threads))

    def _append_least(self, offers: list[Least]) -> None:
        self.path.append(self.search.first_of_all([(0, n) for each in offers for n in each])[0])
        for each in self.parents:
            each.clear()
