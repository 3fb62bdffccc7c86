"""LLVM text, built a block at a time, with rollback and common subexpressions."""

from collections.abc import Sequence

from .obstacles import Forbidden

ARENA_BYTES = 4 << 20  # on the stack, which is 8 MiB or more in every thread
SCRATCH_BYTES = 4096
LOOP_FUEL = 1 << 24
UNROLL_BUDGET = 500  # instructions that one unrolled loop may cost
MOST_BLOCKS = 40_000  # in one pass, counting those taken back: ten times a large function's
SHARED = "ptr %fuel, ptr %used, i64 %arena, i64 %scratch"  # what subroutines are handed


class Block:
    __slots__ = ("dominators", "end", "function", "label", "lines", "live", "number")

    def __init__(self, number: int, dominators: int, function: str) -> None:
        self.function = function
        self.number = number
        self.label = f"%b{number}"
        self.dominators = dominators | 1 << number
        self.lines: list[str] = []
        self.end: str | None = None
        self.live = True


class Builder:
    """Every compilation writes through the one instance, `ir`, under the lock in `jit`."""

    def reset(self) -> None:
        self.blocks: list[Block] = []
        self.size = 0
        self.escapes = 0
        self.registers = 0
        self.declarations: set[str] = set()
        self.uses_arena = False
        self.exits: set[int] = set()
        self.blocks_made = 0
        self.computed: dict[str, tuple[str, int]] = {}
        self.block = self.new_block()

    def new_block(self, *sources: Block, function: str = "@entry") -> Block:
        dominators = -1 if sources else 0
        for source in sources:
            dominators &= source.dominators
        self.blocks_made += 1
        if self.blocks_made > MOST_BLOCKS:
            raise Forbidden("This is too much code to compile.")
        block = Block(self.blocks_made, dominators, sources[0].function if sources else function)
        self.blocks.append(block)
        return block

    def register(self) -> str:
        self.registers += 1
        return f"%v{self.registers}"

    def do(self, instruction: str) -> None:
        self.size += 1
        self.block.lines.append(instruction)

    def read(self, instruction: str) -> str:
        """Emit an instruction whose result depends on when it runs."""
        name = self.register()
        self.do(f"{name} = {instruction}")
        return name

    def compute(self, instruction: str) -> str:
        """Emit a pure instruction, unless every path to here has already computed it."""
        known = self.computed.get(instruction)
        if known and self.block.dominators >> known[1] & 1:
            return known[0]
        name = self.read(instruction)
        self.computed[instruction] = name, self.block.number
        return name

    def call_text(self, result: str, name: str, *arguments: tuple[str, str]) -> str:
        self.declarations.add(f"declare {result} @{name}({', '.join(t for t, _ in arguments)})")
        return f"call {result} @{name}({', '.join(f'{t} {v}' for t, v in arguments)})"

    def opaque(self, llvm_type: str, operand: str) -> str:
        """The same value, which the optimiser cannot see through."""
        self.uses_arena = True
        self.do(f"store volatile {llvm_type} {operand}, ptr {self.pointer('%scratch')}")
        return self.read(f"load volatile {llvm_type}, ptr {self.pointer('%scratch')}")

    def pointer(self, address: str) -> str:
        return self.compute(f"inttoptr i64 {address} to ptr")

    def go_to(self, sources: Sequence[Block]) -> None:
        """End these blocks with a jump to a new one, and go on there."""
        self.block = self.new_block(*sources)
        for source in sources:
            source.end = f"br label {self.block.label}"

    def fork(self, condition: str) -> Block:
        """Go on where the condition holds, and return the block where it does not."""
        source = self.block
        self.block, other = self.new_block(source), self.new_block(source)
        source.end = f"br i1 {condition}, label {self.block.label}, label {other.label}"
        self.size += 1
        return other

    def exit_unless(self, condition: str, result: int) -> None:
        """Return a negative result unless the condition holds."""
        key = f"holds {condition}"
        known = self.computed.get(key)
        if known and self.block.dominators >> known[1] & 1:
            return
        source = self.block
        self.block = self.new_block(source)
        self.exits.add(result)
        source.end = f"br i1 {condition}, label {self.block.label}, label %x{-result}, !prof !1"
        self.computed[key] = condition, self.block.number
        self.size += 1

    def begin_subroutine(self, name: str) -> None:
        self.uses_arena = True
        self.block = self.new_block(function=name)

    def call_subroutine(self, name: str, depth: str) -> str:
        return self.read(f"call i64 {name}({SHARED}, i64 {depth})")

    def pass_on_escape(self, result: str) -> None:
        self.fork(self.compute(f"icmp sge i64 {result}, 0")).end = f"ret i64 {result}"

    def mark(self) -> tuple[Block, int, int]:
        """A point that `rewind` can return to."""
        mark = self.block, len(self.blocks), self.size
        self.go_to([self.block])
        return mark

    def rewind(self, mark: tuple[Block, int, int]) -> None:
        self.block, kept, self.size = mark
        self.block.end = None
        for block in self.blocks[kept:]:
            block.live = False
        del self.blocks[kept:]

    def text(self, parameters: int) -> str:
        signature = ", ".join(f"i64 %p{i}" for i in range(parameters))
        entry = [f"define i64 @entry({signature}) nounwind {{", "%fuel = alloca i64"]
        entry.append(f"store i64 {LOOP_FUEL}, ptr %fuel")
        if self.uses_arena:
            for name, size in ("arena", ARENA_BYTES), ("scratch", SCRATCH_BYTES):
                entry.append(f"%{name}.memory = alloca [{size} x i8], align 16")
                entry.append(f"%{name} = ptrtoint ptr %{name}.memory to i64")
            entry += ["%used = alloca i64", "store i64 0, ptr %used"]
        functions = {"@entry": [*entry, "br label %b1"]}
        for block in self.blocks:
            if block.function not in functions:
                opening = f"define internal i64 {block.function}({SHARED}, i64 %depth) nounwind {{"
                functions[block.function] = [opening]
            functions[block.function] += [f"b{block.number}:", *block.lines, block.end or ""]
        closing = [*[f"x{-result}:\nret i64 {result}" for result in sorted(self.exits)], "}"]
        lines = [line for body in functions.values() for line in (*body, *closing)]
        metadata = "!0 = !{}", '!1 = !{!"branch_weights", i32 2000, i32 1}'
        return "\n".join([*sorted(self.declarations), *lines, *metadata])


ir = Builder()
