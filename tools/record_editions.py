"""For a release, record today's notebooks, so that a later one can replace unedited copies."""

from pathlib import Path

from privlab._commands.fingerprints import RELEASED, fingerprint
from privlab._commands.tailoring import course_files
from privlab._commands.unrun import as_delivered
from privlab._commands.workspace import course_folder


def edition_lines(course: Path) -> list[str]:
    return [f"{name} {fingerprint(as_delivered(course / name))}" for name in course_files(course)]


def main() -> None:
    present = RELEASED.read_text(encoding="utf-8").splitlines()
    new_lines = [line for line in edition_lines(course_folder()) if line not in present]
    with RELEASED.open("a", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in new_lines)
    print(f"Added {len(new_lines)} line(s) to {RELEASED.name}")


if __name__ == "__main__":
    main()
