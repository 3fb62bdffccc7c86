"""Each module here is a suite: its `run(bench)` prints tables, and checks every answer."""
