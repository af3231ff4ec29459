"""Lay out the book's sources, with executed notebooks, in a folder for Sphinx."""

import shutil
from base64 import b64decode
from collections import defaultdict
from collections.abc import Collection, Mapping
from copy import deepcopy
from pathlib import Path

import nbformat
import pandas as pd
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from paperlib.publishing.pages import SOURCES
from paperlib.publishing.parameters import declared
from paperlib.publishing.runner import BuildError
from paperlib.publishing.show import BOOK_MIME, markdown_table


def stage(notebooks: Mapping[str, NotebookNode], folder: Path) -> None:
    """Copy the written pages and add the executed ones with their figures and downloads."""
    shutil.copytree(SOURCES / "book", folder, copy_function=shutil.copyfile)
    for path in [folder, *folder.rglob("*/")]:
        path.chmod(0o755)  # the install may be read-only
    shutil.copyfile(SOURCES / "_toc.yml", folder / "_toc.yml")
    config = yaml.safe_load((SOURCES / "_config.yml").read_bytes())
    config["bibtex_bibfiles"] = sorted(f"bib/{file.name}" for file in folder.glob("bib/*.bib"))
    (folder / "_config.yml").write_text(yaml.safe_dump(config))
    (folder / "files").mkdir()
    _record(notebooks, folder / "files")
    for page, executed in notebooks.items():
        notebook = deepcopy(executed)
        notebook.cells = [part for cell in notebook.cells for part in _split(cell, folder)]
        (folder / page).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, folder / f"{page}.ipynb")


def _split(cell: NotebookNode, folder: Path) -> list[NotebookNode]:
    """Turn what `show` displayed into Markdown cells, which Sphinx treats as written prose."""
    tags = cell.metadata.setdefault("tags", [])
    if cell.cell_type != "code" or {"remove-cell", "remove-output"} & set(tags):
        return [cell]
    outputs, cell.outputs, parts = cell.outputs, [], [cell]
    for output in outputs:
        if shown := output.get("data", {}).get(BOOK_MIME):
            parts.append(new_markdown_cell(shown["myst"]))
            for name, content in shown["files"].items():
                if (folder / "files" / name).exists():
                    raise BuildError(f"two tables or figures are named {Path(name).stem!r}")
                (folder / "files" / name).write_bytes(b64decode(content))
        elif parts[-1].cell_type == "code":
            parts[-1].outputs.append(output)
        else:
            parts.append(new_code_cell(outputs=[output], metadata={"tags": ["remove-input"]}))
    if "parameters" in tags:
        tags.append("hide-input")
        cell.metadata["mystnb"] = {"code_prompt_show": "Default parameters"}
    elif len(parts) > 1 and not {"show-input", "hide-input", "remove-input"} & set(tags):
        tags.append("remove-input" if cell.source.startswith("show.prose(") else "hide-input")
    return parts


def _record(notebooks: Mapping[str, NotebookNode], files: Path) -> None:
    """Write the facts that only the build knows, for pages to include."""
    # The page that takes the most parameters gives their order.
    pages = sorted(notebooks, key=lambda page: (-len(declared(notebooks[page])), page))
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for notebook in map(notebooks.__getitem__, pages):
        given = notebook.metadata.get("parameters", {})
        for name, parameter in declared(notebook).items():
            # Pages that were built at different times may differ, and then each value has a row.
            rows[name].setdefault(str(given.get(name, parameter.default)), parameter.meaning)
    settings = pd.DataFrame(
        [(name, *row) for name, values in rows.items() for row in values.items()],
        columns=["Parameter", "In this build", "Meaning"],
    )
    times = pd.DataFrame(
        sorted((page, notebook.metadata.seconds) for page, notebook in notebooks.items()),
        columns=["Page", "Seconds"],
    )
    for name, frame in (("parameters", settings), ("run-times", times)):
        (files / f"{name}.txt").write_text(markdown_table(frame, "{:.1f}", index=False), "utf-8")


def keep_only(pages: Collection[str], folder: Path) -> None:
    """Reduce a staged book to some pages. Links to the others are not errors then."""
    config = yaml.safe_load((folder / "_config.yml").read_bytes())
    config["only_build_toc_files"] = True
    config["sphinx"]["config"]["suppress_warnings"] = ["myst.xref_missing", "ref", "bibtex"]
    (folder / "_config.yml").write_text(yaml.safe_dump(config))

    wanted = {*pages, "reference/bibliography"}
    toc = yaml.safe_load((folder / "_toc.yml").read_bytes())
    for part in toc["parts"]:
        part["chapters"] = [chapter for chapter in part["chapters"] if chapter["file"] in wanted]
    listed = {chapter["file"] for part in toc["parts"] for chapter in part["chapters"]}
    drafts = [{"file": page} for page in sorted(wanted - listed - {"index"})]
    toc["parts"].append({"caption": "Not in the contents", "chapters": drafts})
    toc["parts"] = [part for part in toc["parts"] if part["chapters"]]
    (folder / "_toc.yml").write_text(yaml.safe_dump(toc))
    if not any(folder.glob("index.*")):
        (folder / "index.md").write_text("# Selected pages\n\n```{tableofcontents}\n```\n")
