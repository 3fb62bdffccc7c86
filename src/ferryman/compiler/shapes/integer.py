"""Exact integers and booleans. Each has an interval, which sets its width and removes checks."""

import operator
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from numbers import Number
from typing import Any

from ..context import context, guard
from ..ir import ir
from .base import Leaf, Misfit, Value

MOST_BITS = 4096
LOWEST, HIGHEST = -(1 << 63), (1 << 63) - 1
TOO_LARGE = "An integer here grows too large for compiled code."

type Facts = tuple[tuple[str, int, int], ...]  # registers, with intervals that they lie in


def width_for(lo: int, hi: int) -> int:
    """The fewest whole words that hold the interval, unsigned unless it has negatives."""
    if lo >= 0:
        return 64 if hi >> 64 == 0 else (hi.bit_length() + 63) & ~63
    return (max((~lo).bit_length(), max(hi, 0).bit_length()) + 64) & ~63


class Int(Leaf):
    """An `open` integer has no natural bound, so it is checked for overflow instead of widened."""

    implies: tuple[Facts, Facts] = ((), ())  # of a condition: when it fails, and when it holds

    def __init__(self, reg: str, lo: int, hi: int, kind: type = int, open: bool = False) -> None:
        self.reg = reg
        self.lo = lo
        self.hi = hi
        self.kind = kind
        self.open = open
        self.known = lo == hi
        self.width = 1 if kind is bool else width_for(lo, hi)

    # As a shape.

    @property
    def key(self) -> Hashable:
        return self.kind, self.lo, self.hi, self.open

    @property
    def llvm_type(self) -> str:
        return f"i{self.width}"

    def held_in(self, reg: str) -> Int:
        return Int(reg, self.lo, self.hi, self.kind, self.open)

    def operand(self, value: Int) -> str:
        return value.at(self.width)

    @property
    def count(self) -> int:
        return self.hi - self.lo + 1

    def encode(self, thing: Any, exact: bool = True) -> int:
        if type(thing) is not self.kind:
            if exact:
                raise Misfit
            thing = whole_number(thing)
        if self.lo <= thing <= self.hi:
            return int(thing - self.lo)
        raise Misfit

    def decode(self, code: int) -> Any:
        return self.kind(code + self.lo)

    def decode_all(self, codes: Sequence[int]) -> list[Any]:
        lo = self.lo
        return [code + lo for code in codes] if self.kind is int else super().decode_all(codes)

    def pack(self, value: Int) -> Int:
        return Int(value.reg, value.lo, value.hi, value.kind) - self.lo

    def unpack(self, code: Int) -> Value:
        number = code.assume(0, self.hi - self.lo) + self.lo
        context.widest_integer = max(context.widest_integer, number.width)
        return number.truth() if self.kind is bool else number

    @property
    def meaning(self) -> str:
        if self.kind is bool:
            return "False or True"
        if self.bits > 32:
            return f"an integer of {self.bits} bits"
        return f"{self.lo} to {self.hi}" if self.lo < self.hi else f"always {self.lo}"

    # As a value.

    def at(self, width: int) -> str:
        """The register, extended or truncated."""
        if self.lo == self.hi:
            half = 1 << width - 1
            return str((self.lo + half) % (2 * half) - half)
        if width == self.width:
            return self.reg
        cast = "trunc" if width < self.width else "sext" if self.lo < 0 else "zext"
        return ir.compute(f"{cast} i{self.width} {self.reg} to i{width}")

    def assume(self, lo: int, hi: int) -> Int:
        """The same integer, where it is known to lie in an interval."""
        if lo <= self.lo and self.hi <= hi and self.kind is int:
            return self
        lo, hi = max(lo, self.lo), min(hi, self.hi)
        if lo >= hi:
            return literal(lo)
        return Int(self.at(width_for(lo, hi)), lo, hi, open=self.open and hi - lo >> 61 > 0)

    def within(self, lo: int, hi: int) -> Int:
        if self.hi < lo or hi < self.lo or hi < lo:
            return FALSE
        if lo <= self.lo or self.hi <= hi:
            return (self >= lo) & (self <= hi)
        offset = ir.compute(f"sub i{self.width} {self.reg}, {literal(lo).at(self.width)}")
        inside = flag(f"icmp ule i{self.width} {offset}, {literal(hi - lo).at(self.width)}")
        inside.implies = (), ((self.reg, lo, hi),)
        return inside

    def refined(self) -> Int:
        """The same integer, narrowed by the branches that led here."""
        number = self
        for block, lo, hi in context.facts.get(self.reg, ()):
            if ir.block.dominators >> block & 1 and self.kind is int:
                number = number.assume(lo, hi)
        return number

    def checked(self, lo: int, hi: int, reason: str, raises: type | None = None) -> Int:
        guard(self.within(lo, hi), reason, raises)
        return self.assume(lo, hi)

    def is_below(self, size: Int) -> Int:
        """Whether this is in range(size)."""
        if size.known:
            return self.within(0, size.lo - 1)
        if self.lo < 0 and self.width == size.width == 64:
            return flag(f"icmp ult i64 {self.at(64)}, {size.at(64)}")
        return (self >= 0) & (self < size)

    def truth(self) -> Int:
        return self if self.kind is bool else self.equals(0).negated()

    def negated(self) -> Int:
        opposite = self ^ TRUE
        if not opposite.known:
            opposite.implies = self.implies[::-1]
        return opposite

    def equals(self, other: Int | int) -> Int:
        other = lift(other)
        if self.hi < other.lo or other.hi < self.lo:
            return FALSE
        if (self.known and other.known) or (self.reg == other.reg and self.key == other.key):
            return TRUE
        width = width_for(min(self.lo, other.lo), max(self.hi, other.hi))
        same = flag(f"icmp eq i{width} {self.at(width)}, {other.at(width)}")
        if other.known and other.lo in (self.lo, self.hi):
            rest = (self.lo + 1, self.hi) if other.lo == self.lo else (self.lo, self.hi - 1)
            same.implies = ((self.reg, *rest),), ()
        return same

    def __lt__(self, other: Int | int) -> Int:
        other = lift(other)
        if self.hi < other.lo:
            return TRUE
        if self.lo >= other.hi:
            return FALSE
        lo = min(self.lo, other.lo)
        width = width_for(lo, max(self.hi, other.hi))
        less = flag(f"icmp {'s' if lo < 0 else 'u'}lt i{width} {self.at(width)}, {other.at(width)}")
        less.implies = (
            ((self.reg, other.lo, self.hi), (other.reg, other.lo, self.hi)),
            ((self.reg, self.lo, other.hi - 1), (other.reg, self.lo + 1, other.hi)),
        )
        return less

    def __gt__(self, other: Int | int) -> Int:
        return lift(other) < self

    def __le__(self, other: Int | int) -> Int:
        return (self > other).negated()

    def __ge__(self, other: Int | int) -> Int:
        return (self < other).negated()

    def __add__(self, other: Int | int) -> Int:
        a, b = (lift(other), self) if self.known else (self, lift(other))
        if not b.known or a.known:
            return exactly("add", a, b, a.lo + b.lo, a.hi + b.hi)
        # Offsets fold together, so a field that is unpacked and packed again is the same register.
        lo, hi = a.lo + b.lo, a.hi + b.hi
        base, offset = context.sums.get(a.reg, (a, 0))
        offset += b.lo
        width = width_for(lo, hi)
        if a.open and (lo < LOWEST or hi > HIGHEST):
            return exactly("add", a, b, lo, hi)
        if width > base.width or base.known:
            base, offset = a, b.lo
        if offset == 0:
            return Int(base.at(width), lo, hi, open=a.open)
        total = ir.compute(f"add i{width} {base.at(width)}, {literal(offset).at(width)}")
        if width == base.width:
            context.sums[total] = base, offset
        return Int(total, lo, hi, open=a.open)

    __radd__ = __add__

    def __sub__(self, other: Int | int) -> Int:
        other = lift(other)
        if other.known:
            return self + -other.lo
        return exactly("sub", self, other, self.lo - other.hi, self.hi - other.lo)

    def __rsub__(self, other: int) -> Int:
        return literal(other) - self

    def __neg__(self) -> Int:
        return literal(0) - self

    def __invert__(self) -> Int:
        return literal(-1) - self

    def __abs__(self) -> Int:
        if self.lo >= 0:
            return self + 0
        return select(self < 0, -self, self).assume(0, max(-self.lo, self.hi))

    def __mul__(self, other: Int | int) -> Int:
        a, b = (lift(other), self) if self.known else (self, lift(other))
        if b.known and b.lo == 1:
            return a + 0
        return exactly("mul", a, b, *corners(operator.mul, a, b))

    __rmul__ = __mul__

    def __floordiv__(self, other: Int | int) -> Int:
        return divide(self, lift(other), remainder=False)

    def __mod__(self, other: Int | int) -> Int:
        return divide(self, lift(other), remainder=True)

    def __lshift__(self, other: Int | int) -> Int:
        amount = shift_amount(lift(other))
        if amount.hi == 0 or (self.known and self.lo == 0):
            return self + 0
        if amount.hi > max(1024, context.widest_row + 128) and not amount.known:
            # Guess that the result is no wider than the state's own integers.
            most = max(context.widest_integer, self.width) - 1
            if context.checked:
                amount = amount.checked(0, most, TOO_LARGE)
            else:
                amount = Int((amount & most).reg, 0, most, open=True)
        elif amount.lo > MOST_BITS:
            guard(FALSE, TOO_LARGE)
        return exactly("shl", self, amount, *corners(operator.lshift, self, amount))

    def __rlshift__(self, other: int) -> Int:
        return literal(other) << self

    def __rshift__(self, other: Int | int) -> Int:
        amount = shift_amount(lift(other))
        if amount.hi == 0:
            return self + 0
        lo, hi = corners(operator.rshift, self, amount)
        if lo == hi:
            return literal(lo)
        width = width_for(self.lo, self.hi)
        top = width - 1
        trusted = not context.checked and amount.open and width == 64
        steps = amount & top if trusted else minimum(amount, literal(top))
        name = "ashr" if self.lo < 0 else "lshr"
        shifted = ir.compute(f"{name} i{width} {self.at(width)}, {steps.at(width)}")
        result = Int(shifted, min(self.lo, 0), max(self.hi, 0), open=self.open)
        if amount.hi > top and self.hi >> top > 0 and not trusted:
            result = select(amount > top, literal(0), result)
        return result.assume(lo, hi)

    def __rrshift__(self, other: int) -> Int:
        return literal(other) >> self

    def __and__(self, other: Int | int) -> Int:
        return bitwise("and", self, lift(other))

    def __or__(self, other: Int | int) -> Int:
        return bitwise("or", self, lift(other))

    def __xor__(self, other: Int | int) -> Int:
        return bitwise("xor", self, lift(other))

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__


def whole_number(thing: Any) -> int:
    """The integer that equals this object."""
    if isinstance(thing, Number):
        number: Any = thing
        if number == number and abs(number) != float("inf") and number == int(number.real):
            return int(number.real)
    raise Misfit


@lru_cache(maxsize=1024, typed=True)
def literal(number: int) -> Int:
    return Int("", int(number), int(number), type(number) if type(number) is bool else int)


def lift(number: Int | int) -> Int:
    return number if isinstance(number, Int) else literal(number)


def flag(instruction: str) -> Int:
    return Int(ir.compute(instruction), 0, 1, bool)


def machine_word(reg: str) -> Int:
    return Int(reg, LOWEST, HIGHEST, open=True)


TRUE, FALSE = literal(True), literal(False)


def corners(operation: Callable[[int, int], int], a: Int, b: Int) -> tuple[int, int]:
    results = [operation(x, y) for x in (a.lo, a.hi) for y in (b.lo, b.hi)]
    return min(results), max(results)


def exactly(name: str, a: Int, b: Int, lo: int, hi: int) -> Int:
    """An operation that is right modulo any width, done in one wide enough for its result."""
    if lo == hi:
        return literal(lo)
    width, is_open = width_for(lo, hi), a.open or b.open
    least = context.widest_integer if name == "shl" else 64
    limit = max(least, a.width, b.width) if is_open else MOST_BITS
    top = (1 << limit - 1) - 1
    fits = width <= limit and not (is_open and hi > top)
    if not fits and limit == 64 and not context.checked:
        wrapped = ir.compute(f"{name} i64 {a.at(64)}, {b.at(64)}")
        return Int(wrapped, LOWEST if name == "shl" else max(lo, LOWEST), HIGHEST, open=True)
    if not fits and limit == 64 and name != "shl" and max(a.hi, b.hi) <= top:
        operands = ("i64", a.at(64)), ("i64", b.at(64))
        pair = ir.compute(ir.call_text("{i64, i1}", f"llvm.s{name}.with.overflow.i64", *operands))
        guard(flag(f"extractvalue {{i64, i1}} {pair}, 1").negated(), TOO_LARGE)
        return machine_word(ir.compute(f"extractvalue {{i64, i1}} {pair}, 0")).assume(lo, hi)
    result = Int(ir.compute(f"{name} i{width} {a.at(width)}, {b.at(width)}"), lo, hi, open=is_open)
    if fits or (name == "shl" and not a.open and width <= MOST_BITS):
        return result
    return result.checked(~top, top, TOO_LARGE)


def bitwise(name: str, a: Int, b: Int) -> Int:
    if a.known and b.known:
        fold = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}[name]
        return literal(fold(a.kind(a.lo), b.kind(b.lo)))
    if a.known:
        a, b = b, a
    if a.kind is bool and b.kind is bool:
        if b.known and (name != "xor" or b.lo == 0):
            return a if b.lo == (name == "and") else b
        both = flag(f"{name} i1 {a.reg}, {b.at(1)}")
        if name == "and":
            both.implies = (), a.implies[1] + b.implies[1]
        return both
    ones = (1 << max(a.hi, b.hi, ~a.lo, ~b.lo, 0).bit_length()) - 1
    if b.known:
        own = (1 << a.hi.bit_length()) - 1
        if (a.lo >= 0 and b.lo & own == own) if name == "and" else b.lo == 0:
            return a + 0
    unsigned = [x.hi for x in (a, b) if x.lo >= 0]
    if name == "and" and unsigned:
        lo, hi = 0, min(unsigned)
    elif len(unsigned) == 2:
        lo, hi = 0, min(ones, a.hi + b.hi)
    else:
        lo, hi = ~ones, ones
    if lo == hi:
        return literal(lo)
    width = width_for(lo, hi)
    is_open = (a.open and b.open) if name == "and" and unsigned else (a.open or b.open)
    return Int(ir.compute(f"{name} i{width} {a.at(width)}, {b.at(width)}"), lo, hi, open=is_open)


def divide(a: Int, b: Int, remainder: bool) -> Int:
    """Python's division, which rounds down and gives the remainder the divisor's sign."""
    guard(b.truth(), "This divides by zero.", ZeroDivisionError)
    if a.known and b.known:
        return literal(a.lo % b.lo if remainder else a.lo // b.lo)
    if b.known and b.lo > 0 and b.lo & (b.lo - 1) == 0:
        return a & (b.lo - 1) if remainder else a >> b.lo.bit_length() - 1
    if remainder and a.lo >= 0 and a.hi < b.lo:
        return a + 0
    signed = a.lo < 0 or b.lo < 0
    size = max(-a.lo, a.hi)
    lo, hi = min(a.lo, b.lo), max(a.hi, b.hi, size if b.lo < 0 else 0)
    if not context.checked and a.open and b.lo < 0:
        b, lo, hi = b.assume(1, HIGHEST), a.lo, HIGHEST
    width = width_for(lo, hi)
    if width > 64 and not signed and b.hi >> 32 == 0:
        return long_division(a, b.assume(1, b.hi))[remainder]
    if width > 64:
        width = max(width, 192)  # LLVM divides this inline, but calls a library for 128 bits
    dividend = a.at(width) if width == 64 else ir.opaque(f"i{width}", a.at(width))

    def machine(name: str) -> Int:
        reg = ir.compute(f"{'s' if signed else 'u'}{name} i{width} {dividend}, {b.at(width)}")
        return Int(reg, -(1 << width - 1) if signed else 0, (1 << width - signed) - 1)

    most = max(-b.lo, b.hi) - 1
    result = machine("rem").assume(-most, most) if remainder or signed else FALSE
    rounded_up = result.truth() & ((result < 0) ^ (b < 0)) if signed else FALSE
    if remainder:
        result = select(rounded_up, result + b, result)
        return result.assume(min(b.lo + 1, 0), max(b.hi - 1, 0) if signed else min(most, a.hi))
    bounds = corners(operator.floordiv, a, b.assume(1, b.hi)) if b.lo >= 0 else (-size, size)
    quotient = (machine("div").assume(-size, size) - rounded_up).assume(*bounds)
    return Int(quotient.reg, quotient.lo, quotient.hi, open=a.open)


def long_division(a: Int, b: Int) -> tuple[Int, Int]:
    """Divide a wide number by a small one, half a word at a time."""
    quotient = remainder = literal(0)
    for shift in reversed(range(0, a.hi.bit_length(), 32)):
        part = remainder << 32 | a >> shift & (1 << 32) - 1
        quotient, remainder = quotient | part // b << shift, part % b
    return quotient.assume(0, a.hi // b.lo), remainder


def shift_amount(amount: Int) -> Int:
    if context.checked:
        return amount.checked(0, max(amount.hi, 0), "This shifts by a negative amount.")
    return amount.assume(0, amount.hi)


def hull(a: Int, b: Int) -> Int:
    kind = a.kind if a.kind is b.kind else int
    return Int("", min(a.lo, b.lo), max(a.hi, b.hi), kind, a.open or b.open)


def select(condition: Int, a: Int, b: Int) -> Int:
    if condition.known:
        return a if condition.lo else b
    shape = hull(a, b)
    if shape.known:
        return shape
    t, width = shape.llvm_type, shape.width
    return shape.held_in(
        ir.compute(f"select i1 {condition.reg}, {t} {a.at(width)}, {t} {b.at(width)}")
    )


def minimum(a: Int, b: Int) -> Int:
    return a if a.hi <= b.lo else select(b < a, b, a).assume(min(a.lo, b.lo), min(a.hi, b.hi))


def maximum(a: Int, b: Int) -> Int:
    return a if a.lo >= b.hi else select(b > a, b, a).assume(max(a.lo, b.lo), max(a.hi, b.hi))
