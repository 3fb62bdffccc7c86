"""Compiles one function of a state, to be compared with CPython on many states."""

import ctypes
from collections import Counter

from ferryman.compiler.intrinsics import any_order, escape, load, store
from ferryman.compiler.jit import compile_function
from ferryman.compiler.layouts import infer_layout

ROOM = 4096


def whole_words(layout):
    return max(64, -(-layout.bits // 64) * 64)


class Native:
    """`function(state)` gives an iterable of results, which are packed by their own layout."""

    def __init__(self, function, states, results):
        self.given, self.produced = given, produced = infer_layout(states), infer_layout(results)
        self.bits = given_bits, produced_bits = whole_words(given), whole_words(produced)

        def run(source, target):
            count = 0
            for result in any_order(function(given.decode(load(source, given_bits)))):
                if count == ROOM:
                    escape()
                store(target + count * (produced_bits // 8), produced_bits, produced.encode(result))
                count += 1
            return count

        self.compiled = compile_function(run, int, int)
        self.buffer = ctypes.create_string_buffer((given_bits + ROOM * produced_bits) // 8)

    def __call__(self, state):
        """The results, or the obstacle if the state escapes."""
        given_bits, produced_bits = self.bits
        source = ctypes.addressof(self.buffer)
        target = source + given_bits // 8
        store(source, given_bits, self.given.encode(state))
        count = self.compiled(source, target)
        if count < 0:
            return self.compiled.obstacle(count)
        places = range(target, target + count * produced_bits // 8, produced_bits // 8)
        return [self.produced.decode(load(place, produced_bits)) for place in places]


def outcome(function, state):
    try:
        return list(function(state))
    except Exception as error:
        return error


def escapes_of(function, states):
    """Assert that compiled code agrees with CPython or escapes, and list the needless escapes."""
    states = list(states)
    expected = [outcome(function, state) for state in states]
    results = [result for own in expected if isinstance(own, list) for result in own]
    native, needless = Native(function, states, results or [0]), []
    for state, own in zip(states, expected, strict=True):
        got = native(state)
        if isinstance(got, list):
            assert isinstance(own, list), f"{state!r} raises {own!r}, but gave {got!r}"
            code = native.produced.encode
            assert Counter(map(code, got)) == Counter(map(code, own)), f"{state!r}: {got} {own}"
        elif isinstance(own, list):
            needless.append(got)
    return needless


def check(function, states):
    """Compiled code gives CPython's results, and escapes only where CPython raises."""
    needless = escapes_of(function, states)
    assert not needless, str(needless[0])


def check_value(function, states):
    check(lambda state: [function(state)], states)
