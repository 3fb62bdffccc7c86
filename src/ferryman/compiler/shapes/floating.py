"""Floats, with the same IEEE arithmetic as Python's."""

import struct
from collections.abc import Hashable
from typing import Any

from ..context import guard
from ..ir import ir
from .base import Leaf, Misfit, Value
from .integer import HIGHEST, Int, flag, machine_word

EXACT = 1 << 53  # floats hold every integer up to here


class Float(Leaf):
    kind = float

    def __init__(self, reg: str) -> None:
        self.reg = reg

    @property
    def key(self) -> Hashable:
        return float

    @property
    def llvm_type(self) -> str:
        return "double"

    def held_in(self, reg: str) -> Float:
        return Float(reg)

    def operand(self, value: Float) -> str:
        return value.reg

    @property
    def count(self) -> int:
        return 1 << 64

    def encode(self, thing: Any, exact: bool = True) -> int:
        allowed = type(thing) is float or (not exact and isinstance(thing, int | float))
        if not allowed or float(thing) != thing:
            raise Misfit
        return float_bits(thing + 0.0)  # adding zero turns -0.0 into the 0.0 that it equals

    def decode(self, code: int) -> Any:
        return struct.unpack("<d", code.to_bytes(8, "little"))[0]

    def pack(self, value: Float) -> Int:
        guard(value.compare("oeq", value), "A state holds a NaN.")
        plain = value.combine("fadd", float_literal(0.0))
        return Int(ir.compute(f"bitcast double {plain.reg} to i64"), 0, (1 << 64) - 1)

    def unpack(self, code: Int) -> Value:
        return Float(ir.compute(f"bitcast i64 {code.at(64)} to double"))

    def combine(self, name: str, other: Float) -> Float:
        return Float(ir.compute(f"{name} double {self.reg}, {other.reg}"))

    def compare(self, name: str, other: Float) -> Int:
        return flag(f"fcmp {name} double {self.reg}, {other.reg}")

    def apply(self, function: str, *others: Float) -> Float:
        arguments = [("double", x.reg) for x in (self, *others)]
        return Float(ir.compute(ir.call_text("double", function, *arguments)))

    def is_below(self, size: float) -> Int:
        return self.apply("llvm.fabs.f64").compare("olt", float_literal(size))

    def truncated(self) -> Int:
        guard(self.is_below(float(HIGHEST)), "This float is too large to become an integer.")
        return machine_word(ir.compute(f"fptosi double {self.reg} to i64"))


def float_bits(number: float) -> int:
    return int.from_bytes(struct.pack("<d", number), "little")


def float_literal(number: float) -> Float:
    return Float(f"0x{float_bits(number):016X}")


def to_float(number: Int | Float) -> Float:
    if isinstance(number, Float):
        return number
    number = number.checked(-EXACT, EXACT, "This integer is too large to be an exact float.")
    if number.known:
        return float_literal(float(number.lo))
    return Float(ir.compute(f"sitofp i64 {number.at(64)} to double"))
