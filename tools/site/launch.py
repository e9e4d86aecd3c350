"""The links that take a reader from a page to its notebook: to run it, or to download it.

`root` is the relative address of the site's top folder, such as "../".
"""

from dataclasses import dataclass
from html import escape
from pathlib import Path

from tools.lessons import NOTEBOOKS
from tools.site.markup import raw_html
from tools.site.repository import binder_link

BROWSER_FOLDER = "browser"


def run_address(notebook: Path, root: str, cell: str = "") -> str:
    """Escaped, for an attribute of HTML."""
    address = f"{root}{BROWSER_FOLDER}/lab/index.html?path={_name(notebook)}&run"
    return escape(f"{address}&cell={cell}" if cell else address)


@dataclass(frozen=True)
class Launcher:
    notebook: Path
    not_in_browser: str  # the reason, or nothing
    repository: str | None

    @property
    def root(self) -> str:
        return "../" * len(self.notebook.relative_to(NOTEBOOKS).parts)

    def at_top(self, *other_links: str) -> str:
        if self.not_in_browser:
            parts = [f"<span>{escape(self.not_in_browser)}</span>", self._download()]
        else:
            manual = f'<a href="{self.root}docs/in-the-browser.html">Where your work is kept</a>'
            parts = [self._run(), self._download(), manual]
        if self.repository:
            address = binder_link(self.repository, f"{NOTEBOOKS.name}/{_name(self.notebook)}")
            parts.append(f'<a href="{escape(address)}">Run on Binder</a>')
        return _row([*parts, *other_links])

    def at_exercise(self, cell: str) -> str:
        if self.not_in_browser:
            return _row(
                ["<span>This exercise needs the installed course.</span>", self._download()]
            )
        return _row([self._run(cell), self._download()])

    def _run(self, cell: str = "") -> str:
        address = run_address(self.notebook, self.root, cell)
        return f'<a class="run" href="{address}">Run in your browser</a>'

    def _download(self) -> str:
        address = f"{self.root}{BROWSER_FOLDER}/files/{_name(self.notebook)}"
        return f'<a href="{escape(address)}" download>Download the notebook</a>'


def _name(notebook: Path) -> str:
    return notebook.relative_to(NOTEBOOKS).as_posix()


def _row(parts: list[str]) -> str:
    return raw_html(f'<p class="actions">{" ".join(parts)}</p>', is_searched=False)
