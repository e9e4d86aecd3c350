"""Recognize the browser edition, whose Python has no threads, processes or downloads."""

import sys


def in_browser() -> bool:
    return sys.platform == "emscripten"
