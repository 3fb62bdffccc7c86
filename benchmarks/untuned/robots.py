"""Four robots slide until they hit something. No two ever share a cell, so this has no solution."""

ROOM = [
    "###########",
    "#...#.....#",
    "#.......#.#",
    "#.#.......#",
    "#.....#...#",
    "##........#",
    "#...#....##",
    "#.......#.#",
    "#..#......#",
    "#.....#...#",
    "###########",
]
FLOOR = {(r, c) for r, row in enumerate(ROOM) for c, cell in enumerate(row) if cell == "."}

start = ((1, 1), (1, 9), (9, 1), (9, 9))


def neighbors(robots):
    for i, place in enumerate(robots):
        for dr, dc in (-1, 0), (1, 0), (0, -1), (0, 1):
            r, c = place
            while (r + dr, c + dc) in FLOOR and (r + dr, c + dc) not in robots:
                r, c = r + dr, c + dc
            if (r, c) != place:
                yield (*robots[:i], (r, c), *robots[i + 1 :])


def goal(robots):
    return robots[0] == robots[1]
