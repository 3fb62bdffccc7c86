"""What the compiler knows at the point being emitted, and how that point escapes."""

import ast
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, NoReturn, cast

from .ir import Block, ir
from .obstacles import Obstacle, Restart, Unreachable, Unsupported

if TYPE_CHECKING:
    from .flow import Label
    from .order import UnorderedLoop
    from .shapes.base import Value
    from .shapes.integer import Facts, Int
    from .splicing import Stretch
    from .syntax.frames import Frame

type Variables = dict[Any, Value]

UNROLL_ALL = "short loops must be unrolled"


class Context:
    def begin(self, checked: bool) -> None:
        self.checked = checked
        self.needs: set[Hashable] = set()  # guesses that proved wrong
        self.paths: dict[Hashable, object] = {}  # a name for each chain of calls
        self.begin_afresh()

    def begin_afresh(self) -> None:
        """What is set here lasts over the passes that make shapes stable."""
        self.memo: dict[Hashable, Any] = {}
        self.tables: list[object] = []  # memory that the machine code points into
        self.begin_pass()

    def begin_pass(self) -> None:
        ir.reset()
        self.variables: Variables = {}  # locals by (frame, name), mutable objects by reference
        self.frame: Frame | None = None
        self.passes: object = object()
        self.stable = True
        self.widest_integer = 64
        self.widest_row = 0  # the bits of a packed sequence in the state
        self.has_rolled = False
        self.turns = 1  # how often, at most, the enclosing loops can run this point
        self.handlers: list[tuple[type | tuple[type, ...], Label]] = []  # innermost first
        self.on_miss: Label | None = None
        self.unordered: list[UnorderedLoop] = []
        self.obstacles: list[Obstacle] = []
        self.results: dict[Hashable, int] = {}
        self.returns: list[Block] = []
        self.refusals: list[tuple[Block, int]] = []
        self.facts: dict[str, list[tuple[int, int, int]]] = {}  # register: block, lo, hi
        self.sums: dict[str, tuple[Int, int]] = {}
        self.removals: list[Hashable] = []  # the dicts that have had keys taken out
        self.stretches: dict[str, Stretch] = {}  # by the register of a sequence's length
        self.origins: dict[str, tuple[Int, int, int]] = {}

    @property
    def site(self) -> Hashable:
        """Names the expression being compiled, with the calls that led to it, in every pass."""
        return (self.frame.path, self.frame.node) if self.frame else None

    def remember[T](self, key: Hashable, make: Callable[[], T], keep: object = None) -> T:
        """Compute once. `keep` holds on to any object whose id is part of the key."""
        if key not in self.memo:
            self.memo[key] = make(), keep
        found: T = self.memo[key][0]
        return found

    def retry_unrolled(self) -> None:
        """Before refusing: a loop kept for its size may be what hid a length or an identity."""
        if UNROLL_ALL not in self.needs and self.has_rolled and self.checked:
            self.restart_with(UNROLL_ALL)

    def learn(self, facts: Facts, block: Block) -> None:
        """Note intervals that hold throughout a block and all that it dominates."""
        for reg, lo, hi in facts:
            if reg.startswith("%"):
                self.facts.setdefault(reg, []).append((block.number, lo, hi))

    def restart_with(self, *needs: Hashable) -> NoReturn:
        self.needs.update(needs)
        raise Restart

    def locate(self, reason: str, advice: str, permanent: bool) -> Obstacle:
        frame = self.frame
        while frame and frame.caller and frame.routine.in_prelude:
            frame = frame.caller
        if frame is None:
            return Obstacle(reason, advice, permanent)
        node, source = cast("ast.expr", frame.node), frame.routine.source
        line = source.lines[node.lineno - 1]
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        columns = node.col_offset, end or len(line.rstrip().encode())
        name = frame.routine.name
        return Obstacle(reason, advice, permanent, source.name, name, node.lineno, line, columns)

    def result_for(self, obstacle: Obstacle) -> int:
        ir.escapes += 1
        key = obstacle.reason, obstacle.filename, obstacle.line
        if key not in self.results:
            self.obstacles.append(obstacle)
            self.results[key] = -len(self.obstacles)
        return self.results[key]

    def pin(self, error: Unsupported) -> Obstacle:
        """Attach the current source position, unless an inner frame already has."""
        if error.obstacle is None:
            advice = error.advice or "Rewrite it with simpler Python (see docs/compiling.md)"
            error.obstacle = self.locate(error.reason, advice, permanent=True)
        return error.obstacle

    def refuse(self, error: Unsupported) -> None:
        result = self.result_for(self.pin(error))
        if ir.block.end is None:
            ir.block.end = f"ret i64 {result}"
        self.refusals.append((ir.new_block(), result))

    def refused_since(self, block: Block) -> bool:
        return any(at.live and at.number > block.number for at, _ in self.refusals)


context = Context()


def handler_for(raises: type | None) -> Label | None:
    catchers = (label for kinds, label in context.handlers if raises and issubclass(raises, kinds))
    return next(catchers, None)


def in_users_terms(raises: type | None) -> type | None:
    """An operation that fails inside the prelude says nothing of what the real builtin raises."""
    return None if context.frame and context.frame.routine.in_prelude else raises


def guard(condition: Int, reason: str, raises: type | None = None) -> None:
    """Escape unless the condition holds. Name what Python `raises` only where that is certain."""
    raises = in_users_terms(raises)
    if condition.hi == 0:
        fail(reason, raises)
    if condition.lo == 0 and (handler := handler_for(raises)):
        handler.jump_unless(condition)
    elif condition.lo == 0:
        ir.exit_unless(condition.at(1), context.result_for(context.locate(reason, "", False)))
        context.learn(condition.implies[True], ir.block)


def fail(reason: str, raises: type | None = None) -> NoReturn:
    """Escape, so that Python can raise the real exception or do the real thing."""
    if handler := handler_for(raises):
        handler.jump()
    ir.block.end = f"ret i64 {context.result_for(context.locate(reason, '', False))}"
    raise Unreachable
