"""Solve the 4 and 3 litre jugs, and say whether that loaded LLVM."""

import sys

import ferryman


def neighbors(levels):
    a, b = levels
    right, left = min(a, 3 - b), min(b, 4 - a)
    return [(4, b), (a, 3), (0, b), (a, 0), (a - right, b + right), (a + left, b - left)]


problem = ferryman.Problem(start=(0, 0), neighbors=neighbors, goal=lambda levels: 2 in levels)
print(ferryman.solve(problem).length, "llvmlite" in sys.modules)
