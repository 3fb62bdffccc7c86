"""A ground planning task over finite-domain variables."""

from typing import NamedTuple

type Fact = tuple[int, int]  # a variable and one of its values
type Condition = tuple[Fact, ...]  # all must hold


class Effect(NamedTuple):
    """A fact that becomes true if a condition holds."""

    fact: Fact
    condition: Condition = ()


class Operator(NamedTuple):
    name: str
    precondition: Condition
    effects: tuple[Effect, ...]
    cost: int


class Variable(NamedTuple):
    """`atoms` has the PDDL text of each value, or "" where no atom is true."""

    atoms: tuple[str, ...]
    layer: int  # the turn in which rules derive it, or -1 if operators set it

    @property
    def size(self) -> int:
        return len(self.atoms)

    @property
    def derived(self) -> bool:
        return self.layer >= 0


class Task(NamedTuple):
    """A derived variable is binary, and has its `start` value unless a rule gives it the other."""

    variables: tuple[Variable, ...]
    start: tuple[int, ...]
    goal: Condition | None  # None where it is known to be out of reach
    operators: tuple[Operator, ...]
    rules: tuple[Effect, ...]
    mutexes: tuple[tuple[Fact, ...], ...]  # no reachable state has two facts of one group
