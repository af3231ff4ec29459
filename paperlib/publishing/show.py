"""Prose, tables and figures for notebooks.

Each is displayed twice over: as plain Markdown or an image, which Jupyter shows, and as MyST with
its files, which the book uses.
"""

import re
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from io import BytesIO
from textwrap import dedent
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from IPython.display import display

from paperlib._files.writing import as_text
from paperlib.publishing.plain import plain_markdown

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BOOK_MIME = "application/vnd.paperlib.book+json"
Formats = str | Mapping[Any, str]
THREE_DIGITS = "{:.3g}"
LONGEST_UNBROKEN_CELL = 10  # characters: "10 (9)" stays on one line
IMAGE_DPI, SCREEN_DPI = 150, 100
WIDEST_SHRUNK_FIGURE = 750  # pixels: on a phone a wider one scrolls, to keep its labels legible


def prose(text: str) -> None:
    """Show MyST Markdown, typically an f-string whose numbers are computed."""
    text = dedent(text).strip()
    _display(text, text)


def table(
    frame: pd.DataFrame,
    name: str,
    caption: str,
    *,
    number: str | None = None,
    formats: Formats = THREE_DIGITS,
    marks: pd.DataFrame | None = None,
    markup: bool = False,
    index: bool = True,
    download: pd.DataFrame | None = None,
    links: pd.DataFrame | None = None,
) -> None:
    """Show a table with a caption. The book offers it as CSV and LaTeX, and its data as CSV.

    Parameters
    ----------
    frame : DataFrame
        The table.
    name : str
        Names the downloads and the link target ``#name``. No other table or page may have it.
    caption : str
        One paragraph of MyST Markdown.
    number : str, optional
        The paper's own number, such as ``"B.1"``. Other tables have none. No two may have the
        same, so one from the second paper is ``"1 (2018)"``.
    formats : str or mapping
        The format of floats, or a format for each of some columns.
    marks : DataFrame, optional
        Colours the cells where it holds ``"good"``, ``"warn"`` or ``"bad"``.
    markup : bool
        Whether cells and headings are MyST Markdown. By default they are plain text.
    index : bool
        Whether to show the row labels.
    download : DataFrame, optional
        The data behind the table, if the cells shown are not plain values.
    links : DataFrame, optional
        Makes a link of each cell where it holds an address.
    """
    caption = _caption("Table", number, caption)
    grid = markdown_table(frame, formats, marks, markup, index, links)
    data = (frame if download is None else download).rename(as_text).rename(columns=as_text)
    myst = f"::::{{table}} {caption}\n:name: {name}\n:class: {_kind(number)}\n\n{grid}\n::::"
    csv = data.astype(object).map(as_text, na_action="ignore").to_csv(index=index)
    _display(f"{caption}\n\n{grid}", myst, {f"{name}.csv": csv.encode()})


def figure(fig: "Figure", name: str, caption: str, *, number: str | None = None) -> None:
    """Show a matplotlib figure with a caption, and close it. Arguments are as for `table`."""
    from matplotlib import pyplot as plt

    image = BytesIO()
    fig.savefig(image, format="png", dpi=IMAGE_DPI, bbox_inches="tight", facecolor="white")
    plt.close(fig)
    width = round(SCREEN_DPI * fig.get_figwidth())
    classes = _kind(number) + (" wide" if width > WIDEST_SHRUNK_FIGURE else "")
    caption = _caption("Figure", number, caption)
    png = {"image/png": b64encode(image.getvalue()).decode(), BOOK_MIME: {"myst": "", "files": {}}}
    display(png, raw=True, metadata={"image/png": {"width": width}})
    _display(
        caption,
        f"::::{{figure}} /files/{name}.png\n:name: {name}\n:width: {width}px\n"
        f":figclass: {classes}\n\n{caption}\n::::",
        {f"{name}.png": image.getvalue()},
    )


def download(name: str, content: bytes) -> None:
    """Show a link that saves a file, such as an example's input."""
    _display(name, f"Download {{download}}`{name} </files/{name}>`.", {name: content})


def literal(text: str) -> str:
    """Text, perhaps the user's, that Markdown shows as it is."""
    return re.sub(r"[\\`*_{}\[\]<>&$]", r"\\\g<0>", text)


def markdown_table(
    frame: pd.DataFrame,
    formats: Formats = THREE_DIGITS,
    marks: pd.DataFrame | None = None,
    markup: bool = False,
    index: bool = True,
    links: pd.DataFrame | None = None,
) -> str:
    """A frame as a pipe table, with numbers to the right."""
    head, *body = _rows(frame, formats, markup, index)
    body = [[_unbroken(text) for text in row] for row in body]
    tags = [(marks, '<mark class="{}">{}</mark>'), (links, '<a href="{}">{}</a>')]
    for values, tag in tags:
        for (i, j), value in np.ndenumerate([] if values is None else values.reindex_like(frame)):
            if isinstance(value, str) and value:
                body[i][j + index] = tag.format(escape(value), body[i][j + index])
    rule = [":--"] if index else []
    rule += ["--:" if pd.api.types.is_numeric_dtype(dtype) else ":--" for dtype in frame.dtypes]
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *body])


def _unbroken(text: str) -> str:
    return text.replace(" ", "\xa0") if len(text) <= LONGEST_UNBROKEN_CELL else text


def _rows(frame: pd.DataFrame, formats: Formats, markup: bool, index: bool) -> list[list[str]]:
    """The headings, then each row, as Markdown on one line."""
    floats, by_column = (formats, {}) if isinstance(formats, str) else (THREE_DIGITS, formats)

    def text(value: Any, column: Any) -> str:
        if pd.isna(value) is True:
            return "–"
        spec = by_column.get(column, floats if isinstance(value, float) else "{}")
        if spec == THREE_DIGITS and 999.5 <= abs(value) < 1e9:
            spec = "{:,.0f}"  # not 1.23e+03
        return spec.format(value)

    def one_line(value: Any) -> str:
        parts = value if isinstance(value, tuple) else [value]
        line = " ".join(word for part in parts if part is not None for word in str(part).split())
        return (line if markup else literal(line)).replace("|", r"\|")

    rows: list[list[Any]] = [[tuple(frame.index.names), *frame.columns]]
    for label, values in zip(frame.index, frame.astype(object).to_numpy(), strict=True):
        rows.append([label, *map(text, values, frame.columns)])
    return [list(map(one_line, row if index else row[1:])) for row in rows]


def _kind(number: str | None) -> str:
    return "numbered" if number else "unnumbered"


def _caption(kind: str, number: str | None, caption: str) -> str:
    return (f"**{kind} {number}.** " if number else "") + " ".join(caption.split())


def _display(plain: str, myst: str, files: Mapping[str, bytes] = {}) -> None:
    plain = plain_markdown(plain)
    encoded = {name: b64encode(content).decode() for name, content in files.items()}
    book = {"myst": myst, "files": encoded}
    display({"text/plain": plain, "text/markdown": plain, BOOK_MIME: book}, raw=True)
