"""A search that ignores accents, as an extension of Sphinx. search.js does the browser's half."""

import unicodedata

from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish


class _WithoutAccents(SearchEnglish):
    def stem(self, word: str) -> str:
        letters = (unicodedata.normalize("NFD", letter)[0] for letter in word)
        return super().stem("".join(letters))


def setup(app: Sphinx) -> None:
    app.add_search_language(_WithoutAccents)
    app.connect("html-page-context", _add_script)


def _add_script(app: Sphinx, page: str, *_details: object) -> None:
    if page == "search":
        app.add_js_file(app.config.mathjax_path)  # KaTeX, for the formulas in the excerpts
        app.add_js_file("search.js", type="module")
