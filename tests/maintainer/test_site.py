"""The website, built with a few lessons' frames, and visited in Chromium."""

import json
import os
import re
import subprocess
import sys
from functools import partial
from importlib import import_module
from math import prod

import nbformat
import pytest
from bs4 import BeautifulSoup, SoupStrainer
from playwright.sync_api import expect

from privlab._utils.routes import routes
from tools.course_pages import ROOT
from tools.editions import learner_path
from tools.labs import lab_sources
from tools.lesson_run import run_in_this_process
from tools.lessons import NOTEBOOKS, sources
from tools.reference import MANUALS
from tools.site.checks import dead_links, own_pages, visiting
from tools.site.deck_checks import SLIDES, count_pages, deck_faults, is_deck

START, LABELS, DP = (
    f"notebooks/{name}.html"
    for name in ("00_start_here", "06_extraction_from_labels", "12_differential_privacy")
)
START_DECK, DP_DECK = (name.replace(".html", "-slides.html") for name in (START, DP))
ARTICLE = SoupStrainer("article")
STATEMENT = re.compile(r"\*\*Exercise \d+\. |`lab\.practice\(function\)`")
ONLY_IN_JUPYTER = re.compile(
    r"Shift\+Enter|Run All|[Dd]ouble-click|Fill in the function|lesson downloads|edit the prompt"
    r"|\b[Rr]un (the|this|that|each|its) (\w+ ){0,2}(cells?|lesson)\b|This kernel|You have finished"
)
WRAPPED_LINES = """all => all.filter(each => / {3,}\\d/.test(each.textContent)).map(table => {
  const style = getComputedStyle(table);
  const height = table.clientHeight - 2 * parseFloat(style.paddingTop);
  return height / parseFloat(style.lineHeight) - table.textContent.trimEnd().split("\\n").length;
})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("my site")
    options = ["--out", out, "--jobs", "1", "--repository", "some/course", "00", "06", "12"]
    subprocess.run([sys.executable, "-m", "tools.site", *options], cwd=ROOT, check=True)
    return out


@pytest.fixture(scope="module")
def visitor(site):
    with visiting(site) as visitor:
        yield visitor


def test_no_link_is_dead(site):
    assert dead_links(site) == []


def test_a_check_shows_only_its_sentence(site):
    page = (site / START).read_text(encoding="utf-8")
    assert '<p class="check">✓ ' in page and "A folded check" not in page


@pytest.mark.parametrize(
    "name",
    [
        "index.html",
        START,
        DP,
        "notebooks/26_linkage_and_anonymity.html",
        "notebooks/labs/catch_the_bug.html",
        "docs/reference/privlab.dp.html",
    ],
)
def test_a_page_is_light_accessible_and_fits_a_phone(visitor, name):
    visitor.open(name)
    assert 100_000 < visitor.bytes_loaded() < 1_000_000
    assert visitor.faults() == []


def test_planted_faults_are_noticed(visitor):
    visitor.open("CONTRIBUTING.html")
    planted = '<img src="no.png"><p style="width: 500px">\\alpha <span class="math">x</span></p>'
    with visitor.page.expect_response("**/no.png"):
        visitor.page.locator("article").evaluate("(e, html) => e.innerHTML += html", planted)
    found = "\n".join(visitor.faults())
    for words in ("no.png", "image-alt", "Raw markup", "Broken formula", "pixels wide"):
        assert words in found


def test_sliders_and_clicks_give_the_live_sentence(visitor):
    lesson = run_in_this_process(ROOT / "notebooks/solutions/12_differential_privacy.ipynb")
    live = lesson.explorer("two_worlds")
    explorer = visitor.open(DP).filter(has=visitor.page.locator(".privlab-pad")).first
    sentence, slider = explorer.get_by_role("status"), explorer.get_by_role("slider").first
    expect(sentence).to_have_text(live.sentence)
    before = explorer.locator("canvas").screenshot()
    slider.press("ArrowRight")
    live.controls["epsilon"].index += 1
    expect(sentence).to_have_text(live.sentence)
    assert explorer.locator("canvas").screenshot() != before
    pad = explorer.locator(".privlab-pad")
    pad.click(position={"x": pad.bounding_box()["width"] * 9 / 15, "y": 9})  # its axis is −7 to 8
    expect(sentence).to_have_text(live.at(threshold=2).sentence)
    expect(explorer.get_by_role("slider").last).to_have_attribute("aria-valuetext", "2")
    counts = [len(control.options) for control in live.controls.values()]
    assert [
        int(each.get_attribute("max")) + 1 for each in explorer.locator("input").all()
    ] == counts


def test_frames_load_on_demand_and_a_lost_one_leaves_no_stale_picture(visitor):
    explorer, page = visitor.open(START), visitor.page
    fetched = "performance.getEntries().filter(entry => entry.name.endsWith('.frame')).length"
    assert page.evaluate(fetched) == 1
    page.route("**/*.frame", lambda route: route.abort(), times=1)
    explorer.get_by_role("slider").first.press("End")
    expect(explorer.get_by_role("status")).to_contain_text("could not be loaded")
    explorer.get_by_role("slider").first.press("Home")
    expect(explorer.get_by_role("status")).not_to_contain_text("could not be loaded")


def test_an_explorer_that_spends_queries_says_that_it_needs_a_kernel(visitor):
    visitor.open(LABELS)
    expect(visitor.page.get_by_text("works only in a running notebook")).to_have_count(1)


def test_a_question_unfolds_its_reason(visitor):
    visitor.open(START)
    option = visitor.page.locator(".privlab-question .right").first
    expect(option.get_by_text("✓ Right.")).to_be_hidden()
    option.locator("summary").click()
    expect(option.get_by_text("✓ Right.")).to_be_visible()


def test_search_finds_a_lesson(visitor):
    visitor.open("search.html?q=mondrian")
    found = visitor.page.locator("#search-results a", has_text="Linkage and anonymity")
    expect(found.first).to_be_visible()


def test_a_handout_has_its_answers_and_all_its_code(visitor):
    visitor.open("notebooks/01_steal_a_hyperparameter.html")
    page, usual = visitor.page, visitor.page.viewport_size
    folded = "document.querySelectorAll('details:not([open])').length"
    page.evaluate(f"addEventListener('beforeprint', () => window.folded = {folded})")
    loaded = partial(page.locator("details img").evaluate_all, "all => all.map(e => e.complete)")
    assert loaded() and not any(loaded())
    assert page.pdf(format="A4").startswith(b"%PDF")
    assert all(loaded())
    assert page.evaluate("window.folded") == 0 < page.evaluate(folded)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    cut_off = page.locator("pre").evaluate_all("all => all.map(e => e.scrollWidth > e.clientWidth)")
    assert page.locator(".sidebar-drawer").is_hidden()
    assert page.get_by_text("Skip to content").is_hidden()  # it would cover words on each sheet
    page.emulate_media(media="null")
    page.set_viewport_size(usual)
    assert cut_off and not any(cut_off)


def test_each_page_links_to_binder(site):
    launch = "https://mybinder.org/v2/gh/some/course/HEAD?urlpath=lab/tree/notebooks/"
    assert f"{launch}12_differential_privacy.ipynb" in (site / DP).read_text("utf-8")
    pages = [page for page in own_pages(site) if page.name != "search.html" and not is_deck(page)]
    assert [page.name for page in pages if launch not in page.read_text("utf-8")] == []


def test_every_setting_has_its_frame(site):
    explorers = [
        tag for name in (START, LABELS, DP) for tag in article(site, name)(class_="explorer")
    ]
    assert len(explorers) > 5
    for tag in explorers:
        frames = list((site / "notebooks" / tag["data-frames"]).glob("*.frame"))
        controls = json.loads(tag["data-about"])["controls"]
        assert len(frames) == prod(len(control["labels"]) for control in controls)


def article(site, name):
    return BeautifulSoup((site / name).read_bytes(), "html.parser", parse_only=ARTICLE)


@pytest.fixture(scope="module")
def articles(site):
    """Of each lesson and lab, by its notebook's path inside notebooks/."""
    paths = [learner_path(source).relative_to(NOTEBOOKS) for source in sources() + lab_sources()]
    return {path: article(site, "notebooks" / path.with_suffix(".html")) for path in paths}


def test_a_page_offers_its_notebook_at_the_top_and_beside_each_exercise(articles):
    for path, page in articles.items():
        browser = "../" * len(path.parts) + "browser"
        top, *rows = page.select(".actions")
        cells = nbformat.read(NOTEBOOKS / path, 4).cells
        statements = [cell.id for cell in cells if STATEMENT.search(cell.source)]
        assert len(rows) == len(statements) > 0, path
        for row in (top, *rows):
            assert row.select_one("[download]")["href"] == f"{browser}/files/{path.as_posix()}"
        runs = [link["href"] for link in page.select("a.run")]
        if path.name.startswith("31"):
            assert runs == [] and "does not run in the browser" in top.text
        else:
            run = f"{browser}/lab/index.html?path={path.as_posix()}&run"
            assert runs == [run, *(f"{run}&cell={cell}" for cell in statements)]


def test_no_page_tells_its_reader_to_do_what_only_a_notebook_can(articles):
    false = []
    for path, page in articles.items():
        for block in page.select("p, .output"):
            text = " ".join(block.text.split())
            if ONLY_IN_JUPYTER.search(text) and not re.search("notebook|Binder", text):
                false.append(f"{path}: {text}")
    assert false == []


def code_of(page):
    return "\n".join(block.text for block in page.select(".highlight-python pre"))


def test_the_code_of_a_page_defines_every_name_that_it_uses(articles, tmp_path):
    for path, page in articles.items():
        (tmp_path / f"{path.stem}.py").write_text(code_of(page), encoding="utf-8")
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F821", tmp_path]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


def test_the_code_of_a_page_runs_when_pasted(site, tmp_path):
    command = [sys.executable, "-c", code_of(article(site, START))]
    settings = os.environ | {"MPLBACKEND": "agg", "PRIVLAB_STRICT": "0", "PYTHONUTF8": "1"}
    ran = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, encoding="utf-8")
    assert "Not attempted yet" in ran.stdout, ran.stderr


@pytest.fixture(scope="module")
def phone(visitor):
    with visitor.on_a_phone() as phone:
        yield phone


def test_the_front_page_starts_the_course_and_has_a_working_explorer(visitor, phone):
    for reader in (visitor, phone):
        explorer = reader.open("index.html")
        for words in ("Start in your browser", "Choose a route"):
            link = reader.page.locator(".actions").get_by_role("link", name=words)
            expect(link).to_be_in_viewport(ratio=1)
    explorer.get_by_role("slider").last.press("End")
    expect(explorer.get_by_role("status")).to_contain_text("a threshold of 4 says")
    for route in routes().values():
        expect(phone.page.locator("#choose-a-route")).to_contain_text(route.title)


def swipe(page, element, across, down):
    element.evaluate("element => element.scrollIntoView({block: 'center'})")
    box, screen = element.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + 0.8 * box["width"], box["y"] + 0.8 * box["height"]
    before = page.evaluate("scrollY")
    for step in range(9):
        point = {"x": x + across * step / 8, "y": y + down * step / 8}
        kind = "touchMove" if step else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    page.wait_for_timeout(200)  # A finger that rests before it lifts leaves no momentum.
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return page.evaluate("scrollY") - before


def test_a_swipe_scrolls_and_only_a_tap_moves_a_control(phone):
    explorer = phone.open("index.html")
    pad, threshold = explorer.locator(".privlab-pad"), explorer.get_by_role("slider").last
    first = threshold.input_value()
    assert swipe(phone.page, pad, across=0, down=-120) > 50
    swipe(phone.page, pad, across=-120, down=0)
    assert explorer.locator(".privlab-window").evaluate("window => window.scrollLeft") > 50
    assert threshold.input_value() == first
    pad.tap(position={"x": 0.7 * pad.bounding_box()["width"], "y": 30})
    expect(threshold).not_to_have_value(first)


def test_on_a_phone_pictures_are_large_and_sharp_and_tables_keep_their_lines(phone):
    phone.open(DP)
    page = phone.page
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    two_worlds = page.locator(".explorer:has(.privlab-pad) canvas").first
    for picture in [two_worlds, *page.locator("article img").all()]:
        picture.scroll_into_view_if_needed()
        picture.evaluate("e => e.decode?.()")
        shown, stored = picture.evaluate("e => [e.clientWidth, e.naturalWidth ?? e.width]")
        assert shown >= 700 and stored >= 2 * 940
    phone.open("notebooks/22_audit_your_model.html")
    extra_lines = page.locator(".output pre").evaluate_all(WRAPPED_LINES)
    assert extra_lines and max(extra_lines) < 1


def test_nothing_that_arrives_late_moves_the_text(visitor):
    with visitor.on_a_phone() as phone:
        page, waiting = phone.page, []
        # Without the formulas' fonts, only the pictures can move anything.
        page.route("**/*.woff2", lambda route: route.abort())
        page.route(re.compile(r"\.(frame|webp)$"), lambda route: waiting.append(route))
        page.goto(phone.address + DP, wait_until="domcontentloaded")
        page.evaluate("document.fonts.ready.then(() => 0)")
        last_heading = page.locator("article h2").last
        before = last_heading.evaluate("heading => heading.offsetTop")
        expect(page.locator("canvas[data-frame]")).to_have_count(0)
        page.unroute_all()
        page.wait_for_load_state()
        expect(page.locator("canvas[data-frame]")).to_have_count(page.locator(".explorer").count())
        assert waiting and abs(last_heading.evaluate("heading => heading.offsetTop") - before) < 5


def test_a_link_to_a_section_lands_on_it(visitor, phone):
    for reader in (visitor, phone):
        reader.page.goto("about:blank")
        reader.open(f"{DP}#exercises")
        assert 0 <= reader.page.locator("#exercises > h2").bounding_box()["y"] < 120


def search(visitor, words):
    visitor.open(f"search.html?q={words}")
    expect(visitor.page.locator(".search-summary")).to_contain_text("Search finished")
    found = visitor.page.locator("#search-results li")
    expect(found.locator(".context")).to_have_count(found.count())
    return found


def test_search_ignores_accents_and_typesets_formulas(visitor):
    pages = {}
    for word in ("Rényi", "Renyi"):
        found = search(visitor, word)
        pages[word] = set(found.locator("a").evaluate_all("all => all.map(a => a.pathname)"))
    assert pages["Renyi"] == pages["Rényi"] and len(pages["Renyi"]) > 5
    assert found.filter(has_text="Rényi").count() > 5
    assert found.locator(".katex").count() > 0
    found.locator("annotation").evaluate_all("all => all.forEach(source => source.remove())")
    assert "\\" not in "".join(found.all_text_contents())


def test_code_has_an_edge_and_can_be_copied(visitor):
    visitor.open(START)
    page = visitor.page
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    block = page.locator(".highlight-python .highlight").first
    expect(block).to_have_css("border-top-width", "1px")
    block.get_by_role("button").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.strip() == block.locator("pre").inner_text().strip()
    expect(page.locator(".output button")).to_have_count(0)


def test_each_name_of_the_reference_has_its_anchor(site):
    for module in MANUALS:
        page = article(site, f"docs/reference/{module}.html")
        anchors = {link["href"] for link in page.select(".headerlink")}
        assert {f"#{module}.{name}" for name in import_module(module).__all__} <= anchors


def test_each_lesson_links_to_a_deck_with_its_slides(site, articles):
    for notebook in map(learner_path, sources()):
        top = articles[notebook.relative_to(NOTEBOOKS)].select_one(".actions")
        deck = article(site, f"notebooks/{top.find('a', string='Slides')['href']}")
        kinds = [cell.metadata.slideshow.slide_type for cell in nbformat.read(notebook, 4).cells]
        assert len(deck("section")) == kinds.count("slide") + kinds.count("subslide") > 5
        assert len(deck(class_="fragment")) == kinds.count("fragment")


def test_a_deck_is_light_accessible_and_fits_a_projector_and_its_pages(visitor):
    explorers = visitor.open(DP_DECK)
    fetched = "performance.getEntries().filter(entry => entry.name.endsWith('.frame')).length"
    assert visitor.page.evaluate(fetched) == explorers.count() > 0
    assert visitor.bytes_loaded() < 1_000_000
    assert deck_faults(visitor) == []


def test_planted_faults_in_a_deck_are_noticed(visitor):
    visitor.open(START_DECK)
    planted = '<p style="height: 800px; color: #eee">\\alpha <span class="math">x</span></p>'
    visitor.page.locator(".cell").nth(6).evaluate("(e, html) => e.innerHTML += html", planted)
    visitor.page.add_style_tag(content="@page { size: 1280px 400px }")
    found = "\n".join(deck_faults(visitor))
    for words in ("Slide 7 does not", "print on", "color-contrast", "Raw markup", "Broken formula"):
        assert words in found


def test_a_deck_follows_a_clicker_and_leaves_the_arrows_to_a_focused_slider(visitor):
    explorer, page = visitor.open(START_DECK), visitor.page
    number, slider = page.locator(".slide-number-a"), explorer.get_by_role("slider").last

    def press(key, arrives_at):
        page.keyboard.press(key)
        expect(number).to_have_text(str(arrives_at))

    press("ArrowRight", arrives_at=2)
    press("ArrowDown", arrives_at=3)
    for forward in ("PageDown", "Space"):
        slider.press("End")
        expect(explorer.get_by_role("status")).to_contain_text("With 442 of")
        press("ArrowLeft", arrives_at=3)
        expect(explorer.get_by_role("status")).to_contain_text("With 441 of")
        press(forward, arrives_at=4)
        expect(page.locator(".present details img")).to_be_in_viewport(ratio=1)
        press("PageUp", arrives_at=3)
    expect(page).to_have_url(re.compile("#/3$"))
    page.reload()
    expect(number).to_have_text("3")
    page.get_by_role("link", name="Back to the lesson").click()
    expect(page).to_have_url(visitor.address + START)


def test_a_deck_prints_its_answers_with_their_pictures(visitor):
    visitor.open(DP_DECK)
    page = visitor.page
    folded = "document.querySelectorAll('details:not([open])').length"
    page.evaluate(f"addEventListener('beforeprint', () => window.folded = {folded})")
    pdf = page.pdf(format="A4")  # A printer's paper may overrule the deck's own size.
    assert count_pages(pdf) == page.locator(SLIDES).count()
    assert page.evaluate("window.folded") == 0 < page.evaluate(folded)
    assert pdf.count(b"/Subtype /Image") >= page.locator(".slides :is(img, canvas)").count() > 5
    page.evaluate("() => { window.print = () => window.printed = true }")
    page.get_by_role("button", name="Print").click()
    assert page.evaluate("window.printed")
