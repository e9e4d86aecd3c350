"""Find GPT-2's files or fetch them, and read the weights."""

from __future__ import annotations

import errno
import hashlib
import json
import math
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from privlab._utils.browser import in_browser
from privlab.language._gpt2 import GPT2

_MODEL = "openai-community/gpt2"
_REVISION = "607a30d783dfa663caf39e06633721c8d4cfcd7e"
_TOKENIZER = "tokenizer.json"
_WEIGHTS = "model.safetensors"
_SHA256 = {
    _TOKENIZER: "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6",
    _WEIGHTS: "248dfc3911869ec493c76e65bf2fcf7f615828b0254c12b473182f0f81d3a707",
}
_SOURCE = f"https://huggingface.co/{_MODEL}/tree/{_REVISION}"
_IDLE_SECONDS = 60
_REMEDIES = {
    401: "It did not accept your token. Correct HF_TOKEN, or unset it.",
    403: "It, or a proxy on your network, refuses the request. If it needs a token, set HF_TOKEN.",
    429: "Too many requests came from your network. Wait, or set HF_TOKEN to your own token.",
}

Folder = str | os.PathLike[str] | None


def has_gpt2(folder: Folder = None) -> bool:
    """Check whether GPT-2's files are on this computer, without using the network.

    Parameters
    ----------
    folder : str, path or None
        This is the folder to look in. With None, Hugging Face's cache is searched.

    Returns
    -------
    bool
        The result is True if both files exist. Their content is checked only by `load_gpt2`.
    """
    return not in_browser() and all(_found(name, folder) for name in _SHA256)


def load_gpt2(folder: Folder = None, *, low_memory: bool = False) -> GPT2:
    """Load GPT-2, and download its 548 MB into Hugging Face's cache if necessary.

    Parameters
    ----------
    folder : str, path or None
        If given, this folder must hold `model.safetensors` and `tokenizer.json`, and nothing is
        downloaded.
    low_memory : bool
        If True, each matrix is read from disk whenever it is used, instead of keeping 500 MB in
        memory. This suits a small number of calls.

    Returns
    -------
    GPT2
        This is the pretrained model with its tokenizer.
    """
    if in_browser():
        raise RuntimeError("GPT-2 does not run in a browser. Install the course to use it.")
    # The import is late, because most lessons need neither library.
    from tokenizers import Tokenizer

    paths = {name: _fetched(name) if folder is None else _local(name, folder) for name in _SHA256}
    weight = _reader(paths[_WEIGHTS], low_memory)
    # It is read at its first use, because it takes much memory and lesson 32 never needs it.
    tokenizer = cache(lambda: Tokenizer.from_file(str(paths[_TOKENIZER])))
    return GPT2(weight if low_memory else cache(weight), tokenizer)


def _found(name: str, folder: Folder) -> Path | None:
    if folder is not None:
        path = Path(folder).expanduser().absolute() / name
        return path if path.is_file() else None
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(_MODEL, name, revision=_REVISION)
    return Path(cached) if isinstance(cached, str) else None


def _is_whole(path: Path) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == _SHA256[path.name]


def _local(name: str, folder: Folder) -> Path:
    if not (path := _found(name, folder)):
        raise FileNotFoundError(f"folder must hold {name}, and {folder} does not. See {_SOURCE}")
    if not _is_whole(path):
        raise ValueError(f"{path} is cut short or is another file. Get it again from {_SOURCE}")
    return path


def _fetched(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    _remove_abandoned_parts()
    if cached := _whole_or_removed(_found(name, None)):
        return cached
    print(f"Downloading GPT-2's {name}, once.")
    try:
        downloaded = hf_hub_download(_MODEL, name, revision=_REVISION, tqdm_class=_Bar)
    except Exception as error:
        # The error can come from the library, its HTTP client or the disk.
        advice = _advice(error)
    else:
        if path := _whole_or_removed(Path(downloaded)):
            return path
        advice = "What arrived is damaged, so run this again."
    raise _Unavailable(
        f"GPT-2 could not be downloaded. {advice}\n"
        f"Or get {_WEIGHTS} and {_TOKENIZER} on another machine, from\n{_SOURCE}\n"
        "and give their folder to load_gpt2, which in the lessons means setting FOLDER.\n"
        "Without the model, lesson 31's folded answers still show its pictures, and its cells from "
        "“Check yourself” to the last exercise still run."
    )


def _whole_or_removed(cached: Path | None) -> Path | None:
    if cached is None or _is_whole(cached):
        return cached
    # The cache holds a link to the file, where the system allows links.
    cached.resolve().unlink()
    cached.unlink(missing_ok=True)
    return None


def _remove_abandoned_parts() -> None:
    """A kernel that stops in mid-download leaves a partial file, which is never reused."""
    from huggingface_hub import constants

    repository = Path(constants.HF_HUB_CACHE, "models--" + _MODEL.replace("/", "--"))
    for part in repository.glob("blobs/*.incomplete"):
        # The cache may be shared, and not ours to change.
        with suppress(OSError):
            # A file that is still growing belongs to another kernel's download.
            if time.time() - part.stat().st_mtime > _IDLE_SECONDS:
                part.unlink()


def _advice(error: Exception) -> str:
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

    # The library wraps most failures in one general error.
    cause = error.__cause__ or error
    if isinstance(cause, OfflineModeIsEnabled):
        return "Offline mode is on. Unset HF_HUB_OFFLINE, restart Jupyter, and run this again."
    for candidate in (error, cause):
        if isinstance(candidate, HfHubHTTPError):
            status = candidate.response.status_code
            remedy = _REMEDIES.get(status, "Wait a little, and run this again.")
            return f"The server answered with HTTP {status}. {remedy}"
    if isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
        return f"{cause.strerror}. Free 600 MB, or set HF_HOME to a folder that you may write to."
    return f"The connection failed ({type(cause).__name__}). Check it, and run this again."


class _Unavailable(OSError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a trace, which would bury the advice."""
        return str(self).splitlines()


class _Bar(tqdm):
    """This bar is text, because a saved notebook reopens a widget as "model not found"."""

    def __init__(self, *given: Any, **options: Any) -> None:
        super().__init__(*given, **options | {"file": sys.stdout, "disable": False, "position": 0})

    # With these two methods, a Xet download uses one bar. A notebook cannot redraw a second one.

    def update_transfer(self, _bytes: int) -> None:
        pass

    def set_transfer_postfix_str(self, *_given: Any, **_options: Any) -> None:
        pass


def _reader(path: Path, low_memory: bool) -> Callable[[str], np.ndarray]:
    """Read weights directly, because safetensors' reader doubles the peak memory, to 1.1 GB."""
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(length))

    def weight(name: str) -> np.ndarray:
        shape = header[name]["shape"]
        start = 8 + length + header[name]["data_offsets"][0]
        # Only the rows that are used take memory, until the array is dropped.
        if low_memory:
            return np.asarray(np.memmap(path, "<f4", "r", start, tuple(shape)))
        return np.fromfile(path, "<f4", math.prod(shape), offset=start).reshape(shape)

    return weight
