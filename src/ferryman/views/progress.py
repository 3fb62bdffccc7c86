"""A live line of progress on a terminal, for searches that last."""

import sys

from ferryman.views.text import number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rich.status import Status

    from ferryman.results import Progress

QUIET_SECONDS = 0.5


class Reporter:
    """A `progress` callable. Rich is imported only once there is something to show."""

    def __init__(self) -> None:
        self._status: Status | None = None

    def __call__(self, progress: Progress) -> None:
        if progress.done:
            self.close()
        elif progress.seconds >= QUIET_SECONDS:
            self._show(progress_text(progress))

    def close(self) -> None:
        """Erase the line."""
        if self._status is not None:
            self._status.stop()
            self._status = None

    def _show(self, text: str) -> None:
        if self._status is None:
            from rich.console import Console

            console = Console(stderr=True, markup=False, highlight=False)
            self._status = console.status(text, refresh_per_second=4)
            self._status.start()
        self._status.update(text)


def reporter() -> Reporter:
    """What `progress=True` stands for."""
    return Reporter()


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def progress_text(progress: Progress) -> str:
    parts = [f"{progress.strategy} ({progress.engine})"]
    if progress.depth is not None:
        measure = "bound" if progress.strategy in ("dijkstra", "astar", "idastar") else "depth"
        parts.append(f"{measure} {number(progress.depth)}")
    parts += [
        f"{progress.states:,} states",
        f"{progress.expanded / progress.seconds:,.0f}/s",
        f"{progress.memory / 2**20:,.0f} MiB",
        f"{progress.seconds:.0f} s",
    ]
    return "  ".join(parts)
