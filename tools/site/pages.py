"""Lay the course out as Markdown files, in the same folders as the repository."""

import os
import re
import shutil
from pathlib import Path

from privlab._commands.tailoring import Tailor
from tools.course_pages import ROOT, manual
from tools.editions import learner_path, solutions_path
from tools.labs import lab_sources
from tools.lessons import Lesson, lessons
from tools.site.decks import as_deck, deck_link, deck_path
from tools.site.frames import Recorded
from tools.site.front import front_page
from tools.site.launch import Launcher
from tools.site.notebook import as_markdown, shown_cells
from tools.site.pictures import save_small
from tools.site.repository import binder_link

_LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)(#[^)\s]+)?\)")
_GRAPH = re.compile(r"```mermaid\ngraph LR\n(.*?)```", re.S)
_TITLE = re.compile(r"^# .*", re.M)
_FRONT = ROOT / "index.md"  # where its links start from, although no such file exists
_FIRST_LESSON = "notebooks/00_start_here.ipynb"


def write_all(
    folder: Path,
    recorded: dict[str, list[Recorded]],
    repository: str | None,
    tailor: Tailor | None = None,
) -> None:
    """With a `tailor`, the site has only a teacher's lessons and labs, in her order."""
    course, labs = lessons(), lab_sources()
    if tailor:
        course = {number: course[number] for number in tailor.order}
        labs = [source for name in tailor.route.labs for source in labs if source.stem == name]
    texts = _notebooks(folder, course, labs, recorded, repository)
    front = front_page(_page(folder, _FRONT), course, recorded, tailor.route if tailor else None)
    others = {_FRONT: front + _navigation(course, labs, by_part=not tailor)} | _manual()
    if repository:
        link = f"[Run the course on Binder]({binder_link(repository, _FIRST_LESSON)}){{.binder}}"
        # The front page leads with its own way to start.
        others = {
            path: f"{text}\n{link}\n" if path == _FRONT else _below_title(text, link)
            for path, text in others.items()
        }
    texts |= others
    if tailor:
        names = {path: path.relative_to(ROOT).as_posix() for path in texts}
        kept = {path: name for path, name in names.items() if tailor.includes(name)}
        texts = {path: tailor.text(name, texts[path]) for path, name in kept.items()}
    for path, text in texts.items():
        _page(folder, path).parent.mkdir(parents=True, exist_ok=True)
        _page(folder, path).write_text(_with_site_links(text, path, folder, set(texts)), "utf-8")


def _notebooks(
    folder: Path,
    course: dict[str, Lesson],
    labs: list[Path],
    recorded: dict[str, list[Recorded]],
    repository: str | None,
) -> dict[Path, str]:
    reasons = {lesson.source: lesson.not_in_browser for lesson in course.values()}
    texts = {}
    for source in [*reasons, *labs]:
        learner, solutions = learner_path(source), solutions_path(source)
        for path, explorers in ((learner, recorded.get(source.stem)), (solutions, None)):
            launcher = Launcher(path, reasons.get(source, ""), repository)
            cells = shown_cells(launcher, _page(folder, path), explorers)
            links = []
            if source in reasons and path == learner:
                texts[deck_path(path)] = as_deck(path, cells)
                links.append(deck_link(path))
            texts[path] = _below_title(as_markdown(launcher, cells), launcher.at_top(*links))
        titled = _TITLE.sub(r"\g<0>: solutions", texts[solutions], count=1)
        texts[solutions] = f"---\norphan: true\nno-search: true\n---\n\n{titled}"
    return texts


def _manual() -> dict[Path, str]:
    paths = (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("notebooks/*.md"))
    texts = {path: _GRAPH.sub(_as_list, path.read_text(encoding="utf-8")) for path in paths}
    texts[ROOT / "docs/reference.md"] += "\n```{toctree}\n:hidden:\n:glob:\n\nreference/*\n```\n"
    return texts


def _below_title(text: str, block: str) -> str:
    return _TITLE.sub(lambda title: f"{title[0]}\n\n{block}\n", text, count=1)


def _page(folder: Path, path: Path) -> Path:
    return folder / path.relative_to(ROOT).with_suffix(".md")


def _with_site_links(text: str, path: Path, folder: Path, pages: set[Path]) -> str:
    """A link to any other file of the repository becomes a picture or a download."""

    def moved(link: re.Match[str]) -> str:
        target, heading = Path(os.path.normpath(path.parent / link[1])), (link[2] or "").lower()
        if target in pages:
            name = Path(os.path.relpath(_page(folder, target), _page(folder, path).parent))
            return f"]({name.as_posix()}{heading})"
        if not target.is_file():
            return f"]({link[1]}{heading})"
        suffix = {".png": ".webp", ".gif": ""}.get(target.suffix, ".txt")
        copy = folder / f"{target.relative_to(ROOT)}{suffix}"
        copy.parent.mkdir(parents=True, exist_ok=True)
        if suffix == ".webp":
            save_small(copy, target.read_bytes())
        else:
            shutil.copyfile(target, copy)
        return f"]({link[1]}{suffix})"

    return _LINK.sub(moved, text)


def _as_list(graph: re.Match[str]) -> str:
    """Mermaid alone would be several times a page's budget."""
    return graph[1].replace("  ", "- ").replace("-->", "leads to").replace(" &", ",")


def _navigation(course: dict[str, Lesson], labs: list[Path], by_part: bool) -> str:
    groups: dict[str, list[Path]] = {}
    for lesson in course.values():
        caption = lesson.part if by_part else "Lessons"
        groups.setdefault(caption, []).append(learner_path(lesson.source))
    if labs:
        groups["Labs"] = [learner_path(source) for source in labs]
    trees = ["\n```{toctree}\n:hidden:\n\nAbout the course <README>\n```\n"]
    for caption, paths in (groups | manual()).items():
        names = "\n".join(path.relative_to(ROOT).with_suffix("").as_posix() for path in paths)
        trees.append(f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{names}\n```\n")
    return "".join(trees)
