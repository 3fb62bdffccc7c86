"""The examples in the manual run, and print what it says they print.

A block that opens with `# name.ext` is saved as that file. Other Python blocks run in order, and a
`text` block holds the output of the one before it. In a `console` block, `...` skips lines.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TOPICS = ["tutorial", "command-line", "recipes", "rivers", "pattern-databases", "compiling"]
PAGES = ["README.md", "examples/README.md", *(f"docs/{topic}.md" for topic in TOPICS)]


def assert_matches(shown, printed):
    shown, printed = (re.sub(r"\d+\.\d{3} s\b", "T s", text) for text in (shown, printed))
    if "...\n" in shown:
        assert re.fullmatch(".*".join(map(re.escape, shown.split("...\n"))), printed, re.S), printed
    else:
        assert printed == shown


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_print_what_the_page_shows(page, run, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)
    names, checked = {}, 0
    for number, (language, body) in enumerate(blocks):
        if named := re.match(r"# (\w+\.\w+)\n", body):
            Path(named[1]).write_text(body)
        elif language == "python":
            source = tmp_path / f"block_{number}.py"
            source.write_text(body)
            exec(compile(body, source, "exec"), names)
        elif language == "text":
            assert_matches(body, capsys.readouterr().out)
            checked += 1
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", body, re.M):
                program, *words = shlex.split(command)
                if program == "python":
                    printed = subprocess.check_output([sys.executable, *words], text=True)
                else:
                    printed = run("", *words).out
                assert_matches(shown, printed)
                checked += 1
    assert checked


def test_links_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.md")]
    broken = [
        (page.name, target)
        for page in pages
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]*)?\)", page.read_text("utf-8"))
        if not (page.parent / target).exists()
    ]
    assert broken == []
