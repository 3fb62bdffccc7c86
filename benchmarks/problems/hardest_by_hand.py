"""The hardest positions of the 2x5 sliding puzzle, by a hand-written search back from the goal."""

import json

WIDTH, CELLS = 5, range(10)
BESIDE = [
    [b for b in CELLS if abs(a // WIDTH - b // WIDTH) + abs(a % WIDTH - b % WIDTH) == 1]
    for a in CELLS
]


def hardest(goal):
    distance, layer, depth = {goal: 0}, [goal], 0
    while True:
        following = []
        for board in layer:
            gap = board.index(0)
            for cell in BESIDE[gap]:
                after = list(board)
                after[gap], after[cell] = board[cell], 0
                child = tuple(after)
                if child not in distance:
                    distance[child] = depth + 1
                    following.append(child)
        if not following:
            return {"cost": depth, "count": len(layer)}
        layer, depth = following, depth + 1


print(json.dumps(hardest((*range(1, 10), 0))))
