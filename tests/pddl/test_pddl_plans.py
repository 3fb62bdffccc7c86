"""Plans and counts on small tasks, against unified-planning and against counts made by hand."""

import json
import os
from functools import cache
from pathlib import Path

import pytest
from unified_planning.engines import SequentialPlanValidator, UPSequentialSimulator
from unified_planning.io import PDDLReader

import ferryman
from ferryman.cli import main
from ferryman.formats.pddl.heuristics import stages

COSTS = {"ferry": 7, "tolls": 5, "satchel": 6, "grid": 3}
KNOWN_TO_VALIDATOR = ["ferry", "tolls", "satchel"]  # it has no derived predicates

# Its validator does not claim to handle a cost that is given only for the roads that exist.
pytestmark = pytest.mark.filterwarnings("ignore:We cannot establish whether", "ignore:.parseString")


@cache
def independent(domain, task):
    return PDDLReader().parse_problem(str(domain), str(task))


@pytest.mark.parametrize("name", COSTS)
@pytest.mark.parametrize("strategy", ["auto", "dijkstra"])
def test_least_cost(sample, name, strategy, engine):
    solution = ferryman.solve(sample(name), strategy, engine=engine)
    assert (solution.cost, solution.optimal) == (COSTS[name], True)


@pytest.mark.parametrize("name", KNOWN_TO_VALIDATOR)
@pytest.mark.parametrize("strategy", ["auto", "greedy"])
def test_a_validator_accepts_the_printed_plan(paths, capsys, name, strategy):
    assert (
        main(["solve", *map(str, paths(name)), "--strategy", strategy, "--print", "actions"]) == 0
    )
    task = independent(*paths(name))
    plan = PDDLReader().parse_plan_string(task, capsys.readouterr().out)
    validator = SequentialPlanValidator()
    validator.error_on_failed_checks = False
    assert validator.validate(task, plan).status.name == "VALID"


@pytest.mark.parametrize("name", ["ferry", "satchel"])
def test_census_equals_a_simulators(sample, paths, name, engine):
    census = ferryman.explore(sample(name), engine=engine)
    assert (census.states, census.transitions) == simulate(independent(*paths(name)))


@cache
def simulate(task):
    simulator = UPSequentialSimulator(task)
    atoms = list(task.initial_values)

    def facts(state):
        return tuple(state.get_value(atom).bool_constant_value() for atom in atoms)

    pending = [simulator.get_initial_state()]
    seen, transitions = {facts(pending[0])}, 0
    for state in pending:
        for action, arguments in simulator.get_applicable_actions(state):
            child = simulator.apply(state, action, arguments)
            transitions += 1
            if facts(child) not in seen:
                seen.add(facts(child))
                pending.append(child)
    return len(seen), transitions


def test_counting_sees_actions_that_solve_ignores(sample):
    assert ferryman.cheapest(sample("ferry")).count == 2
    plans = ferryman.solutions(sample("ferry"))
    assert [next(plans).length for _ in range(3)] == [7, 7, 8]  # the third honks


def test_states_are_shown_as_their_true_facts(sample, engine):
    problem = sample("ferry")
    states = ferryman.solve(problem, engine=engine).states
    assert problem.show(states[0]) == "{(at blue west) (at red west) (empty) (ferry-at west)}"
    assert (
        problem.show(states[-1]) == "{(at blue east) (at red east) (empty) (ferry-at east) (wake)}"
    )


def test_derived_facts_are_shown(sample):
    problem = sample("grid")
    cut_off = dict(problem.moves(problem.start))["(open plant mill)"]
    assert problem.show(cut_off) == (
        "{(closed farm mill) (closed mill farm) (live plant) (safe farm) (safe mill)}"
    )


def test_solving_from_another_state(sample):
    problem = sample("ferry")
    halfway = ferryman.solve(problem).states[3]
    assert ferryman.solve(problem.replace(start=halfway)).cost == 4


def test_costs_count_only_under_a_metric(paths, files):
    domain, task = (path.read_text() for path in paths("tolls"))
    problem = ferryman.load(*files(domain, task.replace("(:metric minimize (total-cost))", "")))
    assert list(ferryman.solve(problem).actions) == ["(drive a d)", "(look d)"]


@pytest.mark.parametrize(
    ("goal", "solvable"),
    [("(and)", True), ("(and (at red east) (at red west))", False), ("(= red blue)", False)],
)
def test_a_trivial_goal_leaves_the_states_as_they_are(sample, paths, files, goal, solvable):
    domain, task = (path.read_text() for path in paths("ferry"))
    problem = ferryman.load(
        *files(domain, task.replace("(and (at red east) (at blue east))", goal))
    )
    ours, usual = ferryman.explore(problem), ferryman.explore(sample("ferry"))
    assert (ours.states, ours.transitions) == (usual.states, usual.transitions)
    if solvable:
        assert ferryman.solve(problem).length == 0
    else:
        with pytest.raises(ferryman.Unsolvable):
            ferryman.solve(problem)


def test_greedy_solves_a_task_with_astronomically_many_states(paths, files):
    cars = [f"car{number}" for number in range(30)]
    task = f"""(define (problem fleet) (:domain ferry)
        (:objects {" ".join(cars)} - car west east - bank)
        (:init (ferry-at west) (empty) {" ".join(f"(at {car} west)" for car in cars)})
        (:goal (and {" ".join(f"(at {car} east)" for car in cars)})))"""
    problem = ferryman.load(*files(paths("ferry")[0].read_text(), task))
    solution = ferryman.solve(problem, "greedy", max_states=50_000)
    assert problem.goal(solution.states[-1])
    assert not solution.optimal


@pytest.mark.parametrize(
    ("name", "strategy"), [("ferry", "auto"), ("grid", "auto"), ("grid", "greedy")]
)
def test_a_search_that_outlasts_its_stages(sample, monkeypatch, name, strategy):
    efforts = stages.Effort(10, 1, 2), stages.Effort(100, 2, 3), stages.Effort(1000, 2, None)
    monkeypatch.setattr(stages, "_EFFORTS", efforts)
    monkeypatch.setattr(stages, "_INTERPRETED_STEPS", 1)
    monkeypatch.setattr(stages, "_COMPILED_STEPS", 4)
    solution = ferryman.solve(sample(name), strategy)
    assert (solution.cost, solution.stats.engine) == (COSTS[name], "native")


@pytest.mark.parametrize(("quick", "slow", "winner"), [(9, 8, "lookup"), (8, 9, "best")])
def test_the_bound_that_gets_further_in_a_race_is_kept(sample, quick, slow, winner):
    ladder = sample("satchel").heuristic.stages()  # the databases cannot see its quantified goal
    raced = [next(ladder), next(ladder), ladder.send(slow), ladder.send(quick), next(ladder)]
    assert [function.__name__ for function, _ in raced] == [
        "best",
        "best",
        "lookup",
        winner,
        winner,
    ]


def test_competition_tasks():
    """The first task of each domain. `python -m benchmarks planning` checks them all."""
    folder = Path(os.environ.get("DATA", "data"), "pddl")
    if not folder.exists():
        pytest.skip("set DATA to a folder that holds pddl/optimal.json and its tasks")
    rows = json.loads((folder / "optimal.json").read_text())
    for row in {row["domain"]: row for row in reversed(rows)}.values():
        problem = ferryman.load(folder / row["domain"], folder / row["problem"])
        assert ferryman.solve(problem).cost == row["cost"], row["problem"]
