"""Store pictures in few bytes, and state their size in the page, as an extension of Sphinx."""

import io
import re
from pathlib import Path
from typing import Any

from PIL import Image
from sphinx.application import Sphinx

FOLDED = "folded"  # the class of a picture that is fetched only when its answer is opened
_USUAL_WIDTH = 940  # in CSS pixels, however many pixels the file has
_IMAGE = re.compile(r'<img ([^>]*src="[^"]*_images/([^"]+)"[^>]*?)\s*/?>')


def as_webp(picture: bytes, effort: int = 4) -> bytes:
    """The same pixels, in about half the bytes of a PNG. The effort runs from 0 to 6."""
    buffer = io.BytesIO()
    Image.open(io.BytesIO(picture)).save(buffer, "webp", lossless=True, method=effort)
    return buffer.getvalue()


def save_small(file: Path, picture: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(as_webp(picture))


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _reserve_room)


def _reserve_room(app: Sphinx, _page: str, _template: str, context: dict[str, Any], _: Any) -> None:
    """A picture of unknown size would push the text down when it arrives."""
    files = {name: app.srcdir / path for path, name in app.builder.images.items()}

    def sized(tag: re.Match[str]) -> str:
        attributes, name = tag.groups()
        with Image.open(files[name]) as picture:
            width = min(picture.width, _USUAL_WIDTH)
            height = round(width * picture.height / picture.width)
        loading = "lazy" if f'class="{FOLDED}"' in attributes else "eager"
        image = f'<img loading="{loading}" {attributes} width="{width}" height="{height}">'
        return f'<span class="picture-window">{image}</span>'

    if "body" in context:
        context["body"] = _IMAGE.sub(sized, context["body"])
