"""The build: check the parameters, run the notebooks, check the reproduction, render the book."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from multiprocessing.pool import ThreadPool
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import jupytext
import yaml
from joblib import cpu_count
from jupyter_core.utils import ensure_event_loop
from nbformat import NotebookNode

from paperlib.publishing.cache import FOLDER_VARIABLE, entry
from paperlib.publishing.pages import SOURCES, find_pages
from paperlib.publishing.parameters import checked, declared
from paperlib.publishing.runner import BuildError, run_or_reuse
from paperlib.publishing.site import files_of_last_build, publish, published_notebooks, render
from paperlib.publishing.staging import keep_only, stage


def build(
    out: str | Path = "_build",
    parameters: Mapping[str, str] | None = None,
    only: Sequence[str] | None = None,
) -> Path:
    """Build the book in ``out/html`` and return its first page.

    Parameters
    ----------
    out : path
        Gets ``html`` and a cache. Nothing else in it is touched.
    parameters : mapping of str to str, optional
        Notebook parameters, with values as on the command line.
    only : sequence of str, optional
        Patterns such as ``"ccr/*"`` for the pages to build. The other pages of an earlier build
        in ``out`` stay, with the results that they had. By default all are built.

    Raises
    ------
    ValueError
        Before any work, for a bad parameter, pattern or folder.
    BuildError
        If a page fails, or the reproduction check, which runs when neither ``parameters`` nor
        ``only`` is given.
    """
    start, html = time.perf_counter(), Path(out, "html").absolute()
    pages = find_pages(only or ["*"])
    arguments = _arguments_of_notebooks(pages, parameters or {})
    earlier = files_of_last_build(html)
    kept = [page for page in find_pages(["*"]).keys() - pages if html / f"{page}.html" in earlier]

    with patch.dict(os.environ, {FOLDER_VARIABLE: str(html.with_name(".paperlib-cache"))}):
        notebooks = published_notebooks(html, kept) | _run_all(pages, arguments)
        passed = bool(parameters or only) or _check_reproduction()

    _say("Rendering the pages")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "book")
        stage(notebooks, folder)
        if only:
            keep_only([*pages, *kept], folder)
        publish(render(folder, notebooks), html)
    _say(f"Built {html / 'index.html'} in {time.perf_counter() - start:.0f} s")
    if not passed:
        raise BuildError("the book was built, but the reproduction check failed")
    return html / "index.html"


def _arguments_of_notebooks(
    pages: Mapping[str, Path], given: Mapping[str, str]
) -> dict[str, dict[str, Any]]:
    """For each notebook, the checked values of those parameters that it declares."""
    notebooks = {page: path for page, path in pages.items() if path.suffix == ".py"}
    accepted = {page: declared(jupytext.read(path)) for page, path in notebooks.items()}
    known = {name: parameter for each in accepted.values() for name, parameter in each.items()}
    values = checked(given, known)
    return {
        page: {name: values[name] for name in names if name in values}
        for page, names in accepted.items()
    }


def _run_all(
    pages: Mapping[str, Path], arguments: Mapping[str, dict[str, Any]]
) -> dict[str, NotebookNode]:
    """One kernel per core. A failure spares the other pages, whose results are kept."""

    def run(page: str) -> tuple[str, NotebookNode | BuildError]:
        try:
            with closing(ensure_event_loop()):  # Jupyter would leave this thread's loop open
                return page, run_or_reuse(pages[page], arguments[page])
        except BuildError as error:
            return page, error

    # The slowest start first, so that no core idles while a long one ends the build.
    slowest = yaml.safe_load((SOURCES / "_config.yml").read_bytes())["slowest_pages"]
    order = [page for page in dict.fromkeys([*slowest, *arguments]) if page in arguments]
    _say(f"Running {len(order)} notebooks on {cpu_count()} cores")
    notebooks = {}
    with ThreadPool(cpu_count()) as pool:
        for count, (page, result) in enumerate(pool.imap_unordered(run, order), start=1):
            if isinstance(result, BuildError):
                outcome = "\n".join([str(result), *getattr(result, "__notes__", [])])
            else:
                notebooks[page], facts = result, result.metadata
                outcome = "unchanged" if facts.reused else f"{facts.seconds:.0f} s"
            _say(f"[{count}/{len(order)}] {page}: {outcome}")
    if failed := arguments.keys() - notebooks:
        raise BuildError(f"these notebooks failed: {', '.join(sorted(failed))}")
    return notebooks


def _check_reproduction() -> bool:
    """The check runs the experiment afresh, so a pass stands until code or data change."""
    with entry("check", {}) as passed:
        if passed.exists():
            _say("The reproduction check passed before, and nothing has changed")
            return True
        _say("Checking the reproduction")
        command = [sys.executable, "-P", "-m", "paperlib", "check"]
        result = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        _say(result.stdout.strip())
        if result.returncode == 0:
            passed.touch()
        return passed.exists()


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
