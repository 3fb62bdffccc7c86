"""Random programs give CPython's results when compiled, or escape.

FERRYMAN_FUZZ=N runs N programs from a fresh seed.
"""

import importlib.util
import os
from collections import Counter

import pytest
from harness import escapes_of, outcome
from hypothesis import HealthCheck, assume, given, note, settings
from hypothesis import strategies as st
from program_generator import write_program
from program_states import SHAPES

from ferryman.errors import NotCompilable

FUZZ = int(os.environ.get("FERRYMAN_FUZZ") or 0)


def load(path, source):
    path.write_text(source, encoding="utf-8")
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
def test_generated_programs_agree_with_cpython(tmp_path):
    tally = Counter()

    @settings(
        max_examples=FUZZ or 150,
        derandomize=not FUZZ,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.randoms(use_true_random=True))
    def agrees(random):
        shape = random.choice(SHAPES)
        source = write_program(random, shape)
        note(source)
        tally["programs"] += 1
        moves = load(tmp_path / f"program_{tally['programs']}.py", source).moves
        answered = sum(isinstance(outcome(moves, state), list) for state in shape.states)
        assume(answered)
        tally["answered"] += answered
        try:
            tally["escaped"] += len(escapes_of(moves, shape.states))
        except NotCompilable:
            tally["escaped"] += answered

    agrees()
    assert tally["escaped"] < tally["answered"] / 2, "most states should run natively"
