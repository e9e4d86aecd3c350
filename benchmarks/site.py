"""Build the whole website, measure it, and check every page: python -m benchmarks.site [FOLDER]

Given the folder of a built site, it measures that one, without the time to build it.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.page import publish
from tools.site.checks import dead_links, own_pages, visiting
from tools.site.deck_checks import deck_faults, is_deck
from tools.site.launch import BROWSER_FOLDER

MINUTES, MEGABYTES, KILOBYTES, MILLISECONDS = 30, 200, 1000, 30
# Back and forth between two frames. The first two moves fetch them, and do not count.
_TIME_FRAMES = """async explorer => {
  const control = explorer.querySelector(".control"), times = [];
  const [slider, canvas] = [control.querySelector("input"), explorer.querySelector("canvas")];
  for (let move = 0; move < 7; move++) {
    const watch = done => new MutationObserver(done).observe(canvas, {attributes: true});
    const drawn = new Promise(watch);
    const start = performance.now();
    if (slider) {
      slider.value = slider.value === "0" ? slider.max : 0;
      slider.dispatchEvent(new Event("input"));
    } else control.querySelector("[aria-pressed=false]").click();
    await drawn;
    canvas.getContext("2d").getImageData(0, 0, 1, 1);
    times.push(performance.now() - start);
  }
  return times.slice(2);
}"""


def visit(site: Path) -> tuple[dict[str, float], list[float], list[str]]:
    """Each page's kB, each explorer's median ms, and the faults."""
    weights, times, faults = {}, [], dead_links(site)
    with visiting(site) as visitor:
        for name in (page.relative_to(site).as_posix() for page in own_pages(site)):
            explorers = visitor.open(name)
            weights[name] = visitor.bytes_loaded() / 1000
            if is_deck(Path(name)):  # Its explorers are timed on the lesson's page.
                found = deck_faults(visitor)
            else:
                times += [median(explorer.evaluate(_TIME_FRAMES)) for explorer in explorers.all()]
                found = visitor.faults()
            faults += [f"{name}: {fault}" for fault in found]
    return weights, times, faults


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def main(words: list[str]) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        site, start = Path(words[0] if words else scratch), time.monotonic()
        if not words:
            subprocess.run([sys.executable, "-m", "tools.site", "--out", site], check=True)
        minutes = (time.monotonic() - start) / 60
        size = megabytes(site) - megabytes(site / BROWSER_FOLDER)
        frames = len(list(site.rglob("*.frame")))
        weights, times, misses = visit(site)
    figures = [
        (f"MB without the browser edition, with {frames:,} frames", size, MEGABYTES),
        (f"kB of the heaviest of {len(weights)} pages and decks", max(weights.values()), KILOBYTES),
        (f"ms to show a frame, median of {len(times)} explorers", median(times), MILLISECONDS),
        ("ms for the slowest explorer", max(times), MILLISECONDS),
    ]
    if not words:
        figures.insert(0, ("Minutes to build", minutes, MINUTES))
    lines = ["| Figure | Value |", "|---|--:|"]
    lines += [f"| {name} | {value:,.{int(value < 10)}f} |" for name, value, _ in figures]
    misses += [name for name, kilobytes in weights.items() if kilobytes >= KILOBYTES]
    misses += [name for name, value, budget in figures if value >= budget]
    return publish("benchmarks.site", lines, misses)


sys.exit(main(sys.argv[1:]))
