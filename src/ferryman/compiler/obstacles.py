"""Why native code gives a state back to the interpreter, and where in the user's source."""

import linecache
import os


class Unreachable(Exception):
    """Control cannot get past this point, so nothing more is emitted on this path."""


class Restart(Exception):
    """A hopeful guess about the function proved wrong, and has been noted."""


class Unsupported(Exception):
    """The compiler cannot do this. States that come here escape; others are unaffected."""

    def __init__(self, reason: str, advice: str = "") -> None:
        self.reason = reason
        self.advice = advice
        self.obstacle: Obstacle | None = None


class Forbidden(Unsupported):
    """This could change what compiled code took for constant, so nothing may be compiled."""


def writes_outside(what: str) -> Forbidden:
    return Forbidden(
        f"This changes {what}, which lives outside the function, and compiled code must leave "
        "the world as it found it.",
        "Work on a copy, or remove the line (`functools.cache` memoises, `trace` shows the order "
        "of a search)",
    )


class Obstacle:
    def __init__(
        self,
        reason: str,
        advice: str,
        permanent: bool,
        filename: str = "",
        function: str = "",
        line: int | None = None,
        source: str = "",
        columns: tuple[int, int] = (0, 0),
    ) -> None:
        self.reason = reason
        self.advice = advice
        self.permanent = permanent
        self.filename = filename
        self.function = function
        self.line = line
        self.columns = columns
        self._source = source

    @property
    def source(self) -> str:
        return (self._source or linecache.getline(self.filename, self.line or 0)).rstrip()

    def __str__(self) -> str:
        way_out = f'{self.advice}, or pass engine="python".' if self.advice else ""
        message = f"{self.reason} {way_out}".strip()
        if self.line is None:
            return message
        # Syntax trees count columns in bytes.
        raw = self.source.encode()
        start, end = (len(raw[:column].decode(errors="ignore")) for column in self.columns)
        indent = len(self.source) - len(self.source.lstrip())
        carets = " " * (start - indent) + "^" * (end - start)
        where = f"{os.path.basename(self.filename)}, line {self.line}, in {self.function}"
        return f"{where}\n    {self.source.strip()}\n    {carets}\n{message}"
