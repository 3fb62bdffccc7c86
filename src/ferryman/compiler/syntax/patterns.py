"""The `match` statement."""

import ast
from collections.abc import Mapping, Sequence
from itertools import product

from .. import flow
from ..context import context
from ..obstacles import Unsupported
from ..operations import attributes, comparison, iteration, sequences
from ..shapes.base import NONE, Const, Value
from ..shapes.integer import literal
from . import expressions, frames, statements
from .scopes import Usage

CAPTURED = "captured "  # names are bound only once the whole pattern has matched
MATCH_THEMSELVES = (bool, bytes, dict, float, frozenset, int, list, set, str, tuple)


def match_statement(frame: frames.Frame, node: ast.Match) -> None:
    subject, done, live = expressions.evaluate(frame, node.subject), flow.Label(), frame.live_after
    with done:
        for case in node.cases:
            following, names = flow.Label(), Usage(case.pattern).binds
            with done:
                match(frame, case.pattern, subject, following)
                for name in names:
                    frame.write(name, context.variables.pop((frame, CAPTURED + name)))
                if case.guard:
                    expressions.jump_when(frame, case.guard, False, following)
                statements.run(frame, case.body)
            for edge, name in product(following.edges, names):
                edge.variables.pop((frame, CAPTURED + name), None)
            frame.node = node
            following.land()
        frame.keep(live)
    done.land()


def match(frame: frames.Frame, pattern: ast.pattern, subject: Value, miss: flow.Label) -> Value:
    """Go on if the subject matches, with the pattern's names bound."""
    match pattern:
        case ast.MatchValue(value=value):
            miss.jump_unless(comparison.equal(subject, expressions.evaluate(frame, value)))
        case ast.MatchSingleton(value=thing):
            miss.jump_unless(comparison.identical(subject, Const(thing)))
        case ast.MatchAs() | ast.MatchStar():
            if inner := getattr(pattern, "pattern", None):
                match(frame, inner, subject, miss)
            if pattern.name:
                context.variables[frame, CAPTURED + pattern.name] = subject
        case ast.MatchOr(patterns=alternatives):
            matched = flow.Label()
            with matched:
                for alternative in alternatives:
                    following = flow.Label()
                    with matched:
                        match(frame, alternative, subject, following)
                    following.land()
                miss.jump()
            matched.land()
        case _ if subject.kind is None:
            flow.split(subject, lambda case: match(frame, pattern, case, miss))
        case ast.MatchSequence(patterns=parts):
            match_sequence(frame, parts, subject, miss)
        case ast.MatchClass():
            match_class(frame, pattern, subject, miss)
        case ast.MatchMapping(rest=None):
            miss.jump_unless(literal(issubclass(subject.kind, Mapping)))
            for key_node, part in zip(pattern.keys, pattern.patterns, strict=True):
                key = expressions.evaluate(frame, key_node)
                miss.jump_unless(comparison.contains(subject, key))
                match(frame, part, sequences.item(subject, key), miss)
        case _:
            raise Unsupported("Compiled code cannot match this pattern.")
    return NONE


def match_sequence(
    frame: frames.Frame, parts: Sequence[ast.pattern], subject: Value, miss: flow.Label
) -> None:
    is_text = issubclass(subject.kind, str | bytes | bytearray)
    miss.jump_unless(literal(issubclass(subject.kind, Sequence) and not is_text))
    starred = next((i for i, part in enumerate(parts) if type(part) is ast.MatchStar), None)
    size = sequences.length(subject)
    miss.jump_unless(size.equals(len(parts)) if starred is None else size >= len(parts) - 1)
    for part, item in zip(parts, iteration.unpack(subject, len(parts), starred), strict=True):
        match(frame, part, item, miss)


def match_class(
    frame: frames.Frame, pattern: ast.MatchClass, subject: Value, miss: flow.Label
) -> None:
    kind = expressions.evaluate(frame, pattern.cls)
    if not isinstance(kind, Const):
        raise Unsupported("The class in this pattern is not constant.")
    miss.jump_unless(literal(issubclass(subject.kind, kind.thing)))
    if kind.thing in MATCH_THEMSELVES and len(pattern.patterns) == 1:
        match(frame, pattern.patterns[0], subject, miss)
        return
    positional = getattr(kind.thing, "__match_args__", ())[: len(pattern.patterns)]
    parts = [*pattern.patterns, *pattern.kwd_patterns]
    if len(positional) < len(pattern.patterns):
        raise Unsupported("This pattern has too many parts.")
    for name, part in zip([*positional, *pattern.kwd_attrs], parts, strict=True):
        match(frame, part, attributes.attribute(subject, name), miss)
