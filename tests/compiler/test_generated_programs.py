"""Random programs give CPython's results when compiled, or escape.

FERRYMAN_FUZZ=N runs N programs from a fresh seed.
"""

import importlib.util
import os
from collections import Counter

import pytest
from harness import Native, escapes_of, outcome
from hypothesis import HealthCheck, assume, given, note, settings
from hypothesis import strategies as st
from program_dialects import DIALECTS, write_dialect
from program_generator import write_program
from program_states import SHAPES

from ferryman.compiler.layouts import Misfit
from ferryman.errors import NotCompilable

FUZZ = int(os.environ.get("FERRYMAN_FUZZ") or 0)


def load(path, source):
    path.write_text(source, encoding="utf-8")
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def check_surprises(moves, states, foreseen):
    """Results that their layout did not foresee escape, and are never packed as something else."""
    try:
        native = Native(moves, states, foreseen)
    except NotCompilable:  # no path is left that could give a result that fits
        return
    for state in states:
        if isinstance(got := native(state), list):
            assert Counter(got) == Counter(moves(state)), state


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
def test_generated_programs_agree_with_cpython(tmp_path):
    tally = Counter()

    @settings(
        max_examples=FUZZ or 140,
        derandomize=not FUZZ,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.randoms(use_true_random=True))
    def agrees(random):
        shape = random.choice(SHAPES)
        if random.random() < 0.6:
            source = write_program(random, shape)
        else:
            source = write_dialect(random, shape, random.choice(DIALECTS))
        note(source)
        tally["programs"] += 1
        moves = load(tmp_path / f"program_{tally['programs']}.py", source).moves
        outcomes = [outcome(moves, state) for state in shape.states]
        answers = [answer for answer in outcomes if isinstance(answer, list)]
        assume(any(answers))
        tally["answered"] += len(answers)
        try:
            tally["escaped"] += len(escapes_of(moves, shape.states))
        except NotCompilable, Misfit:  # the second, where equal results differ in type
            tally["escaped"] += len(answers)
            return
        if random.random() < 0.3:
            check_surprises(moves, shape.states, random.choice([a for a in answers if a]))

    agrees()
    assert tally["escaped"] < tally["answered"] / 2, "most states should run natively"
