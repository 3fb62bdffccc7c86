"""Two river crossings. A river file states others without code."""

from ferryman.problem import Problem
from ferryman.puzzles.arguments import whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

FARMER, GOAT, WOLF, CABBAGE = 1, 2, 4, 8
EVERYONE = FARMER | GOAT | WOLF | CABBAGE
NAMES = {FARMER: "farmer", GOAT: "goat", WOLF: "wolf", CABBAGE: "cabbage"}
TRIPS = (
    ("row alone", FARMER),
    ("take the goat", FARMER | GOAT),
    ("take the wolf", FARMER | WOLF),
    ("take the cabbage", FARMER | CABBAGE),
)

MAX_PAIRS, MAX_SEATS = 1_000_000, 100


def farmer() -> Problem:
    """Row a wolf, a goat and a cabbage across. A state has a bit for each who has crossed."""

    def safe(bank: int) -> bool:
        return bool(bank & FARMER or not (bank & GOAT and bank & (WOLF | CABBAGE)))

    def moves(crossed: int) -> Iterator[tuple[str, int]]:
        bank = crossed if crossed & FARMER else EVERYONE ^ crossed
        for action, boat in TRIPS:
            if bank & boat == boat and safe(bank ^ boat):
                yield action, crossed ^ boat

    def show(crossed: int) -> str:
        near, far, full = (
            bank_text([name for bit, name in NAMES.items() if bank & bit])
            for bank in (EVERYONE ^ crossed, crossed, EVERYONE)
        )
        return f"{near:{len(full)}} {far}"

    return Problem(start=0, goal=EVERYONE, moves=moves, reversible=True, show=show)


def missionaries(pairs: int | str = 3, seats: int | str = 2) -> Problem:
    """Ferry missionaries and as many cannibals, who may never outnumber them, even in the boat.

    A state counts the missionaries, cannibals and boats on the near bank.
    """
    total = whole(pairs, "The number of missionaries", 1, MAX_PAIRS)
    room = whole(seats, "The number of seats", 1, MAX_SEATS)

    def safe(m: int, c: int) -> bool:
        return m == 0 or m >= c

    def party(m: int, c: int) -> list[str]:
        return [f"{count}{kind}" for count, kind in ((m, "M"), (c, "C")) if count]

    loads = [
        (" ".join(party(m, c)), m, c)
        for m in range(room + 1)
        for c in range(room + 1 - m)
        if m + c > 0 and safe(m, c)
    ]

    def moves(near: tuple[int, int, int]) -> Iterator[tuple[str, tuple[int, int, int]]]:
        way, sign = ("over", -1) if near[2] else ("back", 1)
        for who, m_aboard, c_aboard in loads:
            m, c = near[0] + sign * m_aboard, near[1] + sign * c_aboard
            if 0 <= m <= total and 0 <= c <= total and safe(m, c) and safe(total - m, total - c):
                yield f"{who} {way}", (m, c, 1 - near[2])

    def show(near: tuple[int, int, int]) -> str:
        m, c, boat = near
        here, there, full = (
            bank_text(party(m, c) + ["boat"] * boats)
            for m, c, boats in (near, (total - m, total - c, 1 - boat), (total, total, 1))
        )
        return f"{here:{len(full)}} {there}"

    return Problem(start=(total, total, 1), goal=(0, 0, 0), moves=moves, reversible=True, show=show)


def bank_text(names: list[str]) -> str:
    return f"[ {'  '.join(names)} ]" if names else "[]"
