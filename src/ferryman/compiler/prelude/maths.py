"""The `math` module, and what floats and integers do beyond single instructions."""

import math
from typing import Any

from ..intrinsics import escape
from . import native
from .registry import implements, methods_of


@methods_of(int)
class Integer:
    def bit_count(self: Any) -> Any:
        return native.count_ones(self)

    def bit_length(self: Any) -> Any:
        return native.bit_length(self)


@methods_of(float)
class Real:
    def is_integer(self: Any) -> Any:
        return math.isfinite(self) and self == native.call_float_function("llvm.floor.f64", self)


@methods_of(complex)
class Complex:
    def conjugate(self: Any) -> Any:
        return complex(self.real, -self.imag)


def integer_power(base: Any, exponent: Any) -> Any:
    result = 1
    for _ in range(exponent):
        result *= base
    return result


def float_remainder(a: Any, b: Any) -> Any:
    remainder = native.float_remainder(finite(a), b)
    if remainder == 0:
        return math.copysign(0.0, b)
    return remainder + b if (remainder < 0) != (b < 0) else remainder


def float_quotient(a: Any, b: Any) -> Any:
    remainder = native.float_remainder(finite(a), finite(b))
    quotient = (a - remainder) / b
    if remainder and (remainder < 0) != (b < 0):
        quotient -= 1.0
    whole = native.call_float_function("llvm.floor.f64", quotient)
    return whole + 1.0 if quotient - whole > 0.5 else whole


def finite(result: Any) -> Any:
    """Where C gives infinity or NaN, Python may raise instead."""
    if not math.isfinite(result):
        escape()
    return result


@implements(math.pow)
def float_power(base: Any, exponent: Any) -> Any:
    return finite(native.call_float_function("pow", base, exponent))


def from_c_library(name: str) -> None:
    @implements(getattr(math, name))
    def function(x: Any) -> Any:
        return finite(native.call_float_function(name, x))


for _name in ("sqrt", "exp", "log2", "sin", "cos", "tan", "fabs"):
    from_c_library(_name)


@implements(math.copysign)
def with_sign_of(x: Any, y: Any) -> Any:
    return native.call_float_function("llvm.copysign.f64", x, y)


@implements(math.hypot)
def hypotenuse(*sides: Any) -> Any:
    """Squares are summed without loss and the root is corrected, to round as Python does."""
    largest = max(native.map_items(math.fabs, sides))
    if largest == 0 or len(sides) == 1:
        return largest
    if not 1e-300 < largest < 1e300:
        escape()
    scale = native.call_float_function("exp2", -1 - native.call_float_function("logb", largest))
    sums = 1.0, 0.0, 0.0
    for side in sides:
        sums = with_product(sums, side * scale, side * scale)
    root = math.sqrt(sums[0] - 1.0 + (sums[1] + sums[2]))
    sums = with_product(sums, -root, root)
    return (root + (sums[0] - 1.0 + (sums[1] + sums[2])) / (2.0 * root)) / scale


def with_product(sums: Any, x: Any, y: Any) -> Any:
    """A total, and what has been lost in multiplying and in adding."""
    total, lost_multiplying, lost_adding = sums
    product = x * y
    rough = total + product
    error = native.call_float_function("llvm.fma.f64", x, y, -product)
    return rough, lost_multiplying + error, lost_adding + ((total - rough) + product)


@implements(math.dist)
def distance(p: Any, q: Any) -> Any:
    return hypotenuse(*[1.0 * a - 1.0 * b for a, b in zip(p, q, strict=True)])


@implements(math.floor)
def floor(x: Any) -> Any:
    return int(x if isinstance(x, int) else native.call_float_function("llvm.floor.f64", x))


@implements(math.ceil)
def ceiling(x: Any) -> Any:
    return -floor(-x)


@implements(math.trunc)
def truncated(x: Any) -> Any:
    return native.as_integer(x)


@implements(math.isfinite)
def is_finite(x: Any) -> Any:
    return -math.inf < x < math.inf


@implements(math.isinf)
def is_infinite(x: Any) -> Any:
    return abs(x) == math.inf


@implements(math.isclose)
def is_close(a: Any, b: Any, *, rel_tol: Any = 1e-09, abs_tol: Any = 0.0) -> Any:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    a, b = finite(float(a)), finite(float(b))
    gap = abs(b - a)
    return gap <= abs(rel_tol * b) or gap <= abs(rel_tol * a) or gap <= abs_tol


@implements(math.isnan)
def is_nan(x: Any) -> Any:
    return x != x


@implements(math.isqrt)
def integer_root(n: Any) -> Any:
    root = int(math.sqrt(n + 0 if isinstance(n, int) else escape()))
    return root - 1 if root * root > n else root


@implements(math.gcd)
def greatest_common_divisor(*numbers: Any) -> Any:
    a = 0
    for b in numbers:
        b = abs(b | 0)
        while b:
            a, b = b, a % b
    return a


@implements(math.lcm)
def least_common_multiple(*numbers: Any) -> Any:
    a = 1
    for b in numbers:
        a = abs(a // math.gcd(a, b) * b) if a and b else 0
    return a


@implements(math.prod)
def product_of(items: Any, *, start: Any = 1) -> Any:
    for item in items:
        start *= item
    return start


@implements(math.factorial)
def factorial(n: Any) -> Any:
    return native.table_of(math.factorial, native.bounded(n, 0, 20))


@implements(math.comb)
def choices(n: Any, k: Any) -> Any:
    if n < 0 or k < 0:
        raise ValueError
    count = 1
    for i in range(k):
        count = count * (n - i) // (i + 1)
    return count
