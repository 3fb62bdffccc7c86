"""Emitting a function's body in place of a call."""

import ast
from collections.abc import Sequence
from functools import wraps

from .. import flow
from ..context import context, fail
from ..ir import ir
from ..obstacles import Unsupported, writes_outside
from ..operations import calls, iteration
from ..prelude import dicts
from ..shapes.base import Const, Value
from ..shapes.record import Record
from ..shapes.references import Body, Closure, Generator
from . import frames, recursion, statements

MOST_RECURSION_DEPTH = 40
MOST_RECURSIVE_CALLS = 60
RECURSION_BUDGET = 600  # instructions
MOST_RECURSIVE_YIELDS = 64
MOST_INSTRUCTIONS = 150_000
OTHER_ARGUMENTS = "Compiled code cannot make this call with these arguments."


def inline(
    callee: Value, arguments: Sequence[Value], keywords: dict[str, Value], use: Body | None = None
) -> Value:
    if isinstance(callee, Closure):
        routine, parent, defaults = callee.routine, callee.parent, callee.defaults
        function = callee.parent.function
    else:
        assert isinstance(callee, Const)
        function, parent = callee.thing, None
        routine = frames.routine_of(function)
        given = function.__defaults__ or ()
        things = dict(zip(positional_names(routine.node.args)[::-1], given[::-1], strict=False))
        things |= function.__kwdefaults__ or {}
        defaults = {name: Const(thing) for name, thing in things.items()}
    values = bind(routine, arguments, keywords, defaults)
    frame = frames.Frame(routine, function, parent)
    if routine in context.needs:
        result = recursion.call(frame, values)
        if routine.is_generator:
            items = result
            result = Generator(lambda body: iteration.each(items, body))
    else:
        outermost = check_size(frame)
        if not routine.is_generator:
            frame.on_return = use and outside_handlers(use)
            return run(frame, values)
        result = generator_of(frame, values, outermost)
    if use:
        use(result)
    return result


def generator_of(frame: frames.Frame, values: dict[str, Value], outermost: frames.Frame) -> Value:
    def generate(body: Body) -> None:
        # Each `yield` of a recursive call emits its caller's loop again, so they can multiply.
        def counted(item: Value) -> None:
            outermost.recursive_yields += 1
            if outermost.recursive_yields > MOST_RECURSIVE_YIELDS:
                context.restart_with(frame.routine)
            body(item)

        recurses = outermost is not frame and not frame.routine.in_prelude
        frame.on_yield = outside_handlers(counted if recurses else body)
        run(frame, values)

    return Generator(generate)


def outside_handlers(use: Body) -> Body:
    """The caller's code, emitted inside the callee, is still outside the callee's `try`."""
    handlers = context.handlers

    @wraps(use, assigned=())
    def resumed(value: Value) -> None:
        inner, context.handlers = context.handlers, handlers
        try:
            use(value)
        finally:
            context.handlers = inner

    return resumed


def run(frame: frames.Frame, values: dict[str, Value]) -> Value:
    frame.started, frame.exit = next(flow.clock), flow.Label()
    exit = frame.exit
    try:
        with frame, exit:
            for name in frame.routine.assigned_globals:
                frame.node = next(n for n in ast.walk(frame.node) if type(n) is ast.Global)
                raise writes_outside(f"`{name}`")
            for name, value in values.items():
                context.variables[frame, name] = value
            statements.run(frame, frame.routine.body)
            statements.leave(frame, None)
    finally:
        frame.started = 0
    return exit.land()


def positional_names(signature: ast.arguments) -> list[str]:
    return [argument.arg for argument in (*signature.posonlyargs, *signature.args)]


def bind(
    routine: frames.Routine,
    arguments: Sequence[Value],
    keywords: dict[str, Value],
    defaults: dict[str, Value],
) -> dict[str, Value]:
    signature = routine.node.args
    positional = positional_names(signature)
    values = dict(zip(positional, arguments, strict=False))
    by_name = [argument.arg for argument in (*signature.args, *signature.kwonlyargs)]
    extra = {name: value for name, value in keywords.items() if name not in by_name}
    repeated = any(name in values for name in keywords if name in by_name)
    too_many = len(arguments) > len(positional) and not signature.vararg
    values = defaults | values | {name: keywords[name] for name in keywords if name in by_name}
    missing = len(values) < len(positional) + len(signature.kwonlyargs)
    if repeated or too_many or missing or (extra and not signature.kwarg):
        if routine.in_prelude:
            raise Unsupported(OTHER_ARGUMENTS)
        fail("These arguments do not fit the function.")
    if signature.vararg:
        values[signature.vararg.arg] = Record(tuple, arguments[len(positional) :])
    if signature.kwarg:
        pairs = [Record(tuple, [Const(name), value]) for name, value in extra.items()]
        values[signature.kwarg.arg] = calls.call(Const(dicts.from_pairs), [Record(tuple, pairs)])
    return values


def check_size(frame: frames.Frame) -> frames.Frame:
    """Recursion is inlined as far as a budget allows. Gives the call with which it began."""
    if ir.size > MOST_INSTRUCTIONS:
        raise Unsupported("This is too much code to compile.")
    depth, outermost, caller = 0, frame, frame.caller
    while caller:
        if caller.routine is frame.routine:
            depth, outermost = depth + 1, caller
        caller = caller.caller
    frame.size_at_call = ir.size
    if depth:
        outermost.recursive_calls += 1
        too_much = ir.size - outermost.size_at_call > RECURSION_BUDGET
        too_much |= outermost.recursive_calls > MOST_RECURSIVE_CALLS
        if not frame.routine.in_prelude and (too_much or depth > MOST_RECURSION_DEPTH):
            context.restart_with(frame.routine)
        if depth > MOST_RECURSION_DEPTH:
            raise Unsupported("This nests too deeply to be compiled.")
    return outermost
