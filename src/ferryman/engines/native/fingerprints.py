"""Digests of a task's functions and all they read: to reuse compiled code, and to see changes."""

from collections.abc import Callable
from time import thread_time
from typing import Any

from ferryman.compiler.fingerprint import Survey, fingerprint
from ferryman.engines.task import Task


def fingerprint_of(task: Task, function: Callable[..., Any] | None) -> bytes:
    """Taken once for each question: what a function reads may change only between them."""
    if function is None:
        return b""
    if id(function) not in task.fingerprints:
        began = thread_time()
        survey = Survey(function)
        task.fingerprints[id(function)] = (function, survey.digest)
        task.constant_bytes = max(task.constant_bytes, sum(map(len, survey.pieces)))
        task.fingerprint_seconds += thread_time() - began
    return task.fingerprints[id(function)][1]


def remember(task: Task) -> None:
    problem = task.problem
    goal_test = problem.goal_test if task.seeking else None
    for function in (task.forward.function, problem.state_key, goal_test, task.heuristic):
        fingerprint_of(task, function)


def changed_function(task: Task) -> Callable[..., Any] | None:
    """A function that now reads something other than it did when its digest was taken."""
    taken = task.fingerprints.values()
    return next((function for function, digest in taken if fingerprint(function) != digest), None)
