"""Parse and run the `privlab` command."""

import argparse
import sys
from collections.abc import Collection, Sequence

from privlab._commands import (
    audit,
    exam,
    gradebook,
    homework,
    lab,
    leaderboard,
    progress,
    reproduce,
    restore,
)

__all__ = ["main"]

_COMMANDS = {
    "progress": progress,
    "restore": restore,
    "audit": audit,
    "reproduce": reproduce,
    "homework": homework,
    "leaderboard": leaderboard,
    "gradebook": gradebook,
    "exam": exam,
}
_SUMMARIES = {
    "lab": "copy the lessons to a folder and open it; your edits are never overwritten",
    "lecture": "run a lesson and present it as slides",
    "progress": "show the exercises and questions that you have passed, and what to do next",
    "restore": "add the work that you downloaded from the browser edition; nothing is overwritten",
    "audit": "attack a model trained on your table, and write a report; nothing is sent",
    "reproduce": "run a paper's experiment at its own scale, and write a table and figures",
    "homework": "export lessons' exercises, or labs, as an nbgrader assignment",
    "leaderboard": "rank the labs of a graded assignment, in a CSV file",
    "gradebook": "write each student's marks for each assignment, in a CSV file",
    "exam": "write printable exam papers with their key, and the same questions for Moodle",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words and words[0] in _COMMANDS:
        return _COMMANDS[words[0]].run(_parser(words[:1]).parse_args(words))
    # The words are split by hand, or the 9999 of "--port 9999" would be taken for the folder.
    try:
        ours, options = lab.split_words(words)
    except ValueError as error:
        _parser([]).error(str(error))
    arguments = _parser([]).parse_args(
        ours + [word for word in options if word in ("-h", "--help")]
    )
    return lab.run(arguments, options)


def _parser(in_full: Collection[str] = tuple(_COMMANDS)) -> argparse.ArgumentParser:
    """Only the commands `in_full` get their arguments, since listing those can be slow."""
    parser = argparse.ArgumentParser(prog="privlab", description="A course on ML privacy.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in _SUMMARIES.items():
        command = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if name in in_full:
            _COMMANDS[name].add_arguments(command)
        elif name not in _COMMANDS:
            lab.add_arguments(command, lecture=name == "lecture")
            lab.add_course(command)
            command.epilog = "Any other options go on to JupyterLab."
    return parser
