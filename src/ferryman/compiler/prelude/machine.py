"""The compiled forms of the memory intrinsics, and of a layout's methods."""

from .. import conforming, intrinsics
from ..context import fail
from ..ir import ir
from ..layouts import Layout
from ..operations import foreign, numbers
from ..shapes import bits, memory
from ..shapes.base import NONE, Value
from ..shapes.choice import simplified
from ..shapes.floating import Float
from ..shapes.integer import machine_word
from . import native
from .registry import implements, primitive


@implements(intrinsics.load)
@primitive
def load(address: Value, width: Value) -> Value:
    return memory.load_integer(numbers.integer(address), native.constant(width))


@implements(intrinsics.store)
@primitive
def store(address: Value, width: Value, value: Value) -> Value:
    memory.store_integer(numbers.integer(address), native.constant(width), numbers.integer(value))
    return NONE


@implements(intrinsics.load_float)
@primitive
def load_float(address: Value) -> Value:
    return memory.load_leaf(numbers.integer(address), Float(""))


@implements(intrinsics.store_float)
@primitive
def store_float(address: Value, value: Value) -> Value:
    foreign.store_float(numbers.integer(address), value)
    return NONE


@implements(intrinsics.prefetch)
@primitive
def prefetch(address: Value) -> Value:
    target = "ptr", ir.pointer(numbers.integer(address).at(64))
    ir.do(
        ir.call_text("void", "llvm.prefetch.p0", target, ("i32", "0"), ("i32", "3"), ("i32", "1"))
    )
    return NONE


@implements(intrinsics.fetch_add)
@primitive
def fetch_add(address: Value, amount: Value) -> Value:
    target, step = ir.pointer(numbers.integer(address).at(64)), numbers.integer(amount).at(64)
    return machine_word(ir.read(f"atomicrmw add ptr {target}, i64 {step} seq_cst"))


@implements(intrinsics.trailing_zeros)
@primitive
def trailing_zeros(value: Value) -> Value:
    word = numbers.integer(value)
    return bits.count_bits("cttz", word).assume(0, word.width - 1)


@implements(intrinsics.call)
@primitive
def call(address: Value, *arguments: Value) -> Value:
    words = [numbers.integer(getattr(a, "address", a)).at(64) for a in arguments]
    target = ir.pointer(numbers.integer(address).at(64))
    return machine_word(ir.read(f"call i64 {target}({', '.join(f'i64 {w}' for w in words)})"))


@implements(intrinsics.escape)
@primitive
def escape() -> Value:
    fail("Compiled code does not handle these values here.")


@implements(Layout.encode)
@primitive
def encode(layout: Value, state: Value) -> Value:
    return simplified(conforming.pack(native.constant(layout).shape, state) + 0)


@implements(Layout.decode)
@primitive
def decode(layout: Value, code: Value) -> Value:
    shape = native.constant(layout).shape
    return simplified(
        conforming.unpack(shape, numbers.integer(code).assume(0, bits.mask(shape.bits)))
    )


@implements(Layout.find)
@primitive
def find(layout: Value, value: Value) -> Value:
    return simplified(conforming.find(native.constant(layout).shape, value))
