"""Cutting fields out of words and splicing them together."""

from collections.abc import Iterable

from ..context import context
from ..ir import ir
from .integer import Int, exactly, literal, width_for


def mask(bits: int) -> int:
    return (1 << bits) - 1


def repeated(field: int, bits: int, times: int) -> int:
    return field * (mask(bits * times) // mask(bits)) if bits else 0


def cut(word: Int, offset: int, bits: int) -> Int:
    """A field of a word. It remembers where it came from, for `splice`."""
    root, start, length = context.origins.get(word.reg, (word, 0, offset + bits))
    if word.known or offset + bits > length:
        root, start = word, 0
    field = root >> start + offset & mask(bits)
    if not field.known and field.reg != root.reg:
        context.origins[field.reg] = root, start + offset, bits
    return field


def splice(fields: Iterable[tuple[Int, int, int]]) -> Int:
    """Combine (code, offset, bits). Fields that were cut from one word move together."""
    constant = 0
    word = literal(0)
    runs: dict[tuple[str, int], tuple[Int, int]] = {}
    for code, offset, bits in fields:
        origin = context.origins.get(code.reg)
        if code.known:
            constant |= code.lo << offset
        elif origin and origin[2] == bits:
            root, start, _ = origin
            key = root.reg, offset - start
            runs[key] = root, runs.get(key, (root, 0))[1] | mask(bits) << start
        else:
            word |= code << offset
    for (_, distance), (root, kept) in runs.items():
        word |= (root & kept) << distance if distance >= 0 else (root & kept) >> -distance
    return word | constant


def bit(place: Int) -> Int:
    """`1 << place`, without the guess that a user's shift stays small."""
    return exactly("shl", literal(1), place, 1 << place.lo, 1 << place.hi)


def count_bits(name: str, word: Int) -> Int:
    """LLVM's ctpop, or its cttz or ctlz, which give the width for zero."""
    width = width_for(word.lo, word.hi)
    arguments = [(f"i{width}", word.at(width)), *([("i1", "0")] if name != "ctpop" else [])]
    reg = ir.compute(ir.call_text(f"i{width}", f"llvm.{name}.i{width}", *arguments))
    return Int(reg, 0, mask(width)).assume(0, word.hi.bit_length() if name == "ctpop" else width)


def bit_length(word: Int) -> Int:
    length = width_for(word.lo, word.hi) - count_bits("ctlz", word)
    return length.assume(0, word.hi.bit_length())


def reverse_fields(word: Int, bits: int, count: int) -> tuple[Int, int]:
    """Reverse a power of two of fields, at least `count`, and say how many."""
    if bits in (1, 2, 4, 8) and bits * count <= 64:
        swapped = ir.compute(ir.call_text("i64", "llvm.bswap.i64", ("i64", word.at(64))))
        word, count, span = Int(swapped, 0, mask(64)), 64 // bits, 4
    else:
        count = 1 << (count - 1).bit_length()
        span = bits * count // 2
    while span >= bits > 0:
        low = repeated(mask(span), 2 * span, bits * count // (2 * span))
        word = (word & low) << span | word >> span & low
        span //= 2
    return word, count


def equal_fields(word: Int, code: Int, bits: int, count: int) -> Int:
    """A word with the top bit of each field that equals the code."""
    lows = repeated(mask(bits - 1), bits, count)
    difference = word ^ code * repeated(1, bits, count)
    tops = repeated(1 << bits - 1, bits, count)
    return ((difference & lows) + lows | difference) & tops ^ tops
