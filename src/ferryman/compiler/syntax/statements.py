"""Statements."""

import ast
import sys
from collections.abc import Callable, Sequence
from typing import Any

from .. import flow, loops, order
from ..context import fail
from ..obstacles import Unsupported
from ..operations import attributes, calls, iteration, lists, operators, sequences
from ..shapes.base import NONE, UNBOUND, Const, Value
from ..shapes.integer import Int
from . import exceptions, expressions, frames, patterns

COMMUTING = {ast.Add: "+", ast.Sub: "+", ast.BitOr: "|", ast.BitAnd: "&", ast.BitXor: "^"}


def run(frame: frames.Frame, body: Sequence[ast.stmt]) -> None:
    liveness = frame.routine.liveness
    for node in body:
        frame.node, frame.live_after = node, liveness.after[node]
        handler = HANDLERS.get(type(node))
        if handler is None:
            raise Unsupported(f"Compiled code has no `{type(node).__name__.lower()}` statement.")
        handler(frame, node)
        frame.keep(liveness.after[node])


def assign(frame: frames.Frame, target: ast.expr, value: Value) -> None:
    if type(target) is ast.Name:
        return frame.write(target.id, value)
    outer, frame.node = frame.node, target
    match target:
        case ast.Tuple(elts=targets) | ast.List(elts=targets):
            starred = next((i for i, t in enumerate(targets) if type(t) is ast.Starred), None)
            items = iteration.unpack(value, len(targets), starred)
            for part, item in zip(targets, items, strict=True):
                assign(frame, part.value if type(part) is ast.Starred else part, item)
        case ast.Subscript():
            items_, index = (expressions.evaluate(frame, n) for n in (target.value, target.slice))
            lists.set_item(items_, index, value)
        case ast.Attribute():
            owner = expressions.evaluate(frame, target.value)
            attributes.set_attribute(owner, expressions.attribute_name(frame, target), value)
    frame.node = outer


def assignment(frame: frames.Frame, node: ast.Assign | ast.AnnAssign) -> None:
    if node.value is not None:
        value = expressions.evaluate(frame, node.value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            assign(frame, target, value)


def augmented_assignment(frame: frames.Frame, node: ast.AugAssign) -> None:
    target, operation = node.target, expressions.OPERATORS[type(node.op)]

    def updated(old: Value) -> Value:
        return operators.in_place(operation, old, expressions.evaluate(frame, node.value))

    if isinstance(target, ast.Name):
        with order.Vouched([]):
            old = frame.read(target.id)
        operand = expressions.evaluate(frame, node.value)
        new = operators.in_place(operation, old, operand)
        commutes = {old.kind, operand.kind} <= {int, bool} and type(node.op) in COMMUTING
        order.note(
            (frame.owner(target.id), target.id),
            COMMUTING[type(node.op)] if commutes else order.READ if new is old else order.WRITE,
        )
        with order.Vouched([]):
            frame.write(target.id, new)
    elif isinstance(target, ast.Subscript):
        items, index = (expressions.evaluate(frame, n) for n in (target.value, target.slice))
        lists.set_item(items, index, updated(sequences.item(items, index)))
    else:
        owner = expressions.evaluate(frame, target.value)
        name = expressions.attribute_name(frame, target)
        attributes.set_attribute(owner, name, updated(attributes.attribute(owner, name)))


def deletion(frame: frames.Frame, node: ast.Delete) -> None:
    for target in node.targets:
        frame.node = target
        if isinstance(target, ast.Name):
            frame.read(target.id)
            frame.write(target.id, UNBOUND)
        elif isinstance(target, ast.Subscript):
            items, index = (expressions.evaluate(frame, n) for n in (target.value, target.slice))
            calls.call(attributes.attribute(items, "__delitem__"), [index])
        else:
            raise Unsupported("Compiled code can delete only variables and items.")


def conditional(frame: frames.Frame, node: ast.If) -> None:
    done, otherwise, live = flow.Label(), flow.Label(), frame.live_after
    with done:
        expressions.jump_when(frame, node.test, False, otherwise)
        run(frame, node.body)
    with done:
        otherwise.land()
        run(frame, node.orelse)
        frame.keep(live)
    frame.node = node
    done.land()


def run_turn(frame: frames.Frame, node: ast.For | ast.While, done: flow.Label, item: Any) -> None:
    again = flow.Label()
    frame.loops.append((done, again, node))
    try:
        with again:
            if isinstance(node, ast.For):
                assign(frame, node.target, item)
            run(frame, node.body)
    finally:
        frame.loops.pop()
    frame.node = node
    again.land()


def for_loop(frame: frames.Frame, node: ast.For) -> None:
    done, live = flow.Label(), frame.live_after

    def body(item: Value) -> None:
        with frame:
            run_turn(frame, node, done, item)

    with done:
        expressions.evaluate_into(frame, node.iter, lambda items: iteration.each(items, body))
        run(frame, node.orelse)
        frame.keep(live)
    frame.node = node
    done.land()


def while_loop(frame: frames.Frame, node: ast.While) -> None:
    done, finished, live = flow.Label(), flow.Label(), frame.live_after

    def turn(_: Int) -> None:
        frame.node = node
        expressions.jump_when(frame, node.test, False, finished)
        loops.burn_fuel()
        run_turn(frame, node, done, None)

    with done:
        loops.repeat(turn)
    with done:
        finished.land()
        run(frame, node.orelse)
        frame.keep(live)
    frame.node = node
    done.land()


def jump(frame: frames.Frame, node: ast.Break | ast.Continue) -> None:
    done, again, _ = frame.loops[-1]
    frame.keep(frame.routine.liveness.before[node])
    (done if isinstance(node, ast.Break) else again).jump()


def leave(frame: frames.Frame, result: ast.expr | None) -> None:
    value: Value = NONE
    if frame.on_return is None:
        value = expressions.evaluate(frame, result) if result else NONE
    elif result:
        expressions.evaluate_into(frame, result, frame.on_return)
    else:
        frame.on_return(NONE)
    frame.keep(())
    assert frame.exit
    frame.exit.jump(NONE if frame.on_yield else value)


def assertion(frame: frames.Frame, node: ast.Assert) -> None:
    holds = flow.Label()
    with holds:
        expressions.jump_when(frame, node.test, True, holds)
        fail("An assertion fails.", None if node.msg else AssertionError)
    holds.land()


def definition(frame: frames.Frame, node: ast.FunctionDef) -> None:
    decorators = [expressions.evaluate(frame, decorator) for decorator in node.decorator_list]
    function = expressions.closure(frame, node)
    for decorator in reversed(decorators):
        function = calls.call(decorator, [function])
    frame.write(node.name, function)


def importation(frame: frames.Frame, node: ast.Import | ast.ImportFrom) -> None:
    for alias in node.names:
        if isinstance(node, ast.Import):
            name = alias.name if alias.asname else alias.name.partition(".")[0]
            found = sys.modules.get(name) if alias.name in sys.modules else None
        else:
            module = None if node.level else sys.modules.get(node.module or "")
            name, found = alias.name, getattr(module, alias.name, None)
        if found is None:
            raise Unsupported("Compiled code cannot import this.", "Import it at the top")
        frame.write(alias.asname or name, Const(found))


HANDLERS: dict[type, Callable[[frames.Frame, Any], object]] = {
    ast.AnnAssign: assignment,
    ast.Assert: assertion,
    ast.Assign: assignment,
    ast.AugAssign: augmented_assignment,
    ast.Break: jump,
    ast.Continue: jump,
    ast.Delete: deletion,
    ast.Expr: lambda frame, node: expressions.evaluate(frame, node.value),
    ast.For: for_loop,
    ast.FunctionDef: definition,
    ast.Global: lambda frame, node: None,
    ast.If: conditional,
    ast.Import: importation,
    ast.ImportFrom: importation,
    ast.Match: lambda frame, node: patterns.match_statement(frame, node),
    ast.Nonlocal: lambda frame, node: None,
    ast.Pass: lambda frame, node: None,
    ast.Raise: lambda frame, node: exceptions.raise_statement(frame, node),
    ast.Return: lambda frame, node: leave(frame, node.value),
    ast.Try: lambda frame, node: exceptions.try_statement(frame, node),
    ast.While: while_loop,
}
