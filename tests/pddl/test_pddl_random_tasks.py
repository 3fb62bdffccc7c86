"""Random tasks with every kind of condition and effect, against the definitions of PDDL."""

import math
from random import Random

import networkx as nx
import pytest

import ferryman
from ferryman.formats.pddl.heuristics import stages
from ferryman.formats.pddl.heuristics.landmark_cut import make_landmark_cut
from ferryman.formats.pddl.heuristics.relaxation import Relaxation
from ferryman.formats.pddl.packing import Packing
from ferryman.formats.pddl.sieve import make_sieve
from ferryman.formats.pddl.successors import make_unpack
from ferryman.formats.pddl.task import Task, Variable

FLAGS, PLACES, DERIVED = ["p", "q", "r", "s", "t"], ["x", "y", "z"], ["d", "e", "f"]
EFFORTS = (stages.Effort(200, 2, 4), stages.Effort(1000, 2, 16), stages.Effort(4000, 3, None))


class RandomTask:
    """A formula is a name or a tuple such as ("and", a, b). Exactly one place is ever true."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.depth = seed % 3  # 0 is STRIPS
        basic = FLAGS + PLACES
        self.names = basic + DERIVED * (self.depth == 2)
        # d and e are defined by each other, and f may negate them.
        self.rules = {
            "d": ("or", self.formula(basic, 1), ("and", "e", self.formula(basic, 0))),
            "e": ("or", self.formula(basic, 1), ("and", "d", self.formula(basic, 0))),
            "f": self.formula([*basic, "d", "e"], 1),
        }
        self.actions = {f"a{number}": self.action() for number in range(20)}
        self.start = frozenset([*random.sample(FLAGS, 1), "x"])
        self.goal = ("and", self.formula(self.names, self.depth), *random.sample(FLAGS, 2))

    def formula(self, names, depth):
        if depth == 0:
            name = self.random.choice(names)
            return ("not", name) if self.random.random() < 0.3 else name
        parts = (self.formula(names, self.random.randrange(depth)) for _ in range(2))
        return (self.random.choice(["and", "or"]), *parts)

    def action(self):
        random = self.random
        precondition = self.formula(self.names, self.depth)
        effects = [
            (self.formula(self.names, self.depth - 1), self.formula(FLAGS, 0))
            if self.depth and random.random() < 0.5
            else (("and",), self.formula(FLAGS, 0))
            for _ in range(random.randint(1, 2))
        ]
        if random.random() < 0.5:
            here, there = random.sample(PLACES, 2)
            precondition = ("and", here, precondition)
            effects += [(("and",), there), (("and",), ("not", here))]
        return precondition, effects, random.choice([0, 1, 1, 2, 5])

    def pddl(self):
        def text(item):
            return (
                f"({item})" if type(item) is str else f"({item[0]} {' '.join(map(text, item[1:]))})"
            )

        parts = [f"(:predicates {' '.join(map(text, FLAGS + PLACES + DERIVED))})"]
        parts += ["(:functions (total-cost))"]
        parts += [f"(:derived ({name}) {text(body)})" for name, body in self.rules.items()]
        for name, (precondition, effects, cost) in self.actions.items():
            changes = " ".join(text(("when", *effect)) for effect in effects)
            parts.append(
                f"(:action {name} :parameters () :precondition {text(precondition)}"
                f" :effect (and {changes} (increase (total-cost) {cost})))"
            )
        start = " ".join(map(text, sorted(self.start)))
        return (
            f"(define (domain random) {' '.join(parts)})",
            f"(define (problem one) (:domain random) (:init {start})"
            f" (:goal {text(self.goal)}) (:metric minimize (total-cost)))",
        )

    def closure(self, state):
        facts = set(state)
        for name in "dedef":
            if holds(self.rules[name], facts):
                facts.add(name)
        return facts

    def moves(self, state):
        facts = self.closure(state)
        for name, (precondition, effects, cost) in self.actions.items():
            if holds(precondition, facts):
                fired = [literal for condition, literal in effects if holds(condition, facts)]
                deleted = {literal[1] for literal in fired if type(literal) is tuple}
                added = {literal for literal in fired if type(literal) is str}
                yield f"({name})", state - deleted | added, cost


def holds(formula, facts):
    match formula:
        case "not", part:
            return not holds(part, facts)
        case "and", *parts:
            return all(holds(part, facts) for part in parts)
        case "or", *parts:
            return any(holds(part, facts) for part in parts)
    return formula in facts


def checked_distances(task, problem):
    """Walk both state spaces in step, and return the cost left from each packed state."""
    graph = nx.MultiDiGraph()
    graph.add_node("end")
    meaning, pending = {problem.start: task.start}, [problem.start]
    for state in pending:
        ours = sorted((*move, 1)[:3] for move in problem.moves(state))
        theirs = sorted(task.moves(meaning[state]))
        assert [move[::2] for move in ours] == [move[::2] for move in theirs]
        assert problem.goal(state) == holds(task.goal, task.closure(meaning[state]))
        if problem.goal(state):
            graph.add_edge("end", state, weight=0)
        for (_, child, cost), (_, facts, _) in zip(ours, theirs, strict=True):
            if child not in meaning:
                pending.append(child)
            assert meaning.setdefault(child, facts) == facts
            graph.add_edge(child, state, weight=cost)
    assert len(set(meaning.values())) == len(meaning)
    found = nx.single_source_dijkstra_path_length(graph, "end")
    return {state: found.get(state, math.inf) for state in meaning}


@pytest.mark.parametrize("seed", range(24))
def test_moves_heuristics_and_answers(files, monkeypatch, seed):
    monkeypatch.setattr(stages, "_EFFORTS", EFFORTS)
    task = RandomTask(seed)
    problem = ferryman.load(*files(*task.pddl()))
    distances = checked_distances(task, problem)

    space = problem.heuristic.space
    bounds = [function for function, _ in problem.heuristic.stages()]
    bounds.append(make_landmark_cut(Relaxation(space.task, space.packing)))
    for state, distance in distances.items():
        assert all(bound(state) <= distance for bound in bounds)
        assert problem.estimate(state) < math.inf or distance == math.inf

    if distances[problem.start] == math.inf:
        with pytest.raises(ferryman.Unsolvable):
            ferryman.solve(problem, engine="python")
    else:
        assert ferryman.solve(problem, engine="python").cost == distances[problem.start]


def test_the_sieve_finds_just_the_conditions_that_hold():
    random = Random(0)
    sizes = [2, 2, 3, 5, 7, 16, 17, 300]
    variables = tuple(Variable(("",) * size, -1) for size in sizes)
    task = Task(variables, tuple(size - 1 for size in sizes), (), (), (), ())
    packing = Packing(task, set())
    conditions = sorted(
        tuple((v, random.randrange(sizes[v])) for v in random.sample(range(8), random.randrange(4)))
        for _ in range(5000)
    )
    matches, unpack = make_sieve(conditions, packing), make_unpack(task, packing)
    for _ in range(30):
        facts = set(enumerate(map(random.randrange, sizes)))
        expected = [index for index, each in enumerate(conditions) if facts.issuperset(each)]
        assert list(matches(unpack(packing.pack(facts)))) == expected
