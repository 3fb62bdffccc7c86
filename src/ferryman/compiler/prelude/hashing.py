"""Hash tables of integer codes: over constants, and over the keys of a local dict or set."""

from typing import Any

from ..intrinsics import any_order, load, store
from . import native

MULTIPLIER = 0x9E3779B97F4A7C15
WORD = (1 << 64) - 1


def mixed(code: int, words: int) -> int:
    """Thirty-two bits that depend on all of the code's."""
    mixture = 0
    for word in range(words):
        mixture = (mixture ^ mixture >> 32 ^ code >> 64 * word & WORD) * MULTIPLIER & WORD
    return ((mixture ^ mixture >> 32) * MULTIPLIER & WORD) >> 32


class CodeTable:
    """Filled in the interpreter, and searched in compiled code."""

    def __init__(self, places: dict[int, int], bits: int) -> None:
        self.words = -(-bits // 64)
        self.last = (2 << len(places).bit_length()) - 1
        self.codes = [0] * (self.last + 1)
        self.places = [-1] * (self.last + 1)
        for code, place in places.items():
            slot = self.slot(code)
            self.codes[slot], self.places[slot] = code, place

    def slot(self, code: int) -> int:
        slot = mixed(code, self.words) & self.last
        while self.places[slot] >= 0 and self.codes[slot] != code:
            slot = slot + 1 & self.last
        return slot

    def find(self, code: int) -> int:
        return self.places[self.slot(code)]


def position_of_key(keys: Any, key: Any) -> Any:
    """Where a key stands in a list of distinct ones, or -1."""
    words = native.code_words(keys)
    if not words:
        return native.position(keys, key) if isinstance(keys, list | tuple) else scan(keys, key)
    sought, size = native.code_among(keys, key), len(keys)
    if sought < 0:
        return -1
    # The list's header keeps an index, which catches up with the list at each lookup.
    header = native.index_address(keys)
    last, covered = load(header, 32), load(header + 4, 32)
    if 2 * size >= last:
        last, covered = (4 << (size | 7).bit_length()) - 1, 0
        store(header, 32, last)
        store(header + 8, 64, native.zeroed(4 * last + 4))
    store(header + 4, 32, size)
    slots, entry = load(header + 8, 64) & WORD >> 8, 0
    for number in range(covered, size + 1):
        code = max(sought, 0) if number == size else native.code_at(keys, number)
        slot = mixed(code, words) & last
        while (entry := load(slots + 4 * slot, 32)) and native.code_at(keys, entry - 1) != code:
            slot = slot + 1 & last
        if number < size:
            store(slots + 4 * slot, 32, number + 1)
    return entry - 1


def scan(members: Any, item: Any) -> int:
    """Where a set's members stand means nothing, so one that is there is at 0."""
    return 0 if any(own == item for own in any_order(members)) else -1
