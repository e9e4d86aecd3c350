"""Fetch a package at its first import. The browser's Python runs this as its sitecustomize.

Loading every package at the start would take several seconds more, and most lessons need only some.
"""

import io
import json
import os
import site
import sys
import zipfile
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder

from compression import zstd


class Fetcher:
    def __init__(self, archive_of: dict[str, str]) -> None:
        self._archive_of = archive_of
        self._unpacked: set[str] = set()

    def find_spec(
        self, module: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        name = self._archive_of.get(module)
        if name is not None and name not in self._unpacked:
            with zipfile.ZipFile(io.BytesIO(zstd.decompress(_download(name, module)))) as archive:
                archive.extractall(site.getsitepackages()[0])
            self._unpacked.add(name)
            # Python remembers what each folder held.
            for folder in path or site.getsitepackages():
                sys.path_importer_cache.pop(folder, None)
        # Each look into the learner's folder waits for the page, so the libraries come first.
        return None if path else PathFinder.find_spec(module, list(filter(None, sys.path)))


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


# The last finder searches the path. Those before it find Python's built-in modules.
sys.meta_path.insert(-1, Fetcher(json.loads(os.environ["PRIVLAB_ARCHIVES"])))
