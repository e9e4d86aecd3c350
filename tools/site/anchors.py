"""Give each name of the API reference an anchor, as an extension of Sphinx.

The anchor is the full name, such as #privlab.dp.DPSGDClassifier.fit. Sphinx's own anchors drop
case and punctuation, so that two names can share one.
"""

from docutils import nodes
from sphinx.application import Sphinx

_FOLDER = "docs/reference/"
_BEFORE_THE_CONTENTS = 100  # Sphinx collects a page's table of contents at priority 500.


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _name_sections, priority=_BEFORE_THE_CONTENTS)


def _name_sections(app: Sphinx, document: nodes.document) -> None:
    if not app.env.docname.startswith(_FOLDER):
        return
    module, *entries = document.findall(nodes.section)
    for entry in entries:
        entry["ids"].insert(0, f"{module[0].astext()}.{entry[0].astext()}")
