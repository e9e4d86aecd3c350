"""Build the notebooks whose source has changed, or the lessons named: python -m tools.build 05"""

import argparse
import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from privlab._saving import drop_widget_views
from tools.editions import edition, learner_path, solutions_path, sources

ONE_STRICT_THREAD = {"PRIVLAB_STRICT": "1"} | dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"
)


def is_current(source: Path) -> bool:
    for path, solved in ((learner_path(source), False), (solutions_path(source), True)):
        if not path.exists():
            return False
        if _inputs(nbformat.read(path, 4)) != _inputs(edition(source, solved=solved)):
            return False
    return True


def _inputs(notebook: NotebookNode) -> list[tuple]:
    return [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]


def execute(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """Run every cell, and keep only the outputs that are the same on every run."""
    NotebookClient(
        notebook,
        timeout=600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(folder)}},
    ).execute(env=os.environ | ONE_STRICT_THREAD)
    del notebook.metadata["language_info"]
    drop_widget_views(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            # A finished progress bar leaves an output with no data.
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
            for output in cell.outputs:
                if output.get("name") == "stderr":
                    raise RuntimeError(f"This cell warned:\n{cell.source}\n\n{output.text}")
    return notebook


def build(source: Path) -> None:
    learner = execute(edition(source, solved=False), source.parent.parent)
    solutions_path(source).parent.mkdir(exist_ok=True)
    nbformat.write(learner, learner_path(source))
    nbformat.write(edition(source, solved=True), solutions_path(source))


def select(parser: argparse.ArgumentParser, prefixes: list[str]) -> list[Path]:
    """The sources whose names start with one of `prefixes`, or all if there are none."""
    for prefix in prefixes:
        if not any(source.name.startswith(prefix) for source in sources()):
            parser.error(f"no lesson in notebooks/source starts with {prefix!r}")
    return [source for source in sources() if source.name.startswith(tuple(prefixes) or "")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="numbers of lessons to build, changed or not")
    named = parser.parse_args().lessons
    for source in select(parser, named):
        if named or not is_current(source):
            build(source)
            print(f"Built {source.stem}: {learner_path(source).stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
