"""Get Pyodide's runtime and compiled wheels, and check each one against a pinned hash."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pooch
import requests

VERSION = "314.0.3"
RELEASE = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
LOCK = "pyodide-lock.json"
# The lock file is among these, and it holds the hashes of the wheels.
HASHES = Path(__file__).with_name("pyodide-hashes.txt")
_WANTED = ["micropip", "numpy", "scipy", "scikit-learn", "matplotlib", "pandas"]


@dataclass(frozen=True)
class Pyodide:
    """Without a `given` folder, the files are downloaded from `release` into `cache`."""

    given: Path | None = None
    release: str = RELEASE
    cache: Path = pooch.os_cache("privlab") / f"pyodide-{VERSION}"

    @classmethod
    def found(cls, given: Path | None = None) -> Self:
        """In `given`, or else in PRIVLAB_PYODIDE, or else downloaded. All its files are checked."""
        folder = given or os.environ.get("PRIVLAB_PYODIDE")
        pyodide = cls(Path(folder).expanduser().absolute() if folder else None)
        pyodide.wheels()
        return pyodide

    def runtime(self) -> dict[str, Path]:
        lines = map(str.split, HASHES.read_text(encoding="utf-8").splitlines())
        return {name: self._checked(name, sha256) for name, sha256 in lines}

    def lock(self) -> dict[str, Any]:
        return json.loads(self.runtime()[LOCK].read_bytes())

    def wheels(self) -> dict[str, Path]:
        """The compiled packages that the course needs, and all that they depend on."""
        packages = self.lock()["packages"]
        found: dict[str, Path] = {}
        waiting = list(_WANTED)
        while waiting:
            name = waiting.pop()
            if name not in found:
                found[name] = self._checked(packages[name]["file_name"], packages[name]["sha256"])
                waiting += packages[name]["depends"]
        return found

    def _checked(self, name: str, sha256: str) -> Path:
        if self.given is None:
            return self._downloaded(name, sha256)
        file = self.given / name
        if not file.is_file():
            raise ValueError(f"{self.given} lacks {name}, which is part of Pyodide {VERSION}")
        if pooch.file_hash(str(file)) != sha256:
            raise ValueError(f"{file} has another hash than that of Pyodide {VERSION}")
        return file

    def _downloaded(self, name: str, sha256: str) -> Path:
        try:
            return Path(pooch.retrieve(self.release + name, sha256, name, self.cache))
        except requests.RequestException as error:
            raise ValueError(
                f"cannot download {self.release}{name}: {error}\n"
                f"Unpack the release of Pyodide {VERSION} yourself, and give --pyodide FOLDER."
            ) from None
