"""`privlab exam`: the papers agree with their key, depend on the seed, and are never replaced."""

import pytest
from bs4 import BeautifulSoup

from privlab import cli
from privlab._commands.pencil import Problem, read_problems, shown
from privlab.exercises import differential_privacy

OWN = """[[problem]]
title = "A <b>sum</b>"
asks = "Is <b>{{ a }}</b> + {{ b }} = ?"
solution = "It is {{ answer }}."
numbers = { a = "between(1, 500)", b = "pick(1000, 2000)", answer = "a + b" }
"""


@pytest.fixture
def exam(tmp_path):
    def run(*words, out="exam"):
        return cli.main(["exam", *words, "--out", str(tmp_path / out)])

    return run


def sections(path):
    return BeautifulSoup(path.read_bytes(), "html.parser").select("section")


def test_each_key_answers_its_own_paper(exam, tmp_path):
    (tmp_path / "own.toml").write_text(OWN)
    options = ["--variants", "12", "--pencil", "0", "--title", "<b>Final</b>"]
    assert exam("12", "--problems", str(tmp_path / "own.toml"), *options) == 0
    entries = differential_privacy.questions.entries()
    right = {o["says"] for entry in entries for o in entry["option"] if o.get("right")}
    papers, keys = (sections(tmp_path / "exam" / name) for name in ("papers.html", "key.html"))
    letters = set()
    for paper, key in zip(papers, keys, strict=True):
        assert paper.h1.text.replace("paper", "key to paper") == key.h1.text
        assert not paper.b and not key.b
        *choices, problem = paper.ol.find_all("li", recursive=False)
        *chosen, total = [row.select("td")[1].text for row in key.select("tr")[1:]]
        letters.add("".join(chosen))
        assert {
            q.select("li")["abcde".index(c)].text for q, c in zip(choices, chosen, strict=True)
        } == right
        words = problem.p.text.split()
        assert int(total) == int(words[1][3:-4]) + int(words[3])
    assert len(papers) == 12 and len(letters) > 6


def test_the_papers_give_no_solution_away(exam, tmp_path):
    exam("12")
    papers, key = (
        (tmp_path / "exam" / name).read_text("utf-8") for name in ("papers.html", "key.html")
    )
    for words in ("The Laplace mechanism adds noise of scale", "The tail of Laplace noise"):
        assert words in key and words not in papers


def test_the_seed_alone_decides_the_numbers(exam, tmp_path):
    exam("09", "12", "--variants", "2", out="first")
    exam("09", "12", "--variants", "2", out="other")
    (tmp_path / "again").mkdir()
    seed = (tmp_path / "first/exam-seed.txt").read_text()
    (tmp_path / "again/exam-seed.txt").write_text(seed.replace("\n", "\r\n"), encoding="utf-8-sig")
    exam("09", "12", "--variants", "3", out="again")
    first, other, again = (sections(tmp_path / n / "key.html") for n in ("first", "other", "again"))
    assert again[:2] == first != other and first[0].table != first[1].table
    assert not [
        path for path in tmp_path.glob("first/*.html") if seed.strip() in path.read_text("utf-8")
    ]


def test_an_earlier_exam_is_never_replaced(exam, tmp_path, capsys):
    assert exam("12") == 0 and exam("12") == 0
    key = (tmp_path / "exam/key.html").read_bytes()
    assert exam("09") == 1 and "another exam" in capsys.readouterr().err
    assert (tmp_path / "exam/key.html").read_bytes() == key


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("77", "a lesson is a number"),
        ("12 --variants 0", "from 1 to 1000"),
        ("12 --variants 100000", "from 1 to 1000"),
        ("12 --pencil -1", "0 or more"),
        ("12 --pencil 0 --concept 0", "no question"),
        ("12 --problems missing.toml", "missing.toml"),
    ],
)
def test_bad_input_is_explained(exam, capsys, words, cause):
    assert exam(*words.split()) == 1 and cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("a + b", "a + c", "'c' is undefined"),
        ("a + b", "c", "'c' is undefined"),
        ("a + b", "a / 0", "division by zero"),
        ("a + b", "'text'", "must be real number"),
        ("a + b", "a.__class__.__base__", "unsafe"),
        ("a + b", "-a**2", "parentheses"),
        ("1, 500", "500, 1", "holds no number"),
        ("1000, 2000", "", "cannot be drawn"),
        ("{{ b }}", "{{ b }", "unexpected"),
        ("answer =", "result =", "numbers with an answer"),
        ("solution", "points = 3\nsolution", "cannot have points"),
        ("[[problem]]", "[problem]", "at least one"),
    ],
)
def test_a_faulty_problem_is_explained(tmp_path, old, new, cause):
    (tmp_path / "own.toml").write_text(OWN.replace(old, new))
    with pytest.raises(ValueError, match=cause):
        read_problems(tmp_path / "own.toml")[0].draw(0)


def test_a_drawn_number_stays_within_its_range():
    problem = Problem("Range", "", "", {"answer": "between(1, 12, 3)"})
    assert {problem.draw(seed).answer for seed in range(100)} == {1, 4, 7, 10}


def test_numbers_are_shown_as_people_write_them():
    numbers = [0.1 + 0.2, -2.0, 1e-5, 1234, 123456.7, 2 / 3, -0.0]
    assert shown(numbers) == "0.3, −2, 0.00001, 1234, 123,457, 0.6667, 0"
