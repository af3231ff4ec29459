"""What the book shows runs when it is copied, with nothing that the reader cannot see."""

import ast
import doctest
import os
import pkgutil
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jupytext
import matplotlib.pyplot as plt
import pytest
from uv import find_uv_bin

ROOT = Path(__file__).parents[2]
HIDING_TAGS = {"parameters", "hide-input", "remove-input", "hide-cell", "remove-cell"}


def visible_code(page):
    """The build also folds away a cell that calls `show`, unless it is tagged to stay."""
    cells = []
    for cell in jupytext.read(page).cells:
        tags = set(cell.metadata.get("tags", []))
        folded = re.search(r"\bshow\.\w+\(", cell.source) and "show-input" not in tags
        if cell.cell_type == "code" and not folded and not tags & HIDING_TAGS:
            cells.append(cell.source)
    return "\n\n".join(cells)


def api_examples():
    """The examples of all that the API page names, and of their members."""
    page = (ROOT / "book/reference/api.md").read_text("utf-8")
    for kind, name in re.findall(r"(?m)^\.\. auto(\w+):: (\S+)", page):
        path = name if name.startswith("paperlib.") else f"paperlib.{name}"
        members = pkgutil.resolve_name(path).__all__ if kind == "module" else []
        for each in [path, *(f"{path}.{member}" for member in members)]:
            found = doctest.DocTestFinder().find(pkgutil.resolve_name(each), each, globs={})
            yield from (example for example in found if example.examples)


def run(command, folder, environment):
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


GUIDE = {page.stem: visible_code(page) for page in sorted(ROOT.glob("notebooks/guide/*.py"))}


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page, code in GUIDE.items() if code])
def test_the_visible_code_of_a_guide_page_runs_alone(page, tmp_path):
    (tmp_path / "copied.py").write_text(GUIDE[page], "utf-8")
    environment = os.environ | {"PYTHONPATH": str(ROOT), "MPLBACKEND": "agg"}
    run([sys.executable, "copied.py"], tmp_path, environment)


PACKAGES = "|".join(file.parent.name for file in ROOT.glob("notebooks/*/*/__init__.py"))
NEED_A_PACKAGE = [
    page
    for page in sorted(ROOT.glob("notebooks/*/*.py"))
    if re.search(rf"(?m)^(from|import) ({PACKAGES})\b", page.read_text("utf-8"))
]


@pytest.mark.slow
@pytest.mark.parametrize("page", NEED_A_PACKAGE, ids=lambda page: page.stem)
def test_a_downloaded_notebook_finds_the_package_beside_its_source(page, tmp_path):
    statements = map(ast.unparse, ast.parse(page.read_text("utf-8")).body)
    imports = [each for each in statements if each.startswith(("import ", "from ", "sys.path"))]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    run([sys.executable, "-c", "\n".join(imports)], tmp_path, environment)


@pytest.mark.parametrize("example", list(api_examples()), ids=lambda example: example.name)
def test_an_api_example_runs_in_an_empty_namespace(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    result = runner.run(example, out=report.append)
    plt.close("all")
    assert not result.failed, "".join(report)


@pytest.mark.slow
def test_the_install_page_works_in_a_clean_environment(tmp_path):
    page = (ROOT / "book/guide/install.md").read_text("utf-8")
    install, check = re.findall(r"(?ms)^```bash\n(.*?)^```$", page)
    uv, venv = find_uv_bin(), tmp_path / "venv"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"VIRTUAL_ENV": str(venv), "PATH": f"{venv / 'bin'}{os.pathsep}{os.defpath}"}

    run([uv, "venv", "--python", sys.executable, venv], tmp_path, environment)
    # uv takes pip's arguments, and needs seconds where pip needs minutes.
    run([uv, *install.removeprefix("python -m ").split()], ROOT, environment)
    printed = run(["sh", "-ec", check], tmp_path, environment)

    assert f"prints `{printed.splitlines()[-1]}`" in page
    shutil.rmtree(venv)  # pytest would keep its gigabyte
