"""Finding the syntax tree of a function, and making sure that it is the one that is running."""

import __future__

import ast
import linecache
import os
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType

from ..fingerprint import codes_in
from ..obstacles import Obstacle, Unsupported

type Definition = ast.FunctionDef | ast.Lambda

OWN_FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep


class Source:
    def __init__(self, name: str, lines: list[str]) -> None:
        self.name = name
        self.lines = lines


@lru_cache(maxsize=16)
def parsed(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def definition_of(function: FunctionType) -> tuple[Definition, Source]:
    code = function.__code__
    if code.co_filename.startswith(OWN_FOLDER):
        return own_definition(code)
    for lines in candidate_sources(function):
        try:
            tree = parsed("".join(lines))
        except SyntaxError, ValueError:
            continue
        for statement in tree.body:
            if first_line(statement) <= code.co_firstlineno <= (statement.end_lineno or 0):
                # A notebook compiles a statement at a time, which can give other bytecode.
                modules = ast.Module([statement], []), tree
                node = innermost(statement, code)
                rewritten = "@pytest_ar" in {name for c in codes_in(code) for name in c.co_names}
                if node and (rewritten or any(compiles_to(module, code) for module in modules)):
                    return node, Source(code.co_filename, lines)
    error = Unsupported(
        f"The source of `{function.__qualname__}` cannot be found, or has changed since it ran."
    )
    advice = "Define it in a file, in a notebook cell or at the prompt"
    error.obstacle = Obstacle(error.reason, advice, permanent=True)
    raise error


def candidate_sources(function: FunctionType) -> Iterator[list[str]]:
    code = function.__code__
    yield linecache._getlines_from_code(code)  # type: ignore[attr-defined]  # the prompt, and -c
    yield linecache.getlines(code.co_filename, function.__globals__)
    linecache.checkcache(code.co_filename)
    yield linecache.getlines(code.co_filename, function.__globals__)


def own_definition(code: CodeType) -> tuple[Definition, Source]:
    """Ferryman's own files do not change, so only the function's lines need parsing."""
    lines = linecache.getlines(code.co_filename)
    if code.co_name == "<lambda>":
        tree = parsed("".join(lines))
    else:
        first = code.co_firstlineno - 1
        last = max(line or 0 for _, _, line in code.co_lines())
        indent = len(lines[first]) - len(lines[first].lstrip())
        while last < len(lines) and not lines[last][: indent + 1].strip(" \n)"):
            last += 1
        opening = "\n" * (first - 1) + ("if True:\n" if indent else "\n")
        tree = ast.parse(opening + "".join(lines[first:last]))
    node = innermost(tree, code)
    assert node is not None, code
    return node, Source(code.co_filename, lines)


def first_line(node: ast.stmt | ast.expr) -> int:
    return min([node.lineno, *[d.lineno for d in getattr(node, "decorator_list", ())]])


def innermost(tree: ast.AST, code: CodeType) -> Definition | None:
    """The definition with the code's name and first line, and for a lambda its columns."""
    if code.co_name != "<lambda>":
        named = (n for n in ast.walk(tree) if type(n) is ast.FunctionDef and n.name == code.co_name)
        return next((node for node in named if first_line(node) == code.co_firstlineno), None)
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]
    found = None
    for node in ast.walk(tree):
        if type(node) is ast.Lambda and node.lineno == code.co_firstlineno:
            body = node.body
            start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
            inside = [start <= first and last <= end for first, last in spans]
            if spans and all(inside):
                found = node
    return found


def compiles_to(module: ast.Module, code: CodeType) -> bool:
    flags = code.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    with warnings.catch_warnings(action="ignore"):
        whole = compile(module, code.co_filename, "exec", flags, dont_inherit=True)
    return code in codes_in(whole)
