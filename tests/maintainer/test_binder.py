"""Binder's settings, put in place by its own postBuild."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from traitlets.config.loader import PyFileConfigLoader

from tools.browser import running_lab

ROOT = Path(__file__).parent.parent.parent
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Binder runs on Linux")


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    home = tmp_path_factory.mktemp("binder")
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = os.environ | {"HOME": str(home), "NB_PYTHON_PREFIX": str(home), "PATH": path}
    for name in ("binder", "notebooks", "privlab"):  # postBuild rewrites the lessons in place
        shutil.copytree(ROOT / name, home / name)
    course = 'title = "Short"\nlessons = ["09"]\nsolutions = false'
    (home / "notebooks/privlab-course.toml").write_text(course)
    subprocess.run(["bash", "binder/postBuild"], cwd=home, env=environment, check=True)
    return home


def test_the_images_lessons_look_unrun_and_the_checkouts_are_untouched(image):
    for root, was_run in ((image, False), (ROOT, True)):
        cells = nbformat.read(root / "notebooks/00_start_here.ipynb", 4).cells
        assert any(cell.get("execution_count") for cell in cells) == was_run


def test_the_image_holds_only_the_teachers_course(image):
    names = sorted(path.name[:2] for path in (image / "notebooks").rglob("*.ipynb"))
    assert names == ["00", "09"]
    shown = [sys.executable, "-m", "privlab", "progress", "notebooks"]
    assert b"0 of 1 lessons" in subprocess.run(shown, cwd=image, capture_output=True).stdout


def test_the_hosts_rules_for_idle_kernels_are_left_alone(image):
    config = PyFileConfigLoader("jupyter_server_config.py", str(image / ".jupyter")).load_config()
    assert config.ContentsManager.pre_save_hook and "cull" not in repr(config)


def test_closing_a_lesson_ends_its_kernel(image, tmp_path):
    settings = f"--LabApp.app_settings_dir={image / 'share/jupyter/lab/settings'}"
    with running_lab(tmp_path, ["lab", settings]) as lab:
        lab.open("00_start_here.ipynb")
        lab.command("docmanager:save")
        with lab.page.expect_response(lambda answer: answer.request.method == "DELETE"):
            lab.command("application:close")
        assert lab.page.request.get(f"{lab.url}api/kernels?token={lab.token}").json() == []
