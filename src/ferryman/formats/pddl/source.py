"""A PDDL file, and what to tell the user when the translator cannot take it."""

import os
import re
from typing import NamedTuple

from ferryman.errors import ProblemError

_SUPPORTED = "Ferryman plans with STRIPS, ADL, derived predicates and action costs."
_UNSUPPORTED = {
    "durative actions": r":durative-action|:duration-inequalities|:continuous-effects",
    "timed initial literals": r":timed-initial-literals",
    "processes and events": r"\(\s*:(process|event)\s",
    "preferences and constraints": r":preferences|:constraints",
    "uncertain effects": r":non-deterministic|:probabilistic-effects|\(\s*(oneof|probabilistic)\s",
    "hierarchical tasks": r":hierarchy|\(\s*:(task|method|htn)\s",
    "object fluents": r":object-fluents",
    "numeric fluents": (
        r":(numeric-)?fluents|\(\s*[<>]=?[\s(]|\(\s*(decrease|assign|scale-up|scale-down)\s*\("
        r"|\(\s*increase\s*\((?!\s*total-cost)"
    ),
}
_COST_RULE = (
    "An action may have one (increase (total-cost) X) in the `and` of its effects, where X is "
    "a whole number or one of the :functions."
)


class Source(NamedTuple):
    """`text` is in lower case, without comments."""

    path: str
    text: str

    def error(self, cause: str) -> ProblemError:
        return ProblemError(f"{self.path}: {cause}")

    def line(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    @property
    def kind(self) -> str | None:
        header = re.match(r"\s*\(\s*define\s*\(\s*(domain|problem)\s", self.text)
        return header[1] if header else None


def read_sources(
    domain_path: str | os.PathLike[str], task_path: str | os.PathLike[str]
) -> tuple[Source, Source]:
    """Read both files, and refuse what the translator would misread or explain poorly."""
    domain, task = _read(os.fspath(domain_path)), _read(os.fspath(task_path))
    if (domain.kind, task.kind) == ("problem", "domain"):
        raise ProblemError(
            f"The files are swapped. Give the domain, {task.path}, before the task, {domain.path}."
        )
    for source, kind in ((domain, "domain"), (task, "problem")):
        if source.kind != kind:
            raise source.error(
                f"this should begin with (define ({kind} NAME). Give a domain file, then a task."
            )
        _check_characters(source)
    if slip := _silent_slip(domain, task):
        raise _unsupported(domain, task) or slip
    return domain, task


def _read(path: str) -> Source:
    try:
        # Only comments may go beyond ASCII, so their encoding does not matter.
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return Source(path, re.sub(r";.*", "", file.read()).lower())
    except OSError as error:
        raise ProblemError(f"Cannot read {path}: {error.strerror}.") from None


def _check_characters(source: Source) -> None:
    """The translator finds these slips too, but gives no line."""
    if odd := re.search(r"[^ -~\t-\r]", source.text):
        line = source.line(odd.start())
        raise source.error(f"line {line} has a character, {odd[0]!a}, that PDDL does not allow.")
    unclosed: list[int] = []
    for mark in re.finditer(r"(\(\s*:(?:action|derived|init|goal)\s)|[()]", source.text):
        if mark[1] and len(unclosed) > 1:
            break  # these sections never nest
        if mark[0] != ")":
            unclosed.append(mark.start())
            continue
        unclosed.pop()
        if not unclosed and source.text[mark.end() :].strip():
            raise source.error(
                f"the definition ends on line {source.line(mark.start())}, before the file does. "
                "Look for a ')' too many, there or earlier."
            )
    if unclosed:
        raise source.error(f"the '(' on line {source.line(unclosed[-1])} is never closed.")


def _silent_slip(domain: Source, task: Source) -> ProblemError | None:
    """Find what the translator would answer by quietly dropping an action or a cost."""
    declared = re.search(r"\(\s*:types\s([^)]*)", domain.text)
    types = {"object", "number", *(declared[1].split() if declared else ())}
    for source in (domain, task):
        for use in re.finditer(r"\s-\s+([^\s()]+)", source.text):
            if use[1] not in types:
                line = source.line(use.start(1))
                return source.error(
                    f"the type {use[1]} (line {line}) is not in the domain's :types."
                )
    head, *actions = re.split(r"\(\s*:action\s+", domain.text)
    functions = re.findall(r"\(\s*([^\s()?]+)", head.partition(":functions")[2])
    for action in actions:
        costs = re.findall(r"\(\s*increase\s*\(\s*total-cost\s*\)\s*(?:\(\s*([^\s()?]+))?", action)
        if len(costs) > 1 or (any(costs) and costs[0] not in functions):
            name = action.split()[0]
            return domain.error(f"the cost of action {name} is not supported. {_COST_RULE}")
    return None


def _unsupported(*sources: Source) -> ProblemError | None:
    for source in sources:
        for feature, pattern in _UNSUPPORTED.items():
            if found := re.search(pattern, source.text):
                line = source.line(found.start())
                return source.error(f"{feature} (line {line}) are not supported. {_SUPPORTED}")
    return None


def explain_failure(domain: Source, task: Source, output: str) -> ProblemError:
    """Turn what a failed translation printed into a short message about one of the files."""
    if error := _unsupported(domain, task):
        return error

    # A parse error is an outline of where the parser was, and then the cause.
    if found := re.search(r"^Parsing (domain|problem)\n((?:\t->.*\n)*)((?s:.*))", output, re.M):
        places = re.findall(r"Parsing (action '.*'|derived predicate|goal|metric)", found[2])
        place = f"in the {places[-1]}: " if places else ""
        return (domain if found[1] == "domain" else task).error(place + _one_line(found[3]))

    if "in check_predicate_and_terms_existence" in output:
        source = task if "in parse_problem_pddl" in output else domain
        return source.error(
            f"a fact has an expression as an argument, as numeric fluents do. {_SUPPORTED}"
        )
    if "in add_effect" in output:
        return domain.error(f"a cost is misplaced. {_COST_RULE}")
    cause = output.rstrip().rpartition("\n")[2].rpartition("... error: ")[2]
    return ProblemError(f"{domain.path} with {task.path}: {_one_line(cause)}")


def _one_line(message: str) -> str:
    lines = (line.strip().rstrip(".") for line in message.splitlines() if line.strip())
    text = ". ".join(lines) + "."
    return text if len(text) <= 200 else text[:197] + "..."
