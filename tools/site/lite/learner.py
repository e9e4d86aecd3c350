"""Serve a built site from a sub-path, and use its browser edition in Chromium."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserContext, Locator, expect

from tools.site.checks import SUB_PATH, SubPathHandler
from tools.site.launch import BROWSER_FOLDER

LIVE = ".privlab-explorer:has(canvas[data-frame])"
_WHOLE_LESSON_MS = 900_000
_EVERY_CELL = """() => window.jupyterapp.shell.currentWidget.content.notebookConfig = {
  ...window.jupyterapp.shell.currentWidget.content.notebookConfig, windowingMode: "none"}"""
_NOTEBOOK = "() => JSON.stringify(window.jupyterapp.shell.currentWidget.model.toJSON())"
_SET_CELL = """([part, code]) => {
  const notebook = window.jupyterapp.shell.currentWidget.content;
  const isWanted = ({model}) => model.type === "code" && model.sharedModel.source.includes(part);
  notebook.activeCellIndex = notebook.widgets.findIndex(isWanted);
  notebook.activeCell.model.sharedModel.source = code;
}"""


class Server(ThreadingHTTPServer):
    def __init__(self, site: Path) -> None:
        super().__init__(("127.0.0.1", 0), partial(_CountingHandler, directory=site))
        self.address = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"
        self.sizes: list[int] = []


class _CountingHandler(SubPathHandler):
    server: Server

    def send_header(self, keyword: str, value: str) -> None:
        if keyword == "Content-Length":
            self.server.sizes.append(int(value))
        super().send_header(keyword, value)


@contextmanager
def serving(site: Path) -> Iterator[Server]:
    with Server(site) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Learner:
    """One tab. Tabs of the same `profile` share their storage."""

    def __init__(self, profile: BrowserContext, server: Server) -> None:
        self.address = server.address
        self.other_hosts: list[str] = []
        profile.on("request", lambda request: self._note(request.url))
        self.page = profile.new_page()
        self.page.set_default_timeout(120_000)
        self.page.on("dialog", lambda dialog: dialog.accept())

    def _note(self, url: str) -> None:
        if url.startswith("http") and not url.startswith(self.address.removesuffix(SUB_PATH)):
            self.other_hosts.append(url)

    def line(self, words: str) -> Locator:
        """The line above the notebook that has these words."""
        return self.page.locator(".privlab-line:visible", has_text=words)

    def open(self, path: str, query: str = "&run") -> None:
        self.page.goto(f"{self.address}{BROWSER_FOLDER}/lab/index.html?path={path}{query}")
        self.page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady")

    def wait_until_run(self) -> None:
        expect(self.line("Your work is kept")).to_be_visible(timeout=_WHOLE_LESSON_MS)

    def draw_every_cell(self) -> None:
        """JupyterLab draws only the cells in view, and tests look at the others too."""
        self.page.evaluate(_EVERY_CELL)

    def command(self, name: str) -> None:
        self.page.evaluate("name => window.jupyterapp.commands.execute(name).then(() => 0)", name)

    def replace_cell(self, part: str, code: str) -> None:
        """Select the first cell of code that contains `part`, and put `code` there."""
        self.page.evaluate(_SET_CELL, [part, code])

    def notebook(self) -> dict[str, Any]:
        return json.loads(self.page.evaluate(_NOTEBOOK))

    def problems(self) -> list[str]:
        """The errors, warnings, false claims and failed checks among the notebook's outputs."""
        found = []
        for cell in self.notebook()["cells"]:
            for output in cell.get("outputs", ()):
                text = "".join(output.get("text", ""))
                if output["output_type"] == "error":
                    found.append(f"{output['ename']}: {output['evalue']}")
                elif output.get("name") == "stderr" or "✗" in text:
                    found.append(text)
        return found
