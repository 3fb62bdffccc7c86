"""Read a puzzle's arguments, however they were typed."""

from ferryman.errors import ProblemError
from ferryman.problem import brief

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_SEPARATORS = str.maketrans(dict.fromkeys(",;()[]\ufeff", " "))


def words(value: Any) -> list[Any]:
    """Flatten text, or nested collections, into single items."""
    if isinstance(value, str):
        return value.translate(_SEPARATORS).split()
    if hasattr(value, "__iter__"):
        return [word for item in value for word in words(item)]
    return [value]


def rows(value: Any) -> list[list[Any]]:
    """Text with a slash or a line break after each row, or a collection of rows, or one row."""
    if isinstance(value, str):
        parts: list[Any] = value.replace("/", "\n").replace("]", "\n").splitlines()
    else:
        parts = list(value) if hasattr(value, "__iter__") else [value]
        if not any(hasattr(part, "__iter__") for part in parts):
            parts = [parts]
    return [row for part in parts if (row := words(part))]


def whole(value: Any, what: str, low: int, high: int) -> int:
    """The value as an integer from `low` to `high`; `what` names it in the error."""
    try:
        number = int(value.removesuffix(".0")) if isinstance(value, str) else int(value.__index__())
    except ValueError, AttributeError:
        raise ProblemError(f"{what} must be a whole number, not {brief(value)}.") from None
    if not low <= number <= high:
        raise ProblemError(f"{what} must be from {low} to {high:,}, not {brief(number)}.")
    return number


def check_distinct(items: Iterable[Any], what: str) -> None:
    seen = set()
    for item in items:
        if item in seen:
            raise ProblemError(f"{what} {item} appears twice. Each must be different.")
        seen.add(item)
