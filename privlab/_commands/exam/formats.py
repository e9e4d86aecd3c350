"""Write an exam as pages to print, and in Moodle's GIFT format."""

import html
import re

import jinja2
import numpy as np

from privlab._commands.exam.papers import Choice, Paper
from privlab._commands.pencil import Variant, shown

_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("privlab._commands.exam", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.filters["shown"] = shown
_CONCEPT_POINTS = 1
_PENCIL_POINTS = 3
_HOW_TO_ANSWER = "Give at least three significant digits, or the exact value of a whole number."


def page(template: str, title: str, papers: list[Paper]) -> str:
    is_choice = [isinstance(question, Choice) for question in papers[0].questions]
    points = [_CONCEPT_POINTS if each else _PENCIL_POINTS for each in is_choice]
    return _PAGES.get_template(template).render(
        title=title, papers=papers, points=points, how_to_answer=_HOW_TO_ANSWER
    )


def gift(title: str, papers: list[Paper]) -> str:
    """Each question has a category that holds its variants, from which a quiz can draw one."""
    # A slash would start a subcategory.
    words = re.findall(r"[\w-]+", title)
    # The code keeps two exams with the same title apart.
    category = " ".join([*words, papers[0].code])
    blocks = []
    for place, first in enumerate(papers[0].questions):
        blocks.append(f"$CATEGORY: {category}/Question {place + 1:02}")
        for paper in papers[:1] if isinstance(first, Choice) else papers:
            question = paper.questions[place]
            name = _escaped(f"Question {place + 1}, paper {paper.number}")
            body = _choice(question) if isinstance(question, Choice) else _numerical(question)
            blocks.append(f"::{name}::[html]{body}")
    return "\n\n".join(blocks) + "\n"


def _choice(question: Choice) -> str:
    options = [
        f"{'=' if option.right else '~'}<span>{_escaped(option.says)}</span>"
        f"#{_escaped(option.reason)}"
        for option in question.options
    ]
    return "\n".join([f"{_paragraphs(question.asks)}{{", *options, "}"])


def _numerical(question: Variant) -> str:
    answer, tolerance = (
        np.format_float_positional(float(number), 10, fractional=False, trim="-")
        for number in (question.answer, question.tolerance)
    )
    asks = _paragraphs(f"{question.asks}\n\n{_HOW_TO_ANSWER}")
    return f"{asks}{{#\n={answer}:{tolerance}\n####{_paragraphs(question.solution)}\n}}"


def _paragraphs(text: str) -> str:
    return "".join(f"<p>{_escaped(paragraph)}</p>" for paragraph in text.split("\n\n"))


def _escaped(text: str) -> str:
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", html.escape(text, quote=False))
