"""Say whether a problem compiles: how its states are packed and stored, or what is in the way."""

from ferryman.api.strategies import fastest_optimal
from ferryman.engines.dispatch import summary
from ferryman.engines.native.engine import NativeEngine
from ferryman.engines.native.program import own_program
from ferryman.engines.options import size_text
from ferryman.engines.task import Task
from ferryman.engines.watch import Watch
from ferryman.errors import NotCompilable
from ferryman.problem import Problem
from ferryman.results import Explanation
from ferryman.search.base import UNLIMITED
from ferryman.stores.freezing import compiling
from ferryman.stores.hashed import FULLEST, HashSet
from ferryman.stores.packed import PackedStorage

MOST_ROWS = 40


def explain(problem: Problem) -> Explanation:
    """Compile a problem without searching it. Print the result to read the whole account."""
    task = Task(problem, seeking=getattr(problem, "has_goal", False))
    task.guide(problem.heuristic)
    watch = Watch("auto", {})
    if task.seeking and fastest_optimal(task, UNLIMITED) == "bidirectional":
        task.face_backward("bidirectional", watch)
    for _, child, _ in task.forward.listed(problem.start):
        problem.check_hashable(child, "A successor of the start")
    try:
        with compiling:
            program = own_program(task, UNLIMITED)
        engine = NativeEngine(task, watch, program, large=True)
        try:
            return _account(engine)
        finally:
            engine.close()
    except NotCompilable as obstacle:
        return Explanation(
            compiles=False,
            bits=None,
            fields=[],
            store=None,
            bytes_per_state=None,
            reason=summary(obstacle),
            line=obstacle.line,
            text=f"This problem does not compile, so it runs in the interpreter.\n\n{obstacle}",
        )


def _account(engine: NativeEngine) -> Explanation:
    rare = engine.audit()
    codec = engine.codec
    bits = codec.states.bits
    fields = [(field.name, field.meaning, field.bits) for field in codec.states.fields]
    store, each = _store(engine.storage)
    paragraphs = [
        f"This problem compiles. A state packs into {bits} bit{'s' * (bits != 1)}:",
        _table(fields),
        f"These ranges come from {len(engine.program.samples):,} sample states, and widen if "
        "the search meets others.",
    ]
    if codec.key is not None:
        paragraphs.append(f"Its `state_key` takes {codec.keys.bits} bits more.")
    paragraphs.append(
        f"Visited states are kept in {store}.\n"
        f"Breadth-first search needs about {each:.3g} bytes for each state that it reaches."
    )
    paragraphs += (f"A few states go back to the interpreter, at\n{each}" for each in rare)
    return Explanation(
        compiles=True,
        bits=bits,
        fields=fields,
        store=store,
        bytes_per_state=each,
        reason=rare[0].reason if rare else None,
        line=rare[0].line if rare else None,
        text="\n\n".join(paragraphs),
    )


def _store(storage: PackedStorage) -> tuple[str, float]:
    """The visited set, and the bytes that each state adds to it, the log and the parents."""
    logged = storage.width.node / 8 + 0.25
    visited, index = storage.node_set(), storage.index
    bitmap = ""
    if index is not None:
        bitmap = (
            f"a bitmap of {size_text(-(-index.size // 8))}: one bit for each of {index.size:,} "
            f"possible states, indexed by {index.describe()}"
        )
    if not isinstance(visited, HashSet):
        return bitmap, logged
    average_load = 0.75 * FULLEST
    store = "a hash table" + f" and, should that grow as large, in {bitmap}" * bool(bitmap)
    return store, logged + visited.STRIDE / average_load


def _table(fields: list[tuple[str, str, int]]) -> str:
    rows = [("field", "values", "bits")]
    rows += [(name, meaning, str(bits)) for name, meaning, bits in fields[:MOST_ROWS]]
    names, meanings = (max(len(row[column]) for row in rows) for column in (0, 1))
    lines = [f"  {name:{names}}  {meaning:{meanings}}  {bits:>4}" for name, meaning, bits in rows]
    if len(fields) > MOST_ROWS:
        lines.append(f"  ... and {len(fields) - MOST_ROWS} more")
    return "\n".join(lines)
