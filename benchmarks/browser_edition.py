"""Follow each lesson's link to the browser edition, and time its start, cells and sliders."""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.key_presses import delays
from benchmarks.page import publish
from tools.browser import new_page
from tools.build import select
from tools.lessons import read_lesson
from tools.site import lite
from tools.site.launch import BROWSER_FOLDER
from tools.site.lite.learner import LIVE, Learner, Server, serving

WAIT = "Seconds from the click to a live explorer"
SIZE = "MB until then"
CPU = "Seconds of CPU for the whole lesson"
KEY = "Key press to picture, ms"
BUDGETS = {WAIT: 15, SIZE: 55, CPU: 60, KEY: 80}
_EXPLORER_CELLS = """() => window.jupyterapp.shell.currentWidget.content.widgets.flatMap(
  ({model}, place) => model.outputs && model.toJSON().outputs.some(
    ({data}) => data?.["image/png"] && data["application/vnd.jupyter.widget-view+json"]
  ) ? [place] : [])"""
_SHOW = """place => window.jupyterapp.shell.currentWidget.content.scrollToItem(place, "start")"""


def cpu_seconds(chromium: Browser) -> float:
    processes = chromium.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    return sum(process["cpuTime"] for process in processes["processInfo"])


def measure(source: Path, server: Server) -> dict[str, list[float]]:
    server.sizes.clear()
    with new_page() as page:
        chromium = page.context.browser
        assert chromium is not None
        learner = Learner(chromium.new_context(viewport=page.viewport_size), server)
        start, cpu_before = time.monotonic(), cpu_seconds(chromium)
        learner.open(f"{source.stem}.ipynb")
        learner.page.wait_for_function(f"({_EXPLORER_CELLS})().length", polling=250)
        learner.page.evaluate(_SHOW, learner.page.evaluate(_EXPLORER_CELLS)[0])
        learner.page.locator(LIVE).first.wait_for(state="attached")
        figures = {WAIT: [time.monotonic() - start], SIZE: [sum(server.sizes) / 1e6], KEY: []}
        learner.wait_until_run()
        figures[CPU] = [cpu_seconds(chromium) - cpu_before]
        for place in learner.page.evaluate(_EXPLORER_CELLS):
            learner.page.evaluate(_SHOW, place)
            explorer = learner.page.locator(f"[data-windowed-list-index='{place}'] {LIVE}")
            explorer.wait_for()
            figures[KEY].append(median(delays(explorer)))
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="numbers of the lessons (default: all)")
    named = parser.parse_args().lessons
    sources = [source for source in select(parser, named) if not read_lesson(source).not_in_browser]
    samples: dict[str, list[tuple[float, str]]] = {row: [] for row in BUDGETS}
    with tempfile.TemporaryDirectory() as site, serving(Path(site)) as server:
        lite.build(Path(site, BROWSER_FOLDER), lite.Pyodide.found())
        for source in sources:
            figures = measure(source, server)
            print(source.stem, *([round(x) for x in figures[row]] for row in BUDGETS), flush=True)
            for row in BUDGETS:
                samples[row] += [(figure, source.name[:2]) for figure in figures[row]]
    lines = [f"| Over {len(sources)} lessons | Median | Worst | In lesson |", "|---|--:|--:|---|"]
    misses = []
    for row, most in BUDGETS.items():
        values, (worst, lesson) = [figure for figure, _ in samples[row]], max(samples[row])
        lines.append(f"| {row} | {median(values):.0f} | {worst:.0f} | {lesson} |")
        if (worst if row == CPU else median(values)) > most:
            misses.append(f"{row} passes {most}")
    lines += ["", f"On lessons {', '.join(source.name[:2] for source in sources)}."]
    return publish("benchmarks.browser_edition", lines, misses)


sys.exit(main())
