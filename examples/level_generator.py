"""Design levels for an ice puzzle: try random rinks, and keep the one with the hardest start.

Two skaters glide until they hit a rock, the edge or each other. The first must stop in the middle.

    python examples/level_generator.py
"""

import random
from itertools import permutations, product

import ferryman

SIDE = 7
CELLS = list(product(range(SIDE), repeat=2))
TARGET = (SIDE // 2, SIDE // 2)
STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def rink(rocks):
    ice = frozenset(CELLS) - rocks

    def glide(skater, other, step):
        while (ahead := (skater[0] + step[0], skater[1] + step[1])) in ice and ahead != other:
            skater = ahead
        return skater

    def moves(skaters):
        a, b = skaters
        for direction, step in STEPS.items():
            yield f"A {direction}", (glide(a, b, step), b)
            yield f"B {direction}", (a, glide(b, a, step))

    def show(skaters):
        marks = dict.fromkeys(rocks, "#") | {TARGET: "*", skaters[0]: "A", skaters[1]: "B"}
        rows = (" ".join(marks.get((r, c), ".") for c in range(SIDE)) for r in range(SIDE))
        return "\n".join(rows)

    # Starting everywhere at once makes `distances` cover every position.
    everywhere = permutations(sorted(ice), 2)
    return ferryman.Problem(
        starts=everywhere, moves=moves, goal=lambda s: s[0] == TARGET, show=show
    )


def hardest_level(tries, seed):
    chance = random.Random(seed)
    spots = [cell for cell in CELLS if cell != TARGET]
    rinks = [rink(frozenset(chance.sample(spots, 5))) for _ in range(tries)]
    rated = [(ferryman.distances(problem).hardest, problem) for problem in rinks]
    hardest, problem = max(rated, key=lambda pair: pair[0].cost)
    return problem.replace(start=hardest.states[0])


if __name__ == "__main__":
    level = hardest_level(tries=20, seed=1)
    solution = ferryman.solve(level)
    print(level.text(level.start))
    print(f"{solution.length} moves:", ", ".join(solution.actions))
