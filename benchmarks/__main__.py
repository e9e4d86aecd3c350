"""Measure the lessons and explorers against their budgets: python -m benchmarks [05 ...]"""

import argparse
import platform
import statistics
import sys

from threadpoolctl import threadpool_limits

from benchmarks.explorers import interact_times, update_times
from benchmarks.lessons import cpu_and_memory
from tools.build import select
from tools.catalog import all_explorers

LESSON_SECONDS, LESSON_MB, COURSE_SECONDS = 30, 500, 480
MEDIAN_MS, SLOWEST_MS, SPEED_UP = 60, 100, 5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="numbers of the lessons (default: all)")
    chosen, verdicts = select(parser, parser.parse_args().lessons), []

    def row(name: str, figures: str, within_budget: bool) -> None:
        verdicts.append(within_budget)
        print(f"| {name} | {figures} | {'yes' if within_budget else 'NO'} |", flush=True)

    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}\n")
    print(f"| Lesson | CPU s (≤ {LESSON_SECONDS}) | Peak MB (≤ {LESSON_MB}) | In budget |")
    print("|---|--:|--:|---|")
    total = 0.0
    for source in chosen:
        seconds, mb = cpu_and_memory(source)
        total += seconds
        row(source.stem, f"{seconds:.1f} | {mb:.0f}", seconds <= LESSON_SECONDS and mb <= LESSON_MB)
    row(f"all (≤ {COURSE_SECONDS})", f"{total:.1f} | ", total <= COURSE_SECONDS)

    print(f"\n| Explorer | Median ms (≤ {MEDIAN_MS}) | Slowest ms (≤ {SLOWEST_MS}) | In budget |")
    print("|---|--:|--:|---|")
    lessons, explorers = [source.stem[3:] for source in chosen], all_explorers()
    with threadpool_limits(1):
        for name, make in explorers.items():
            if name.split(".")[0] in lessons and (times := update_times(make())):
                median, slowest = statistics.median(times), max(times)
                row(
                    name,
                    f"{median:.0f} | {slowest:.0f}",
                    median <= MEDIAN_MS and slowest <= SLOWEST_MS,
                )
        signature = explorers["rounding_defense.decimals"]
        ours = statistics.median(update_times(signature()))
        plain = statistics.median(interact_times(signature()))
    verdicts.append(plain >= SPEED_UP * ours)
    print(
        f"\nThe decimals explorer under plain `interact`: {plain:.0f} ms against {ours:.0f} ms, "
        f"so it is {plain / ours:.1f} times as fast (aim: {SPEED_UP})."
    )
    return 0 if all(verdicts) else 1


sys.exit(main())
