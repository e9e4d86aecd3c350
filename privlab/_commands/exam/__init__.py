"""Implement `privlab exam`, which writes printable papers, their key, and a file for Moodle."""

import argparse
from pathlib import Path

from privlab._commands.grading_seed import secret_words
from privlab._commands.terminal import exit_code, say
from privlab._commands.workspace import find_lesson
from privlab._utils.files import atomic_write

_SEED_FILE = "exam-seed.txt"
_MOST_VARIANTS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("lessons", metavar="LESSON", nargs="+", help="numbers, such as 09 12 15")
    add("--out", type=Path, required=True, metavar="FOLDER", help="for the files and their seed")
    add("--variants", type=int, default=1, metavar="N", help="different papers (default: 1)")
    add("--concept", type=int, metavar="N", help="concept questions per lesson (default: all)")
    add("--pencil", type=int, metavar="N", help="pencil problems per lesson (default: all)")
    add("--problems", type=Path, metavar="FILE", help="add the pencil problems of your own file")
    add("--title", default="Exam", help="printed on each paper (default: Exam)")


def run(arguments: argparse.Namespace) -> int:
    return exit_code(lambda: _write(arguments))


def _write(asked: argparse.Namespace) -> None:
    # These are imported late, so that --help and `privlab lab` start at once.
    from privlab._commands.exam import formats, papers
    from privlab._commands.pencil import read_problems

    if not 1 <= asked.variants <= _MOST_VARIANTS:
        raise ValueError(f"--variants must be from 1 to {_MOST_VARIANTS}, not {asked.variants}")
    if min(asked.concept or 0, asked.pencil or 0) < 0:
        raise ValueError("--concept and --pencil must be 0 or more")
    lessons = list(dict.fromkeys(map(find_lesson, asked.lessons)))
    own = read_problems(asked.problems.expanduser()) if asked.problems else []
    folder = asked.out.expanduser()
    seed = secret_words(folder / _SEED_FILE, "Keep it, and the key, from your students.")
    questions = papers.choose(lessons, asked.concept, asked.pencil, seed) + own
    if not questions:
        raise ValueError("the exam would have no question")
    drawn = [papers.draw(questions, seed, number) for number in range(1, asked.variants + 1)]
    files = {
        folder / "papers.html": formats.page("papers.html", asked.title, drawn),
        folder / "key.html": formats.page("key.html", asked.title, drawn),
        folder / "exam.gift": formats.gift(asked.title, drawn),
    }
    for path, text in files.items():
        # The earlier papers may have been printed, and then their key must not be lost.
        if path.exists() and path.read_bytes() != text.encode():
            raise FileExistsError(
                f"{path} holds another exam, or has been edited, so nothing was written. "
                "Change --out, which also draws a new seed"
            )
    for path, text in files.items():
        with atomic_write(path) as draft:
            draft.write_bytes(text.encode())
        say(f"Wrote {path}")
    say(f"There are {len(drawn)} paper(s), each with {len(questions)} questions.")
