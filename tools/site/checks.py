"""Serve a built site from a sub-path, and look for faults in it as a visitor would meet them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from playwright.sync_api import Locator, Page, Route, ViewportSize, expect

from tools.browser import new_page
from tools.site.generator import npm_package
from tools.site.launch import BROWSER_FOLDER

SUB_PATH = "/a/course/"
_PHONE = ViewportSize(width=390, height=844)
_AXE = """async () => (await axe.run({resultTypes: ["violations"]})).violations
  .filter(({impact}) => ["serious", "critical"].includes(impact))
  .map(({id, nodes}) => `${id}: ${nodes[0].html.slice(0, 150)} ${nodes[0].failureSummary}`)"""
_TEXT_OUTSIDE_FORMULAS = """() => {
  const copy = document.querySelector("article").cloneNode(true);
  for (const part of copy.querySelectorAll(".math, pre, code")) part.remove();
  return copy.textContent.match(/\\\\[a-z]{2,}|\\$\\$|\\*\\*\\w/g) ?? [];
}"""
# Of the article, since the theme cuts off what would make the whole page wider.
_RIGHT_EDGE = """() => {
  const article = document.querySelector("article");
  return Math.round(article.getBoundingClientRect().left + article.scrollWidth);
}"""
_BYTES = """() => performance.getEntries().reduce((sum, e) => sum + (e.decodedBodySize ?? 0), 0)"""


class SubPathHandler(SimpleHTTPRequestHandler):
    def translate_path(self, path: str) -> str:
        inside = path.removeprefix(SUB_PATH) if path.startswith(SUB_PATH) else "missing"
        return super().translate_path(f"/{inside}")

    def log_message(self, *_details: object) -> None:
        pass


class Visitor:
    def __init__(self, page: Page, address: str) -> None:
        self.page, self.address = page, address
        self.errors: list[str] = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("response", lambda got: None if got.ok else self.errors.append(f"No {got.url}"))
        page.route(lambda url: not url.startswith(address), self._refuse)

    def _refuse(self, route: Route) -> None:
        self.errors.append(f"It asked for {route.request.url}")
        route.abort()

    @contextmanager
    def on_a_phone(self) -> Iterator["Visitor"]:
        """Another visitor, with a narrow and dense touch screen."""
        browser = self.page.context.browser
        assert browser
        with browser.new_context(
            viewport=_PHONE, device_scale_factor=2, is_mobile=True, has_touch=True
        ) as phone:
            yield Visitor(phone.new_page(), self.address)

    def open(self, name: str) -> Locator:
        """Returns the page's explorers, once all have a picture."""
        self.errors.clear()
        self.page.goto(self.address + name)
        explorers = self.page.locator(".explorer")
        drawn = self.page.locator("canvas[data-frame]")
        expect(drawn).to_have_count(explorers.count(), timeout=60_000)
        self.page.evaluate("document.fonts.ready.then(() => 0)")
        return explorers

    def bytes_loaded(self) -> int:
        """Without compression."""
        return self.page.evaluate(_BYTES)

    def faults(self) -> list[str]:
        """On the open page, with its answers unfolded, at a phone's width."""
        page, usual = self.page, self.page.viewport_size
        page.set_viewport_size(_PHONE)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        page.evaluate("new Promise(requestAnimationFrame)")  # for the page to notice its new size
        found = self.faults_at_any_width()
        if (width := page.evaluate(_RIGHT_EDGE)) > _PHONE["width"]:
            found.append(f"It is {width} pixels wide")
        if usual:
            page.set_viewport_size(usual)
        return found

    def faults_at_any_width(self) -> list[str]:
        """Failed requests, serious findings of axe-core, raw markup and broken formulas."""
        page = self.page
        page.add_script_tag(content=_axe())
        found = self.errors + page.evaluate(_AXE)
        found += [f"Raw markup: {each}" for each in page.evaluate(_TEXT_OUTSIDE_FORMULAS)]
        broken = page.locator(".math:not(:has(.katex)), .katex-error, .katex [mathcolor='#cc0000']")
        return found + [f"Broken formula: {each}" for each in broken.all_text_contents()]


@cache
def _axe() -> str:
    with npm_package("axe-core") as folder:
        return (folder / "axe.min.js").read_text(encoding="utf-8")


@contextmanager
def visiting(site: Path) -> Iterator[Visitor]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SubPathHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            with new_page() as page:
                yield Visitor(page, f"http://127.0.0.1:{server.server_port}{SUB_PATH}")
        finally:
            server.shutdown()


def own_pages(site: Path) -> list[Path]:
    """Without JupyterLite's, which are an application and not pages of text."""
    pages = site.rglob("*.html")
    return sorted(page for page in pages if not page.is_relative_to(site / BROWSER_FOLDER))


def dead_links(site: Path) -> list[str]:
    """Within the site, headings included. Links to other hosts are not followed."""
    links: list[tuple[Path, str]] = []
    places = {}
    for page in own_pages(site.resolve()):
        tags = BeautifulSoup(page.read_bytes(), "html.parser").find_all()
        places[page] = {"", "top"} | {tag.get("id") for tag in tags}
        links += {(page, str(tag[name])) for tag in tags for name in {"href", "src"} & {*tag.attrs}}
    dead = []
    for page, link in links:
        if not (parts := urlsplit(link)).scheme:
            target = (page.parent / unquote(parts.path)).resolve() if parts.path else page
            if not target.is_file() or unquote(parts.fragment) not in places.get(target, {""}):
                dead.append(f"{page.name}: {link}")
    return dead
