"""Strings that are too varied to tabulate. Most methods come down to their characters'."""

from typing import Any

from ..intrinsics import escape
from . import native
from .registry import implements, methods_of

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def from_characters(characters: Any) -> Any:
    return native.retyped(str, characters)


def decimal_digits(number: Any) -> Any:
    return ("-" if number < 0 else "") + digits_in_base(abs(number), 10)


def padded_digits(number: Any, width: Any) -> Any:
    sign = "-" if number < 0 else ""
    return sign + digits_in_base(abs(number), 10).rjust(width - len(sign), "0")


def digits_in_base(number: Any, base: Any) -> Any:
    digits = [DIGITS[:base][number % base]]
    while number := number // base:
        digits.append(DIGITS[:base][number % base])
    return from_characters(digits[::-1])


@implements(bin)
def binary_digits(number: Any) -> Any:
    return ("-0b" if number < 0 else "0b") + digits_in_base(abs(number), 2)


def ones_in_binary(number: Any) -> Any:
    return native.count_ones(number) if isinstance(number, int) else bin(number)[:].count("1")


def parsed_integer(text: Any, base: Any) -> Any:
    if not text or not 2 <= base <= len(DIGITS):
        escape()
    number = 0
    for character in text:
        number = number * base + int(character, base)
    return number


def occurs_at(text: Any, part: Any, at: Any) -> Any:
    return at + len(part) <= len(text) and all(text[at + i] == c for i, c in enumerate(part))


def each_ascii(text: Any, change: Any) -> Any:
    """Beyond ASCII, a letter's other case can depend on its neighbours."""
    if not text.isascii():
        escape()
    return "".join([change(character) for character in text])


@methods_of(str)
class String:
    def __contains__(self: Any, part: Any) -> Any:
        return self.find(part) >= 0

    def find(self: Any, part: Any, start: Any = None, end: Any = None) -> Any:
        if not isinstance(part, str) or (start is not None and not part):
            escape()
        if start is not None:
            found = self[start:end].find(part)
            return found + len(self) - len(self[start:]) if found >= 0 else -1
        if native.is_character(part):
            return native.position(self, part)
        for at in range(len(self) - len(part) + 1):
            if occurs_at(self, part, at):
                return at
        return -1

    def rfind(self: Any, part: Any) -> Any:
        for at in range(len(self) - len(part), -1, -1):
            if occurs_at(self, part, at):
                return at
        return -1

    def index(self: Any, part: Any, start: Any = None, end: Any = None) -> Any:
        return present(self.find(part, start, end))

    def rindex(self: Any, part: Any) -> Any:
        return present(self.rfind(part))

    def count(self: Any, part: Any) -> Any:
        if native.is_character(part):
            return sum(character == part for character in self)
        return len(self.split(part)) - 1 if part else len(self) + 1

    def startswith(self: Any, prefix: Any, start: Any = 0) -> Any:
        if start < 0:
            escape()
        if isinstance(prefix, tuple):
            return any(occurs_at(self, part, start) for part in prefix)
        return occurs_at(self, prefix, start)

    def endswith(self: Any, suffix: Any) -> Any:
        parts = suffix if isinstance(suffix, tuple) else (suffix,)
        return any(len(p) <= len(self) and occurs_at(self, p, len(self) - len(p)) for p in parts)

    def removeprefix(self: Any, prefix: Any) -> Any:
        return self[len(prefix) :] if self.startswith(prefix) else self

    def removesuffix(self: Any, suffix: Any) -> Any:
        return self[: len(self) - len(suffix)] if self.endswith(suffix) else self

    def join(self: Any, parts: Any) -> Any:
        parts = parts if native.is_indexable(parts) else list(parts)
        if self != "" and (unread := native.unread_text()) is not None:
            if not all(isinstance(part, str) for part in parts):
                raise TypeError
            return unread
        if native.is_constant(self) and self == "" and native.are_characters(parts):
            return from_characters(parts)
        characters: Any = []
        for i, part in enumerate(parts):
            if not isinstance(part, str):
                raise TypeError
            if i:
                characters.extend(self)
            characters.extend(part)
        return from_characters(characters)

    def replace(self: Any, old: Any, new: Any, count: Any = -1) -> Any:
        if count < 0 and native.is_character(old) and native.is_character(new):
            quick = native.substituted(self, old, new)
            return (
                from_characters([new if c == old else c for c in self]) if quick is None else quick
            )
        if not old:
            escape()
        characters: Any = []
        at = 0
        while at < len(self):
            if count and occurs_at(self, old, at):
                characters.extend(new)
                at += len(old)
                count -= 1
            else:
                characters.append(self[at])
                at += 1
        return from_characters(characters)

    def split(self: Any, sep: Any = None) -> Any:
        if sep == "":
            raise ValueError
        parts, start, at = [], 0, 0
        while at < len(self):
            if self[at].isspace() if sep is None else occurs_at(self, sep, at):
                if sep is not None or start < at:
                    parts.append(self[start:at])
                at += 1 if sep is None else len(sep)
                start = at
            else:
                at += 1
        if sep is not None or start < at:
            parts.append(self[start:])
        return parts

    def partition(self: Any, sep: Any) -> Any:
        at = self.find(sep, 0)
        return (self, "", "") if at < 0 else (self[:at], sep, self[at + len(sep) :])

    def lstrip(self: Any, chars: Any = None) -> Any:
        for i, character in enumerate(self):
            if not (character.isspace() if chars is None else character in chars):
                return self[i:]
        return ""

    def rstrip(self: Any, chars: Any = None) -> Any:
        return self[::-1].lstrip(chars)[::-1]

    def strip(self: Any, chars: Any = None) -> Any:
        return self.lstrip(chars).rstrip(chars)

    def ljust(self: Any, width: Any, fill: Any = " ") -> Any:
        return self + fill * (width - len(self))

    def rjust(self: Any, width: Any, fill: Any = " ") -> Any:
        return fill * (width - len(self)) + self

    def zfill(self: Any, width: Any) -> Any:
        if self.startswith(("+", "-")):
            escape()
        return self.rjust(width, "0")

    def translate(self: Any, table: Any) -> Any:
        return "".join([character.translate(table) for character in self])

    def upper(self: Any) -> Any:
        return each_ascii(self, str.upper)

    def lower(self: Any) -> Any:
        return each_ascii(self, str.lower)

    def swapcase(self: Any) -> Any:
        return each_ascii(self, str.swapcase)

    def isascii(self: Any) -> Any:
        return all(character.isascii() for character in self)

    def isdigit(self: Any) -> Any:
        return len(self) > 0 and all(character.isdigit() for character in self)

    def isalpha(self: Any) -> Any:
        return len(self) > 0 and all(character.isalpha() for character in self)

    def isupper(self: Any) -> Any:
        return self == self.upper() != self.lower()

    def islower(self: Any) -> Any:
        return self == self.lower() != self.upper()


def present(place: Any) -> Any:
    if place < 0:
        raise ValueError
    return max(place, 0)
