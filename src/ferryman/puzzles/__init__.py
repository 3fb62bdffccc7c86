"""Classic puzzles. Each is a function that returns a Problem, written as any user would write it.

They take the same arguments as on the command line, as text or as Python values.
"""

from ferryman.puzzles.blocks_world import blocks
from ferryman.puzzles.crossings import farmer, missionaries
from ferryman.puzzles.pancake_sorting import pancakes
from ferryman.puzzles.sliding_tiles import sliding
from ferryman.puzzles.towers import hanoi
from ferryman.puzzles.traffic_jam import rush_hour
from ferryman.puzzles.water_jugs import jugs

__all__ = [
    "blocks",
    "farmer",
    "hanoi",
    "jugs",
    "missionaries",
    "pancakes",
    "rush_hour",
    "sliding",
]
