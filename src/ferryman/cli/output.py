"""Where the command's words go: results to standard output, notes to standard error."""

import io
import math
import os
import sys

from ferryman.errors import FerrymanError
from ferryman.views.text import visible_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, TextIO

ANSWERED, UNSOLVABLE, BAD_INPUT, LIMIT, INTERRUPTED, BROKEN_PIPE = 0, 1, 2, 3, 130, 141
ALREADY_PLAIN = {int, str, bool, type(None)}


class Output:
    def __init__(self, results: TextIO) -> None:
        self.results = results
        self.silent = False  # on MPI ranks but the first
        self.line: int | None = None  # the line of the --each file that is being answered
        self._said: set[str] = set()
        if isinstance(results, io.TextIOWrapper):
            results.reconfigure(errors="backslashreplace")

    def lines(self, lines: Iterable[str]) -> None:
        if not self.silent:
            self.results.writelines(f"{line}\n" for line in lines)

    def verdict(self, text: str) -> None:
        self.lines([self._place() + visible_lines(text)])

    def heading(self) -> None:
        """Say which line of the --each file a longer answer belongs to."""
        if self.line is not None:
            self.lines([self._place().rstrip()])

    def json(self, **fields: Any) -> None:
        import json

        if self.line is not None:
            fields["input_line"] = self.line
        self.lines([json.dumps(plain(fields))])

    def flush(self) -> None:
        self.results.flush()

    def note(self, text: str) -> None:
        if not self.silent:
            print(visible_lines(text), file=sys.stderr)

    def note_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self.note(text)

    def error(self, error: BaseException) -> None:
        """Report on any rank, unless the first is known to have the same error."""
        if self.silent and hasattr(error, "on_all_ranks"):
            return
        if isinstance(error, FerrymanError):
            text = "\n".join(
                [f"ferryman: {self._place()}{error}", *getattr(error, "__notes__", ())]
            )
        else:
            text = self._place() + _traceback(error)
        print(visible_lines(text), file=sys.stderr)

    def columns(self) -> int | None:
        """The terminal's width, or None where results are piped."""
        if not self.results.isatty():
            return None
        return os.get_terminal_size(self.results.fileno()).columns or 80

    def _place(self) -> str:
        return "" if self.line is None else f"line {self.line}: "


def plain(value: Any) -> Any:
    """The value in JSON's terms: tuples become arrays, and what JSON lacks becomes its repr."""
    if type(value) in ALREADY_PLAIN:
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, tuple | list):
        return value if set(map(type, value)) <= ALREADY_PLAIN else [plain(item) for item in value]
    if isinstance(value, dict) and all(type(key) is str for key in value):
        return {key: plain(item) for key, item in value.items()}
    return repr(value)


def _traceback(error: BaseException) -> str:
    """The traceback without Ferryman's own frames, unless the fault is Ferryman's."""
    import sysconfig
    import traceback

    package = os.path.dirname(os.path.dirname(__file__)) + os.sep
    library = sysconfig.get_path("stdlib") + os.sep
    report = traceback.TracebackException.from_exception(error)
    theirs = [frame for frame in report.stack if not frame.filename.startswith(package)]
    if hasattr(error, "from_rank"):  # a copy: its note has the frames that matter
        report.stack.clear()
    elif any(not frame.filename.startswith((library, "<frozen")) for frame in theirs):
        report.stack[:] = theirs
    return "".join(report.format()).rstrip()
