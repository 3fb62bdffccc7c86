"""`Fraction`. This is loaded only for a program that has imported it."""

import math
import operator
from fractions import Fraction
from typing import Any

from ..intrinsics import escape
from . import native
from .registry import METHODS, implements, methods_of


def terms(number: Any) -> Any:
    if isinstance(number, Fraction):
        return number._numerator, number._denominator  # type: ignore[attr-defined]
    if not isinstance(number, int):
        escape()
    return number + 0, 1


def reduced(top: Any, bottom: Any) -> Any:
    if bottom == 0:
        raise ZeroDivisionError
    common = math.gcd(top, bottom) if bottom > 0 else -math.gcd(top, bottom)
    return native.make(Fraction, _numerator=top // common, _denominator=bottom // common)


@implements(Fraction)
def make_fraction(numerator: Any = 0, denominator: Any = 1) -> Any:
    (a, b), (c, d) = terms(numerator), terms(denominator)
    return reduced(a * d, b * c)


def define(name: str, rule: Any) -> None:
    """An operator on a/b and c/d, and its reflection."""
    METHODS[Fraction, f"__{name}__"] = lambda x, y: rule(*terms(x), *terms(y))
    METHODS[Fraction, f"__r{name}__"] = lambda y, x: rule(*terms(x), *terms(y))


def comparing(holds: Any) -> Any:
    return lambda a, b, c, d: holds(a * d, c * b)


define("add", lambda a, b, c, d: reduced(a * d + c * b, b * d))
define("sub", lambda a, b, c, d: reduced(a * d - c * b, b * d))
define("mul", lambda a, b, c, d: reduced(a * c, b * d))
define("truediv", lambda a, b, c, d: reduced(a * d, b * c))
define("floordiv", lambda a, b, c, d: a * d // (b * c))
define("mod", lambda a, b, c, d: reduced(a * d % (b * c), b * d))
for _name in ("eq", "lt", "le", "gt", "ge"):
    define(_name, comparing(getattr(operator, _name)))

METHODS[Fraction, "numerator"] = property(lambda x: terms(x)[0])
METHODS[Fraction, "denominator"] = property(lambda x: terms(x)[1])


@methods_of(Fraction)
class Rational:
    def __neg__(self: Any) -> Any:
        return 0 - self

    def __abs__(self: Any) -> Any:
        return -self if self < 0 else self

    def __bool__(self: Any) -> Any:
        return self != 0

    def is_integer(self: Any) -> Any:
        return self.denominator == 1
