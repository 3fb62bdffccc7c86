"""Comprehensions, which are all generator expressions feeding a collection."""

import ast
from typing import Any

from .. import flow
from ..context import context
from ..operations import calls, iteration, sets
from ..prelude import dicts
from ..shapes.base import Const, Value
from ..shapes.record import Record
from ..shapes.references import Body, Generator
from . import expressions, frames, statements


def lazy_generator(frame: frames.Frame, node: ast.GeneratorExp) -> Value:
    first = expressions.evaluate(frame, node.generators[0].iter)
    return iteration.opened(lambda: generator_over(frame, node, first), [first])


def generator(frame: frames.Frame, node: Any) -> Value:
    return generator_over(frame, node, expressions.evaluate(frame, node.generators[0].iter))


def generator_over(outer: frames.Frame, node: Any, first: Value) -> Value:
    clauses: list[ast.comprehension] = node.generators
    frame = frames.Frame(outer.routine.inner(node), outer.function, outer)
    finished_with = frame.routine.walruses - outer.live_after

    def loop(depth: int, items: Value, use: Body) -> None:
        clause, before = clauses[depth], set(context.variables)

        def turn(item: Value) -> None:
            skipped = flow.Label()
            with frame, skipped:
                statements.assign(frame, clause.target, item)
                for condition in clause.ifs:
                    expressions.jump_when(frame, condition, False, skipped)
                if depth + 1 < len(clauses):
                    following = clauses[depth + 1].iter
                    expressions.evaluate_into(frame, following, lambda x: loop(depth + 1, x, use))
                else:
                    use(element(frame, node))
            own = [(frame, name) for name in frame.routine.locals]
            own += [(owner, name) for name in finished_with if (owner := frame.owner(name))]
            for edge in skipped.edges:
                for slot in own:
                    if slot not in before:
                        edge.variables.pop(slot, None)
            skipped.land()

        iteration.each(items, turn)

    def run(use: Body) -> None:
        frame.started = next(flow.clock)
        try:
            with frame:
                loop(0, first, use)
        finally:
            frame.started = 0

    return Generator(run)


def element(frame: frames.Frame, node: Any) -> Value:
    if isinstance(node, ast.DictComp):
        return Record(tuple, [expressions.evaluate(frame, n) for n in (node.key, node.value)])
    return expressions.evaluate(frame, node.elt)


def list_comprehension(frame: frames.Frame, node: ast.ListComp) -> Value:
    return iteration.collected(generator(frame, node))


def set_comprehension(frame: frames.Frame, node: ast.SetComp) -> Value:
    return sets.new_set(set, generator(frame, node))


def dict_comprehension(frame: frames.Frame, node: ast.DictComp) -> Value:
    return calls.call(Const(dicts.from_pairs), [generator(frame, node)])
