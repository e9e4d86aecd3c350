"""Time every explorer in real JupyterLab, and weigh the server."""

import argparse
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import median
from urllib.parse import urlparse

import psutil
from playwright.sync_api import Locator

from benchmarks.key_presses import delays
from benchmarks.page import publish
from benchmarks.slow_link import Link
from tools.browser import running_lab
from tools.build import select

OPEN_LESSONS = 3
NEAR = "Key press to picture on loopback, ms"
FAR = "Through a link with a 100 ms round trip and 5 Mbit/s, ms"
SIZE = "Bytes received for one update, kB"
DENSE = "On loopback with twice the pixels each way, ms"
MEMORY = "The server and three consecutive lessons, at most, MB"
BUDGETS = {NEAR: 60, FAR: 170, SIZE: 15, MEMORY: 2000}

_EXPLORERS = ".widget-vbox:has(.privlab-view)"
_SHUT_DOWN = """name => window.jupyterapp.serviceManager.sessions.stopIfNeeded(name)"""
_ALL_SHARP = """() => [...document.querySelectorAll(".privlab-view canvas")].every(
  canvas => canvas.width >= 1.9 * canvas.clientWidth)"""


def updates(explorer: Locator, link: Link) -> tuple[float, float]:
    """The median ms and kB of a key press."""
    samples, before = [], link.bytes_down
    for delay in delays(explorer):
        samples.append((delay, (link.bytes_down - before) / 1000))
        before = link.bytes_down
    return median(ms for ms, _ in samples), median(size for _, size in samples)


def megabytes(server: psutil.Process) -> float:
    """Shared pages count once for each process, so this errs on the high side."""
    processes = server, *server.children(recursive=True)
    return sum(process.memory_info().rss for process in processes) / 1e6


def measure(names: list[str], scratch: Path) -> dict[str, list[float]]:
    """By row of the table, a figure for each explorer, or for each lesson."""
    samples: dict[str, list[float]] = defaultdict(list)
    with running_lab(scratch, draws_every_cell=False) as direct:
        link = Link(urlparse(direct.url).port or 80)
        lab = replace(direct, url=f"http://127.0.0.1:{link.port}/")
        screen = lab.page.context.new_cdp_session(lab.page)
        for place, name in enumerate(names):
            lab.switch_to(name)
            if place >= OPEN_LESSONS:
                lab.page.evaluate(_SHUT_DOWN, names[place - OPEN_LESSONS])
            lab.run_all()
            lab.page.wait_for_timeout(1000)  # for the last view to appear
            explorers = lab.page.locator(_EXPLORERS).all()
            for explorer in explorers:
                samples[NEAR].append(updates(explorer, link)[0])
                link.is_slow = True
                for row, figure in zip((FAR, SIZE), updates(explorer, link), strict=True):
                    samples[row].append(figure)
                link.is_slow = False
            window = {"width": 1401, "height": 900, "deviceScaleFactor": 2, "mobile": False}
            screen.send("Emulation.setDeviceMetricsOverride", window)
            lab.page.wait_for_function(_ALL_SHARP)
            samples[DENSE] += [updates(explorer, link)[0] for explorer in explorers]
            usual = {"width": 1400, "deviceScaleFactor": 1}
            screen.send("Emulation.setDeviceMetricsOverride", window | usual)
            samples[MEMORY].append(megabytes(psutil.Process(lab.server_id)))
            latest = [
                [round(x) for x in samples[row][-len(explorers) :]] for row in (NEAR, FAR, SIZE)
            ]
            print(name, *latest, flush=True)
    return samples


def headline(row: str, figures: list[float]) -> float:
    return max(figures) if row == MEMORY else median(figures)


def cell(row: str, figures: list[float]) -> str:
    worst = "" if row == MEMORY else f" ({max(figures):,.0f})"
    decimals = 1 if row == SIZE else 0
    return f"{headline(row, figures):,.{decimals}f}{worst}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="numbers of the lessons (default: all)")
    named = parser.parse_args().lessons
    names = [f"{source.stem}.ipynb" for source in select(parser, named)]
    with tempfile.TemporaryDirectory() as folder:
        now = measure(names, Path(folder))
    lines = [
        f"| Figure | Median (worst) of {len(now[NEAR])} explorers |",
        "|---|--:|",
        *(f"| {row} | {cell(row, now[row])} |" for row in (NEAR, FAR, SIZE, DENSE, MEMORY)),
        "",
        f"On lessons {', '.join(name[:2] for name in names)}." if named else "On all the lessons.",
    ]
    misses = [
        f"{row} passes {most}" for row, most in BUDGETS.items() if headline(row, now[row]) >= most
    ]
    return publish("benchmarks.browser", lines, misses)


sys.exit(main())
