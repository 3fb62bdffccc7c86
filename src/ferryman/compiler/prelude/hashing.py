"""A hash table of integer codes, filled in the interpreter and searched in compiled code."""

MULTIPLIER = 0x9E3779B97F4A7C15
WORD = (1 << 64) - 1


class CodeTable:
    def __init__(self, places: dict[int, int], bits: int) -> None:
        self.words = -(-bits // 64)
        self.shift = 64 - (2 * len(places)).bit_length()
        self.last = WORD >> self.shift
        self.codes = [0] * (self.last + 1)
        self.places = [-1] * (self.last + 1)
        for code, place in places.items():
            slot = self.slot(code)
            self.codes[slot], self.places[slot] = code, place

    def slot(self, code: int) -> int:
        mixed = 0
        for word in range(self.words):
            mixed = (mixed ^ code >> 64 * word & WORD) * MULTIPLIER & WORD
            mixed ^= mixed >> 32
        slot = (mixed * MULTIPLIER & WORD) >> self.shift
        while self.places[slot] >= 0 and self.codes[slot] != code:
            slot = slot + 1 & self.last
        return slot

    def find(self, code: int) -> int:
        return self.places[self.slot(code)]
