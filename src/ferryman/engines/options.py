"""The keywords that every search takes, checked."""

import os

from ferryman.errors import ProblemError
from ferryman.search.base import INFINITY, UNLIMITED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any

    from ferryman.results import Progress

ENGINES = ("auto", "python", "native")
UNITS = "KMGT"


class Options:
    def __init__(
        self,
        engine: str | None = "auto",
        threads: int | None = None,
        max_states: int | None = None,
        max_depth: int | None = None,
        max_time: float | None = None,
        max_memory: int | str | None = None,
        progress: bool | Callable[[Progress], object] | None = None,
        **unknown: Any,
    ) -> None:
        for name in unknown:
            one_of("option", name, tuple(Options().__dict__))
        self.engine = one_of("engine", "auto" if engine is None else engine, ENGINES)
        self.threads = _count("threads", threads, least=1)
        self.max_states = _count("max_states", max_states)
        self.max_depth = _count("max_depth", max_depth)
        self.max_time = INFINITY if max_time is None else amount("max_time", max_time)
        self.max_memory = None if max_memory is None else parse_size(max_memory)
        if progress not in (None, True, False) and not callable(progress):
            raise ProblemError(f"`progress` must be True or a function, not {progress!r}.")
        self.progress = progress

    def inherited(self) -> dict[str, Any]:
        """What a search begun on behalf of this one takes over, beside the deadline."""
        return {
            "engine": "python" if self.engine == "python" else "auto",
            "threads": self.threads,
            "max_memory": self.max_memory,
            "progress": self.progress,
        }

    def thread_count(self) -> int:
        """More threads than cores would only wait for each other."""
        return min(self.threads, os.process_cpu_count() or 1)


def one_of(kind: str, name: str, choices: Collection[str]) -> str:
    if name in choices:
        return name
    from difflib import get_close_matches

    guess = "".join(f" Did you mean {c}?" for c in get_close_matches(str(name).lower(), choices, 1))
    raise ProblemError(f"There is no {kind} {name!r}.{guess} Choose from: {', '.join(choices)}.")


def amount(name: str, value: Any) -> float:
    """A number that is not negative."""
    try:
        if value >= 0:
            return value  # type: ignore[no-any-return]
    except TypeError:
        pass
    raise ProblemError(f"`{name}` must be a number, 0 or more, not {value!r}.")


def _count(name: str, value: Any, least: int = 0) -> int:
    if value is None or amount(name, value) >= UNLIMITED:
        return UNLIMITED
    if value < least or value != int(value):
        raise ProblemError(f"`{name}` must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def parse_size(size: int | str) -> int:
    """Bytes, from a number or from text such as "2G", "1.5 GiB" or "500mb"."""
    if not isinstance(size, str):
        return int(min(amount("max_memory", size), UNLIMITED))
    text = size.strip().upper().removesuffix("IB").removesuffix("B")
    power = UNITS.index(text[-1]) + 1 if text.endswith(tuple(UNITS)) else 0
    try:
        return parse_size(float(text[:-1] if power else text) * 1024**power)
    except ValueError, ProblemError:
        raise ProblemError(
            f'`max_memory` must be bytes, or a size such as "500M" or "2G", not {size!r}.'
        ) from None


def size_text(size: float) -> str:
    for unit in ("bytes", "KiB", "MiB", "GiB"):
        if size < 1024:
            return f"{size:.4g} {unit}"
        size /= 1024
    return f"{size:.4g} TiB"
