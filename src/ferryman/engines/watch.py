"""Keeps a question within its limits, and reports on it."""

from _thread import _local
from time import perf_counter

from ferryman.engines.options import Options, size_text
from ferryman.errors import LimitReached, SearchEnded
from ferryman.results import Progress, Stats, view_hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    from ferryman.search.base import Search

REPORT_SECONDS = 0.1
MEMORY_SECONDS = 0.02  # a search that is over sooner never looks up the default memory limit

_preparing = _local()  # `watch`: the question whose problem is running searches of its own


def check_limits() -> None:
    """For a problem's `reduced` and `stages` to call during long work: raises at a limit."""
    if (watch := getattr(_preparing, "watch", None)) is not None:
        watch.check()


class Watch:
    """One for each question asked. Use it in a `with`, so that the last report is made."""

    def __init__(self, strategy: str, options: dict[str, Any]) -> None:
        self._outer: Watch | None = getattr(_preparing, "watch", None)
        if self._outer is not None:
            options = self._outer.options.inherited() | options
        self.options = Options(**options)
        self.strategy = strategy
        self.engine = "native" if self.options.engine == "native" else "python"
        self.fallback: str | None = None
        self.searches: list[Search] = []
        self.tripped: str | None = None  # the limit that ended the last search
        self.memory_limit = self.options.max_memory
        self.memory_room = float("inf")
        self._began = self._reported = perf_counter()
        self._reporter: Any = None if self.options.progress is True else self.options.progress
        self._expanded = self._held = 0
        self._depth: float | None = None

    def __enter__(self) -> Watch:
        return self

    def __exit__(self, *_: object) -> None:
        self.retire()
        if self._reporter and (self._outer is None or self.options.progress is True):
            self._report(done=True)

    def prepare[T](self, build: Callable[[], T]) -> T:
        """Call something of the problem's that may itself search, as part of this question."""
        _preparing.watch = self
        try:
            return build()
        except SearchEnded as end:
            end.stats = end.stats or self.stats()
            raise
        finally:
            _preparing.watch = self._outer

    def seconds(self) -> float:
        return perf_counter() - self._began

    def rewind(self, seconds: float) -> None:
        """Set the clock back, so that time spent by the caller of a lazy question is not ours."""
        self._began = perf_counter() - seconds

    def stats(self) -> Stats:
        return Stats(
            engine=self.engine,
            expanded=self._expanded + sum(search.expanded for search in self.searches),
            states=max([self._held, *(search.held() for search in self.searches)]),
            seconds=self.seconds(),
            fallback=self.fallback,
        )

    def retire(self) -> None:
        """Keep the counts of the searches so far, and let go of their memory."""
        if self.searches:
            stats = self.stats()
            self._expanded, self._held = stats.expanded, stats.states
            self._depth = self.searches[-1].reached()
            self.searches = []

    def check_states(self, count: int) -> None:
        if count > self.options.max_states:
            self.stop("max_states", f"{self.options.max_states:,} states")

    def check(self, spare_bytes: int = 0) -> None:
        """Look at the clock and the memory, leaving room for so many bytes more."""
        seconds = self.seconds()
        watch: Watch | None = self
        while watch is not None:
            if watch.seconds() >= watch.options.max_time:
                self.stop("max_time", f"{watch.options.max_time:g} s")
            watch = watch._outer
        if seconds > MEMORY_SECONDS or self.memory_limit is not None:
            self.check_memory(spare_bytes)
        if self.options.progress and perf_counter() - self._reported >= REPORT_SECONDS:
            self._reporter = self._reporter or view_hook("progress", "reporter")()
            self._report(done=False)

    def check_memory(self, spare_bytes: int) -> None:
        from ferryman.engines import memory

        if self.memory_limit is None:
            self.memory_limit = memory.default_limit()
        self.memory_room = self.memory_limit - memory.resident() - spare_bytes
        if self.memory_room < 0:
            self.stop("max_memory", f"{size_text(self.memory_limit)} of memory")

    def out_of_memory(self) -> NoReturn:
        self.stop("max_memory", "memory that the system allows")

    def too_deep(self) -> NoReturn:
        moves = self.options.max_depth
        self.stop("max_depth", f"{moves:,} move{'s' * (moves != 1)}")

    def stop(self, limit: str, amount: str) -> NoReturn:
        self.tripped = limit
        stats = self.stats()
        raise LimitReached(
            f"Stopped at the limit of {amount} ({limit}), after expanding "
            f"{stats.expanded:,} state{'s' * (stats.expanded != 1)}.",
            stats,
        ) from None

    def _report(self, done: bool) -> None:
        from ferryman.engines import memory

        stats = self.stats()
        self._reporter(
            Progress(
                engine=self.engine,
                strategy=self.strategy,
                depth=self.searches[-1].reached() if self.searches else self._depth,
                expanded=stats.expanded,
                states=stats.states,
                seconds=stats.seconds,
                memory=memory.resident(),
                done=done,
            )
        )
        self._reported = perf_counter()
