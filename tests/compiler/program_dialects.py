"""Small grammars, each dense in what one analysis must get right: intervals, sharing, set order.

A form has holes such as `{e}` (an integer), `{t}` (a test) and `{s}` (a simple statement), which
are filled from the dialect's table of that letter.
"""

import re
from textwrap import indent
from typing import NamedTuple

from program_generator import HEADER, forms

HOLE = re.compile(r"\{([a-z]+)\}")


class Dialect(NamedTuple):
    opening: str
    holes: dict
    compounds: list
    closing: str
    nesting: int = 3


COMMON = {
    "v": "a; b; c; d",
    "k": "-3; -2; -1; 0; 0; 1; 1; 2; 3; 4; 7; 8",
    "o": "<; <=; >; >=; ==; !=",
    "t": "{v} {o} {k}; {v} {o} {e}; {v} % 2 == 0",
}
BRANCHES = ["if {t}:\n{block}", "if {t}:\n{block}\nelse:\n{block}"]
LOOPS = [
    "for {v} in range({e} % 5):\n{loop}",
    "for {v} in ({e}, {k}):\n{loop}",
    "{fuel} = 4\nwhile {t} and {fuel}:\n    {fuel} -= 1\n{loop}\nelse:\n{block}",
    "try:\n{block}\n    {v} = PRIMES[{v}] // {v}\nexcept (IndexError, ZeroDivisionError):\n{block}",
]

INTERVALS = Dialect(
    "first, flag = a, a < b",
    {
        "k": f"""{COMMON["k"]}; {COMMON["k"]}
            127; 128; -128; 255; 256; 2**31; -2**31; 2**32; 2**62; 2**63 - 1; -2**63; 2**64""",
        "e": """{e} + {e}; {e} - {e}; {v} + 1; {v} - 1; {e} * {k}; {e} * first; -{e}; ~{e}
            {e} // ({e} or 2); {e} % ({e} or -3); {e} // ({k} or 5); {e} % ({k} or 5); {e} & {e}
            {e} | {e}; {e} ^ {e}; {e} >> {e} % 70; {e} << {e} % 5; {e} >> 1; 1 << {e} % 66
            min({e}, {e}); max({e}, {e}); {e} if {t} else {e}; {e} and {e}; {e} or {e}; int({t})
            {e}.bit_length(); {e}.bit_count(); ({e} % 9 - 4) ** 2; PRIMES[{e} % 14 - 7]; abs({e})
            PRICES.get({e}, {k}); (a, b, c)[{e} % 3]; clamp({e}); len(range({e} % 7, {e} % 9))
            len(PRIMES[{e}:{e}]); sum(PRIMES[:{e}])""",
        "t": """{v} {o} {k}; {v} {o} {k}; {k} {o} {v}; {v} {o} {v}; {v} {o} {e}; {e} {o} {e}
            {k} {o} {v} {o} {k}; {v} {o} {v} {o} {e}; not {t}; not {v}; {t} and {t}; {t} or {t}
            bool({v}); {v} in range({k}, {k}); {v} in ({k}, {v}); {v} not in ODD; {t} == {t}
            {v} {o} ({v} := {e}); {v} {o} {k} + 0.5; {t} if {t} else {t}; flag; not flag""",
        "s": "{v} = {e}; {v} += {e}; {v} -= 1; {v}, {v} = {v}, {e}; flag = {t}; yield {e}, c",
    },
    [
        *BRANCHES,
        *LOOPS,
        "if {t}:\n{block}\n    return",
        "for {v} in range({e} % 5, {e} % 7 - 3, -1):\n{loop}\nelse:\n{block}",
    ],
    "yield {e}, a\nyield b, d",
)

SHARING = Dialect(
    """\
row = (a, b, 1)
p, q, r = list(row), [b, 2, a], [0] * 3
grid = [[a, 0, 1], [2, b, 3]]
def poke(items, n):
    items[n % 3] = n
    return items
def watch():
    yield p[0]
    yield p[-1] + q[0]""",
    {
        "n": "p; q; r",
        "i": "0; 1; -1; 2; {v} % 3; {v} % 3 - 3",
        "e": """{l}[{i}]; {l}[{i}]; sum({l}); {v} + 1; row[{i}]; max({l}); {l}.count({v})
            int({l} is {l}); int({l} == {l}); sum(watch()); {l}.index(min({n}))""",
        "l": """{n}; {n}; {n}; {n}; {n}; {n}[:]; {n}.copy(); list(row); [*{n}]; {n}[::-1]
            sorted({n}); grid[{v} % 2]; grid[0]; poke({l}, {v}); swap_ends({l}); [{e}, {v}, {k}]
            {l} if {t} else {l}; ({l}, {l})[{v} % 2]; max({l}, {l}); {l} or {l}
            {n}[1:] + {n}[:1]; [x + 1 for x in {n}]; (lambda: {n})(); dict(k={l})['k']""",
        "s": """{n} = {l}; {n} = {l}; {n} = {n} = {l}; {n}, {n} = {l}, {l}; {v} = {e}
            {n}[{i}] = {e}; {n}[{i}] += {e}; {l}[{i}] = {e}; {l}.reverse(); {n}.sort()
            {n}[{i}], {n}[{i}] = {e}, {e}; {n}[:] = {l}; {n}[:2] = {l}[1:3]; row = tuple({l})
            p.append(p.pop(0)); q.insert({i}, q.pop()); {n} += (); poke({l}, {e})
            grid[{v} % 2] = {l}; grid = [{l}, {l}]; grid = [{l}] * 2; grid = grid[::-1]
            grid = [items[:] for items in grid]; {v}, {v}, *_ = {l}; *{n}, = {l}
            {n}[:] = [{e}, {k}, {v}]; {n}[:] = ({l} + {l})[: {v} % 3 + 3]; del {n}[3:]
            yield tuple({l}); yield tuple({n}); yield tuple(sorted({n}))""",
    },
    [
        *BRANCHES,
        *LOOPS,
        "for {v} in {l}:\n{loop}",
        "for {n} in grid:\n{loop}",
        "for {n} in ({l}, {l}):\n{loop}",
        "for {v} in watch():\n{loop}",
        "for {v}, {v} in zip({l}, reversed({l})):\n{loop}",
    ],
    "yield from map(tuple, (p, q, r, row, *grid))\nyield c, d, 0",
)

SHARED_SETS = Dialect(
    """\
p, q, r = {a, b}, set(), {n << 20 for n in range(a % 3)}
pair = ({1}, {b % 3})
def poke(members, n):
    members.add(n)
    return members""",
    {
        "n": "p; q; r",
        "e": "sum({l}); len({l}); {v} % 3; {v} % 9 << 20; int({k} in {l}); int({l} <= {l})",
        "l": """{n}; {n}; {n}; {n}; {n}; {n}.copy(); set(); set([{e}]); set(range({v} % 3))
            pair[{v} % 2]; pair[0]; poke({l}, {e}); {l} if {t} else {l}; ({l}, {l})[{v} % 2]
            {l} or {l}; {l} | {l}; {l} - {l}; {l} & ODD; [{l}, {l}][{v} % 2]; dict(k={l})['k']
            copy.deepcopy([{l}, {l}])[1]""",
        "s": """{n} = {l}; {n} = {l}; {n} = {n} = {l}; {n}, {n} = {l}, {l}; {v} = {e}
            {l}.add({e}); {n}.add({k}); {l}.discard({e}); {n} |= {l}; {n} ^= {l}; {n} -= {l}
            {n} &= {l}; {l}.clear(); {n}.update(range({v} % 3)); pair = ({l}, {l})
            yield sum({l}), len({l})""",
    },
    [*BRANCHES, *LOOPS, "for {n} in pair:\n{loop}", "for {v} in sorted({l})[:3]:\n{loop}"],
    "yield from ((sum(members), len(members)) for members in (p, q, r, *pair))\nyield c, d",
    nesting=2,
)

SHARED_DICTS = Dialect(
    """\
p, q, r = {0: a, 1: b}, {}, dict.fromkeys(range(a % 3), 1)
pair = ({1: 1}, {b % 3: 2})
def poke(table, n):
    table[n % 3] = n
    return table""",
    {
        "n": "p; q; r",
        "i": "0; 1; 2; {v} % 3",
        "e": "sum({l}.values()); len({l}); {l}.get({i}, 7); int({i} in {l}); int({l} == {l})",
        "l": """{n}; {n}; {n}; {n}; {n}; {n}.copy(); dict(); dict([({i}, {e})]); pair[{v} % 2]
            pair[0]; poke({l}, {e}); {l} if {t} else {l}; ({l}, {l})[{v} % 2]; {l} or {l}
            {l} | {l}; [{l}, {l}][{v} % 2]; copy.deepcopy([{l}, {l}])[1]""",
        "s": """{n} = {l}; {n} = {l}; {n} = {n} = {l}; {n}, {n} = {l}, {l}; {v} = {e}
            {l}[{i}] = {e}; {n}[{i}] = {k}; {l}.pop({i}, 0); {n} |= {l}; {l}.clear()
            {l}.setdefault({i}, {e}); {n}.update({l}); pair = ({l}, {l})
            yield tuple({l}.items())""",
    },
    [*BRANCHES, *LOOPS, "for {n} in pair:\n{loop}", "for {v} in {l}:\n{loop}"],
    "yield from (tuple(table.items()) for table in (p, q, r, *pair))\nyield ((c, d),)",
    nesting=2,
)

SET_ORDER = Dialect(
    """\
members, seen, items, table = {a % 17, b % 17, 8, 0}, set(), [], defaultdict(int)
slots, x, flag = [0, 0], 0, False""",
    {
        "m": """members; members; members; frozenset(members); list(members); [*members, 3]
            seen.copy(); (y % 3 for y in members); members - seen; items[:6]; list(table)""",
        "e": """x; x; x; x % 2; x % 3; x + {v}; x * {k}; {v}; len(seen); len(items); slots[x % 2]
            table.get(x % 2, 0); sum({m}); max({m}, default=0); next(iter({m}), 0); int(flag)""",
        "t": """x {o} {k}; x {o} {k}; x % 2; x {o} {v}; {e} {o} {e}; {e} in seen; flag
            x % 2 in table; any(y > {e} for y in {m})""",
        "s": """c += {e}; c += {e}; c -= {e}; c |= {e}; c ^= {e}; c &= {e}; c *= x; d += {e}
            c = max(c, {e}); d = min({e}, d); c = c + {e}; c = {e} - c; c = {e}; c //= 2
            flag = True; flag = {t}; flag = flag or {t}; flag = not flag; seen.add({e} % 5)
            seen.discard({e}); seen ^= set([{e} % 5]); seen |= set([x]); seen -= set([{e}])
            items.append({e}); items += [x]; items = [x, *items]; items.sort(); items.insert(0, x)
            table[x] = {e}; table[x % 2] = {e}; table[x % 2] += {e}; table.setdefault(x % 2, {e})
            table.pop(x % 2, 0); slots[x % 2] = {e}; slots[x % 2] += {e}; slots.reverse()
            yield {e}; yield {e}; yield x""",
    },
    [
        *BRANCHES,
        "for x in {m}:\n{loop}",
        *["for x in {m}:\n    {s}\n    {s}", "for x in {m}:\n    if {t}:\n        {s}"] * 4,
        "for x in {m}:\n{loop}\nelse:\n{block}",
        "for d, x in enumerate({m}):\n{loop}",
        "for d, x in itertools.combinations(members, 2):\n{loop}",
        "if {t}:\n    return",
    ],
    "yield from (c, sum(seen), sum(items), sum(table.values()), slots[0], int(flag))",
    nesting=2,  # larger programs nearly all depend on the order, and so escape
)

DIALECTS = [INTERVALS, SHARING, SHARED_SETS, SHARED_DICTS, SET_ORDER]
JUMPS = ["if {t}:\n    break", "if {t}:\n    continue"]
BARE = {"v", "n", "o", "s"}  # holes that cannot be put in brackets


def write_dialect(random, shape, dialect):
    """The source of a module whose generator `moves` takes states of this shape."""
    table = {hole: forms(text) for hole, text in (COMMON | dialect.holes).items()}

    def fill(form, depth, nesting=0, in_loop=False):
        def hole(match):
            name = match[1]
            if name == "fuel":
                return f"fuel{nesting}"
            if name in ("block", "loop"):
                looping = in_loop or name == "loop"
                return indent(block(nesting + 1, looping), "    ")
            options = table[name]
            if name == "e" and (depth <= 0 or random.random() < 0.3):
                options = ["{v}", "{v}", "{k}"]
            elif depth <= 0:
                options = [option for option in options if not re.search(r"\{[elt]\}", option)]
            text = fill(random.choice(options), depth - 1)
            return text if name in BARE else f"({text})"

        return HOLE.sub(hole, form)

    def block(nesting, in_loop):
        options = ["{s}"] * 12 + JUMPS * in_loop + dialect.compounds * (nesting < dialect.nesting)
        chosen = random.choices(options, k=random.randint(1, 2))
        return "\n".join(fill(form, 3 if form == "{s}" else 2, nesting, in_loop) for form in chosen)

    parts = [shape.opening, "a, b, c, d = +a, +b, 0, +b", dialect.opening]
    parts += [block(2, False), fill(random.choice(dialect.compounds), 2)]
    parts += [block(2, False), fill(dialect.closing, 2)]
    return f"{HEADER}\n\ndef moves(state):\n" + indent("\n".join(parts), "    ") + "\n"
