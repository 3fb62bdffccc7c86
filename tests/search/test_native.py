"""What only the native engine does: stores, threads, surprises, reuse and falling back."""

import itertools
import math
import random
from fractions import Fraction

import pytest
from problems import PANCAKE_LAYERS, grid, hanoi, heavy_flips, pancakes, tiles

import ferryman
from ferryman import NotCompilable, Problem
from ferryman.compiler.layouts import infer_layout
from ferryman.engines import warm_up
from ferryman.engines.native import routines
from ferryman.stores import packed
from ferryman.stores.dense import FloatMap
from ferryman.stores.freezing import freeze
from ferryman.stores.hashed import HashSet
from ferryman.stores.heap import Heap
from ferryman.stores.indexes import Index, Multiset, Permutation, choose_index
from ferryman.stores.lists import Width


def summary(census):
    return census.layers, census.transitions, census.farthest, census.dead_ends


def test_a_large_search_compiles_by_itself():
    census = ferryman.explore(pancakes(9))
    assert (census.layers, census.stats.engine) == (PANCAKE_LAYERS[9], "native")


@pytest.mark.parametrize("strategy", ["bfs", "dfs", "bidirectional", "dijkstra", "idastar"])
def test_the_path_is_the_interpreters_for_any_number_of_threads(strategy):
    def gaps(stack):
        return sum(abs(a - b) > 1 for a, b in zip(stack, (*stack[1:], 8), strict=True))

    problem = pancakes(8, start=(1, 3, 5, 7, 2, 0, 6, 4), goal=tuple(range(8)), reversible=True)
    if strategy == "dijkstra":
        problem = problem.replace(moves=heavy_flips)
    if strategy == "idastar":
        problem = problem.replace(heuristic=lambda stack: gaps(stack) // 2 + gaps(stack) // 4)
    expected = ferryman.solve(problem, strategy, engine="python")
    for threads in (1, 2, 5):
        found = ferryman.solve(problem, strategy, engine="native", threads=threads)
        assert (found.states, found.stats.expanded) == (expected.states, expected.stats.expanded)


@pytest.mark.parametrize("scale", [1, 2**10, 2**40, 2**100])
def test_hash_tables_of_every_width_grow(scale):
    def neighbors(place):
        x, y = place
        return [(x + dx, y + dy) for dx, dy in ((scale, 0), (0, scale)) if x + y < 400 * scale]

    problem = Problem(start=(0, 0), neighbors=neighbors)
    census = ferryman.explore(problem, engine="native")
    assert (census.layers, census.dead_end_count) == (list(range(1, 402)), 401)
    assert census.dead_ends == [((400 - n) * scale, n * scale) for n in range(100)]


@pytest.mark.parametrize(
    ("states", "kind"),
    [
        (itertools.permutations(range(6)), Permutation),
        (itertools.permutations(range(7), 5), Permutation),
        (itertools.permutations((2, 3, 5, 11, 17, 29), 4), Permutation),
        (set(itertools.permutations((0, 1, 1, 2, 2, 2, 3))), Multiset),
        (itertools.product(range(3), range(5), range(3)), Index),
    ],
)
def test_an_index_numbers_its_states_and_refuses_others(states, kind):
    states = sorted(states)
    layout = infer_layout(random.Random(0).choices(states, k=3000))
    codes = [layout.encode(state) for state in states]
    index = choose_index(layout, codes, compact=True)
    assert type(index) is kind
    assert [index.code_at(index.rank(code)) for code in codes] == codes
    if kind is not Index:
        assert sorted(map(index.rank, codes)) == list(range(index.size))
        others = set(random.Random(0).choices(range(1 << layout.bits), k=3000)) - set(codes)
        assert {index.rank(code) for code in others} == {-1}


@pytest.mark.parametrize("array_at_first", [True, False])
def test_costs_move_to_an_array_where_states_are_dense(monkeypatch, array_at_first):
    monkeypatch.setitem(packed.WORTH_A_RESTART, FloatMap, 0)
    monkeypatch.setitem(packed.FIRST_ARRAY_SIZE, False, array_at_first << 22)
    walk = grid(250).neighbors
    problem = Problem(start=(0, 0), edges=lambda p: [(q, q[0] * q[1] % 3 / 2) for q in walk(p)])
    table = ferryman.reachable(problem, engine="native")
    expected = ferryman.reachable(problem, engine="python")
    assert isinstance(table._table.costs, FloatMap)
    assert list(table.items()) == list(expected.items())
    assert (table[0, 9], table[250, 250], (251, 0) in table) == (0, expected[250, 250], False)


def test_a_late_state_that_is_no_permutation():
    rare = (8, 6, 7, 2, 5, 4, 3, 0, 1)
    slide = tiles((1, 2, 3, 4, 5, 6, 7, 8, 0), 3).neighbors

    def neighbors(board):
        if board == rare:
            yield (1, 1, 1, 1, 1, 1, 1, 1, 0)
        yield from slide(board)

    problem = Problem(start=(1, 2, 3, 4, 5, 6, 7, 8, 0), neighbors=neighbors)
    assert ferryman.explore(problem, engine="native").states == math.factorial(9) // 2 + 9


@pytest.mark.parametrize("surprise", [(10**12, 0), (-5, 3), ("edge", 0), (1, 2, 3), None])
def test_a_late_surprise_widens_the_layout(surprise):
    walk = grid(150).neighbors

    def neighbors(place):
        if place == surprise:
            return []
        return [surprise] if place == (140, 3) else walk(place)

    problem = Problem(start=(0, 0), neighbors=neighbors)
    assert summary(ferryman.explore(problem)) == summary(ferryman.explore(problem, engine="python"))


def test_an_exception_beyond_the_goal_is_never_seen():
    walk = grid(300).neighbors

    def neighbors(place):
        if place == (99, 101):
            raise LookupError
        return walk(place)

    problem = Problem(start=(0, 0), neighbors=neighbors, goal=(101, 100))
    assert ferryman.solve(problem, engine="native").length == 201
    with pytest.raises(LookupError):
        ferryman.solve(problem.replace(goal=(99, 102)), engine="native")


def test_a_rare_unsupported_branch_only_escapes():
    walk = grid(1200).neighbors

    def neighbors(place):
        if place[0] == place[1] == 1100:
            return eval("[(0, 0)]")
        return walk(place)

    census = ferryman.explore(Problem(start=(0, 0), neighbors=neighbors))
    assert (census.states, census.stats.engine) == (1201 * 1201, "native")


def test_objects_met_late_are_found_among_the_constants():
    class Room:
        pass

    rooms = [Room() for _ in range(9000)]
    doors = {room: rooms[n + 1 : n + 2] for n, room in enumerate(rooms)}
    problem = Problem(start=rooms[0], neighbors=lambda room: doors[room], goal=rooms[-1])
    assert ferryman.solve(problem, engine="native").states == rooms


def test_a_store_that_was_refused_room_does_not_keep_asking():
    asked = []

    def refuse(table, size):
        asked.append(size)
        raise MemoryError

    heap = Heap(lambda size: None)
    table = freeze(HashSet(heap, Width(40, 64), 0, 4, refuse))
    for node in range(100):
        table[node] = None
    assert (len(asked), type(heap.failure)) == (1, MemoryError)
    heap.close()


def test_a_function_with_a_memory_is_not_sampled():
    offered = {0}

    def neighbors(n):
        fresh = [m for m in (2 * n + 1, 2 * n + 2) if m < 200_000 and m not in offered]
        offered.update(fresh)
        return fresh

    census = ferryman.explore(Problem(start=0, neighbors=neighbors))
    assert (census.states, census.stats.engine) == (200_000, "python")
    assert "changes" in census.stats.fallback
    for _ in range(2):
        offered.intersection_update({0})
        with pytest.raises(NotCompilable, match="changes"):
            ferryman.explore(Problem(start=0, neighbors=neighbors), engine="native")


def test_a_hot_unsupported_line_is_named():
    def neighbors(n):
        return [eval("n + 1")] if n < 40_000 else []

    problem, line = Problem(start=0, neighbors=neighbors), neighbors.__code__.co_firstlineno + 1
    census = ferryman.explore(problem)
    assert (census.states, census.stats.engine) == (40_001, "python")
    with pytest.raises(NotCompilable, match="eval"):
        ferryman.explore(problem, engine="native")
    explanation = ferryman.explain(problem)
    assert (explanation.compiles, explanation.line) == (False, line)


@pytest.mark.parametrize("cost", [Fraction(1, 3), 2**52 + 1])
def test_costs_that_floats_would_round_stay_in_the_interpreter(cost):
    problem = Problem(start=0, edges=lambda n: [(n + 1, cost)] if n < 50_000 else [])
    table = ferryman.reachable(problem)
    assert (table[50_000], table.stats.engine) == (50_000 * cost, "python")
    assert table.stats.fallback


def test_the_audit_catches_a_wrong_translation(monkeypatch):
    glue = routines.Expansion.glue

    def faulty(self, codec):
        expand = glue(self, codec)
        return lambda cell, children, costs, room: max(expand(cell, children, costs, room) - 1, 0)

    monkeypatch.setattr(routines.Expansion, "glue", faulty)
    with pytest.raises(NotCompilable, match="bug in Ferryman"):
        ferryman.explore(hanoi(3, 7), engine="native")


def test_compiled_code_serves_the_next_start(monkeypatch):
    problem = pancakes(8, goal=(0, 2, 4, 6, 1, 3, 5, 7))
    ferryman.solve(problem, engine="native")
    monkeypatch.setattr(routines, "compile_function", None)
    found = ferryman.solve(problem.replace(start=(7, 6, 5, 4, 3, 2, 1, 0)))
    assert found.stats.engine == "native"


def test_the_jugs_get_the_smallest_index():
    store = ferryman.explain(ferryman.puzzles.jugs(4, 3, 2)).store
    assert "20 possible states, indexed by state[0] * 4 + state[1]" in store


def test_explain_names_the_fields_and_the_store():
    explanation = ferryman.explain(pancakes(11))
    assert (explanation.compiles, explanation.bits, len(explanation.fields)) == (True, 44, 11)
    assert "39,916,800" in explanation.store
    assert "state[10]" in str(explanation)


def test_an_array_stays_when_its_layout_widens(monkeypatch):
    monkeypatch.setattr(warm_up, "MARKS_IF_THIN", [(20_000, 0)])
    monkeypatch.setattr(warm_up, "COMPILE_SECONDS", 1e-9)
    monkeypatch.setattr(warm_up._spent, "on", lambda function: 0)
    problem = Problem(start=0, edges=lambda n: [(n + 1, 2)] * (n < 300_000))
    table = ferryman.reachable(problem)
    assert isinstance(table._table.costs, FloatMap)
    assert (len(table), table[300_000]) == (300_001, 600_000)


def test_scattered_states_leave_a_sparse_store_for_a_hash_table(monkeypatch):
    verdicts, is_scattered = [], packed.PackedStorage.is_scattered

    def watched(*arguments):
        verdicts.append(is_scattered(*arguments))
        return verdicts[-1]

    monkeypatch.setattr(packed.PackedStorage, "is_scattered", watched)
    monkeypatch.setitem(packed.FIRST_BITMAP_SIZE, False, 1 << 30)
    diagonal = Problem(start=(0, 0), neighbors=lambda p: [(p[0] + 1, p[1] + 1)] * (p[0] < 130_000))
    assert ferryman.explore(diagonal, engine="native").states == 130_001
    assert verdicts.count(True) == 1
