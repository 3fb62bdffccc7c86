"""Writes programs dense in integers and branches, where a wrong interval gives a wrong answer."""

from textwrap import indent

from program_generator import HEADER

NAMES = "abcd"
NEAR = [-3, -2, -1, 0, 0, 1, 1, 2, 3, 4, 7, 8]
FAR = [127, 128, -128, 255, 256, 2**31, -(2**31), 2**32, 2**62, 2**63 - 1, 2**63, -(2**63), 2**64]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]

# `{e}` is an expression, `{t}` a test, `{v}` a variable, `{k}` a constant and `{o}` a comparison.
FORMS = {
    "e": """{e} + {e}; {e} - {e}; {v} + 1; {v} - 1; {e} * {k}; {e} * first; -{e}; ~{e}; abs({e})
        {e} // ({e} or 2); {e} % ({e} or -3); {e} // ({k} or 5); {e} % ({k} or 5); {e} & {e}
        {e} | {e}; {e} ^ {e}; {e} >> {e} % 70; {e} << {e} % 5; {e} >> 1; 1 << {e} % 66
        min({e}, {e}); max({e}, {e}); {e} if {t} else {e}; {e} and {e}; {e} or {e}; int({t})
        {e}.bit_length(); {e}.bit_count(); ({e} % 9 - 4) ** 2; PRIMES[{e} % 14 - 7]
        PRIMES[{v} % 7] if {t} else 0; PRICES.get({e}, {k}); (a, b, c)[{e} % 3]; clamp({e})
        len(range({e} % 7, {e} % 9)); len(PRIMES[{e}:{e}]); sum(PRIMES[:{e}])""",
    "t": """{v} {o} {k}; {v} {o} {k}; {k} {o} {v}; {v} {o} {v}; {v} {o} {e}; {e} {o} {e}
        {k} {o} {v} {o} {k}; {v} {o} {v} {o} {e}; not {t}; not {v}; {t} and {t}; {t} or {t}
        bool({v}); {v} in range({k}, {k}); {v} in ({k}, {v}); {v} not in ODD; {t} == {t}
        {v} {o} ({v} := {e}); {v} {o} {k} + 0.5; {t} if {t} else {t}; flag; not flag""",
}
FORMS = {
    kind: [f.strip() for f in text.replace("\n", ";").split(";")] for kind, text in FORMS.items()
}
PLAIN = ["{v} = {e}", "{v} += {e}", "{v} -= 1", "{v}, {v} = {v}, {e}", "flag = {t}", "yield {e}, c"]
JUMPS = ["if {t}:\n    break", "if {t}:\n    continue"]
NESTED = [
    "if {t}:\n{block}",
    "if {t}:\n{block}\nelse:\n{block}",
    "if {t}:\n{block}\nelif {t}:\n{block}",
    "if {t}:\n{block}\n    return",
    "for {v} in range({e} % 5):\n{loop}",
    "for {v} in range({e} % 5, {e} % 7 - 3, -1):\n{loop}\nelse:\n{block}",
    "for {v} in ({e}, {k}):\n{loop}",
    "{fuel} = 6\nwhile {t} and {fuel}:\n    {fuel} -= 1\n{loop}\nelse:\n{block}",
    "try:\n{block}\n    {v} = PRIMES[{v}] // {v}\nexcept (IndexError, ZeroDivisionError):\n{block}",
]


class Holes:
    """A mapping for `str.format_map` that invents each value as it is asked for."""

    def __init__(self, random, depth=2, nesting=0, in_loop=False):
        self.random, self.depth, self.nesting, self.in_loop = random, depth, nesting, in_loop

    def __getitem__(self, hole):
        choice = self.random.choice
        match hole:
            case "v":
                return choice(NAMES)
            case "k":
                return f"({choice(choice([NEAR, NEAR, NEAR, FAR]))})"
            case "o":
                return choice(COMPARISONS)
            case "fuel":
                return f"fuel{self.nesting}"
            case "e" if self.depth <= 0 or choice([True, False, False]):
                return self[choice("vvvk")]
            case "e" | "t":
                form = choice(FORMS[hole] if self.depth > 0 else FORMS[hole][:4])
                return f"({form.format_map(Holes(self.random, self.depth - 1))})"
        inner = Holes(self.random, 2, self.nesting + 1, self.in_loop or hole == "loop")
        forms = PLAIN * 2 + JUMPS * inner.in_loop + NESTED * (inner.nesting < 3)
        lines = [choice(forms).format_map(inner) for _ in range(choice([1, 2]))]
        return indent("\n".join(lines), "    ")


def write_arithmetic(random, shape):
    """The source of a module whose generator `moves` takes states of this shape."""
    opening = indent(f"{shape.opening}\na, b = +a, +b\nfirst, c, d, flag = a, 0, b, a < b", "    ")
    body = "{block}\n{block}\n    yield {e}, a\n    yield b, d".format_map(Holes(random))
    return f"{HEADER}\n\ndef moves(state):\n{opening}\n{body}\n"
