"""Fetch a package at its first import. The browser's Python runs this as its sitecustomize.

Loading every package at the start would take several seconds more, and most lessons need only some.
"""

import importlib
import io
import json
import os
import site
import sys
import zipfile

from compression import zstd


class Fetcher:
    """It only unpacks the package. Python's own finders, which come after it, import it."""

    def __init__(self, archive_of: dict[str, str]) -> None:
        self._archive_of = archive_of
        self._unpacked: set[str] = set()

    def find_spec(self, module: str, path: object = None, target: object = None) -> None:
        name = self._archive_of.get(module)
        if name is None or name in self._unpacked:
            return
        with zipfile.ZipFile(io.BytesIO(zstd.decompress(_download(name, module)))) as archive:
            archive.extractall(site.getsitepackages()[0])
        self._unpacked.add(name)
        importlib.invalidate_caches()


def _download(name: str, module: str) -> bytes:
    # These exist only once Pyodide has started.
    import js
    import pyodide_js
    from pyodide.ffi import JsException

    request = js.XMLHttpRequest.new()
    request.open("GET", pyodide_js.lockfileBaseUrl + name, False)
    request.responseType = "arraybuffer"
    try:
        request.send()
    except JsException:
        raise OSError(f"{module} could not be downloaded. Check the connection.") from None
    if request.status != 200:
        raise OSError(f"{module} could not be downloaded. Reload the page, and run it again.")
    return request.response.to_bytes()


sys.meta_path.insert(0, Fetcher(json.loads(os.environ["PRIVLAB_ARCHIVES"])))
