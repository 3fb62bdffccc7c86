"""Wide layers of a breadth-first search, a batch at a time on every core.

Each thread, or *lane*, claims the next batch of the log, expands it, and sifts out the successors
that the visited set already holds. That is nearly all the work, and it only reads what is shared.
Then lanes take turns, in the order of their claims, to commit what is left. So the log is the very
one that the plain loop would write, whatever the threads, the batches or the store.
"""

from collections.abc import Callable
from typing import Any

from ferryman.compiler.intrinsics import fetch_add, load, store
from ferryman.engines.native.crew import LINE, Crew, wait_for
from ferryman.search.base import FOUND, RUNNING, WIDE
from ferryman.search.breadth_first import BreadthFirst
from ferryman.stores.freezing import freeze, kernel, structure_of
from ferryman.stores.heap import Heap
from ferryman.stores.lists import Numbers

WIDE_LAYER = 128
THIN_LAYERS = 200  # so many in a row are left to the plain loop
BATCH_SUCCESSORS = 1024  # few enough that a commit finds their pages still at hand
LOOKAHEAD = 64
PARENT_BITS = 16  # a tag is a successor's place in the visited set, above its parent's in the batch

# How a sweep can end, beside the outcomes of a step.
THIN, FULL, ALARMED = 5, 6, 7


class Turns:
    """What the lanes share. Each field is written only by the lane whose turn it is."""

    def __init__(self, heap: Heap) -> None:
        self.tickets = heap.allocate(3 * LINE).address
        self.claims = self.tickets + LINE
        self.commits = self.claims + LINE
        self.alarm = heap.alarm
        self.cursor = self.stop = self.batch = self.needed = self.thin_layers = 0
        self.outcome = RUNNING

    def claim(self, search: BreadthFirst, ticket: int) -> tuple[int, int]:
        """The next stretch of the log. An empty one means that the sweep is over."""
        wait_for(self.claims, ticket)
        first = last = self.cursor
        if first == search.layer_end and first < self.stop:
            wait_for(self.commits, ticket)
            if self.outcome == RUNNING:
                self.outcome = self.open_layer(search)
        if self.outcome == RUNNING and first < self.stop:
            # Batches shrink toward the end of a layer, so that the lanes finish together.
            left = search.layer_end - first
            last = self.cursor = first + min(self.batch, left // 4 + 32, left)
        fetch_add(self.claims, 1)
        return first, last

    def open_layer(self, search: BreadthFirst) -> int:
        outcome = search.open_layer()
        if outcome == WIDE:
            self.thin_layers = 0
            return RUNNING
        self.thin_layers += 1
        return THIN if outcome == RUNNING and self.thin_layers > THIN_LAYERS else outcome


class Lane:
    """One thread's buffers, and its own copy of the addresses that it reads all the time."""

    def __init__(self, heap: Heap, expander: Any, seen: Any, goals: Any) -> None:
        self.expander = expander
        self.seen = seen
        self.goals = goals
        self.marks = Numbers(heap, 32)
        self.tags = Numbers(heap)
        self.room = 0
        self.dead_ends = Numbers(heap)

    def sweep(self, search: BreadthFirst, turns: Turns) -> None:
        while True:
            ticket = fetch_add(turns.tickets, 1)
            first, last = turns.claim(search, ticket)
            transitions = self.expand(search.nodes.address, first, last)
            count = self.sift(transitions)
            goal = self.first_goal(count) if search.seeking else count
            wait_for(turns.commits, ticket)
            if turns.outcome == RUNNING and first < last:
                outcome = self.commit(search, turns, first, last, min(goal + 1, count))
                if outcome == RUNNING:
                    search.transitions += transitions
                    search.expanded = last
                    if goal < count:
                        search.expanded = search.parents.last_parent + 1
                        outcome = FOUND
                if outcome != RUNNING:
                    turns.outcome = outcome
            fetch_add(turns.commits, 1)
            if first == last:
                return

    def expand(self, log: int, first: int, last: int) -> int:
        """Gather the successors of a batch, and mark where each parent's begin."""
        size = self.expander.BITS
        self.expander.found.clear()
        self.dead_ends.clear()
        total = 0
        for number in range(first, last):
            self.marks[total] = number - first
            count = self.expander.gather(load(log + size // 8 * number, size))
            total += count
            if count == 0:
                self.dead_ends.append(number)
            if total >= self.room and not self.make_room(total + 1):
                return 0
        self.marks[total] = 0
        return total

    def make_room(self, room: int) -> bool:
        self.room = room
        return self.marks.reserve(room) and self.tags.reserve(room)

    def sift(self, total: int) -> int:
        """Keep the successors not yet seen. A stale look only keeps one too many.

        Each is looked up some turns after its memory was asked for, so that nothing waits.
        """
        nodes, size = self.expander.found.address, self.expander.BITS
        tags, marks = self.tags.address, self.marks.address
        kept = parent = 0
        for ahead in range(total + LOOKAHEAD):
            if ahead < total:
                place = self.seen.place(load(nodes + size // 8 * ahead, size))
                self.seen.prefetch_at(place)
                parent = max(parent, load(marks + 4 * ahead, 32))
                store(marks + 4 * ahead, 32, 0)
                store(tags + 8 * ahead, 64, place << PARENT_BITS | parent)
            if (child := ahead - LOOKAHEAD) >= 0:
                node, tag = load(nodes + size // 8 * child, size), load(tags + 8 * child, 64)
                store(nodes + size // 8 * kept, size, node)
                store(tags + 8 * kept, 64, tag)
                kept += not self.seen.holds(node, tag >> PARENT_BITS)
        return kept

    def first_goal(self, count: int) -> int:
        found = self.expander.found
        for child in range(count):
            self.goals.prefetch(found[child])
        for child in range(count):
            if found[child] in self.goals:
                return child
        return count

    def commit(self, search: BreadthFirst, turns: Turns, first: int, last: int, count: int) -> int:
        log, parents = search.nodes, search.parents
        if load(turns.alarm, 64):
            return ALARMED
        if (  # nothing may grow now, since that would move it from under the other lanes
            log.length + count > log.capacity
            or parents.words_for(count, last) > parents.words.capacity
            or not search.seen.has_room(count)
        ):
            turns.needed = count
            return FULL
        nodes, tags, size = self.expander.found.address, self.tags.address, self.expander.BITS
        end, new = log.at(log.length), 0
        for child in range(count):
            node, tag = load(nodes + size // 8 * child, size), load(tags + 8 * child, 64)
            store(end + size // 8 * new, size, node)
            store(tags + 8 * new, 64, tag)
            new += self.seen.put(node, tag >> PARENT_BITS)
        for child in range(new if search.keeps_parents else 0):
            parents.append_reserved(first + load(tags + 8 * child, PARENT_BITS))
        log.length += new
        search.seen.count += new
        for number in range(len(self.dead_ends)):
            search.note_dead_end(self.dead_ends[number])
        return RUNNING


class Sweeper:
    """Schedules the lanes of one breadth-first search."""

    def __init__(self, heap: Heap, search_type: type, make_lane: Callable[[], Lane]) -> None:
        self.make_lane = make_lane
        self.turns = freeze(Turns(heap))
        self.lanes: list[Lane] = []
        self._first = make_lane()  # not frozen yet, since that would wait for the user's code
        self._structure = structure_of(self._first)
        self.kernel = kernel(Lane.sweep, self._structure, search_type, type(self.turns))

    def step(self, search: BreadthFirst, goals: Any, budget: int, crew: Crew) -> int:
        """`goals` is the other side's visited set, if that is what the lanes look for."""
        turns, threads = self.turns, crew.size()
        while len(self.lanes) < threads:
            self.lanes.append(
                freeze(self.make_lane() if self.lanes else self._first, self._structure)
            )
        for lane in self.lanes:
            lane.seen = search.seen
            if goals is not None:
                lane.goals = goals
        branching = search.transitions // (search.expanded + 1) + 1
        turns.batch = min(BATCH_SUCCESSORS // branching, budget // threads) + 1
        turns.cursor, turns.stop, turns.outcome = search.expanded, search.expanded + budget, RUNNING
        crew.run(lambda lane: self.kernel(lane, search, turns), self.lanes[:threads])

        if turns.outcome == FULL:
            search.nodes.reserve(turns.needed)
            search.parents.words.reserve(search.parents.words_for(turns.needed, search.layer_end))
            search.seen.reserve(turns.needed)
        if turns.outcome == THIN:
            turns.thin_layers = 0
        return RUNNING if turns.outcome in (FULL, ALARMED) else turns.outcome
