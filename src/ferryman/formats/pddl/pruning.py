"""Drops the parts of a task that cannot occur, or cannot matter to the goal."""

from collections import defaultdict
from collections.abc import Iterable

from ferryman.formats.pddl.task import Condition, Effect, Fact, Operator, Task


def drop_unused_values(task: Task) -> Task:
    """Remove values that nothing sets, so that states pack tighter. No count changes."""
    used = {effect.fact for operator in task.operators for effect in operator.effects}
    used.update(enumerate(task.start))
    renamed: dict[Fact, Fact] = {}
    variables = []
    for index, variable in enumerate(task.variables):
        values = [v for v in range(variable.size) if variable.derived or (index, v) in used]
        # With the start's values last, the start shows the compiler how wide a state can be.
        values.sort(key=task.start[index].__eq__)
        renamed |= {(index, old): (index, new) for new, old in enumerate(values)}
        variables.append(variable._replace(atoms=tuple(variable.atoms[v] for v in values)))
    constant = {(index, 0) for index, variable in enumerate(variables) if variable.size == 1}

    def possible(condition: Condition) -> bool:
        return all(map(renamed.__contains__, condition))

    def rename(condition: Iterable[Fact]) -> Condition:
        return tuple([fact for old in condition if (fact := renamed[old]) not in constant])

    def rename_effects(effects: Iterable[Effect]) -> tuple[Effect, ...]:
        return tuple(
            [
                Effect(renamed[fact], condition and rename(condition))
                for fact, condition in effects
                if not condition or possible(condition)
            ]
        )

    return Task(
        variables=tuple(variables),
        start=tuple(variable.size - 1 for variable in variables),
        goal=rename(task.goal) if task.goal is not None and possible(task.goal) else None,
        operators=tuple(
            Operator(name, rename(precondition), rename_effects(effects), cost)
            for name, precondition, effects, cost in task.operators
            if possible(precondition)
        ),
        rules=rename_effects(task.rules),
        mutexes=tuple(rename(filter(renamed.__contains__, group)) for group in task.mutexes),
    )


def relevant_variables(task: Task) -> set[int]:
    """The variables of the goal, and all that changing those depends on."""
    causes: defaultdict[int, set[Fact]] = defaultdict(set)
    for operator in task.operators:
        for (variable, _), condition in operator.effects:
            causes[variable].update(operator.precondition, condition)
    for (variable, _), condition in task.rules:
        causes[variable].update(condition)
    relevant = {variable for variable, _ in task.goal or ()}
    pending = list(relevant)
    while pending:
        found = {variable for variable, _ in causes[pending.pop()]} - relevant
        relevant |= found
        pending += found
    return relevant


def drop_irrelevant_operators(task: Task, relevant: set[int]) -> Task:
    return task._replace(
        operators=tuple(
            operator
            for operator in task.operators
            if any(effect.fact[0] in relevant for effect in operator.effects)
        )
    )
