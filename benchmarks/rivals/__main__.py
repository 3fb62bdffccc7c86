"""Time one job in this process: python -m benchmarks.rivals CONTENDER JOB SPACE SIZE SEARCHES."""

import importlib
import json
import sys
import time

from benchmarks.rivals.spaces import SPACES

contender, job, name, size, searches = sys.argv[1:]
spaces = [SPACES[name](int(size) + extra % 50) for extra in range(int(searches))]
began = time.perf_counter()
function = getattr(importlib.import_module(f"benchmarks.rivals.{contender}"), job)
answer = sum(function(space) for space in spaces)
print(json.dumps({"seconds": time.perf_counter() - began, "answer": answer % (2**61 - 1)}))
