"""Files as people save them, files with mistakes, and limits on the translator."""

import _thread
import subprocess
import sys
import threading
import venv

import pytest

import ferryman
from ferryman.cli import main

DOMAIN = """(define (domain lamp) (:predicates (dark) (lit))
  (:action flip :parameters () :precondition (dark)
    :effect (and (lit) (not (dark)))))
"""
TASK = "(define (problem evening) (:domain lamp) (:init (dark)) (:goal (lit)))\n"

PRICED = DOMAIN.replace("(lit))", "(lit)) (:functions (total-cost) (price))", 1)
MINIMISED = TASK.replace("(:goal (lit))", "(:goal (lit)) (:metric minimize (total-cost))")

# It has 60**6 actions, so grounding never ends.
ENDLESS = (
    """(define (domain vast) (:predicates (marked ?a ?b ?c ?d ?e ?f))
       (:action mark :parameters (?a ?b ?c ?d ?e ?f) :effect (marked ?a ?b ?c ?d ?e ?f)))""",
    f"""(define (problem all) (:domain vast) (:objects {" ".join(f"o{n}" for n in range(60))})
        (:init) (:goal (marked o1 o2 o3 o4 o5 o6)))""",
)


def with_effect(effect, domain=PRICED):
    return domain.replace("(and (lit)", f"(and {effect} (lit)")


@pytest.mark.parametrize(
    ("domain", "task", "plan"),
    [
        (DOMAIN, TASK.upper(), ["(flip)"]),
        (DOMAIN.replace("\n    :effect", "\n; old :effect ))\n :effect"), TASK, ["(flip)"]),
        (
            "\ufeff" + DOMAIN.replace("\n", "\r\n"),
            "\ufeff" + TASK.replace("\n", "\r\n"),
            ["(flip)"],
        ),
        (f"; café\n{DOMAIN}".encode("latin-1"), f"\n\n{TASK}; ☕ (", ["(flip)"]),
        (DOMAIN, TASK.replace("(:goal (lit))", "(:goal (dark))"), []),
        (DOMAIN, TASK.replace("(:goal (lit))", "(:goal (and))"), []),
    ],
    ids=["case", "comment", "windows", "accents", "goal-holds", "goal-empty"],
)
def test_forms_of_one_task(files, domain, task, plan, engine):
    solution = ferryman.solve(ferryman.load(*files(domain, task)), engine=engine)
    assert list(solution.actions) == plan


MISTAKES = {
    "swapped": (TASK, DOMAIN, "The files are swapped"),
    "two domains": (DOMAIN, DOMAIN, "task.pddl: this should begin with (define (problem"),
    "empty": ("", TASK, "domain.pddl: this should begin with (define (domain"),
    "unclosed": (DOMAIN.replace("(lit))", "(lit)", 1), TASK, "domain.pddl: the '(' on line 1"),
    "closed early": (DOMAIN.replace("(lit))", "(lit)))", 1), TASK, "definition ends on line 1"),
    "accent": (DOMAIN.replace("flip", "flïp"), TASK, "domain.pddl: line 2 has a character"),
    "control": (DOMAIN.replace("flip", "fl\x1bip"), TASK, "line 2 has a character, '\\x1b'"),
    "predicate": (DOMAIN, TASK.replace("(lit)", "(lid)"), "task.pddl: in the goal: "),
    "keyword": (DOMAIN.replace(":effect", ":efect"), TASK, "domain.pddl: in the action 'flip': "),
    "other domain": (DOMAIN, TASK.replace("lamp", "torch"), "(torch) does not match"),
    "type": (
        DOMAIN,
        TASK.replace("(:init", "(:objects a - bulb) (:init"),
        "the type bulb (line 1)",
    ),
    "parameter type": (DOMAIN.replace("()", "(?b - bulb)"), TASK, "domain.pddl: the type bulb"),
    "durative": (
        DOMAIN.replace(":action", ":durative-action"),
        TASK,
        "domain.pddl: durative actions (line 2) are not supported",
    ),
    "numeric effect": (with_effect("(decrease (price) 1)"), TASK, "domain.pddl: numeric fluents"),
    "numeric goal": (PRICED, TASK.replace("(lit)", "(> (price) 1)"), "task.pddl: numeric fluents"),
    "numeric equality": (PRICED, TASK.replace("(lit)", "(= (price) 1)"), "numeric fluents"),
    "sum": (with_effect("(increase (total-cost) (+ 1 2))"), MINIMISED, "cost of action flip"),
    "fraction": (with_effect("(increase (total-cost) 1.5)"), MINIMISED, "Fractional"),
    "two costs": (
        with_effect("(increase (total-cost) 1)" * 2),
        MINIMISED,
        "cost of action flip",
    ),
    "conditional cost": (
        with_effect("(when (dark) (increase (total-cost) 1))"),
        MINIMISED,
        "domain.pddl: a cost is misplaced",
    ),
}


@pytest.mark.parametrize(("domain", "task", "cause"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_gets_a_short_message(files, capsys, tmp_path, domain, task, cause):
    assert main(["solve", *map(str, files(domain, task))]) == 2
    message = " ".join(capsys.readouterr().err.replace(str(tmp_path), "").split())
    assert cause in message
    assert ".pddl" in message
    assert len(message) < 300


def test_a_missing_file_is_named(files, tmp_path):
    with pytest.raises(ferryman.ProblemError, match=r"Cannot read .*nowhere\.pddl"):
        ferryman.load(files(DOMAIN, TASK)[0], tmp_path / "nowhere.pddl")


def test_a_missing_extra_says_how_to_install_it(files, tmp_path, monkeypatch):
    venv.create(tmp_path / "bare", symlinks=True)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "bare" / "bin" / "python"))
    with pytest.raises(ferryman.ProblemError, match=r"pip install .*\[pddl\]"):
        ferryman.load(*files(DOMAIN, TASK))


def test_files_in_the_working_folder_do_not_shadow_the_translators_imports(files, monkeypatch):
    domain, task = files(DOMAIN, TASK)
    domain.with_name("random.py").write_text("raise SystemExit('shadowed')")
    monkeypatch.chdir(domain.parent)
    assert ferryman.solve(ferryman.load(domain.name, task.name)).length == 1


@pytest.fixture
def translators(monkeypatch, tmp_path):
    """The processes started. Afterwards, none of them or their files may be left."""
    started, scratch = [], tmp_path / "scratch"

    class Recorded(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            started.append(self)

    scratch.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    monkeypatch.setattr(subprocess, "Popen", Recorded)
    yield started
    assert [process.poll() is not None for process in started] == [True]
    assert list(scratch.iterdir()) == []


def test_the_time_limit_covers_the_translator(files, translators, capsys):
    assert main(["solve", *map(str, files(*ENDLESS)), "--max-time", "0.2"]) == 3
    assert "(max_time), while grounding" in "".join(capsys.readouterr())


def test_the_memory_limit_covers_the_translator(files):
    command = [sys.executable, "-m", "ferryman", "solve", *files(*ENDLESS), "--max-memory", "80M"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 3
    assert "(max_memory), while grounding" in result.stdout + result.stderr


def test_ctrl_c_stops_the_translator(files, translators):
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        ferryman.load(*files(*ENDLESS), max_time=20)
