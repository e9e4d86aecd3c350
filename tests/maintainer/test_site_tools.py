"""The parts of the website's build that can be tried without building it."""

import pytest

from privlab._commands.tailoring import Tailor
from privlab._utils.routes import Route
from tools.course_pages import ROOT, manual
from tools.site.__main__ import main, replace_site
from tools.site.checks import dead_links
from tools.site.frames import thinned
from tools.site.pages import write_all
from tools.site.repository import github_name


def test_a_dead_link_is_noticed(tmp_path):
    links = "".join(f'<a href="{to}"></a>' for to in ("#here", "#gone", "b.html", "/a.html"))
    (tmp_path / "a.html").write_text(f'<p id="here">{links}')
    assert sorted(dead_links(tmp_path)) == ["a.html: #gone", "a.html: /a.html", "a.html: b.html"]


def test_the_browser_edition_is_linked_to_but_not_checked_as_pages(tmp_path):
    (tmp_path / "browser").mkdir()
    (tmp_path / "browser/index.html").write_text('<a href="filled-in-by-a-script"></a>')
    links = '<a href="browser/index.html?path=a&amp;run"></a><a href="browser/a.ipynb"></a>'
    (tmp_path / "a.html").write_text(links)
    assert dead_links(tmp_path) == ["a.html: browser/a.ipynb"]


def test_thinning_keeps_ends_choices_and_wanted_settings():
    first, second, choices = thinned([41, 30, 5], [{7, 8}, {1}, {0}], [True, True, False], 400)
    assert {0, 7, 8, 40} <= set(first) and {0, 1, 29} <= set(second) and choices == [0, 1, 2, 3, 4]
    assert 300 < len(first) * len(second) * 5 <= 400
    assert thinned([3, 4], [{0}, {0}], [True, True], 400) == [[0, 1, 2], [0, 1, 2, 3]]


@pytest.mark.parametrize(
    "typed",
    [
        "a-b/c.d",
        "https://github.com/a-b/c.d/",
        "github.com/a-b/c.d",
        "git@github.com:a-b/c.d.git",
        "https://me:password@github.com/a-b/c.d.git",
    ],
)
def test_the_repository_may_be_written_in_any_usual_way(typed):
    assert github_name(typed) == "a-b/c.d"


@pytest.mark.parametrize("typed", ["course", "https://example.org/a/b", "a/b) [x](y"])
def test_no_address_is_invented(typed):
    with pytest.raises(ValueError, match="OWNER/NAME"):
        github_name(typed)


def test_a_folder_with_other_work_is_refused(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(SystemExit):
        main(["--out", str(tmp_path)])
    assert "Name a new folder" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"


def test_the_readme_lists_the_whole_manual():
    listed = {page for pages in manual().values() for page in pages}
    assert listed == {
        *ROOT.glob("docs/*.md"),
        *ROOT.glob("notebooks/*.md"),
        ROOT / "CHANGELOG.md",
        ROOT / "CONTRIBUTING.md",
    }


def test_a_new_site_removes_only_the_files_of_the_earlier_one(tmp_path):
    for edition, names in {"first": ["a.html", "solutions.html"], "second": ["a.html"]}.items():
        (tmp_path / edition / "docs").mkdir(parents=True)
        for name in names:
            (tmp_path / edition / "docs" / name).write_text(edition)
        replace_site(tmp_path / edition, tmp_path / "out")
        assert (tmp_path / "out/docs/a.html").read_text() == edition
        (tmp_path / f"out/docs/{edition}.pdf").touch()
    kept = {file.name for file in (tmp_path / "out/docs").iterdir()}
    assert kept == {"a.html", "first.pdf", "second.pdf"}


def test_a_teachers_site_has_only_her_course_in_her_order(tmp_path):
    route = Route("Our class", ["26", "09"], labs=["rebuild_the_table"], solutions=False)
    write_all(tmp_path, {}, None, Tailor(route))
    lessons = sorted(page.name[:2] for page in tmp_path.glob("notebooks/**/[0-9]*.md"))
    assert lessons == ["00", "00", "09", "09", "26", "26"], "each has a page and a deck"
    assert [page.stem for page in tmp_path.glob("notebooks/labs/**/*.md")] == route.labs
    front = (tmp_path / "index.md").read_text("utf-8")
    assert "# Our class" in front and front.rindex("notebooks/26_") < front.rindex("notebooks/09_")
    assert not [page for page in tmp_path.rglob("*.md") if ".ipynb)" in page.read_text("utf-8")]
