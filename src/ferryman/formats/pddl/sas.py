"""Reads version 3 of the translator's output format.

https://www.fast-downward.org/latest/documentation/translator-output-format/
"""

from collections.abc import Callable, Iterable

from ferryman.errors import ProblemError
from ferryman.formats.pddl.task import Condition, Effect, Operator, Task, Variable


def read_task(lines: Iterable[str]) -> Task:
    return _Reader(lines).task()


class _Reader:
    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = map(str.strip, lines)

    def task(self) -> Task:
        if (version := self.section("version", self.number)) != 3:
            raise ProblemError(
                f"The PDDL translator writes version {version} of its format, and Ferryman reads "
                "version 3. Run: pip install 'fast-downward.translate==26.6.*'"
            )
        has_costs = self.section("metric", self.number) == 1
        variables = self.sections("variable", self.variable)
        mutexes = self.sections("mutex_group", self.facts)
        start = self.section("state", lambda: tuple(self.number() for _ in variables))
        goal = self.section("goal", self.facts)
        operators = self.sections("operator", lambda: self.operator(has_costs))
        rules = self.sections("rule", self.rule)
        return Task(variables, start, goal, operators, rules, mutexes)

    def section[T](self, name: str, read: Callable[[], T]) -> T:
        self.expect(f"begin_{name}")
        content = read()
        self.expect(f"end_{name}")
        return content

    def sections[T](self, name: str, read: Callable[[], T]) -> tuple[T, ...]:
        return tuple([self.section(name, read) for _ in range(self.number())])

    def expect(self, marker: str) -> None:
        if (line := next(self.lines, "")) != marker:
            raise ProblemError(f"The PDDL translator wrote {line!r} where {marker!r} belongs.")

    def number(self) -> int:
        return int(next(self.lines))

    def numbers(self) -> Iterable[int]:
        return map(int, next(self.lines).split())

    def facts(self) -> Condition:
        rows = [self.numbers() for _ in range(self.number())]
        return tuple([(variable, value) for variable, value in rows])

    def variable(self) -> Variable:
        next(self.lines)  # a name such as var7
        layer = self.number()
        return Variable(tuple(_atom(next(self.lines)) for _ in range(self.number())), layer)

    def operator(self, has_costs: bool) -> Operator:
        name = next(self.lines)
        precondition = dict(self.facts())
        effects = []
        for _ in range(self.number()):
            _, *pairs, variable, before, after = self.numbers()
            if before != -1:
                precondition[variable] = before
            condition = tuple(zip(pairs[::2], pairs[1::2], strict=True)) if pairs else ()
            effects.append(Effect((variable, after), condition))
        cost = self.number()
        return Operator(
            f"({name})", tuple(precondition.items()), tuple(effects), cost if has_costs else 1
        )

    def rule(self) -> Effect:
        condition = self.facts()
        variable, _, value = self.numbers()
        return Effect((variable, value), condition)


def _atom(value: str) -> str:
    """Turn `Atom on(a, b)` into `(on a b)`. The translator's own predicates contain an @."""
    if not value.startswith("Atom ") or value.startswith("Atom new-axiom@"):
        return ""
    predicate, _, arguments = value.removeprefix("Atom ").removesuffix(")").partition("(")
    return f"({predicate} {arguments.replace(', ', ' ')})" if arguments else f"({predicate})"
