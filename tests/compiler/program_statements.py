"""The statements of generated programs, with holes as in program_expressions.

`$block` stands for statements, `$loop` for the body of a loop, and `$emit` for a yield. `NEW` is a
fresh name. Whatever grows a container checks its size first, so a loop over it always ends.
"""

SIMPLE = """
    @int += $int; @int -= $int; @int *= $given; @int //= $divisor; @int %= $divisor
    @int ^= $int; @int |= 1 << $shift; @int &= $int; @int >>= $small; @float += $float
    @int, NEW = $pair; NEW, *@list = $tuple[:6]; *NEW, @int = $ints; @int = NEW = $int
    @list[$index] = $int; @list[$index] = $int; @list[$index] += $int; @list[$offset] = $int
    @list[0], @list[$index] = @list[$index], @list[0]; @int, @list[@int % 2] = $pair
    @list.pop($index); @list.reverse(); @list.sort(); @list.sort(key=$function, reverse=$bool)
    @list.remove($given); @list.clear(); del @list[$index]; del @list[$offset:$offset]
    @list[::2] = @list[::2][::-1]; heapq.heapify(@list); @int = heapq.heappop(@list)
    @grid[$index][$index] = $int; @grid[$index][$index] -= $int; @grid[$index] = @list
    @grid[$index].reverse(); @grid[0], @grid[-1] = @grid[-1], @grid[0]; @grid.sort()
    @set.discard($int); @set.remove($given); @set -= $members; @set &= $members
    @int = @set.pop(); @set.difference_update($ints); @set.clear()
    @dict[$given] += 1; del @dict[$given]; @int, NEW = @dict.popitem(); @dict.clear()
    @deque.rotate($offset); @int = @deque.pop(); @deque.reverse(); @deque[$index] = $int
    @tally.count = $int; @tally.step += $int; @tally.bump(); $function($int)
    $tally.bump(); $tallies[$index].count += $int; @tallies[$index] = $tally; $list.reverse()
    @bag.add($int); @bag.items = $list; @bag.tally = $tally; $list[$index] = $int
    @counter[$small] += $offset; del @counter[$int]; @counter.subtract($tuple[:2])
    @groups[$small] = $list; @groups[$index & 1][$index] = $int; @groups.pop($small, None)
    assert $bool or $bool or a != 1, f'bad {a}'
"""

GROWING = """
    @list.append($int); @list.append($int); @list.insert($offset, $int); @list.extend($sequence)
    @list += $tuple; @list *= 2; @list[$offset:$offset] = $sequence; heapq.heappush(@list, $int)
    bisect.insort(@list, $int); @grid.append(@list); @set.add($int); @set.add($int)
    @set.update($sequence); @set |= $members; @set ^= $members; @frozenset |= {$int}
    @dict[$int] = $int; @dict[$small] = @dict.get($small, 0) + 1; @dict.update($dict)
    @deque.append($int); @deque.appendleft($int); @deque.extendleft($tuple)
    @tallies.append($tally); @counter.update($tuple); @strs = [*@strs, $char]
    @tuple += ($int,); @str += $char
"""

COMPOUND = """
if $bool:
    $block

if $bool:
    $block
else:
    $block

if $anything:
    $block
elif $sized:
    $block

if (x := $int) > $int:
    $block~

if (x := $maybe) is not None:
    $block~

if $bool:
    x = $int
if $bool:
    $block~

if a == $literal:
    raise ValueError(a)

for x in $ints:
    $loop~

for x in $sequence:
    $loop~

for x in $members:
    $loop~

for x in $ints:
    $loop~
else:
    $block

for x, @int in $pairs:
    $loop~

for @list in $grid:
    $loop

for NEW in $grid:
    if len(NEW) < 8:
        NEW.append($int)

for @tally in $tallies:
    $loop

for x, @list in $groups.items():
    $loop~

for x in @set:
    $loop~

for x in @list:
    $loop~

for x in @dict:
    $loop~

for x, @str in enumerate($str):
    $loop~

NEW = 0
while NEW < 4 and $bool:
    NEW += 1
    $loop
else:
    $block

NEW = $small
while True:
    NEW -= 1
    if NEW < 0:
        break
    $loop

NEW = list($ints)
while NEW:
    x = NEW.pop()
    $loop~

try:
    $block
except (IndexError, KeyError):
    $block

try:
    @int = $int // $int + $sequence[$offset]
except ArithmeticError:
    $block
except LookupError:
    pass
else:
    $block

try:
    $block
finally:
    @int += 1

try:
    if $bool:
        raise ValueError
    $block
except Exception:
    $block

match $int:
    case 0 | 1:
        $block
    case x if $bool~:
        $block~

match $sequence:
    case []:
        $block
    case [x] | [0, x]:
        $block~
    case [x, *_, NEW]:
        $block~

match $anything:
    case None | True:
        $block
    case 1 | 'a' | Colour.RED:
        $block
    case int(x) | (x, 1):
        $block~

match $point:
    case Point(0, x) | Point(x=x, y=1):
        $block~
    case _:
        $block

match $box, $colour:
    case Box(x, (_, *@list)), Colour.RED | Colour.BLUE:
        $block~

match $dict:
    case {0: x}:
        $block~
"""
