"""Dense numberings of packed states, so that a bit or a byte can stand for each.

An index is a guess from samples. `rank` checks it, and gives -1 for a state that it cannot number.
"""

import math
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product

from ferryman.compiler.intrinsics import load, trailing_zeros
from ferryman.compiler.layouts import Field, Layout

LARGEST = 1 << 40
CHEAP_ENOUGH = 1 << 24  # a bitmap of this many bits is fast, so a costlier rank cannot pay
TINY_BITS = 10  # so few states that speed is no object, and the textbook's index is the clearest
MOST_TABLE_ENTRIES = 60_000
ROW_BITS = 24
NIBBLES_ABOVE = 0x1111111111111110
WORD = (1 << 64) - 1


class Index:
    """Reads the fields as the digits of a number, each in its own base."""

    NAME = "the values of its fields"

    def __init__(self, digits: Sequence[Field], arrangements: int = 1) -> None:
        """The first digit is the most significant."""
        self.DIGITS = tuple((field.offset, (1 << field.bits) - 1, field.count) for field in digits)
        self.size = arrangements * math.prod(field.count for field in digits)
        self._digits = digits

    def describe(self) -> str:
        if type(self) is not Index or len(self._digits) > 4:
            return self.NAME
        formula = self._digits[0].name
        for place, field in enumerate(self._digits[1:]):
            formula = f"{f'({formula})' if place else formula} * {field.count} + {field.name}"
        return f"{formula}, counting each field's values from 0"

    def rank(self, code: int) -> int:
        rank = self.arrangement(code)
        if rank < 0:
            return -1
        for offset, mask, base in self.DIGITS:
            rank = rank * base + (code >> offset & mask)
        return rank

    def code_at(self, rank: int) -> int:
        code = 0
        for offset, _, base in self.DIGITS[::-1]:
            code |= rank % base << offset
            rank //= base
        return code | self.arranged(rank)

    def arrangement(self, code: int) -> int:
        """The rank among the ways to arrange some of the fields, which comes before the digits."""
        return 0

    def arranged(self, rank: int) -> int:
        return 0


class Identity(Index):
    """The code itself. Its size is no constant, so one kernel serves every layout."""

    NAME = "its packed bits"

    def __init__(self, bits: int) -> None:
        self.size = 1 << bits

    def rank(self, code: int) -> int:
        return code & (LARGEST - 1) & (self.size - 1)

    def code_at(self, rank: int) -> int:
        return rank


class Permutation(Index):
    """Some fields hold distinct values: all of a set, in any order, or a choice from it."""

    NAME = "its rank as a permutation"

    def __init__(self, places: Sequence[Field], values: set[int], digits: Sequence[Field]) -> None:
        super().__init__(digits, math.perm(len(values), len(places)))
        self.MASK = (1 << places[0].bits) - 1
        self.PLACES = tuple((field.offset, len(values) - n) for n, field in enumerate(places))
        self.VALUES = sum(1 << value for value in values)
        self.WEIGHTS = tuple(
            (offset, math.perm(base - 1, len(places) - 1 - n))
            for n, (offset, base) in enumerate(self.PLACES)
        )
        self.IN_ORDER = sum(value << 4 * n for n, value in enumerate(sorted(values))) & WORD
        self.WHOLE = len(values) == len(places)
        self.BELOW = sum(min((self.VALUES % (1 << v)).bit_count(), 15) << 4 * v for v in range(16))
        self.ALL_TAKEN = self.BELOW - sum(NIBBLES_ABOVE << 4 * value for value in values) & WORD

    def arrangement(self, code: int) -> int:
        """The Lehmer code: each digit counts the values below this one that are still free."""
        rank, taken, below = 0, 0, self.BELOW
        for offset, base in self.PLACES:
            value = code >> offset & self.MASK
            if self.MASK < 16:  # the sixteen counts fit in a word, and one subtraction updates all
                rank = rank * base + (below >> 4 * value & 15)
                below = below - (NIBBLES_ABOVE << 4 * value & WORD) & WORD
            else:
                rank = rank * base + (self.VALUES & ~taken & (1 << value) - 1).bit_count()
            taken |= 1 << value
        if self.WHOLE and self.MASK < 16:  # no other values would have left the same counts
            return rank if below == self.ALL_TAKEN else -1
        return rank if (taken & self.VALUES).bit_count() == len(self.PLACES) else -1

    def arranged(self, rank: int) -> int:
        code, free = 0, self.IN_ORDER if self.MASK < 16 else self.VALUES
        for offset, weight in self.WEIGHTS:
            digit, rank = divmod(rank & LARGEST - 1, weight)
            if self.MASK < 16:  # the free values are nibbles, and those above close the gap
                shift = 4 * digit & 63
                code |= (free >> shift & 15) << offset
                free ^= (free ^ free >> 4) >> shift << shift & WORD
            else:
                rest = free
                for _ in range(digit):
                    rest &= rest - 1
                code |= (trailing_zeros(rest) & self.MASK) << offset
                free ^= rest & ~(rest - 1)
        return code


class Multiset(Index):
    """Some fields always hold the same values, with repeats, in any order.

    A table has a row for each multiset that can be left to place, and in it, for each next value,
    the arrangements that this value skips and the row that follows. Row 0 is a trap.
    """

    NAME = "its rank as a permutation with repeats"

    def __init__(
        self, places: Sequence[Field], counts: Counter[int], digits: Sequence[Field]
    ) -> None:
        columns, values = 1 << places[0].bits, sorted(counts)
        strides = [math.prod(counts[v] + 1 for v in values if v > value) for value in values]
        self._table = table = array("Q", bytes(8 * self.entries(places, counts)))
        ways = [0]
        for row, left in enumerate(product(*(range(counts[v] + 1) for v in values)), 1):
            skipped = 0
            for value, stride, count in zip(values, strides, left, strict=True):
                if count:
                    table[row * columns + value] = skipped << ROW_BITS | (row - stride) * columns
                    skipped += ways[row - stride]
            ways.append(skipped or 1)
        super().__init__(digits, ways[-1])
        self.MASK = columns - 1
        self.PLACES = tuple(field.offset for field in places)
        self.FIRST_ROW = len(table) - columns
        self.table = table.buffer_info()[0]

    @staticmethod
    def entries(places: Sequence[Field], counts: Counter[int]) -> int:
        return math.prod(count + 1 for count in counts.values()) + 1 << places[0].bits

    def arrangement(self, code: int) -> int:
        rank, row = 0, self.FIRST_ROW
        for offset in self.PLACES:
            entry = load(self.table + 8 * (row + (code >> offset & self.MASK)), 64)
            rank += entry >> ROW_BITS
            row = entry & (1 << ROW_BITS) - 1
        return rank if row else -1

    def arranged(self, rank: int) -> int:
        code, row = 0, self.FIRST_ROW
        for offset in self.PLACES:
            value = self.MASK
            while (
                not (entry := load(self.table + 8 * (row + value), 64)) or entry >> ROW_BITS > rank
            ):
                value -= 1
            code |= value << offset
            rank -= entry >> ROW_BITS
            row = entry & (1 << ROW_BITS) - 1
        return code


def choose_index(
    layout: Layout, codes: Sequence[int], *, ranks: bool = True, compact: bool = False
) -> Index | None:
    """The fastest index for states like these samples, or the smallest; None if all are too big."""
    best: Index = Identity(layout.bits)
    fields = [field for field in layout.fields if field.bits]
    compact |= layout.bits <= TINY_BITS and len(fields) > 1
    tiled = [field.offset for field in fields] + [layout.bits]
    if tiled == [0] + [field.offset + field.bits for field in fields]:
        for index in _candidates(fields, codes, ranks and (compact or best.size > CHEAP_ENOUGH)):
            if index.size < best.size if compact else CHEAP_ENOUGH < best.size > 3 * index.size:
                best = index
    return best if best.size <= LARGEST else None


def _candidates(fields: list[Field], codes: Sequence[int], ranks: bool) -> Iterator[Index]:
    columns = {f: [code >> f.offset & (1 << f.bits) - 1 for code in codes] for f in fields}
    # With the steadiest fields most significant, a state's successors have ranks near its own.
    changes = {f: sum(a != b for a, b in pairwise(column)) for f, column in columns.items()}
    tiny = sum(field.bits for field in fields) <= TINY_BITS
    steadiest = fields if tiny else sorted(fields, key=changes.__getitem__)
    yield Index(steadiest)
    for run in _runs(fields) if ranks else ():
        places = [field for field in steadiest if field in run]
        digits = [field for field in steadiest if field not in run]
        rows = list(zip(*(columns[field] for field in run), strict=True))
        counts, first = Counter(rows[0]), sorted(rows[0])
        if run[0].bits <= 6 and all(len(set(row)) == len(run) for row in rows):
            yield Permutation(places, set().union(*rows), digits)
        elif all(sorted(row) == first for row in rows):
            ways = math.factorial(len(run)) // math.prod(map(math.factorial, counts.values()))
            if ways < LARGEST and Multiset.entries(places, counts) <= MOST_TABLE_ENTRIES:
                yield Multiset(places, counts, digits)


def _runs(fields: list[Field]) -> Iterator[list[Field]]:
    """Stretches of like fields. One at either end may be a stranger, such as the gap's place."""
    for _, group in groupby(fields, key=lambda field: field.bits):
        run = list(group)
        yield from (part for part in (run, run[1:], run[:-1]) if len(part) >= 3)
