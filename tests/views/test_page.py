"""The interactive page, in real Chromium. Expected orders are the textbook's."""

import pytest

from ferryman import Problem, view
from ferryman.puzzles import blocks, farmer, jugs, sliding

PHONE = {"width": 375, "height": 700}


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def visited(page):
    star = "chip => chip.textContent + (chip.matches('.repeat') ? '*' : '')"
    return " ".join(page.eval_on_selector_all("#visited li", f"chips => chips.map({star})"))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_stepping_shows_the_lists_before_each_step(open_page):
    page = open_page(view(jugs(4, 3, 2)).html())
    assert page.locator("#graph .node").count() == 14
    assert page.locator("#graph .band").count() == 4
    press(page, *["ArrowRight"] * 5, "ArrowLeft")
    page.get_by_label("Step forward").click()
    assert " ".join(texts(page, "#open li")) == "(1,3) (4,3) (0,0) (3,0) (0,3) (4,0)"
    assert " ".join(texts(page, "#closed li")) == "(0,0) (4,0) (0,3) (4,3)"
    assert texts(page, ".node.current .line") == ["(1,3)", "(1,3)"]  # in the graph and the tree
    assert texts(page, "#tree .repeat .order") == ["5*"]

    page.get_by_role("slider").fill("2")
    assert page.locator("#tree .node").count() == 1 + 2 + 3
    press(page, "ArrowRight")  # on the slider, which must not step twice
    assert page.text_content("#counter") == "3 of 27"
    page.locator("#graph .node", has_text="(4,2)").click()
    assert "solved in 4 moves" in page.text_content("#story")


def test_switching_strategy_replays_the_other_search(open_page):
    page = open_page(view(jugs(4, 3, 2)).html())
    page.get_by_text("Depth-first").click()
    press(page, "End")
    assert visited(page) == (
        "(0,0) (4,0) (4,3) (0,3) (4,3)* (0,0)* (3,0) (4,0)* (3,3) (4,3)* (0,3)* (3,0)* (4,2)"
    )
    assert "solved in 6 moves" in page.text_content("#story")
    page.get_by_label("Skip closed").check()
    press(page, "s", "End")
    assert visited(page) == "(0,0) (4,0) (0,3) (4,3) (1,3) (4,3)* (3,0) (1,0) (3,3) (0,1) (4,2)"


def test_the_player_runs_to_the_end_and_stops(open_page):
    page = open_page(view(jugs(4, 3, 2), strategy="dfs", reverse_moves=True).html())
    page.clock.install()
    press(page, "Space")
    page.clock.run_for(20_000)
    assert visited(page) == "(0,0) (0,3) (3,0) (0,3)* (0,0)* (3,3) (4,2)"
    assert page.get_attribute("#run", "aria-pressed") == "false"


def test_following_the_hints_ferries_everyone_across(open_page):
    page = open_page(view(farmer()).html())
    page.get_by_text("Play it").click()
    for left in range(7, 1, -1):
        assert page.text_content("#left") == f"{left} moves left"
        press(page, "h")
        page.locator("#moves .hinted").click()
    page.locator("#graph .goal").click()
    assert (page.text_content("#left"), page.text_content("#made")) == ("Solved!", "7 moves made")
    press(page, "u")
    assert page.text_content("#left") == "1 move left"
    press(page, "r")
    assert page.text_content("#left") == "7 moves left"


def test_costs_dead_ends_and_traps(open_page, roads):
    page = open_page(view(roads, strategy="dijkstra").html())
    assert texts(page, "#graph .dead .line") == ["D"]
    assert sorted(texts(page, "#graph .trap .line")) == ["T", "U"]
    press(page, "End")
    assert "solved in 3 moves, at a cost of 3." in page.text_content("#story")
    page.get_by_text("Play it").click()
    press(page, "h")
    assert page.text_content("#advice") == "Try A (1)"
    for key, verdict in ("2", "Cost left: 2"), ("3", "No way to a goal"), ("4", "A dead end"):
        press(page, "r", key)
        assert verdict in page.text_content("#left")


@pytest.mark.parametrize(
    ("problem", "ending"),
    [
        (jugs(6, 4, 3), "no goal was reached"),
        (jugs(4, 3, 0), "solved in 0 moves"),
        (Problem(starts=[0, 5], neighbors=lambda n: [(n + 1) % 7]), "open list is empty"),
        (Problem(start=0, neighbors=lambda n: [n + 1], goal=-1), "recording ends here"),
        (Problem(start=0, neighbors=lambda n: [], goal=1, heuristic=lambda n: 1e999), "no goal"),
    ],
)
def test_every_kind_of_ending(open_page, problem, ending):
    page = open_page(view(problem, max_states=500).html())
    press(page, "End")
    assert ending in page.text_content("#story")
    press(page, *"sss")
    page.get_by_text("Play it").click()
    assert page.text_content("#board") == problem.text(problem.start)


def test_the_eight_puzzle_is_small_and_can_be_played_off_the_solution(open_page):
    html = view(sliding("8 6 7/2 5 4/3 0 1")).html()
    assert len(html.encode()) < 5_000_000
    page = open_page(html)
    assert "of 181,440 states" in page.text_content("footer")
    assert page.locator(".chart rect").count() == 32
    page.get_by_text("Play it").click()
    assert page.text_content("#left") == "31 moves left"
    press(page, *"3212")
    left = int(page.text_content("#left").split()[0])
    page.evaluate(
        """left => { while (left--) {
            document.getElementById("hint").click();
            document.querySelector(".hinted").click();
        } }""",
        left,
    )
    assert page.text_content("#left") == "Solved!"


def test_a_phone_needs_no_sideways_scrolling_and_the_theme_follows_the_system(open_page):
    html = view(blocks("c a/b", "a b c"), title="a" * 80).html()
    page = open_page(html, viewport=PHONE, color_scheme="dark")
    red = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4))"
    assert page.evaluate(red) < 50
    page.get_by_label("light and dark").click()
    assert page.evaluate(red) > 200
    for mode in ("Watch the search", "Play it"):
        page.get_by_text(mode).click()
        press(page, "End")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_markup_stays_text(open_page, awkward, awkward_chain):
    title = "</title><i>$facts</i> &amp;"
    page = open_page(view(awkward_chain, title=title).html())
    assert page.title() == page.text_content("h1") == title
    press(page, "End")
    shown = list(awkward.values())
    for states in ("#graph .line", "#tree .line", "#visited li"):
        assert texts(page, states) == ["start", *shown]
    page.get_by_text("Play it").click()
    press(page, *"1" * len(shown))
    assert texts(page, "#history li") == shown


def test_a_notebook_frame_holds_a_working_page(open_page, awkward_chain):
    page = open_page("<meta charset=utf-8>" + view(awkward_chain)._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_label("Last step").click()
    assert "solved in 7 moves" in frame.locator("#story").text_content()
