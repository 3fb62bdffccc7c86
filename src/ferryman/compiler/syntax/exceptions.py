"""`try` and `raise`. An exception that no compiled handler catches is an escape."""

import ast

from .. import flow
from ..context import context, fail
from ..obstacles import Unsupported
from ..operations import attributes
from ..shapes.base import LOST, Const
from . import expressions, frames, statements


def try_statement(frame: frames.Frame, node: ast.Try) -> None:
    if node.finalbody:
        raise Unsupported("Compiled code has no `finally`.")
    done, outer, live = flow.Label(), context.handlers, frame.live_after
    catchers = [(caught_by(frame, handler), flow.Label()) for handler in node.handlers]
    with done:
        context.handlers = [*catchers, *outer]
        try:
            statements.run(frame, node.body)
        finally:
            context.handlers = outer
        statements.run(frame, node.orelse)
    for handler, (_, label) in zip(node.handlers, catchers, strict=True):
        with done:
            for edge in label.edges:
                edge.run(frame.keep, frame.routine.liveness.before[handler.body[0]])
            label.land()
            if handler.name:
                frame.write(handler.name, LOST)
            statements.run(frame, handler.body)
            frame.keep(live)
    frame.node = node
    done.land()


def caught_by(frame: frames.Frame, handler: ast.ExceptHandler) -> type | tuple[type, ...]:
    kinds = expressions.evaluate(frame, handler.type) if handler.type else Const(BaseException)
    if not isinstance(kinds, Const):
        raise Unsupported("The exceptions caught here are not constant.")
    return kinds.thing  # type: ignore[no-any-return]


def raise_statement(frame: frames.Frame, node: ast.Raise) -> None:
    call = node.exc if isinstance(node.exc, ast.Call) else None
    named = call.func if call else node.exc
    kind = expressions.evaluate(frame, named) if isinstance(named, ast.Name) else None
    if not (isinstance(kind, Const) and isinstance(kind.thing, type)):
        fail("This raises an exception.")
    is_plain = not attributes.owns(kind.thing, "__init__") and node.cause is None
    if call and context.handlers:
        expressions.prepared(frame, call, kind)
    fail(f"This raises {kind.thing.__name__}.", kind.thing if is_plain else None)
