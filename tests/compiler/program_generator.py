"""Writes random programs, mostly well typed, from the grammar in the files beside it."""

import ast
import re
from dataclasses import dataclass, field, replace
from textwrap import indent

from program_expressions import EXPRESSIONS
from program_statements import COMPOUND, GROWING, SIMPLE

HEADER = """\
import bisect, copy, dataclasses, functools, heapq, itertools, math, operator
from collections import Counter, defaultdict, deque
from program_library import *
"""

# Each kind of variable, and how a value of it is made hashable for a result.
FROZEN = dict.fromkeys(
    ["int", "bool", "float", "complex", "maybe", "str", "bytes", "pair", "tuple", "frozenset"], "{}"
) | {
    "cells": "{}",
    "point": "{}",
    "box": "{}",
    "colour": "{}",
    "anything": "{}",
    "list": "tuple({})",
    "deque": "tuple({})",
    "iterator": "tuple({})",
    "grid": "tuple(map(tuple, {}))",
    "set": "frozenset({})",
    "dict": "tuple({}.items())",
    "tally": "{}.count",
    "tallies": "tuple(tally.count for tally in {})",
    "counter": "tuple({}.items())",
    "groups": "tuple((key, tuple(items)) for key, items in {}.items())",
    "bag": "(tuple({0}.items), {0}.tally.count)",
    "strs": "tuple({})",
}
UNORDERED = dict.fromkeys(["list", "deque", "tuple", "iterator"], "frozenset({})")
UNORDERED |= dict.fromkeys(["dict", "counter"], "frozenset({}.items())")
KINDS = (
    ["int"] * 4 + ["list"] * 4 + ["tuple", "str", "grid", "set", "dict", "tally"] * 2 + [*FROZEN]
)

# Repeated assignment could double a size each time, so in loops and functions a sequence is cut,
# and any other container gets only a simple value.
CUT = dict.fromkeys(["str", "bytes", "tuple", "list", "grid", "tallies"], "({})[:8]")
SCALARS = {"int", "bool", "float", "complex", "maybe", "pair", "point", "colour", "tally"}

HOLE = re.compile(r"^( *)\$(block|loop)(~?)$|\$([a-z]+)(~?)", re.MULTILINE)
VARIABLE = re.compile(r"@([a-z]+)")


def forms(text):
    return [form.strip() for form in re.split(r"[;\n]", text) if form.strip()]


LEAVES = {kind: forms(text.partition("\n")[0]) for kind, text in EXPRESSIONS.items()}
BRANCHES = {kind: forms(text.partition("\n")[2]) for kind, text in EXPRESSIONS.items()}
PLAIN = forms(SIMPLE) + [
    f"if len({VARIABLE.search(form)[0]}) < 8:\n    {form}" for form in forms(GROWING)
]
NESTED = COMPOUND.strip().split("\n\n")


@dataclass(frozen=True)
class Scope:
    names: dict = field(default_factory=dict)  # variable -> kind
    nesting: int = 0
    in_loop: bool = False
    repeated: bool = False
    owner: str = "moves"  # or "function" or "generator"

    def of_kind(self, kind):
        return [name for name, own in self.names.items() if own == kind]

    def with_x(self, wanted):
        return replace(self, names=self.names | ({"x": "int"} if wanted else {}))


class Writer:
    def __init__(self, random):
        self.random = random
        self.count = 0
        self.observed = []
        # Variables of the same few kinds meet, and alias each other, far more often.
        self.kinds = [random.choice(KINDS) for _ in range(random.choice([1, 2, 2, 6]))]
        favoured = [*self.kinds, *random.choice([[], [], ["members", "cells"], ["generator"]])]
        self.theme = re.compile(rf"[$@]({'|'.join(favoured)})\b")
        # A result that shows the order of a list made from a set would just escape.
        self.frozen = FROZEN | (UNORDERED if "members" in favoured else {})

    def chance(self, percent):
        return self.random.randrange(100) >= 100 - percent

    def fresh(self):
        self.count += 1
        return f"v{self.count}"

    def fill(self, options, scope, depth):
        """One of the forms whose variables exist, with its holes filled."""
        kinds = set(scope.names.values())
        options = [form for form in options if kinds >= set(VARIABLE.findall(form))]
        if self.chance(40):
            options = [form for form in options if self.theme.search(form)] or options
        form = self.random.choice(options)
        for kind in dict.fromkeys(VARIABLE.findall(form)):
            form = form.replace(f"@{kind}", self.random.choice(scope.of_kind(kind)))

        def hole(match):
            margin, body, body_x, kind, kind_x = match.groups()
            inner = scope.with_x(body_x or kind_x)
            if kind:
                return self.expression(kind, inner, depth - 1)
            if body == "loop":
                inner = replace(inner, in_loop=True, repeated=True)
            return indent(self.block(replace(inner, nesting=scope.nesting + 1)), margin)

        return HOLE.sub(hole, form.replace("NEW", self.fresh()) if "NEW" in form else form)

    def expression(self, kind, scope, depth):
        names = scope.of_kind(kind)
        if names and self.chance(80 if depth <= 0 else 35):
            return self.random.choice(names)
        if depth <= 0 or not BRANCHES[kind] or self.chance(15):
            return f"({self.fill(LEAVES[kind], scope, depth)})"
        options = [f"${kind} if $bool else ${kind}"] if self.chance(8) else BRANCHES[kind]
        return f"({self.fill(options, scope, depth)})"

    def value(self, kind, scope):
        return self.expression(kind, scope, self.random.choice([0, 1, 1, 2, 2, 3]))

    def assignment(self, name, kind, scope):
        others = scope.of_kind(kind)
        if others and self.chance(25):
            first, second = self.random.choice(others), self.random.choice(others)
            return f"{name} = {first} if {self.value('bool', scope)} else {second}"
        if scope.repeated and kind not in CUT and kind not in SCALARS:
            return f"{name} = {self.expression(kind, scope, 0)}"
        form = CUT.get(kind, "{}") if scope.repeated else "{}"
        return f"{name} = {form.format(self.value(kind, scope))}"

    def declaration(self, scope):
        name, kind = self.fresh(), self.random.choice(self.kinds)
        line = self.assignment(name, kind, scope)
        scope.names[name] = kind
        return line

    def definition(self, scope):
        """A local function or generator, which may change the variables around it."""
        name, kind = self.fresh(), self.random.choice(["function", "generator"])
        shared = {n: k for n, k in scope.names.items() if k in FROZEN and n != "x"}
        inner = Scope(shared | {"x": "int"}, nesting=1, repeated=True, owner=kind)
        lines = [f"nonlocal {', '.join(shared)}", self.block(inner)]
        lines.append(f"{'return' if kind == 'function' else 'yield'} {self.value('int', inner)}")
        scope.names[name] = kind
        return f"def {name}(x):\n" + indent("\n".join(lines), "    ")

    def result(self, scope):
        if scope.owner == "function":
            return f"if {self.value('bool', scope)}:\n    return {self.value('int', scope)}"
        if scope.owner == "generator":
            return self.fill(["yield $int", "yield from $sequence"], scope, 2)
        parts = [self.frozen[scope.names[name]].format(name) for name in self.observed]
        return f"yield ({', '.join(parts)},)"

    def statement(self, scope):
        roll = self.random.randrange(100)
        if roll < 35:
            return self.fill(PLAIN, scope, self.random.choice([1, 2, 2, 3]))
        if roll < 50:
            names = [(n, k) for n, k in scope.names.items() if k in FROZEN]
            return self.assignment(*self.random.choice(names), scope)
        if roll < 56:
            return self.declaration(scope)
        if roll < 62:
            return self.result(scope)
        if roll < 68 and scope.nesting == 0:
            return self.definition(scope)
        if scope.nesting < 2 and (roll >= 80 or scope.nesting == 0):
            return self.fill(NESTED, scope, self.random.choice([1, 2, 2]))
        jumps = ["break", "continue"] * 2 * scope.in_loop
        jumps.append("return a" if scope.owner == "function" else "return")
        return f"if {self.value('bool', scope)}:\n    {self.random.choice(jumps)}"

    def block(self, scope):
        return "\n".join(self.statement(scope) for _ in range(self.random.randint(1, 2)))

    def program(self, shape):
        scope = Scope({"n": "int"} | shape.names)
        lines = [shape.opening, "n = a"]
        lines += [self.declaration(scope) for _ in range(self.random.randint(2, 3))]
        self.observed = [name for name in scope.names if name not in shape.names]
        lines += [self.statement(scope) for _ in range(self.random.randint(1, 5))]
        lines.append(self.result(scope))
        source = "def moves(state):\n" + indent("\n".join(lines), "    ")
        return f"{HEADER}\n\n{ast.unparse(ast.parse(source))}\n"


def write_program(random, shape):
    """The source of a module whose generator `moves` takes states of this shape."""
    return Writer(random).program(shape)
