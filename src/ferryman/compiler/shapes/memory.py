"""Reading and writing memory, and constant tables that live there."""

from array import array
from collections.abc import Sequence

from ..context import context, guard
from ..ir import ARENA_BYTES, ir
from .base import Leaf
from .bits import mask
from .integer import Int, literal, machine_word

ARRAY_CODES = {8: "B", 16: "H", 32: "I", 64: "Q"}


def offset_by(address: Int, offset: Int | int, scale: int = 1) -> Int:
    """Address arithmetic, which needs no checks."""
    offset = offset if isinstance(offset, Int) else literal(offset)
    if offset.known:
        step = str(offset.lo * scale)
    else:
        step = offset.at(64) if scale == 1 else ir.compute(f"mul i64 {offset.at(64)}, {scale}")
    if step == "0":
        return address
    return machine_word(ir.compute(f"add i64 {address.at(64)}, {step}"))


def load_integer(address: Int, bits: int, signed: bool = False, constant: bool = False) -> Int:
    instruction = f"load i{bits}, ptr {ir.pointer(address.at(64))}, align {min(bits // 8, 8)}"
    reg = ir.compute(f"{instruction}, !invariant.load !0") if constant else ir.read(instruction)
    if bits < 64:
        reg = ir.compute(f"{'sext' if signed else 'zext'} i{bits} {reg} to i64")
    if signed:
        return Int(reg, -(1 << bits - 1), mask(bits - 1), open=bits == 64)
    return Int(reg, 0, mask(bits))


def store_integer(address: Int, bits: int, value: Int) -> None:
    target = ir.pointer(address.at(64))
    ir.do(f"store i{bits} {value.at(bits)}, ptr {target}, align {min(bits // 8, 8)}")


def load_leaf(address: Int, shape: Leaf) -> Leaf:
    source = ir.pointer(address.at(64))
    return shape.held_in(ir.read(f"load {shape.llvm_type}, ptr {source}, align 1"))


def store_leaf(address: Int, shape: Leaf, value: Leaf) -> None:
    target = ir.pointer(address.at(64))
    ir.do(f"store {shape.llvm_type} {shape.operand(value)}, ptr {target}, align 1")


def copy_memory(target: Int, source: Int, size: Int) -> None:
    pointers = [("ptr", ir.pointer(address.at(64))) for address in (target, source)]
    ir.do(
        ir.call_text("void", "llvm.memmove.p0.p0.i64", *pointers, ("i64", size.at(64)), ("i1", "0"))
    )


def zeroed(size: Int) -> Int:
    address = allocate(size)
    arguments = ("ptr", ir.pointer(address.reg)), ("i8", "0"), ("i64", size.at(64)), ("i1", "0")
    ir.do(ir.call_text("void", "llvm.memset.p0.i64", *arguments))
    return address


def allocate(size: Int) -> Int:
    """Bytes from the arena, which lasts until the compiled function returns."""
    ir.uses_arena = True
    used = Int(ir.read("load i64, ptr %used"), 0, ARENA_BYTES)
    after = used + size
    guard(after <= ARENA_BYTES, "The lists built for one state need over 4 MiB.")
    ir.do(f"store i64 {after.at(64)}, ptr %used")
    return offset_by(machine_word("%arena"), used)


def keep(numbers: array[int] | array[float]) -> Int:
    """The address of an array that lives as long as the machine code."""
    context.tables.append(numbers)
    return literal(numbers.buffer_info()[0])


class Column:
    """Constant integers to be looked up by a run-time index, in the cheapest form that fits."""

    def __init__(self, numbers: Sequence[int], bounds: tuple[int, int] | None = None) -> None:
        self.numbers = numbers
        self.lo, self.hi = bounds or (int(min(numbers)), int(max(numbers)))
        self.base = 0 if self.lo >= 0 and self.hi.bit_length() <= 8 else self.lo
        self.bits = (self.hi - self.base).bit_length()
        first, size = numbers[0], len(numbers)
        self.step = numbers[1] - first if size > 1 else 0
        self.is_linear = self.lo == self.hi or (
            self.step != 0
            and numbers[-1] == first + self.step * (size - 1)
            and list(numbers) == list(range(first, first + self.step * size, self.step))
        )
        self.address: Int | None = None

    def __getitem__(self, index: Int) -> Int:
        if index.known:
            return literal(int(self.numbers[index.lo]))
        if self.is_linear:
            return (index * self.step + int(self.numbers[0])).assume(self.lo, self.hi)
        if self.bits * len(self.numbers) <= 64:
            word = sum(n - self.base << i * self.bits for i, n in enumerate(self.numbers))
            code = word >> index * self.bits & mask(self.bits)
        else:
            width = next((w for w in ARRAY_CODES if self.bits <= w), (self.bits + 63) & ~63)
            if self.address is None:
                self.address = keep(self.as_array(width))
            code = load_integer(offset_by(self.address, index, width // 8), width, constant=True)
        return code.assume(self.lo - self.base, self.hi - self.base) + self.base

    def as_array(self, width: int) -> array[int]:
        base = self.base
        codes = [n - base for n in self.numbers] if base else self.numbers
        if width <= 64:
            return array(ARRAY_CODES[width], codes)
        return array("B", b"".join(code.to_bytes(width // 8, "little") for code in codes))
