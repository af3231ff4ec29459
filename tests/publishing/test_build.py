import os
import re
import shlex
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder
from jupyter_core.utils import ensure_event_loop

import paperlib
from paperlib.publishing import build, run_notebook
from paperlib.publishing.pages import find_pages

ROOT = Path(__file__).parents[2]
NOTEBOOK = """\
# %% [markdown]
# # First title

# %% tags=["parameters"]
runs = 10

# %%
print(runs * 2)
"""
TABLE = """\
import pandas
from paperlib.publishing import show
show.table(pandas.DataFrame({"kangaroo": [1]}), "animals", "Animals.")
"""


def test_a_notebook_runs_again_for_code_or_parameters_but_not_for_prose(clone):
    def run(text, runs):
        clone.write("notebooks/page.py", text)
        reused = "page: unchanged" in clone.build("-p", "runs", runs)
        cells = nbformat.reads(clone.read("_sources/page.ipynb"), 4).cells
        return cells[0].source, int(cells[-1].outputs[0].text), reused

    clone.list_pages("page")
    assert run(NOTEBOOK, "3") == ("# First title", 6, False)
    assert run(NOTEBOOK.replace("First", "New"), "3") == ("# New title", 6, True)
    assert run(NOTEBOOK, "4") == ("# First title", 8, False)
    assert run(NOTEBOOK.replace("* 2", "* 5"), "4") == ("# First title", 20, False)


def test_a_notebook_imports_a_package_beside_it_and_follows_its_edits(clone):
    clone.write("notebooks/part/page.py", f"{NOTEBOOK}import helpers\nprint(helpers.WORD)")
    for word in ("aardvark", "zebra"):
        clone.write("notebooks/part/helpers/__init__.py", f"WORD = {word!r}")
        clone.build("--only", "part/*")
        assert word in clone.read("part/page.html")


def test_a_notebook_runs_in_the_users_folder_even_with_a_long_tmpdir(tmp_path, monkeypatch):
    (long := tmp_path / ("x" * 89)).mkdir()
    (long / "page.py").write_text("import os\nprint(os.getcwd(), end='')")
    monkeypatch.setattr(tempfile, "tempdir", str(long))
    monkeypatch.chdir(tmp_path)
    with closing(ensure_event_loop()):
        assert run_notebook(long / "page.py", {}).cells[-1].outputs[0].text == str(tmp_path)


def test_building_one_page_keeps_the_others_with_their_menu_and_search(clone):
    clone.list_pages("a", "b")
    clone.write("book/about.md", "# About\n\n```{include} /files/parameters.txt\n```\n")
    clone.write("notebooks/a.py", NOTEBOOK + "print('aardvark')")
    clone.write("notebooks/b.py", NOTEBOOK + TABLE)
    clone.build("-p", "runs", "1234")
    before = set(clone.html.rglob("*"))

    clone.write("notebooks/a.py", NOTEBOOK.replace("First", "Zebra"))
    clone.write("notebooks/b.py", "1 / 0")
    clone.build("--only", "a", "-p", "runs", "777")
    assert set(clone.html.rglob("*")) == before
    assert "aardvark" not in clone.read("a.html")
    assert 'href="b.html"' in clone.read("a.html")
    for text in ("2468", "First part", "Zebra title"):  # its old result, and today's menu
        assert text in clone.read("b.html")
    for word in ("zebra", "kangaroo"):
        assert word in clone.read("searchindex.js")
    for value in ("1234", "777"):
        assert value in clone.read("about.html")


def test_the_recipe_for_adding_a_page_works(clone):
    manual = (ROOT / "book/reference/rerunning.md").read_text().partition("## Adding a page")[2]
    recipe = re.search(r"(?s)```python\n(.*?)```", manual)[1]
    clone.write("notebooks/mine.py", f"# %% [markdown]\n# # Mine\n\n{recipe}")
    clone.list_pages("mine")
    clone.build("-p", "my_points", "30", "-p", "my_shape", "uniform")
    assert "The 30 points" in clone.read("mine.html")


def test_the_books_commands_for_plain_papermill_work(tmp_path):
    manual = (ROOT / "book/reference/rerunning.md").read_text()
    convert, run = map(shlex.split, re.findall(r"(?m)^\$ ((?:jupytext|papermill) .*)", manual))
    (source,) = [word for word in convert if word.endswith(".py")]
    assert (ROOT / source).exists()
    (tmp_path / source).parent.mkdir(parents=True)
    (tmp_path / source).write_text(NOTEBOOK)
    private = {name: str(tmp_path) for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR")}
    for command in (convert, run):
        command = [sys.executable, "-m", *command]
        subprocess.run(command, cwd=tmp_path, env=os.environ | private, check=True)
    assert nbformat.read(tmp_path / "out.ipynb", 4).cells[-1].outputs[0].text == "100\n"


def test_failing_notebooks_fail_the_build_and_are_explained(clone):
    clone.write("notebooks/a.py", "1 / 0")
    clone.write("notebooks/b.py", "import os; os._exit(1)")
    said = clone.build(status=1)
    assert "a.py failed: ZeroDivisionError" in said
    assert "b.py failed: its kernel died" in said
    assert "failed: a, b" in said


def test_the_check_fails_the_build_until_it_passes_and_is_then_kept(clone):
    clone.write(
        "paperlib/reproduction/checking.py",
        "import os, types\ndef check(): return types.SimpleNamespace(passed='PASS' in os.environ)",
    )
    assert "reproduction check failed" in clone.build(status=1)
    assert "Home" in clone.read("index.html")
    assert "passed=True" in clone.build(PASS="1")
    assert "passed before" in clone.build()


def test_the_slowest_pages_exist():
    slowest = yaml.safe_load((ROOT / "_config.yml").read_text())["slowest_pages"]
    assert set(slowest) <= set(find_pages(["*"]))


def test_a_broken_link_fails_the_build(clone):
    clone.write("notebooks/page.py", NOTEBOOK + "# %% [markdown]\n# [gone](nowhere)\n")
    clone.list_pages("page")
    assert "nowhere" in clone.build("-p", "runs", "1", status=1)


def test_a_folder_of_other_html_is_refused(tmp_path):
    (tmp_path / "html").mkdir()
    (tmp_path / "html/index.html").write_text("mine")
    with pytest.raises(ValueError, match="not made by paperlib"):
        build(tmp_path)
    assert (tmp_path / "html/index.html").read_text() == "mine"


def test_a_rebuild_replaces_only_its_own_files(clone):
    clone.write("book/gone.md", "# Gone\n")
    clone.build("--only", "gone")
    (clone.folder / "book/gone.md").unlink()
    clone.write("_build/html/notes.html", "mine")
    clone.build("--only", "about")
    assert not (clone.html / "gone.html").exists()
    clone.write("book/notes.md", "# Notes\n")
    assert "notes.html" in clone.build("--only", "notes", status=2)
    assert clone.read("notes.html") == "mine"


def test_an_unknown_page_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no page matches 'gide/"):
        build(tmp_path, only=["gide/*"])


def test_the_contents_list_every_page():
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text())
    listed = [chapter["file"] for part in toc["parts"] for chapter in part["chapters"]]
    assert sorted([toc["root"], *listed]) == sorted(find_pages(["*"]))


def test_the_wheel_builds_a_page_away_from_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    for source in find_pages(["*"]).values():
        assert (tmp_path / "site/paperlib/_book" / source.relative_to(ROOT)).exists()
    (tmp_path / "site/paperlib/_book/book/reference/bibliography.md").write_text(
        "# From the wheel\n\n```{bibliography}\n```\n"
    )

    command = [sys.executable, "-c", "from paperlib.cli import main; raise SystemExit(main())"]
    command += ["build", "--only", "reference/indices"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)

    html = tmp_path / "_build/html"
    page = (html / "reference/indices.html").read_text("utf-8")
    assert "From the wheel" in page
    assert "<table" in page
    assert list(html.glob("_downloads/*/*.csv"))
    for file in [*html.rglob("*.html"), *html.rglob("*.ipynb")]:
        assert str(tmp_path) not in file.read_text("utf-8")


def test_the_api_page_lists_every_public_name():
    words = (ROOT / "book/reference/api.md").read_text().replace("`", " ").split()
    assert set(paperlib.__all__) <= {word.removeprefix("paperlib.") for word in words}
    for module in (paperlib.datasets, paperlib.plots):  # Sphinx finds only what has a docstring
        for name in set(module.__all__) - set(words):
            assert callable(getattr(module, name)), name
            assert getattr(module, name).__doc__, name
