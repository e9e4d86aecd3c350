"""Write a file whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def whole_file(destination: Path) -> Iterator[Path]:
    """A path to write to, which takes the name `destination` only if nothing goes wrong."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=destination.parent) as folder:
        draft = Path(folder) / destination.name
        yield draft
        draft.replace(destination)
