"""Blocks of MyST's Markdown that hold any text safely."""

import re


def fenced(language: str, text: str) -> str:
    fence = "```" + max(re.findall("`+", text), default="")
    return f"{fence}{language}\n{text}\n{fence}"


def raw_html(html: str, is_searched: bool = True) -> str:
    options = "" if is_searched else ":class: no-search\n\n"
    return fenced("{raw} html", options + html)
