"""Find a publisher's file on this machine, or fetch it whole."""

import hashlib
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from privlab._utils.browser import in_browser
from privlab._utils.files import atomic_write

Parsed = TypeVar("Parsed")

_SECONDS_TO_CONNECT = 4
_SECONDS_OF_SILENCE = 60
_DAMAGE = (
    ValueError,
    KeyError,
    EOFError,
    OSError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


def fetch(url: str, parse: Callable[[Path], Parsed]) -> Parsed:
    """Parse the file that `url` ends in. A download is kept only once it has parsed."""
    name = url.rpartition("/")[2]
    if path := find(name):
        return read(path, parse, f"Delete it, or replace it with {url}")
    mirror = os.environ.get("PRIVLAB_MIRROR")
    source = f"{mirror.rstrip('/')}/{name}" if mirror else url
    destination = download_folder() / name
    advice = f"Get {url} some other way, and save it as {destination}"
    with atomic_write(destination) as draft:
        _download(source, draft, advice)
        try:
            return parse(draft)
        except _DAMAGE as error:
            raise OSError(
                f"{source} sent a damaged or different file, which was not kept: {error}. {advice}"
            ) from None


def read(path: Path, parse: Callable[[Path], Parsed], advice: str) -> Parsed:
    try:
        return parse(path)
    except PermissionError:
        raise
    except _DAMAGE as error:
        raise ValueError(f"{path} is damaged or is another file: {error}. {advice}") from None


def find(name: str) -> Path | None:
    return next((folder / name for folder in _folders() if (folder / name).is_file()), None)


def download_folder() -> Path:
    """Return `PRIVLAB_DATA` unless it is read-only, and otherwise the user's cache."""
    first = _folders()[0]
    cache = _folders()[-1]
    nearest = next(folder for folder in (first, *first.parents) if folder.exists())
    # The mode is checked too, because root may write anywhere.
    writable = os.access(nearest, os.W_OK) and nearest.stat().st_mode & stat.S_IWUSR
    return first if writable else cache


def require_checksum(content: bytes, sha256: str) -> bytes:
    if (actual := hashlib.sha256(content).hexdigest()) != sha256:
        raise ValueError(f"the checksum (SHA-256) is {actual}, not {sha256}")
    return content


def _folders() -> list[Path]:
    if in_browser():
        raise OSError("this data set must be downloaded, which needs the installed course")
    # This is imported late, because no lesson needs it.
    import pooch

    cache = Path(pooch.os_cache("privlab"))
    if not (given := os.environ.get("PRIVLAB_DATA")):
        return [cache]
    folder = Path(given).expanduser().absolute()
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"PRIVLAB_DATA must name a folder, but {folder} is a file")
    return [folder, cache]


def _download(url: str, path: Path, advice: str) -> None:
    import pooch
    import requests

    timeout = (_SECONDS_TO_CONNECT, _SECONDS_OF_SILENCE)
    try:
        pooch.HTTPDownloader(progressbar=True, timeout=timeout)(url, str(path), None)
    except requests.HTTPError as error:
        cause = f"the server answered {error.response.status_code}"  # type: ignore[union-attr]
    except requests.exceptions.SSLError:
        cause = "the server's certificate could not be verified"
    except (requests.ConnectionError, requests.Timeout):
        cause = "there is no connection to the server"
    except requests.exceptions.ChunkedEncodingError:
        cause = "the download was cut short"
    except requests.RequestException as error:
        cause = str(error)
    else:
        return
    raise OSError(f"cannot download {url}: {cause}. {advice}")
