"""A lesson's slides as a page of Markdown, and the extension of Sphinx that makes it a deck."""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from tools.site.markup import raw_html
from tools.site.notebook import ShownCell

SUFFIX = "-slides"
_HEADER = "---\norphan: true\nno-search: true\n---"
_NEW_SLIDE = "<!-- slide -->"
_SUBHEADING = re.compile(r"^#{3,} ", re.M)
_SECTION_TAG = re.compile(r"</?section\b[^>]*>")
_SECTION_LINK = re.compile(r'<a class="headerlink".*?</a>')
_AFTER_THE_PICTURES = 600  # They get their sizes at priority 500.


def deck_path(notebook: Path) -> Path:
    """Beside the lesson, so that its links, pictures and frames keep their addresses."""
    return notebook.with_name(f"{notebook.stem}{SUFFIX}.md")


def deck_link(notebook: Path) -> str:
    return f'<a href="{notebook.stem}{SUFFIX}.html">Slides</a>'


def as_deck(notebook: Path, cells: list[ShownCell]) -> str:
    """Subslides stand in the same row as slides, so that one key passes through them all."""
    blocks = [_HEADER]
    for shown in cells:
        kind = shown.cell.metadata.slideshow.slide_type
        if kind == "skip":
            continue
        if kind != "fragment":
            blocks.append(raw_html(_NEW_SLIDE))
        classes = "cell fragment" if kind == "fragment" else "cell"
        is_prose = shown.cell.cell_type == "markdown"
        text = _standing_alone(shown.text, notebook) if is_prose else shown.text
        blocks += [raw_html(f'<div class="{classes}">'), text, raw_html("</div>")]
    return "\n\n".join(blocks) + "\n"


def _standing_alone(prose: str, notebook: Path) -> str:
    """The heading above a subheading, or the one that a link names, may be off the slides."""
    prose = _SUBHEADING.sub("## ", prose)
    return prose.replace("](#", f"]({notebook.name}#")


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _choose_template, priority=_AFTER_THE_PICTURES)


def _choose_template(
    _app: Sphinx, page: str, _template: str, context: dict[str, Any], _document: object
) -> str | None:
    if not page.endswith(SUFFIX):
        return None
    # Sphinx's sections follow the headings, and reveal.js would take each of them for a slide.
    body = _SECTION_TAG.sub("", context["body"])
    body = _SECTION_LINK.sub("", body)
    context["slides"] = body.split(_NEW_SLIDE)[1:]
    context["lesson"] = page.removesuffix(SUFFIX)
    return "deck.html"
