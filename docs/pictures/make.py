"""Take the screenshots that the README and docs show: python docs/pictures/make.py"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import ferryman
from ferryman.puzzles import jugs, sliding

HERE = Path(__file__).parent

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1280, "height": 800}, device_scale_factor=1.5)
    page.set_content(ferryman.view(jugs(4, 3, 2), title="jugs 4 3 2").html())
    page.get_by_role("slider").fill("17")
    page.get_by_role("slider").blur()
    page.screenshot(path=HERE / "jugs.png")

ferryman.view(sliding("8 6 7/2 5 4/3 0 1"), HERE / "eight-puzzle.svg", title="The 8-puzzle")
