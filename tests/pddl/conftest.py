from functools import cache
from pathlib import Path

import pytest

import ferryman

TASKS = Path(__file__).with_name("tasks")


def paths_of(name):
    return TASKS / f"{name}.pddl", TASKS / f"{name}-task.pddl"


@pytest.fixture(scope="session")
def paths():
    return paths_of


@pytest.fixture(scope="session")
def sample():
    """The problem in tasks/ with this name, grounded once."""
    return cache(lambda name: ferryman.load(*paths_of(name)))


@pytest.fixture
def files(tmp_path):
    def files(domain, task):
        written = tmp_path / "domain.pddl", tmp_path / "task.pddl"
        for path, text in zip(written, (domain, task), strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return written

    return files


@pytest.fixture(params=["python", "native"])
def engine(request):
    return request.param
