"""Keep the secret seed on which homework is graded, or from which an exam is drawn."""

import hashlib
import re
import secrets
from pathlib import Path

from privlab._commands.terminal import say
from privlab._utils.files import atomic_write

# Despite its name, this file serves the lessons' homework too.
SEED_FILE = "lab-seed.txt"


def grading_seed(course: Path, assignment: str, name: str) -> int:
    """Derive a separate seed for each assignment, since feedback shows it to the students."""
    words = secret_words(course / SEED_FILE, "Keep it, and the source folder, from your students.")
    return int(hashlib.sha256(f"{words} {assignment} {name}".encode()).hexdigest()[:15], 16)


def secret_words(path: Path, advice: str) -> str:
    """Read the seed in a file, which is first written with a new one if it does not exist."""
    if not path.exists():
        with atomic_write(path) as draft:
            draft.write_text(f"{secrets.token_hex(16)}\n", encoding="utf-8")
        say(f"Wrote {path}. {advice}")
    if not (words := re.findall(r"\w+", path.read_text(encoding="utf-8-sig"))):
        raise ValueError(f"{path} is empty. Delete it, and a new seed is drawn")
    return " ".join(words)
