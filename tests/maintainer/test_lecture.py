"""`privlab lecture`, from the command to a moving slider."""

from urllib.parse import urlparse

import nbformat
from playwright.sync_api import expect

from tools.browser import running_lab
from tools.slides import HEIGHT, WIDTH, steps

SHOWN = ".jp-deck-mod-visible"


def test_one_command_runs_a_lesson_and_presents_it_offline(tmp_path):
    with running_lab(tmp_path, ["lecture", "1"]) as lab:
        page, hosts = lab.page, set()
        page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
        page.on("request", lambda request: hosts.add(urlparse(request.url).hostname))
        page.goto(f"{lab.url}?token={lab.token}")
        page.locator("[data-lecture=ready]").wait_for()
        expect(page.locator(SHOWN)).to_contain_text("01 · Steal a hyperparameter")

        for text in ("The threat model", "Training ends in a tie", "Predict.", "Victim's secret"):
            page.keyboard.press("Space")
            expect(page.locator(SHOWN)).to_contain_text(text)
        picture = page.locator(f"{SHOWN} img")
        before = picture.get_attribute("src")
        page.locator(SHOWN).get_by_role("slider").press("ArrowRight")
        expect(picture).not_to_have_attribute("src", before, timeout=30_000)
        expect(picture).to_be_in_viewport(ratio=1)
        page.keyboard.press("PageDown")
        expect(page.locator(SHOWN).get_by_text("The loss is not flat").last).to_be_visible()
        page.keyboard.press("Shift+Space")
        expect(picture).to_be_in_viewport(ratio=1)
        assert hosts <= {urlparse(lab.url).hostname, None}


def test_a_slide_that_is_too_tall_or_too_wide_is_caught(tmp_path):
    with running_lab(tmp_path) as lab:
        notebook = nbformat.read(lab.folder / "00_start_here.ipynb", 4)
        notebook.cells = [
            nbformat.v4.new_code_cell(text, metadata={"slideshow": {"slide_type": "slide"}})
            for text in ("1", "1\n" * 50, "1" * 200)
        ]
        nbformat.write(notebook, lab.folder / "slides.ipynb")
        lab.open("slides.ipynb")
        assert [slide.fits for slide in steps(lab)] == [True, False, False]
