"""An exam's GIFT file, read by gift-pegjs, says what the papers and their key say."""

import html
import json
import re
import subprocess

import pytest
from deno import find_deno_bin

from privlab._commands.exam import formats, papers
from privlab._commands.pencil import Problem
from privlab._utils.course import lesson_files
from tools.site.generator import npm_package

PARSE = """import { parse } from "gift-pegjs";
console.log(JSON.stringify(parse(await new Response(Deno.stdin.readable).text())));"""
AWKWARD = Problem("Marks", "a ~ b = {c} #d: <e> \\n & -> // f", "x = #{y}", {"answer": "-1e-6"})


def words(text):
    return html.unescape(re.sub("</?(p|span)>", "", text["text"].replace("</p><p>", "\n\n")))


def test_every_question_of_the_bank_arrives_whole():
    questions = papers.choose(list(lesson_files().values()), None, None, "seed") + [AWKWARD]
    drawn = [papers.draw(questions, "seed", number) for number in (1, 2)]
    with npm_package("gift-pegjs") as parser:
        (script := parser.parent.parent / "parse.js").write_text(PARSE)
        gift = formats.gift("A/B\n\n::C", drawn).encode()
        done = subprocess.run([find_deno_bin(), "run", script], input=gift, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    parsed = iter(json.loads(done.stdout))
    for place, (first, second) in enumerate(
        zip(drawn[0].questions, drawn[1].questions, strict=True)
    ):
        assert next(parsed)["title"] == f"A B C {drawn[0].code}/Question {place + 1:02}"
        if isinstance(first, papers.Choice):
            read = next(parsed)
            assert read["type"] == "MC" and words(read["stem"]) == first.asks
            options = [
                (words(c["text"]), words(c["feedback"]), c["isCorrect"]) for c in read["choices"]
            ]
            assert [papers.Option(*option) for option in options] == first.options
            continue
        for variant in (first, second):
            read = next(parsed)
            assert read["type"] == "Numerical" and words(read["stem"]).startswith(variant.asks)
            (accepted,) = read["choices"]
            assert accepted["text"]["number"] == pytest.approx(variant.answer, rel=1e-9)
            assert accepted["text"]["range"] == pytest.approx(variant.tolerance, rel=1e-9)
            assert words(read["globalFeedback"]) == variant.solution
    assert next(parsed, None) is None
