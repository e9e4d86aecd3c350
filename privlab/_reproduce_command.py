"""`privlab reproduce`: a thin command over `privlab.reproduce`."""

import argparse
import os
from pathlib import Path

from privlab._terminal import exit_code, say

# Rough minutes of one core, for the message that opens a run.
_MINUTES = {
    "stealing": 25,
    "extraction": 1,
    "dp-tradeoff": 100,
    "per-example": 12,
    "leave-one-out": 15,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", choices=_MINUTES, help=", ".join(_MINUTES))
    add("--out", type=Path, default=Path("results"), metavar="FOLDER", help="default: results")
    add(
        "--jobs",
        type=int,
        default=min(os.cpu_count() or 1, 4),
        metavar="N",
        help="workers, or -1 for every core (default: one for each core, up to 4)",
    )
    add("--quick", action="store_true", help="a small version on bundled data, in under a minute")
    add(
        "--dataset", choices=["cifar100", "purchase100"], help="for dp-tradeoff (default: cifar100)"
    )


def run(arguments: argparse.Namespace) -> int:
    advice = ". Finished work is kept: run the same command to go on"
    return exit_code(lambda: _reproduce(arguments), if_interrupted=advice)


def _reproduce(arguments: argparse.Namespace) -> None:
    if arguments.jobs == 0:
        raise ValueError("--jobs must not be 0")
    if arguments.dataset and arguments.name != "dp-tradeoff":
        raise ValueError(f"--dataset is for dp-tradeoff, and {arguments.name} takes none")
    if not arguments.quick:
        say(
            f"The whole run takes roughly {_MINUTES[arguments.name]} min of one core, shared among "
            "the workers. You can stop it with Ctrl+C, and go on later."
        )
    # Imported late, so that --help and `privlab lab` start at once.
    from privlab.reproduce._experiments import reproduce

    out = arguments.out.expanduser()
    for note in reproduce(arguments.name, out, arguments.jobs, arguments.quick, arguments.dataset):
        say(note)
