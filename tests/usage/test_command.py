import os
import shlex
import subprocess
import sys

import pytest

from ferryman.cli.options import COMMANDS
from ferryman.results import Progress
from ferryman.views.progress import Reporter

FERRYMAN = [sys.executable, "-m", "ferryman"]
TRAFFIC = "ooBoooooBoooAABooooooooooooooooooooo"


def test_solve_prints_numbered_steps_and_a_summary(run):
    lines = run("solve jugs 4 3 2").out.splitlines()
    assert lines[:3] == ["0  INITIALIZE  (0,0)", "1  FILL B      (0,3)", "2  EMPTY B->A  (3,0)"]
    assert lines[-1].startswith("Solved in 4 moves (optimal).")


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("solve", "status length cost actions states strategy optimal engine expanded seconds"),
        ("cheapest", "count cost"),
        ("explore", "status states transitions radius layers dead_end_count engine seconds"),
        ("hardest", "cost count states"),
        ("trace", "state repeated open closed"),
        ("compare", "status length cost strategy optimal engine expanded seconds"),
        ("explain", "compiles bits reason line"),
    ],
)
def test_each_command_answers_in_text_and_in_json(run, command, keys):
    text, data = run(f"{command} hanoi 2 3"), run(f"{command} hanoi 2 3 --json")
    assert (text.status, text.err, data.status, data.err) == (0, "", 0, "")
    assert text.out
    assert data.records[0].keys() >= set(keys.split())


@pytest.mark.parametrize("command", ["solve", "solve --all", "cheapest", "trace", "compare"])
def test_an_unsolvable_puzzle_says_so(run, command):
    result = run(f"{command} jugs 6 4 3")
    assert result.status == 1
    assert "no solution" in result.out.lower() or "unsolvable" in result.out


@pytest.mark.parametrize("command", ["solve", "explore"])
@pytest.mark.parametrize("limit", ["--max-states 5", "--max-depth 0", "--max-time 0"])
def test_a_limit_is_not_a_proof(run, command, limit):
    result = run(f"{command} hanoi 5 3 --json {limit}")
    assert (result.status, result.record["status"]) == (3, "limit")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("solve", "Name a problem"),
        ("slove farmer", "'solve'"),
        ("solve jug 4 3 2", "Did you mean jugs?"),
        ("solve nowhere.py", "Cannot read nowhere.py"),
        ("solve domain.pddl", "two files"),
        ("solve maze.py 20", "after --"),
        ("solve jugs 4", "then the amount"),
        ("solve jugs 4 x 2", "whole number, not 'x'"),
        ("solve jugs -4 3 2", "not -4"),
        ("solve jugs 1,009 1,013 6", "one number or several"),
        ("solve farmer 2", "Wrong number of arguments"),
        ("solve missionaries 3", "missionaries 3 2"),
        ("solve missionaries 3 1000", "from 1 to 100"),
        ("solve hanoi 1000000000 3", "from 1 to 64"),
        ("solve pancakes 1 2 2", "2 appears twice"),
        ("solve blocks 'a b' 'a c'", "the start lacks: c"),
        ("solve blocks a/b/c 'a b c' --places 2", "3 stacks"),
        ("solve sliding '1 2 3/4 0'", "equally long"),
        ("solve sliding 1 2 3 4 5 0", "do not make a square"),
        ("solve sliding '1 2/3 4'", "0 is the gap"),
        ("solve sliding '1 2/3 0' --goal '1 2 3/4 5 0'", "board's shape"),
        ("solve rush-hour AAoo", "this has 4"),
        (f"solve rush-hour {TRAFFIC.replace('A', 'C')}", "red car"),
        (f"solve rush-hour B{TRAFFIC[1:]}", "Car B must cover"),
        (f"solve rush-hour ?{TRAFFIC[1:]}", "'?'"),
        (f"solve rush-hour nn{TRAFFIC[2:].lower()}", "one case"),
        (f"solve rush-hour {TRAFFIC} --strategy backward", "goal"),
        ("solve farmer --strategy bsf", "bfs"),
        ("solve farmer --engine fast", "native"),
        ("solve farmer --max-memory lots", "lots"),
        ("solve farmer --max-states -1", "--max-states"),
        ("solve farmer --places 3", "only for the blocks"),
        ("solve farmer --through-goals", "--all"),
    ],
)
def test_bad_input_is_named(run, command, message):
    result = run("", *shlex.split(command))
    assert (result.status, result.out) == (2, "")
    assert message in result.err
    assert "Traceback" not in result.err


def test_each_answers_every_line_and_reports_the_bad_one(run, write):
    lines = "\ufeff# sizes, amount\r\n4 3 2\r\n\r\n6,4,3\r\nfour\r\n\t5\t3\t4  # a film\r\n"
    result = run("solve jugs --json --each", write("list.txt", lines))
    assert [(r["input_line"], r["status"], r.get("length")) for r in result.records] == [
        (2, "solved", 4),
        (4, "unsolvable", None),
        (5, "error", None),
        (6, "solved", 6),
    ]
    assert result.status == 2
    assert "line 5" in result.err


def test_each_does_not_close_up_a_spreadsheets_holes(run, write):
    lines = "4,,2\n,3,2\n4,3,#N/A\n4.0,3.0,2.0,,\n"
    records = run("solve jugs --json --each", write("list.csv", lines)).records
    assert [record["status"] for record in records] == ["error", "error", "error", "solved"]


@pytest.mark.parametrize(
    ("puzzle", "lines", "lengths"),
    [
        (["sliding", "--goal", "0 1 2 3"], "1 0 2 3\n1 3/2 0\n'1 2/3 0' --goal 1 2/3 0", [1, 2, 0]),
        (["blocks"], '"c a/b" "a b c"\n"c a b","a b c" --places 3', [3, 4]),
        (["rush-hour"], f"2 {TRAFFIC} 14\n{TRAFFIC}", [2, 2]),
    ],
)
def test_each_reads_boards(run, write, puzzle, lines, lengths):
    result = run("solve --json --each", write("list.txt", lines), *puzzle)
    assert [record["length"] for record in result.records] == lengths


def test_json_gives_the_repr_of_what_it_lacks(run, write):
    text = "start = (frozenset({1}), float('inf'), None)\ngoal = start\nneighbors = {}"
    assert run("solve --json", write("a.py", text)).record["states"] == [
        ["frozenset({1})", "inf", None]
    ]


@pytest.mark.parametrize(
    "command",
    [
        "solve",
        "solve --print actions",
        "solve --print states",
        "trace --tree",
        "explore",
        "hardest",
    ],
)
def test_control_characters_and_markup_stay_text(run, write, command):
    text = "start, goal = '\\x1b[2J[b]', '\\x9b\\r[b]'\nmoves = lambda s: [('\\x07[b]', goal)]"
    out = run(command, write("a.py", text)).out
    assert "[b]" in out
    assert "\\x" in out
    assert out.replace("\n", "").isprintable()


def test_the_tree_shows_repeats_and_the_order_of_visits(run):
    lines = run("trace jugs 4 3 1 --tree").out.splitlines()
    assert lines[:2] == ["(0,0) [1]", "├─ FILL A: (4,0) [2]"]
    assert "│  ├─ EMPTY A: (0,0)* [5]" in lines
    assert "│  └─ FILL B<-A: (1,3) [6] goal" in lines


def test_a_long_trace_stops_and_says_how_to_go_on(run):
    result = run("trace hanoi 9 4 --max-steps 5 --json")
    assert (result.status, len(result.records)) == (3, 5)
    assert "--max-steps" in result.err


def test_a_page_does_not_give_away_the_folder_of_its_problem(run, write, tmp_path):
    path = write("private/maze.py", "start, goal, neighbors = 0, 1, {0: [1]}")
    assert run("view", path, "-o", tmp_path / "page.html").status == 0
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "maze.py" in page
    assert "private/" not in page


def test_many_layers_share_bars(run):
    lines = run("explore hanoi 8 3").out.splitlines()
    bars = [line.split() for line in lines[1 : lines.index("")]]
    assert (bars[0][0], bars[-1][0]) == ("0-4", "255")
    assert sum(int(bar[1].replace(",", "")) for bar in bars) == 3**8


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(run, command):
    result = run(f"{command} --help")
    assert result.status == 0
    assert f"examples:\n  ferryman {command} " in result.out


def test_a_small_solve_loads_neither_llvm_nor_rich():
    command = [sys.executable, "-X", "importtime", "-m", "ferryman", "solve", "jugs", "4", "3", "2"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "ferryman.cli" in imports
    assert "llvmlite" not in imports
    assert " rich" not in imports


def test_a_closed_pipe_ends_the_command_quietly():
    command = [*FERRYMAN, "solve", "hanoi", "4", "4", "--all"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == 141


def test_ctrl_c_exits_with_130(run, write):
    text = "start, goal = 0, 1\ndef neighbors(n):\n    raise KeyboardInterrupt"
    assert run("solve", write("a.py", text)).status == 130


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_progress_appears_on_a_terminal_after_half_a_second(monkeypatch):
    def progress(seconds, done=False):
        counts = dict(depth=7, expanded=3000, states=4321, memory=2**25)
        return Progress(engine="native", strategy="bfs", seconds=seconds, done=done, **counts)

    screen, terminal = os.openpty()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1")
    with open(terminal, "w", encoding="utf-8") as stream, open(screen, "rb", 0) as shown:
        monkeypatch.setattr(sys, "stderr", stream)
        report = Reporter()
        for update in (progress(0.1), progress(1.5), progress(1.6, done=True)):
            report(update)
        print("end", file=stream, flush=True)
        text = b""
        while b"end" not in text:
            text += shown.read(4096)
    assert b"bfs (native)  depth 7  4,321 states  2,000/s  32 MiB" in text
    assert b"30,000/s" not in text
    assert b"\x1b[32m" not in text
