"""Imports point down the layers, never up."""

import ast
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src"
LAYERS = [
    {"__main__", "cli"},
    {"views"},
    {"puzzles", "formats"},
    {"api"},
    {"engines"},
    {"search", "stores"},
    {"compiler"},
    {"problem", "slips", "results", "errors"},
]
LEVEL = {part: level for level, parts in enumerate(LAYERS) for part in parts}
MODULES = sorted(set(SOURCE.glob("ferryman/**/*.py")) - {SOURCE / "ferryman" / "__init__.py"})


def imports(path):
    """The dotted names that a module imports, anywhere in it."""
    package = path.relative_to(SOURCE).parts[:-1]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            module = ".".join([*base, *filter(None, [node.module])])
            yield from (f"{module}.{alias.name}" for alias in node.names)


def violations(path):
    part = path.relative_to(SOURCE / "ferryman").with_suffix("").parts[0]
    for name in imports(path):
        top, below, *_ = [*name.split("."), ""]
        if top == "llvmlite" and part != "compiler":
            yield name
        # What the package itself offers is the public questions.
        if top == "ferryman" and LEVEL.get(below, LEVEL["api"]) < LEVEL[part]:
            yield name


def test_imports_point_down():
    found = {str(path.relative_to(SOURCE)): list(violations(path)) for path in MODULES}
    assert len(found) > len(LEVEL)
    assert {module: names for module, names in found.items() if names} == {}
