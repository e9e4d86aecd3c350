"""Compile archives' modules to bytecode, which would otherwise be most of the kernel's start.

This runs inside Pyodide, because bytecode belongs to one version of Python.
"""

import importlib.util
import io
import marshal
import site
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

from compression import zstd

_WITH_SOURCE = "privlab"  # so that a learner can read it, and tracebacks show it
_NEVER_CHECKED = (1).to_bytes(4, "little") + bytes(8)  # see PEP 552


def compiled(path: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    if not path.endswith(".py") or path.startswith(_WITH_SOURCE):
        yield path, content
    if path.endswith(".py"):
        code = compile(content, f"{site.getsitepackages()[0]}/{path}", "exec", dont_inherit=True)
        name = (
            importlib.util.cache_from_source(path) if path.startswith(_WITH_SOURCE) else f"{path}c"
        )
        yield name, importlib.util.MAGIC_NUMBER + _NEVER_CHECKED + marshal.dumps(code)


def repack(source: Path, target: Path) -> None:
    """A .zst file is compressed as a whole, which is a third smaller than file by file."""
    is_solid = target.suffix == ".zst"
    packed = io.BytesIO()
    method = zipfile.ZIP_STORED if is_solid else zipfile.ZIP_DEFLATED
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(packed, "w") as new:
        for path in old.namelist():
            for name, content in compiled(path, old.read(path)):
                new.writestr(zipfile.ZipInfo(name), content, method)
    target.write_bytes(zstd.compress(packed.getvalue(), 17) if is_solid else packed.getvalue())


warnings.simplefilter("ignore", SyntaxWarning)
for archive in Path("/job/sources").iterdir():
    repack(archive, Path("/job/packed", archive.name))
