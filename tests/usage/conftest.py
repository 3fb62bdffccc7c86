import json
from typing import NamedTuple

import pytest

from ferryman.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def record(self):
        (only,) = self.records
        return only


@pytest.fixture
def run(capsys):
    """Run the command in this process. The first argument is split at spaces, the rest are not."""

    def run(words, *more):
        try:
            status = main([*words.split(), *map(str, more)])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
