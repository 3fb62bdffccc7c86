"""Finding out whether a class's `__eq__` does nothing but compare all the fields."""

from functools import lru_cache
from itertools import product
from typing import Any

MOST_FIELDS_TRIED_TOGETHER = 8
STANDARD_MODULES = {
    "builtins",
    "collections",
    "fractions",
    "decimal",
    "numbers",
    "numpy",
    "datetime",
}


def has_own_equality(kind: type) -> bool:
    owner = next(cls for cls in kind.__mro__ if "__eq__" in vars(cls))
    return owner.__module__ not in STANDARD_MODULES


class Probe:
    """Stands in for a field, and allows nothing but comparing it with the same field."""

    def __init__(self, name: str, version: int) -> None:
        self.identity = name, version

    def __eq__(self, other: Any) -> bool:
        (name, version), (other_name, other_version) = self.identity, other.identity
        if name != other_name:
            raise TypeError(name)
        return bool(version == other_version)

    def __bool__(self) -> bool:
        raise TypeError(self.identity)

    def __repr__(self) -> str:
        raise TypeError(self.identity)


def compares_by_fields(kind: type, names: tuple[str, ...] | None) -> bool:
    return names is not None and has_own_equality(kind) and passes_probes(kind, names, kind.__eq__)


@lru_cache(maxsize=256)
def passes_probes(kind: Any, names: tuple[str, ...], _method: object) -> bool:
    """Run `__eq__` on probes, with each choice of fields that differ."""

    def made_of_probes(versions: tuple[int, ...]) -> Any:
        instance = object.__new__(kind)
        for name, version in zip(names, versions, strict=True):
            object.__setattr__(instance, name, Probe(name, version))
        return instance

    size = len(names)
    same = (0,) * size
    trials = [same, *[tuple(int(i == j) for j in range(size)) for i in range(size)]]
    if size <= MOST_FIELDS_TRIED_TOGETHER:
        trials = list(product((0, 1), repeat=size))
    try:
        return all((made_of_probes(same) == made_of_probes(t)) is (t == same) for t in trials)
    except Exception:
        return False
