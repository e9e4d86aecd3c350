"""Sphinx turns the Markdown into pages, with scripts and fonts that the site itself serves."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deno import find_deno_bin
from sphinx.application import Sphinx

from privlab._drawing.view import View

HERE = Path(__file__).parent
_SETTINGS = {
    "project": "privlab",
    "html_title": "privlab",
    "extensions": [
        "myst_parser",
        "sphinx.ext.mathjax",
        "sphinx_copybutton",
        "tools.site.anchors",
        "tools.site.decks",
        "tools.site.pictures",
        "tools.site.search",
    ],
    "copybutton_selector": "div:not(.output) > div.highlight > pre",
    "copybutton_exclude": ".gp, .go",  # the prompts and outputs of an example
    "myst_enable_extensions": ["attrs_block", "attrs_inline", "dollarmath"],
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 3,
    "myst_update_mathjax": False,
    # MathJax's markup is wanted, and not its script: page.js hands the formulas to KaTeX.
    "mathjax_path": "katex/katex.min.js",
    "mathjax_inline": ["", ""],
    "mathjax_display": ["", ""],
    "smartquotes": False,
    "pygments_style": "a11y-high-contrast-light",
    "html_theme": "furo",
    "html_theme_options": {"top_of_page_buttons": []},
    "templates_path": [str(HERE / "templates")],
    "html_static_path": [str(HERE / "static")],
    "html_css_files": ["katex/katex.min.css", "view.css", "site.css"],
    "html_js_files": [(name, {"type": "module"}) for name in ("page.js", "player.js")],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
}


@contextmanager
def npm_package(name: str) -> Iterator[Path]:
    """The folder of a package that package.json pins. Deno downloads it once, into its cache."""
    command = [find_deno_bin(), "install", "--quiet", "--no-lock", "--node-modules-dir=auto"]
    settings = {"DENO_NO_UPDATE_CHECK": "1", "DENO_TLS_CA_STORE": "mozilla,system"}
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(HERE / "package.json", scratch)
        if subprocess.run(command, cwd=scratch, env=os.environ | settings).returncode:
            raise SystemExit(f"{name} could not be fetched from npm. Check the network.")
        yield Path(scratch, "node_modules", name)


def copy_scripts(static: Path) -> None:
    with npm_package("katex") as katex:
        unused = shutil.ignore_patterns("*.ttf", "*.woff")
        shutil.copytree(katex / "dist/fonts", static / "katex/fonts", ignore=unused)
        for name in ("dist/katex.min.js", "dist/katex.min.css", "LICENSE"):
            shutil.copy(katex / name, static / "katex")
    with npm_package("reveal.js") as reveal:
        (static / "reveal").mkdir()
        for name in ("dist/reveal.js", "dist/reveal.css", "LICENSE"):
            shutil.copy(reveal / name, static / "reveal")
    (static / "view.js").write_text(View._esm, encoding="utf-8")
    (static / "view.css").write_text(View._css, encoding="utf-8")


def render(text: Path, site: Path, scratch: Path) -> None:
    app = Sphinx(text, None, site, scratch, "html", _SETTINGS, status=None, warningiserror=True)
    app.config.pygments_dark_style = "a11y-high-contrast-dark"  # known once the theme has loaded
    app.build()
    if app.statuscode:
        raise SystemExit("The site was not written, because of the warnings above.")
