"""Every released notebook keeps its name, and an unedited copy of it is recognized."""

from privlab._commands.fingerprints import RELEASED
from privlab._commands.tailoring import course_files
from privlab._commands.workspace import course_folder
from tools.record_editions import edition_lines


def test_the_list_of_editions_holds_each_of_the_releases_files(release):
    editions = set(edition_lines(release.folder / "notebooks"))
    assert editions and editions - set(RELEASED.read_text("utf-8").splitlines()) == set()


def test_no_released_file_has_lost_its_name(release):
    assert set(course_files(release.folder / "notebooks")) <= set(course_files(course_folder()))
