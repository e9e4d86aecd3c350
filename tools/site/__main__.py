"""Build the course's website: python -m tools.site --out FOLDER [NN ...]"""

import argparse
import os
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from privlab._commands.tailoring import Tailor
from privlab._utils.routes import find_course_file, read_route
from tools.build import is_current, select
from tools.kernel import ONE_STRICT_THREAD
from tools.site import generator, lite, pages
from tools.site.frames import record_lesson
from tools.site.launch import BROWSER_FOLDER
from tools.site.lite.pyodide_files import Pyodide
from tools.site.repository import github_name

_STAMP = ".privlab-site"


def build(
    out: Path,
    drawn: list[Path],
    jobs: int,
    repository: str | None,
    pyodide: Pyodide,
    course_file: Path | None,
) -> None:
    """Only the lessons in `drawn` get frames. The others keep their stills."""
    with tempfile.TemporaryDirectory() as scratch:
        text, site = Path(scratch, "text"), Path(scratch, "site")
        generator.copy_scripts(site / "_static")
        lite.build(site / BROWSER_FOLDER, pyodide, course_file)
        record, recorded = partial(record_lesson, frames=site / "frames"), {}
        with ProcessPoolExecutor(jobs, max_tasks_per_child=1) as workers:
            for source, explorers in zip(drawn, workers.map(record, drawn), strict=True):
                recorded[source.stem] = explorers
                print(f"Drew {source.stem}: {sum(e.kept for e in explorers):,} frames", flush=True)
        tailor = Tailor(read_route(course_file)) if course_file else None
        pages.write_all(text, recorded, repository, tailor)
        generator.render(text, site, Path(scratch, "doctrees"))
        replace_site(site, out)


def replace_site(site: Path, out: Path) -> None:
    """An earlier site may hold solutions that this one leaves out. Other files in `out` stay."""
    written = [file.relative_to(site).as_posix() for file in site.rglob("*") if file.is_file()]
    (site / _STAMP).write_text("\n".join(written), encoding="utf-8")
    listed = (out / _STAMP).read_text(encoding="utf-8") if (out / _STAMP).exists() else ""
    # An empty stamp comes from a site that did not list its files.
    unlisted = [*out.glob("notebooks/**/*.html"), *out.glob("frames/*/*/*")]
    for file in [out / name for name in listed.splitlines()] or unlisted:
        file.unlink(missing_ok=True)
    shutil.copytree(site, out, dirs_exist_ok=True)


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("lessons", nargs="*", metavar="NN", help="draw frames for these alone (default: all)")
    add("--out", type=Path, required=True, metavar="FOLDER", help="new, or an earlier site")
    add("--jobs", type=int, default=min(os.cpu_count() or 1, 4), metavar="N", help="workers")
    add("--repository", metavar="OWNER/NAME", help="on GitHub (default: the clone's origin)")
    add("--pyodide", type=Path, metavar="FOLDER", help="Pyodide's files (default: download them)")
    add("--course", metavar="FILE", help="a teacher's file, or a route's name (default: all)")
    asked = parser.parse_args(words)
    out, drawn = asked.out, select(parser, asked.lessons)
    if out.is_file() or (any(out.glob("*")) and not (out / _STAMP).exists()):
        parser.error(f"{out} holds something that is not a site. Name a new folder.")
    if asked.jobs < 1:
        parser.error(f"--jobs must be 1 or more, not {asked.jobs}")
    if stale := [source.stem for source in drawn if not is_current(source)]:
        parser.error(f"{', '.join(stale)} changed: first run python -m tools.build")
    try:
        repository = github_name(asked.repository)
        if course_file := None if asked.course is None else find_course_file(asked.course):
            tailor = Tailor(read_route(course_file))
            drawn = [source for source in drawn if tailor.includes(f"{source.stem}.ipynb")]
            for warning in tailor.warnings():
                print(f"Warning: {warning}")
        pyodide = Pyodide.found(asked.pyodide)
        out.mkdir(parents=True, exist_ok=True)
    except (ValueError, OSError) as error:
        parser.error(str(error))
    os.environ.update(ONE_STRICT_THREAD)
    os.environ.pop("PRIVLAB_SEED", None)  # the prose and stored outputs are the default seed's
    build(out, drawn, asked.jobs, repository, pyodide, course_file)
    size = sum(file.stat().st_size for file in out.rglob("*") if file.is_file())
    if not repository:
        print("The pages have no Binder links, since no repository on GitHub is known.")
    print(f"Wrote {size / 1e6:.0f} MB. To see it: {sys.executable} -m http.server -d '{out}'")


if __name__ == "__main__":
    main()
