"""Expressions."""

import ast
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .. import flow, intrinsics, sharing
from ..obstacles import Unsupported
from ..operations import (
    attributes,
    building,
    calls,
    comparison,
    iteration,
    lists,
    operators,
    sequences,
    sets,
    text,
)
from ..prelude import dicts, strings
from ..shapes.base import LOST, NONE, Const, Value
from ..shapes.choice import simplified
from ..shapes.integer import Int
from ..shapes.record import Record, instance
from ..shapes.references import Body, Closure
from . import comprehensions, frames, inlining

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.matmul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
CONVERSIONS: dict[int, Callable[[Any], str]] = {ord("s"): str, ord("r"): repr, ord("a"): ascii}


def evaluate(frame: frames.Frame, node: ast.expr) -> Value:
    if type(node) is ast.Constant:
        return Const(node.value)
    outer, frame.node = frame.node, node
    handler = HANDLERS.get(type(node))
    if handler is None:
        raise Unsupported("Compiled code has no such expression.")
    value = handler(frame, node)
    frame.node = outer
    return simplified(value.refined()) if type(value) is Int else value


class InAnyOrder:
    """A use of an iterable that allows a list to be consumed as it is built."""

    def __init__(self, use: Body, more: list[Value]) -> None:
        self.use = use
        self.more = more
        self.in_any_order = True

    def __call__(self, items: Value) -> None:
        self.use(calls.call(Const(intrinsics.any_order), [items, *self.more]))


def evaluate_into(frame: frames.Frame, node: ast.expr, use: Body) -> None:
    """Evaluate, and use the result on each path that gives one, before those paths meet."""
    outer, frame.node = frame.node, node
    if isinstance(node, ast.Call):
        callee = evaluate(frame, node.func)
        if isinstance(callee, Const) and callee.thing is intrinsics.any_order:
            more = [evaluate(frame, argument) for argument in node.args[1:]]
            evaluate_into(frame, node.args[0], InAnyOrder(use, more))
        else:
            calls.call_into(*prepared(frame, node, callee), use)
    elif isinstance(node, ast.IfExp):
        either(frame, node, lambda arm: flow.effect(evaluate_into, frame, arm, use))
    elif isinstance(node, ast.ListComp) and hasattr(use, "in_any_order"):
        use(comprehensions.generator(frame, node))
    else:
        use(evaluate(frame, node))
    frame.node = outer


def jump_when(frame: frames.Frame, node: ast.expr, sense: bool, label: flow.Label) -> None:
    """Jump if the condition's truth is `sense`, and otherwise go on."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        jump_when(frame, node.operand, not sense, label)
        return
    tests: list[Callable[[bool, flow.Label], None]]
    if isinstance(node, ast.BoolOp):
        tests = [partial(jump_when, frame, operand) for operand in node.values]
    elif isinstance(node, ast.Compare):
        tests = [partial(jump_on, link) for link in links(frame, node)]
    else:
        tests = [partial(jump_on, partial(evaluate, frame, node))]
    outer, frame.node = frame.node, node
    decisive, onward = isinstance(getattr(node, "op", None), ast.Or), flow.Label()
    with onward:
        for test in tests[:-1]:
            test(decisive, label if sense == decisive else onward)
        tests[-1](sense, label)
    onward.land()
    frame.node = outer


def jump_on(condition: Callable[[], Value], sense: bool, label: flow.Label) -> None:
    holds = operators.truth(condition())
    label.jump_unless(holds.negated() if sense else holds)


def either(frame: frames.Frame, node: ast.IfExp, result: Callable[[ast.expr], Value]) -> Value:
    done, otherwise = flow.Label(), flow.Label()
    with done:
        jump_when(frame, node.test, False, otherwise)
        done.jump(result(node.body))
    with done:
        otherwise.land()
        done.jump(result(node.orelse))
    frame.node = node
    return done.land()


def short_circuit(operands: Sequence[Callable[[], Value]], decisive: bool) -> Value:
    """The first operand whose truth is decisive, or the last."""
    if len(operands) == 1:
        return operands[0]()
    done = flow.Label()
    with done:
        for operand in operands[:-1]:
            value = operand()
            holds = operators.truth(value)
            result = Const(decisive) if value.kind is bool else value
            done.jump_unless(holds.negated() if decisive else holds, result)
        done.jump(operands[-1]())
    return done.land()


def boolean(frame: frames.Frame, node: ast.BoolOp) -> Value:
    operands = [lambda operand=operand: evaluate(frame, operand) for operand in node.values]
    return short_circuit(operands, isinstance(node.op, ast.Or))


def compared(operation: ast.cmpop, a: Value, b: Value) -> Value:
    holds: Int
    if isinstance(operation, ast.Is | ast.IsNot):
        holds = comparison.identical(a, b)
    elif isinstance(operation, ast.In | ast.NotIn):
        holds = comparison.contains(b, a)
    else:
        return comparison.compare(OPERATORS[type(operation)], a, b)
    return simplified(holds.negated() if isinstance(operation, ast.IsNot | ast.NotIn) else holds)


def links(frame: frames.Frame, node: ast.Compare) -> list[Callable[[], Value]]:
    """The comparisons in a chain such as `a < b < c`, to be made in turn."""
    values = [evaluate(frame, node.left)]

    def link() -> Value:
        at = len(values) - 1
        values.append(evaluate(frame, node.comparators[at]))
        return compared(node.ops[at], values[-2], values[-1])

    return [link] * len(node.ops)


def unary(frame: frames.Frame, node: ast.UnaryOp) -> Value:
    operand = evaluate(frame, node.operand)
    if isinstance(node.op, ast.Not):
        return simplified(operators.truth(operand).negated())
    return operators.unary(OPERATORS[type(node.op)], operand)


def binary(frame: frames.Frame, node: ast.BinOp) -> Value:
    left = evaluate(frame, node.left)
    return operators.binary(OPERATORS[type(node.op)], left, evaluate(frame, node.right))


def display(frame: frames.Frame, node: ast.Tuple | ast.List | ast.Set) -> Value:
    """A tuple, list or set written out."""
    if not any(isinstance(item, ast.Starred) for item in node.elts):
        items = [evaluate(frame, item) for item in node.elts]
        made: Value = Record(tuple, items)
        if all(isinstance(item, Const) for item in items) and not isinstance(node, ast.List):
            made = Const(tuple(item.thing for item in items if isinstance(item, Const)))
    else:
        made = Const(())
        for item in node.elts:
            if isinstance(item, ast.Starred):
                more = calls.call(Const(tuple), [evaluate(frame, item.value)])
            else:
                more = Record(tuple, [evaluate(frame, item)])
            made = more if item is node.elts[0] else building.concatenate(made, more)
    if isinstance(node, ast.Set):
        return sets.new_set(set, made)
    if isinstance(node, ast.List):
        return (
            lists.new_list([*made.parts]) if type(made) is Record else building.retyped(list, made)
        )
    return made


def dictionary(frame: frames.Frame, node: ast.Dict) -> Value:
    made = calls.call(Const(dicts.from_pairs), [Const(())])
    for key, value in zip(node.keys, node.values, strict=True):
        if key is None:
            calls.call(attributes.attribute(made, "update"), [evaluate(frame, value)])
        else:
            lists.set_item(made, evaluate(frame, key), evaluate(frame, value))
    return made


def prepared(
    frame: frames.Frame, node: ast.Call, callee: Value
) -> tuple[Value, list[Value], dict[str, Value]]:
    """What to call, with its arguments and keywords."""
    arguments: list[Value] = []
    for argument in node.args:
        if not isinstance(argument, ast.Starred):
            arguments.append(evaluate(frame, argument))
            continue
        source = evaluate(frame, argument.value)
        may_change = not issubclass(source.kind or list, sharing.IMMUTABLE)
        if len(node.args) == 1 and may_change and any(map(calls_out, node.keywords)):
            raise Unsupported(
                "Python unpacks this only after working out the keywords.", "Unpack a tuple"
            )
        items = iteration.collected(source)
        if sequences.length(items).known:
            arguments += iteration.spread(items)
        else:
            callee, more = calls.with_unknown_count(callee, items, len(node.args) - 1)
            arguments += more
    keywords = {}
    for keyword in node.keywords:
        value = evaluate(frame, keyword.value)
        if keyword.arg:
            keywords[keyword.arg] = value
            continue
        for key in iteration.spread(value):
            if not isinstance(key, Const) or key.thing in keywords:
                raise Unsupported("The names of these arguments are not known while compiling.")
            keywords[key.thing] = sequences.item(value, key)
    return callee, arguments, keywords


def calls_out(keyword: ast.keyword) -> bool:
    nodes = () if isinstance(keyword.value, ast.Lambda) else ast.walk(keyword.value)
    return any(isinstance(node, ast.Call) for node in nodes)


def counted_ones(frame: frames.Frame, node: ast.Call) -> Value | None:
    """`bin(n).count("1")` is an idiom for `n.bit_count()`, and needs no string."""
    match node:
        case ast.Call(
            ast.Attribute(ast.Call(ast.Name() as name, [number], []), "count"),
            [ast.Constant("1")],
            [],
        ) if not isinstance(number, ast.Starred):
            if getattr(evaluate(frame, name), "thing", None) is bin:
                return calls.call(Const(strings.ones_in_binary), [evaluate(frame, number)])
    return None


def call(frame: frames.Frame, node: ast.Call) -> Value:
    if ones := counted_ones(frame, node):
        return ones
    callee = evaluate(frame, node.func)
    if isinstance(callee, Const) and callee.thing is super and not node.args:
        first = inlining.positional_names(frame.routine.node.args)[0]
        return instance(super, {"after": frame.read("__class__"), "self": frame.read(first)})
    return calls.call(*prepared(frame, node, callee))


def attribute_name(frame: frames.Frame, node: ast.Attribute) -> str:
    """The name, mangled as Python does inside a class."""
    name = node.attr
    if name.startswith("__") and not name.endswith("__"):
        mangled = (n for n in frame.function.__code__.co_names if n.endswith(name))
        return next(mangled, name)
    return name


def attribute(frame: frames.Frame, node: ast.Attribute) -> Value:
    return attributes.attribute(evaluate(frame, node.value), attribute_name(frame, node))


def subscript(frame: frames.Frame, node: ast.Subscript) -> Value:
    items = evaluate(frame, node.value)
    return sequences.item(items, evaluate(frame, node.slice))


def slice_object(frame: frames.Frame, node: ast.Slice) -> Value:
    parts = {"start": node.lower, "stop": node.upper, "step": node.step}
    return instance(slice, {name: evaluate(frame, n) if n else NONE for name, n in parts.items()})


def closure(frame: frames.Frame, node: ast.Lambda | ast.FunctionDef) -> Value:
    signature = node.args
    names = inlining.positional_names(signature)[-len(signature.defaults) :]
    nodes = [*zip(names, signature.defaults, strict=False)]
    nodes += [
        (a.arg, d) for a, d in zip(signature.kwonlyargs, signature.kw_defaults, strict=True) if d
    ]
    defaults = {name: evaluate(frame, default) for name, default in nodes}
    return Closure(frame.routine.inner(node), frame, defaults)


def walrus(frame: frames.Frame, node: ast.NamedExpr) -> Value:
    value = evaluate(frame, node.value)
    frame.write(node.target.id, value)
    return value


def yield_value(frame: frames.Frame, node: ast.Yield) -> Value:
    assert frame.on_yield
    frame.on_yield(evaluate(frame, node.value) if node.value else NONE)
    return NONE


def yield_from(frame: frames.Frame, node: ast.YieldFrom) -> Value:
    body = frame.on_yield
    assert body
    evaluate_into(frame, node.value, lambda items: iteration.each(items, body))
    return LOST


def formatted_value(frame: frames.Frame, node: ast.FormattedValue) -> Value:
    value = evaluate(frame, node.value)
    specification = evaluate(frame, node.format_spec) if node.format_spec else Const("")
    return text.field(value, CONVERSIONS.get(node.conversion), specification)


HANDLERS: dict[type, Callable[[frames.Frame, Any], Value]] = {
    ast.Attribute: attribute,
    ast.BinOp: binary,
    ast.BoolOp: boolean,
    ast.Call: call,
    ast.Compare: lambda frame, node: short_circuit(links(frame, node), False),
    ast.Dict: dictionary,
    ast.DictComp: lambda frame, node: comprehensions.dict_comprehension(frame, node),
    ast.FormattedValue: formatted_value,
    ast.GeneratorExp: lambda frame, node: comprehensions.lazy_generator(frame, node),
    ast.IfExp: lambda frame, node: either(frame, node, lambda arm: evaluate(frame, arm)),
    ast.JoinedStr: lambda frame, node: text.interpolated([evaluate(frame, n) for n in node.values]),
    ast.Lambda: closure,
    ast.List: display,
    ast.ListComp: lambda frame, node: comprehensions.list_comprehension(frame, node),
    ast.Name: lambda frame, node: frame.read(node.id),
    ast.NamedExpr: walrus,
    ast.Set: display,
    ast.SetComp: lambda frame, node: comprehensions.set_comprehension(frame, node),
    ast.Slice: slice_object,
    ast.Subscript: subscript,
    ast.Tuple: display,
    ast.UnaryOp: unary,
    ast.Yield: yield_value,
    ast.YieldFrom: yield_from,
}
