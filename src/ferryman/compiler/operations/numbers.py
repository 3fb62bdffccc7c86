"""Arithmetic and comparison on integers, floats and complex numbers."""

import operator
from collections.abc import Callable
from typing import Any

from .. import flow
from ..context import context, fail, guard
from ..prelude import maths
from ..shapes.base import Const, Value, describe
from ..shapes.choice import Choice, simplified, things_of
from ..shapes.floating import EXACT, Float, float_literal, to_float
from ..shapes.integer import TOO_LARGE, Int, literal
from ..shapes.record import Record, instance
from . import calls, tabulate

type Number = Int | Float
type Operator = Callable[[Any, Any], Any]

INTEGER_OPERATORS = {
    *(operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod),
    *(operator.lshift, operator.rshift, operator.and_, operator.or_, operator.xor),
}
FLOAT_INSTRUCTIONS: dict[Any, str] = {
    operator.add: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}
FLOAT_PRELUDE: dict[Any, Any] = {
    operator.mod: maths.float_remainder,
    operator.floordiv: maths.float_quotient,
    operator.pow: maths.float_power,
}
FLOAT_COMPARISONS: dict[Any, str] = {
    operator.eq: "oeq",
    operator.lt: "olt",
    operator.le: "ole",
    operator.gt: "ogt",
    operator.ge: "oge",
}


def is_real(value: Value) -> bool:
    return value.kind is not None and issubclass(value.kind, int | float)


def is_number(value: Value) -> bool:
    return value.kind is complex or is_real(value)


def number(value: Value) -> Number:
    if isinstance(value, Int | Float):
        return value
    if isinstance(value, Const) and isinstance(value.thing, int):
        return literal(value.thing)
    if isinstance(value, Const) and isinstance(value.thing, float):
        return float_literal(value.thing)
    if isinstance(value, Choice) and is_real(value):
        plain = value.kind if value.kind is bool else int if issubclass(value.kind, int) else float
        return number(tabulate.table_of(plain, value))
    if value.kind is None:
        return number(flow.split(value, lambda case: integer(case) + 0))
    if isinstance(value, Const | Choice):
        return number(tabulate.table_of(operator.index, value))
    fail(f"This needs a number, not {describe(value)}.")


def integer(value: Value) -> Int:
    result = number(value)
    if not isinstance(result, Int):
        fail("This needs an integer, not a float.")
    return result


def coordinates(value: Value) -> tuple[Number, Number]:
    """The real and imaginary parts, as integers where they are known to be whole."""
    if isinstance(value, Record):
        return number(value.items[1]), number(value.items[0])
    if value.kind is not complex:
        return number(value), literal(0)
    whole = all(
        abs(z) < EXACT and z.real.is_integer() and z.imag.is_integer() for z in things_of(value)
    )
    part = whole_part if whole else getattr
    real, imaginary = (tabulate.table_of(part, value, Const(name)) for name in ("real", "imag"))
    return number(real), number(imaginary)


def whole_part(z: complex, name: str) -> int:
    return int(getattr(z, name))


def make_complex(real: Number, imaginary: Number) -> Value:
    def exact(part: Number) -> Value:
        if isinstance(part, Float):
            return part
        return simplified((part + 0).checked(-EXACT, EXACT, TOO_LARGE))

    return instance(complex, {"real": exact(real), "imag": exact(imaginary)})


def arithmetic(operation: Operator, a: Value, b: Value) -> Value:
    if complex in (a.kind, b.kind):
        return complex_arithmetic(operation, a, b)
    return simplified(real_arithmetic(operation, number(a), number(b)))


def real_arithmetic(operation: Operator, a: Number, b: Number) -> Any:
    if isinstance(a, Int) and isinstance(b, Int):
        if operation in INTEGER_OPERATORS:
            return operation(a, b)
        if operation is operator.pow:
            return power(a, b)
    x, y = to_float(a), to_float(b)
    if operation in (operator.truediv, operator.mod, operator.floordiv):
        guard(y.compare("une", float_literal(0.0)), "This divides by zero.", ZeroDivisionError)
    if operation in FLOAT_INSTRUCTIONS:
        result = x.combine(FLOAT_INSTRUCTIONS[operation], y)
        if context.checked and not (isinstance(a, Int) and isinstance(b, Int)):
            # Containers take a NaN for equal to itself, by an identity that is not kept here.
            guard(result.compare("oeq", result), "This gives a NaN.")
        return result
    if operation in FLOAT_PRELUDE:
        return calls.call(Const(FLOAT_PRELUDE[operation]), [x, y])
    fail("This operator does not apply to floats.")


def power(base: Int, exponent: Int) -> Value:
    exponent = exponent.checked(0, max(exponent.hi, 0), "A negative power is a float.")
    if base.known and base.lo == 2:
        return 1 << exponent
    if exponent.known and exponent.lo <= 8:
        result = literal(1)
        for _ in range(exponent.lo):
            result *= base
        return result.assume(0, result.hi) if exponent.lo % 2 == 0 else result
    table = tabulate.attempt(pow, base, exponent) if exponent.hi <= 256 else None
    return table or calls.call(Const(maths.integer_power), [base, exponent])


def complex_arithmetic(operation: Operator, a: Value, b: Value) -> Value:
    (p, q), (r, s) = coordinates(a), coordinates(b)
    if operation in (operator.add, operator.sub):
        return make_complex(real_arithmetic(operation, p, r), real_arithmetic(operation, q, s))
    if operation is operator.mul and all(isinstance(part, Int) for part in (p, q, r, s)):
        pr, qs, ps, qr = (
            (integer(x) * integer(y)).checked(-EXACT, EXACT, TOO_LARGE)
            for x, y in ((p, r), (q, s), (p, s), (q, r))
        )
        return make_complex(pr - qs, ps + qr)
    return tabulate.table_of(operation, a, b)


def negative(value: Value) -> Value:
    if value.kind is complex:
        real, imaginary = coordinates(value)
        return make_complex(number(negative(real)), number(negative(imaginary)))
    own = number(value)
    return -own if isinstance(own, Int) else float_literal(-0.0).combine("fsub", own)


def compare(operation: Operator, a: Value, b: Value) -> Int:
    if complex in (a.kind, b.kind):
        if operation is not operator.eq:
            fail("Complex numbers have no order.")
        (p, q), (r, s) = coordinates(a), coordinates(b)
        return compare(operation, p, r) & compare(operation, q, s)
    x, y = number(a), number(b)
    if isinstance(x, Int) and isinstance(y, Int):
        return x.equals(y) if operation is operator.eq else integer(operation(x, y))
    if isinstance(a, Const) and isinstance(y, Int) and is_infinite(a):
        return literal(operation(a.thing, 0))
    if isinstance(b, Const) and isinstance(x, Int) and is_infinite(b):
        return literal(operation(0, b.thing))
    return to_float(x).compare(FLOAT_COMPARISONS[operation], to_float(y))


def is_infinite(value: Const) -> bool:
    return value.thing in (float("inf"), float("-inf"))
