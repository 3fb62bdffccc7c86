"""River files: any crossing puzzle in TOML. docs/rivers.md describes the format."""

import math
import tomllib
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from typing import Any, NamedTuple

from ferryman.errors import ProblemError
from ferryman.formats import decode, read_bytes
from ferryman.problem import Problem, brief
from ferryman.puzzles.arguments import whole
from ferryman.puzzles.crossings import bank_text

type Counts = tuple[int, ...]  # how many of each kind of passenger
type Kinds = tuple[int, ...]  # indices into Counts

MAX_KINDS, MAX_COUNT, MAX_LOADS = 64, 1_000_000, 100_000


class Rule(NamedTuple):
    """`who` may not be with more than a tolerated number of `others`, unless a guard is there."""

    who: Kinds
    others: Kinds
    unless: Kinds
    tolerates_as_many: bool
    in_boat: bool

    def broken(self, party: Counts) -> bool:
        present = sum(party[kind] for kind in self.who)
        tolerated = present if self.tolerates_as_many else 0
        return (
            present > 0
            and sum(party[kind] for kind in self.others) > tolerated
            and not any(party[kind] for kind in self.unless)
        )


def load_river(path: str) -> Problem:
    text = decode(read_bytes(path), path)
    try:
        return _crossing(tomllib.loads(text))
    except (ProblemError, tomllib.TOMLDecodeError) as error:
        raise ProblemError(f"{path}: {error}") from None


def _crossing(document: dict[str, Any]) -> Problem:
    """A state counts each kind of passenger on the near bank, and then the boats there."""
    river = _table(document, "the file", ["passengers", "seats"], ["rowers", "times", "forbid"])
    names, everyone = _passengers(river["passengers"])
    seats = whole(river["seats"], "`seats`", 1, MAX_COUNT)
    rowers = _kinds(river.get("rowers", names), names, "rowers")
    times = _times(river["times"], names) if "times" in river else None
    rules = tuple(_rule(entry, names) for entry in _as_list(river.get("forbid", [])))
    for number, rule in enumerate(rules, 1):
        if rule.broken(everyone):
            raise ProblemError(f"[[forbid]] number {number} is broken before anyone has crossed.")

    def party(counts: Counts) -> list[str]:
        return [
            name if total == 1 else f"{count} {name}"
            for name, count, total in zip(names, counts, everyone, strict=False)
            if count
        ]

    def duration(load: Counts) -> float:
        return max(times[kind] for kind, count in enumerate(load) if count) if times else 1

    trips = [
        (", ".join(party(load)), load, duration(load))
        for load in _loads(everyone, seats)
        if any(load[kind] for kind in rowers)
        and not any(rule.in_boat and rule.broken(load) for rule in rules)
    ]

    def moves(state: Counts) -> Iterator[tuple[str, Counts, float]]:
        way, sign = ("over", -1) if state[-1] else ("back", 1)
        for who, load, time in trips:
            near = tuple(state[kind] + sign * load[kind] for kind in range(len(names)))
            far = tuple(everyone[kind] - near[kind] for kind in range(len(names)))
            if min(near) < 0 or min(far) < 0:
                continue
            if not any(rule.broken(near) or rule.broken(far) for rule in rules):
                yield f"{who} {way}", (*near, 1 - state[-1]), time

    def untimed_moves(state: Counts) -> Iterator[tuple[str, Counts]]:
        for action, after, _ in moves(state):
            yield action, after

    def show(state: Counts) -> str:
        far = tuple(total - count for total, count in zip(everyone, state, strict=False))
        here, there, full = (
            bank_text(party(counts) + ["boat"] * boats)
            for counts, boats in ((state, state[-1]), (far, 1 - state[-1]), (everyone, 1))
        )
        return f"{here:{len(full)}} {there}"

    return Problem(
        start=(*everyone, 1),
        goal=(0,) * (len(names) + 1),
        moves=moves if times else untimed_moves,
        reversible=True,
        show=show,
    )


def _loads(everyone: Counts, seats: int) -> list[Counts]:
    def choose(available: Counts, room: int) -> Iterator[Counts]:
        if not available:
            yield ()
            return
        for count in range(min(available[0], room) + 1):
            for rest in choose(available[1:], room - count):
                yield (count, *rest)

    loads = list(islice(choose(everyone, seats), MAX_LOADS + 1))
    if len(loads) > MAX_LOADS:
        raise ProblemError(
            f"The boat can be loaded in over {MAX_LOADS:,} ways, which is the limit. "
            "Use fewer seats, or count passengers who are alike under one name."
        )
    return loads


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _fold(name: object) -> str:
    return str(name).strip().casefold()


def _unknown(what: str, word: object, known: list[str]) -> ProblemError:
    close = get_close_matches(_fold(word), known, n=1)
    fix = f"Did you mean `{close[0]}`?" if close else f"Use one of: {', '.join(known)}."
    return ProblemError(f"{what} {brief(word)}. {fix}")


def _table(value: Any, where: str, required: list[str], optional: list[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ProblemError(f"{where} must be a table, not {brief(value)}.")
    table = {}
    for key, item in value.items():
        if _fold(key) not in required + optional:
            raise _unknown(f"{where} has an unknown key,", key, required + optional)
        if _fold(key) in table:
            raise ProblemError(f"{where} has `{_fold(key)}` twice.")
        table[_fold(key)] = item
    for key in required:
        if key not in table:
            raise ProblemError(f"{where} lacks `{key}`.")
    return table


def _passengers(value: Any) -> tuple[list[str], Counts]:
    entries = value.items() if isinstance(value, dict) else [(name, 1) for name in _as_list(value)]
    names: dict[str, str] = {}
    counts: dict[str, int] = {}
    for name, count in entries:
        if not isinstance(name, str):
            raise ProblemError(f"`passengers` must hold names, not {brief(name)}.")
        key = _fold(name)
        names.setdefault(key, name.strip())
        counts[key] = counts.get(key, 0) + whole(count, f"The number of {name}", 1, MAX_COUNT)
    whole(len(names), "The number of names in `passengers`", 1, MAX_KINDS)
    return list(names.values()), tuple(counts.values())


def _kinds(value: Any, names: list[str], where: str) -> Kinds:
    known = [_fold(name) for name in names]
    for name in _as_list(value):
        if _fold(name) not in known:
            raise _unknown(f"`{where}` names someone who is not a passenger,", name, known)
    return tuple(sorted({known.index(_fold(name)) for name in _as_list(value)}))


def _times(value: Any, names: list[str]) -> list[float]:
    known = [_fold(name) for name in names]
    table = _table(value, "`times`", [], known)
    for name in known:
        time = table.get(name)
        if not isinstance(time, int | float) or not 0 <= time < math.inf:
            raise ProblemError(f"`times` needs a number, 0 or more, for {name}.")
    return [table[name] for name in known]


def _rule(value: Any, names: list[str]) -> Rule:
    rule = _table(value, "[[forbid]]", ["who"], ["with", "outnumbered_by", "unless", "in_boat"])
    if ("with" in rule) == ("outnumbered_by" in rule):
        raise ProblemError("Each [[forbid]] needs either `with` or `outnumbered_by`.")
    if not isinstance(rule.setdefault("in_boat", True), bool):
        raise ProblemError("`in_boat` must be true or false.")
    threat = "with" if "with" in rule else "outnumbered_by"
    who, others, unless = (_kinds(rule.get(k, []), names, k) for k in ("who", threat, "unless"))
    for kind in set(who) & set(others):
        raise ProblemError(f"A [[forbid]] has {names[kind]} in both `who` and `{threat}`.")
    return Rule(who, others, unless, threat == "outnumbered_by", rule["in_boat"])
