"""Start worker processes that end with the process that started them, however it ends."""

import os
import threading
import time
from contextlib import suppress
from typing import Any

import joblib

from privlab._utils.browser import in_browser


def parallel(n_jobs: int | None, **options: Any) -> joblib.Parallel:
    if in_browser():
        return joblib.Parallel(1, **options)
    return joblib.Parallel(n_jobs, initializer=_follow, initargs=(os.getpid(),), **options)


def _follow(owner: int) -> None:
    threading.Thread(target=_exit_after, args=(owner,), daemon=True).start()


def _exit_after(owner: int) -> None:
    # This is imported late, because a browser has neither psutil nor workers.
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(owner)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)
