"""The errors that Ferryman raises. An exception in the user's own code arrives as itself."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ferryman.results import Stats


class FerrymanError(Exception):
    """The base of all of Ferryman's errors."""


class ProblemError(FerrymanError):
    """The problem, or an option, is malformed. The message names the cause and the fix."""


class SearchEnded(FerrymanError):
    """A search ended without an answer; `stats` says how far it got."""

    def __init__(self, message: str, stats: Stats | None = None) -> None:
        super().__init__(message)
        self.stats = stats


class Unsolvable(SearchEnded):
    """The search proved that no goal can be reached."""


class LimitReached(SearchEnded):
    """A limit on states, depth, time or memory ended the search. A solution may still exist."""


class NotCompilable(FerrymanError):
    """The native engine cannot run this problem; `line` is the line in the way, if one is."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line
