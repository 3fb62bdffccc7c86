"""Run benchmark suites, and print their tables as Markdown."""

import argparse
import compileall
import importlib
import pkgutil
import sys
from pathlib import Path

import ferryman
from benchmarks import suites
from benchmarks.harness import Bench, Skipped, WrongAnswer, machine


def main() -> int:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    modules = {name: importlib.import_module(f"benchmarks.suites.{name}") for name in names}
    usual = [name for name in names if not getattr(modules[name], "ON_REQUEST", False)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", choices=names, help=f"default: {' '.join(usual)}")
    parser.add_argument("--data", type=Path, help="the folder of public instances")
    parser.add_argument("--only", metavar="WORD", help="only the rows whose name has this word")
    request = parser.parse_args()

    compileall.compile_dir(ferryman.__path__[0], quiet=1)  # as `pip install` does
    bench = Bench(request.data, request.only)
    print(machine())
    failed = False
    for name in request.suites or usual:
        try:
            modules[name].run(bench)
        except Skipped as reason:
            print(f"\nSkipped the rest of {name}: {reason}")
        except WrongAnswer as error:
            print(f"\nWRONG in {name}: {error}")
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
