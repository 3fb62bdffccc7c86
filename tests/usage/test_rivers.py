from pathlib import Path

import pytest

import ferryman

RIVERS = Path(__file__).parents[2] / "examples" / "rivers"
FARMER = (RIVERS / "farmer.toml").read_text()


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize(
    ("name", "length", "cost"),
    [("farmer", 7, 7), ("missionaries", 11, 11), ("couples", 11, 11), ("bridge", 5, 17)],
)
def test_the_examples(run, name, length, cost, engine):
    answer = run(f"solve --json --engine {engine}", RIVERS / f"{name}.toml").record
    assert (answer["length"], answer["cost"], answer["optimal"]) == (length, cost, True)


def test_the_farmers_file_is_the_farmers_puzzle():
    census = ferryman.explore(ferryman.load(RIVERS / "farmer.toml"))
    assert (census.transitions, census.layers) == (20, [1, 1, 1, 2, 2, 1, 1, 1])


@pytest.mark.parametrize(("couples", "seats", "length"), [(4, 3, 9), (4, 2, None)])
def test_jealous_couples(run, write, couples, seats, length):
    everyone = [f"{who}{n}" for n in range(couples) for who in "wh"]
    text = f"passengers = {everyone}\nseats = {seats}\n"
    for n in range(couples):
        rivals = [f"h{other}" for other in range(couples) if other != n]
        text += f"[[forbid]]\nwho = 'w{n}'\nwith = {rivals}\nunless = 'h{n}'\n"
    assert run("solve --json", write("couples.toml", text)).record["length"] == length


def test_rules_hold_in_the_boat_unless_told_otherwise(write):
    text = (RIVERS / "missionaries.toml").read_text().replace("3", "4").replace("= 2", "= 3")
    assert ferryman.cheapest(ferryman.load(write("four.toml", text))).count == 32
    escort = "passengers = { guard = 2, cat = 1, dog = 1 }\nseats = 2\n"
    escort += "[[forbid]]\nwho = 'cat'\nwith = 'dog'\nunless = 'guard'\n"
    for setting, allowed in (("", False), ("in_boat = false", True)):
        problem = ferryman.load(write("escort.toml", escort + setting))
        assert ("cat, dog over" in dict(problem.moves((1, 1, 1, 1)))) == allowed


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + FARMER.replace("\n", "\r\n"),
        FARMER.upper(),
        FARMER.replace('who = "goat"', 'Who\t=\t" Goat "'),
        FARMER.replace("[[forbid]]", "[forbid]").replace("seats = 2", "seats = '2'"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(write, text):
    assert ferryman.explore(ferryman.load(write("River.TOML", text))).transitions == 20


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rowers", "rower", "Did you mean `rowers`?"),
        ('who = "goat"', 'who = "gaot"', "Did you mean `goat`?"),
        ("seats = 2", "", "lacks `seats`"),
        ("seats = 2", "seats = 0", "`seats` must be from 1"),
        ("seats = 2", "seats = two", "line 3"),
        ("with =", "# with =", "either `with` or `outnumbered_by`"),
        ("unless =", "# unless =", "broken before anyone has crossed"),
        ("seats = 2", "seats = 2\ntimes = { farmer = 1 }", "0 or more, for goat"),
        (
            '["farmer", "goat", "wolf", "cabbage"]\nseats = 2',
            "{farmer=999, goat=999, wolf=9, cabbage=9}\nseats = 999",
            "the limit",
        ),
    ],
)
def test_mistakes_are_named(run, write, old, new, message):
    result = run("solve", write("river.toml", FARMER.replace(old, new)))
    assert result.status == 2
    assert "river.toml" in result.err
    assert message in result.err
