"""Turn one word into another, a letter at a time, through real words.

ferryman solve examples/word_ladder.py
ferryman cheapest examples/word_ladder.py -- head tail /usr/share/dict/words
"""

import argparse
from pathlib import Path
from string import ascii_lowercase

SOME_WORDS = """
bold bolt card care cold cord core corm gold hail hall head heal held hell hold tail tall teal tell
told wald ward ware warm wart wold word wore worm
"""

parser = argparse.ArgumentParser()
parser.add_argument("first", nargs="?", default="cold")
parser.add_argument("last", nargs="?", default="warm")
parser.add_argument("dictionary", nargs="?", type=Path)
arguments = parser.parse_args()

text = arguments.dictionary.read_text("utf-8-sig") if arguments.dictionary else SOME_WORDS
start, goal = arguments.first.lower(), arguments.last.lower()
WORDS = {start, goal, *text.lower().split()}
reversible = True


def neighbors(word):
    for place in range(len(word)):
        for letter in ascii_lowercase:
            other = word[:place] + letter + word[place + 1 :]
            if other != word and other in WORDS:
                yield other
