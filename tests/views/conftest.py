import shutil

import pytest

from ferryman import Problem


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser, tmp_path):
    """Open some HTML from a file, and fail if it logs anything or fetches anything else."""
    pages, complaints = [], []

    def open_page(html, **settings):
        path = tmp_path / f"page{len(pages)}.html"
        path.write_text(html, encoding="utf-8")
        pages.append(page := browser.new_page(**settings))
        page.set_default_timeout(10_000)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("request", lambda asked: asked.url == path.as_uri() or complaints.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert complaints == []


@pytest.fixture
def awkward():
    """Texts with a meaning in HTML, XML, DOT or a template, and how each should appear."""
    plain = [
        "</script><b>bold</b><!--",
        "\"double\" 'single' ]; n0 -> n0",
        "back\\slash \\N \\G \\l \\n\\",
        "&amp; &#65; &lt; &",
        "$title ${scene} {a|b}",
        "水差し مرحبا 🐐",
    ]
    escaped = {
        "nul\x00 esc\x1b[0m\r\t\u202e\udc80\uffff": r"nul\x00 esc\x1b[0m\r\t\u202e\udc80\uffff"
    }
    return {text: text for text in plain} | escaped


@pytest.fixture
def awkward_chain(awkward):
    """A path through those texts, each of which is a state and the action that leads to it."""
    texts = ["start", *awkward]

    def moves(index):
        return [(texts[index + 1], index + 1)] if index < len(awkward) else []

    return Problem(start=0, moves=moves, goal=len(awkward), show=texts.__getitem__)


@pytest.fixture
def roads():
    """The least cost is 3, by A and B. T and U go round in circles, and D is a dead end."""
    edges = {
        "S": {"G": 10, "A": 1, "T": 1, "D": 2},
        "A": {"B": 1.5},
        "B": {"G": 0.5, "B": 1},
        "T": {"U": 1},
        "U": {"T": 1},
    }
    return Problem(start="S", edges=edges, goal="G")
