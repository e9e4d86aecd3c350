"""Look for faults in a deck, as a lecturer would meet them at a projector and on paper."""

import re
from pathlib import Path

from playwright.sync_api import ViewportSize

from tools.site.checks import Visitor
from tools.site.decks import SUFFIX

SLIDES = ".slides > section"
_PROJECTOR = ViewportSize(width=1280, height=720)
_PDF_PAGE = re.compile(rb"/Type /Page\b")
_ALL_IN_A_COLUMN = """.reveal, .slides, .slides > section {
  position: static !important;
  display: block !important;
  height: auto !important;
  opacity: 1 !important;
}"""
_NUMBERS_OF_FULL_SLIDES = """async slides => {
  const numbers = [];
  for (const [index, slide] of slides.entries()) {
    Reveal.slide(index);
    for (const reason of slide.querySelectorAll("details")) reason.open = true;
    await Promise.allSettled([...slide.querySelectorAll("img")].map(image => image.decode()));
    await document.fonts.ready;
    const cells = slide.firstElementChild;
    if (cells.scrollHeight > cells.clientHeight || cells.scrollWidth > cells.clientWidth) {
      numbers.push(index + 1);
    }
  }
  return numbers;
}"""


def is_deck(page: Path) -> bool:
    return page.stem.endswith(SUFFIX)


def count_pages(pdf: bytes) -> int:
    """Of a file that Chromium printed, which leaves its list of pages uncompressed."""
    return len(_PDF_PAGE.findall(pdf))


def deck_faults(visitor: Visitor) -> list[str]:
    """Of the open deck, with its answers unfolded. It must be opened anew afterward."""
    page, usual = visitor.page, visitor.page.viewport_size
    page.set_viewport_size(_PROJECTOR)
    slides = page.locator(SLIDES)
    too_full = slides.evaluate_all(_NUMBERS_OF_FULL_SLIDES)
    found = [f"Slide {number} does not fit" for number in too_full]
    printed = count_pages(page.pdf(prefer_css_page_size=True))
    if printed != slides.count():
        found.append(f"Its {slides.count()} slides print on {printed} pages")
    # axe-core skips what is hidden, so all slides are put on the screen, one below the other.
    page.evaluate("Reveal.destroy()")
    page.add_style_tag(content=_ALL_IN_A_COLUMN)
    found += visitor.faults_at_any_width()
    if usual:
        page.set_viewport_size(usual)
    return found
