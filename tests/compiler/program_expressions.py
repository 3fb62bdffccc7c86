"""The expressions of generated programs, by kind, separated by semicolons or new lines.

`$kind` is a hole for an expression, `$kind~` one that may use the integer `x`, and `@kind` a
variable. The forms on the first line of each kind end the recursion.

Nothing here can explode in a loop: one side of each product is `given` or `small`, and every
count, shift and exponent is `small`.
"""

EXPRESSIONS = {
    "given": "a; b",
    "literal": """0; 1; 2; 3; -1; -2; 5; 7; -8; 10; 1; 2; 3; 4
        64; 255; 256; 2**31; -2**31; 2**53; 2**63 - 1; -2**63; 2**64; 10**25; True; False""",
    "small": """0; 1; 2; 3; a % 4; b % 3; b & 3
        $int % 5; $int & 3; $bool; min(abs($int), 4)""",
    "offset": """0; 1; -1; 2; -2; a % 3; b % 5 - 2; clamp(a)
        $int % 7 - 3; -$small; clamp($int)""",
    "index": """0; -1; a % 2; b % 3 - 1; -(a & 1)
        $int % 2; $int % 3 - 2; $bool; $small; $offset""",
    "stride": "1; -1; 2; -2; 3; a % 3 - 1 or 2",
    "divisor": """2; 3; -3; 4; -4; 7; -1; b or 5; abs(a) + 1
        $int or 1; $int | 1; $int; 2**32; -2**64; 10**19""",
    "shift": """0; 1; 3; a % 8; 31; 32; 63; 64; b % 70
        $small; $int % 130; $offset + 2""",
    "int": """a; b; a; b; $literal
        $int + $int; $int - $int; $int * $given; $int * $literal; -$int; ~$int; +$int
        $int // $divisor; $int % $divisor; $int // $divisor; $int % $divisor
        $int & $int; $int | $int; $int ^ $int; $int << $shift; $int >> $shift
        $given ** $small; $offset ** $small; 2 ** $small; pow($int, $small, $divisor)
        abs($int); min($int, $int); max($int, $int, $int); divmod($int, $divisor)[$index]
        $int.bit_length(); $int.bit_count(); $int + $bool; $bool - $bool; int($bool)
        $int and $int; $int or $int; $maybe or $int; round($int, -1)
        int($float); round($float); math.floor($float); math.ceil($float); math.trunc($float)
        math.gcd($int, $int); math.lcm($small, $int); math.isqrt(abs($int))
        math.comb($small + 2, $small); math.factorial($small); math.prod(x % 5 for x in $ints)
        len($sized); sum($ints); sum($ints, $int); sum($members); sum($bool~ for x in $ints)
        min($ints, default=$int); max($members, default=$int); max($sequence)
        min($ints, key=$function, default=0); max($ints, key=$function, default=0)
        $sequence[$index]; $sequence[$index]; $sequence.count($int); [*$ints, a].index(a)
        $sequence.index($given); $grid[$index][$index]; @list.pop(); @deque.popleft()
        next(iter($ints), $int); next(($int~ for x in $ints if $bool~), -1); next(@iterator, 0)
        $dict.get($int, $int); $dict[$given]; @dict.pop($int, 0); @dict.setdefault($small, $int)
        PRIMES[$offset]; RAMP[$int % 99 - 49]; HEIGHTS[$index][$index]; PRICES.get($int, 0)
        SCORES.get($str, 5); EQUALS.get($anything, 0); Heading($int % 4); Span($int).high
        $str.find($str); $str.rfind($char); $str.count($str); $str.find($char, $offset)
        ord($char); int(str($int)); int($char, 36); bin($int).count('1'); $bytes[$index]
        $point.x; $point[$index]; $point.norm; $box.size; $box.weight(scale=$small)
        $colour.value; $tally.count; $tally.bump(); $function($int); $function($int)
        clamp($int, high=$int); clamp(*$pair); total(*$tuple, other=$int)
        digit_sum($int % 1000); fibonacci($int % 9); operator.sub(*$pair)
        functools.reduce(operator.xor, $ints, $int); bisect.bisect(sorted($ints), $int)
        operator.itemgetter(1)($pair); operator.attrgetter('y')($point); $counter[$int]
        $counter.total(); $bag[$index]""",
    "bool": """a < b; a % 2 == 0; b > 0; a == b; a != 1; True; False
        $int < $int; $int <= $int; $int == $int; $int != $int; $int >= $literal; $given > $literal
        $int < $int <= $int; $literal <= $given < $literal; $float < $float; $int == $float
        $int > $float; not $anything; bool($sized); not $sized; bool($int)
        $bool and $bool; $bool or $bool; $bool ^ $bool; $bool & $bool; $bool | $bool
        $int in $ints; $int not in $members; $int in $dict; $float in $tuple; $float in $members
        $int in range($offset, $small, $stride); $pair in WALLS; $pair in $cells; $point in WALLS
        $anything == $anything; $anything != $anything; $anything in ($anything, $anything)
        $anything in EQUALS; isinstance($anything, int); isinstance($anything, (str, tuple))
        type($anything) is int; $maybe is None; $maybe == $int; $colour is $colour
        $tuple < $tuple; $tuple == $tuple; $list >= $list; $list == $list; $sequence == $sequence
        $list is $list; $pair < $point; $point == $pair; $box == $box; $box < $box
        $tally == $tally; $tally is $tally; $grid == $grid; $dict == $dict; $complex == $complex
        $members <= $members; $members > $members; $members == $members
        $members.isdisjoint($ints); $members.issubset($ints); $members.issuperset($ints)
        any($bool~ for x in $ints); all($bool~ for x in $members); any($ints); all($ints)
        $str < $str; $str == $str; $str in $str; $char in 'ab'; $char <= $char
        $str.startswith($str); $str.endswith(($char, 'ab')); $str.isdigit(); $str.isupper()
        $str.islower(); $str.isalpha(); $bytes < $bytes; math.isclose($float, $float)
        Residue($int) == Residue($int); Residue($int) in [Residue(a), Residue(1)]
        $counter == $counter; $bag == $bag; $tally in $tallies; $list in $grid; $int in $bytes
        not Residue($int); Residue($int) in {Residue(b)}""",
    "float": """0.5; -1.5; 0.1; 2.0; a / 2; b * 0.1; float(a)
        $float + $float; $float - $int; $float * $float; $int * $float; -$float; abs($float)
        $int / $divisor; $float / $divisor; $float // $divisor; $float % $divisor; $int % 2.5
        $float // 0.1; $float % -0.3; $float ** 2; abs($float) ** 0.5; 2.0 ** $offset
        float($int); min($float, $float); max($float, $float); round($float, 1); 1e308; -0.0
        math.sqrt(abs($int)); math.hypot($float, $int); math.copysign(1, $float); math.inf
        math.dist($pair, $pair); sum((x / 10 for x in $ints), 0.0); math.fabs($int)
        math.log2(abs($int) + 1); $complex.real; $complex.imag; abs($complex)""",
    "complex": """1j; complex(a, b); 1 - 1j
        $complex + $complex; $complex - $int; $complex * 1j; $complex * $complex; -$complex
        $complex.conjugate(); complex($int, $float); 1j ** $small; $complex / 2; $int * 1j""",
    "maybe": """None; a; PRICES.get(b)
        $int; $dict.get($int); first_above($ints, $int); max($ints, default=None)""",
    "anything": """a; None; 'a'; 1.0; True; (1, 2)
        $int; $bool; $float; $maybe; $str; $tuple; $pair; $point; $colour; $complex; $frozenset
        $anything or $anything; $anything and $anything; min($int, $float); 2 ** $offset""",
    "char": """'a'; 'b'; 'ab1'[a % 3]; 'aB'[b & 1]
        $str[$index]; chr(97 + $small); MAZE[$index][$offset]; $char.upper(); str($small + 0)""",
    "str": """'ab'; ''; 'a.b'; 'abab'[: a % 5]; MAZE[b % 3]
        (lambda s, i: s[:i] + 'b' + s[i + 2 :])($str, $small)
        $char; $str + $str; $str * $small; $str[$offset:]; $str[:$offset]; $str[::$stride]
        $str[$int:$int]; $str.upper(); $str.lower(); $str.swapcase(); $str.replace($char, $char)
        $str.replace($str, $char, $small); $str.strip(); $str.lstrip($str); $str.rstrip($char)
        $char.join($strs); ''.join(sorted($str)); ''.join(reversed($str)); $strs[$index]
        str($int); str($anything); f'{$int}:{$str}'; f'{$int:03d}'; f'{$anything}'; bin($int)
        '%d%s' % ($int, $char); '{}-{}'.format($int, $str); $str.zfill(4); $str.ljust(3, $char)
        $str.removeprefix($str); $str.removesuffix($str); $str.partition($char)[$index]
        $colour.name; max($str, $str); $str or $str; $bytes.decode(); 'é' + $str""",
    "strs": """MAZE; ['a', 'b' * (a % 3)]
        list($str); $str.split($char); $str.split(); [$str~ for x in $ints]; sorted($strs)
        [c for c in $str if c != $char]; ($str, $str); sorted($strs, key=len)""",
    "bytes": """b'ab'; bytes([a % 128, 46])
        $bytes + $bytes; $bytes[$offset:]; $bytes[::-1]; bytes(x % 128 for x in $ints)
        $str.encode(); $bytes.replace(b'a', b'..'); bytes($small); bytes(bytearray($bytes))""",
    "pair": """(a, b); (b, 1); (0, -1)
        ($int, $int); divmod($int, $divisor); $pair[::-1]; max($pair, $pair); tuple($point)
        min($pairs, default=(0, 0)); tuple(p + q for p, q in zip($pair, $pair))""",
    "tuple": """(a, b, 2); (1, a, b, a); PRIMES; (a, b, 0)[: a % 3 + 1]
        (); ($int,); ($int, $int, $int); $pair; tuple($ints); tuple($ints); $tuple + $tuple
        $tuple * $offset; (*$ints, $int); $tuple[$offset:]; $tuple[:$offset]; $tuple[::-1]
        $tuple[$int:$int]; $tuple[$offset:$offset:$stride]; $tuple[$maybe:$maybe]; $box.items
        $tuple[:$small] + ($int,) + $tuple[$small:]; $tuple or $tuple; min($tuple, $tuple)
        (lambda r, i: r[:i] + (7,) + r[i + 1 :])($tuple, $offset)
        (lambda r, i, j: r[:i] + r[i + 1 : j][::-1] + r[j:])($tuple, $small, $small)
        max(subsets($tuple[:3]), key=sum); $point + $pair""",
    "list": """[a, b, 1]; [0] * 3; [b, 2, a, -1]; list(range(a % 3 + 2))
        []; [$int, $int]; list($ints); sorted($ints); sorted($members); [*$ints, $int]
        sorted($ints, key=$function); sorted($ints, key=$function, reverse=$bool)
        [$int~ for x in $ints]; [$int~ for x in $ints if $bool~]; [p - q for p, q in $pairs]
        [$int~ for row in $grid for x in row]; $list + $list; $list * $small; $list.copy()
        $list[:]; $list[$offset:$offset]; $list[::$stride]; $grid[$index]; $list or $list
        swap_ends($list); sum($grid, []); max($grid); copy.copy($list); list($members)
        heapq.nsmallest(2, $ints); $bag.items; $groups[$small]; $groups.get($int, $list)
        $groups.setdefault($small, $list); ($list, $list)[$index]""",
    "grid": """[[a, b], [1, 2]]; [[0] * 3] * 2; [[b] * 2 for _ in range(3)]
        [$list, $list]; [$list] * 2; [@list, @list]; [$list~ for x in range(2)]; $grid[::-1]
        $grid.copy(); copy.deepcopy($grid); [row[:] for row in $grid]; sorted($grid)
        [list(row) for row in zip(*$grid)]; $grid + [$list]; list(map(list, $pairs))""",
    "deque": """deque([a, b, 3])
        deque($ints); deque($ints, maxlen=3); $deque.copy()""",
    "set": """{a, b}; set(); {1, 8, a % 9}
        set($ints); {$int, $int}; {$int~ for x in $members}; {x for x in $ints if $bool~}
        $set | $members; $set & $members; $set - $members; $set ^ $members; $set.copy()
        $set.union($ints); {*$ints}; $dict.keys() & $set""",
    "frozenset": """ODD; frozenset({a, 2}); frozenset()
        frozenset($ints); frozenset($members); $frozenset | $members; $frozenset & $members
        $frozenset - {$int}; $frozenset ^ {$small}; $frozenset.difference($ints)
        $frozenset.intersection($ints); $frozenset.symmetric_difference($ints)
        divisors($int % 13)""",
    "cells": """frozenset({(a, b)}); frozenset({(0, 1), (b % 3, 2)})
        frozenset($pairs); $cells | {$pair}; $cells - {$pair}; $cells & WALLS; $cells ^ $cells
        frozenset((q, p + 1) for p, q in $cells)""",
    "dict": """{a: 1, b: 2}; {0: a, 1: b, a: 5}; {}
        dict($pairs); {x: $int~ for x in $ints}; {$int~: x for x in $ints}; $dict.copy()
        $dict | $dict; {**$dict, $int: $int}; dict.fromkeys($ints, $int); dict($counter)
        defaultdict(int, $dict); dict(PRICES)""",
    "point": """Point(a, b); Point(b)
        Point(y=$int, x=$int); Point(*$pair); $point._replace(y=$int); Point._make($pair)""",
    "box": """Box(a); Box(b, (a, 1))
        Box($int, $tuple); dataclasses.replace($box, size=$int); $box + $box; max($box, $box)""",
    "tally": """Tally(a); Tally(0, b)
        Tally($int, step=$int); copy.copy($tally); $tallies[$index]; $bag.tally
        max($tally, $tally, key=lambda t: t.count); ($tally, $tally)[$index]""",
    "tallies": """[Tally(a), Tally(b)]; [Tally(a)] * 2
        [$tally, $tally]; [$tally~ for x in $ints]; $tallies[::-1]; copy.deepcopy($tallies)
        sorted($tallies, key=lambda t: t.count); $tallies + [$tally]""",
    "bag": """Bag([a, b], Tally(0))
        Bag($list, $tally); $bag.add($int); copy.copy($bag); copy.deepcopy($bag)
        dataclasses.replace($bag, items=$list)""",
    "counter": """Counter([a, b, 1]); Counter()
        Counter($ints); Counter($dict); $counter.copy(); $counter + $counter; +$counter
        $counter | $counter; $counter & $counter
        $counter - $counter; $counter & $counter; $counter | $counter""",
    "groups": """{0: [a], 1: [b, 2]}; defaultdict(list); dict.fromkeys((0, 1), [a])
        {0: $list, 1: $list}; {x: $list~ for x in range(2)}; $groups.copy(); dict(enumerate($grid))
        copy.deepcopy($groups)""",
    "colour": """Colour.RED; Colour(a % 3)
        $colour.following(); list(Colour)[$index]; Colour[$colour.name]""",
    "function": """abs; clamp; operator.neg; lambda x: x % 3; adder(b)
        lambda x: $int~; lambda x: $int~; lambda x, k=$int: x - k; adder($int)
        functools.partial(clamp, high=$int); functools.partial(operator.sub, $int)
        [lambda x: x + k for k in range(3)][$index]""",
    "sequence": """$tuple; $list
        $tuple; $list; $tuple; $list; $deque""",
    "members": "$set; $frozenset",
    "sized": "$sequence; $members; $dict; $str; $grid; $cells; $bytes; $bag; $counter",
    "iterator": """iter((a, b, 1))
        iter($ints); ($int~ for x in $ints); map($function, $ints); until($ints, $int)""",
    "ints": """$sequence; $sequence; range(a % 4); range(3)
        $sequence; $sequence; range($offset, $small); range($offset, $offset, $stride)
        reversed($sequence); reversed(range($small)); sorted($members); $members; $iterator
        ($int~ for x in $ints if $bool~); filter($function, $ints); filter(None, $ints)
        map(max, $ints, $ints); $dict; $dict.values(); $point; $bytes; EDGES[$int % 7]
        @generator($int); @generator($int); until($ints, $int); map(sum, $pairs)
        itertools.chain($ints, $ints); itertools.chain.from_iterable($grid)
        itertools.accumulate($ints); itertools.islice($ints, $small); map(ord, $str)
        itertools.islice(itertools.count($int), 3); itertools.repeat($int, $small)
        itertools.takewhile($function, $ints); itertools.dropwhile($function, $ints)
        itertools.starmap(operator.sub, $pairs); itertools.compress($ints, $ints)
        reversed($dict); $counter; $groups; (t.bump() for t in $tallies)
        (len(list(run)) for _, run in itertools.groupby($ints))""",
    "pairs": """[(a, 1), (2, b)]; ((0, 1), (1, 0), (a, b))
        enumerate($ints); enumerate($ints, $int); zip($ints, $ints); $dict.items(); $cells
        zip($ints, $ints, strict=True); sorted($cells); sorted($pairs); itertools.pairwise($ints)
        itertools.product(range(2), $tuple[:3]); itertools.product($list[:2], repeat=2)
        itertools.combinations($list[:6], 2); itertools.permutations($tuple[:3], 2)
        itertools.combinations_with_replacement($list[:3], 2); $counter.most_common(2)
        itertools.zip_longest($ints, $ints, fillvalue=0); ((x, $int~) for x in $ints)""",
}
