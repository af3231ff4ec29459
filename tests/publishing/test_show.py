import re
from base64 import b64decode
from html import escape

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin

from paperlib.publishing import show


@pytest.fixture
def shown():
    """What a notebook would be sent."""
    InteractiveShell.instance()
    with capture_output() as captured:
        yield captured
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("text", ["<script>x</script>", "a|b", "*T&U*", "[a](b)", "`x`", "&amp;"])
def test_text_stays_text(text):
    grid = show.markdown_table(pd.DataFrame({text: [text]}, index=[text]))
    assert MarkdownIt().enable("table").render(grid).count(f">{escape(text)}<") == 3


def test_numbers_are_formatted_by_column():
    frame = pd.DataFrame({"n": [12345, 2], "x": [12345.6, np.nan], "share": [0.25, 1.0]})
    marks = pd.DataFrame({"share": ["bad", ""]})
    grid = show.markdown_table(frame, {"share": "{:.0%}"}, marks, index=False)
    assert grid.splitlines()[2:] == [
        '| 12345 | 12,346 | <mark class="bad">25%</mark> |',
        "| 2 | – | 100% |",
    ]


def test_only_long_cells_may_wrap():
    grid = show.markdown_table(pd.DataFrame({"x": ["10 (10)", "a long remark"]}), index=False)
    assert grid.splitlines()[2:] == ["| 10\xa0(10) |", "| a long remark |"]


def test_the_data_hold_exact_values_and_no_formulas(shown):
    show.table(pd.DataFrame({"c_index": [0.123456]}, index=["=A1"]), "t", "`a`.", number="B.1")
    data = b64decode(shown.outputs[0].data[show.BOOK_MIME]["files"]["t.csv"]).decode()
    assert data.split() == [",c_index", "'=A1,0.123456"]
    assert shown.outputs[0].data["text/markdown"].startswith("**Table B.1.** `a`.")


def test_a_caption_may_hold_code(shown):
    show.table(pd.DataFrame({"x": [1]}), "t", "With `code`.")
    first = (
        MarkdownIt().use(colon_fence_plugin).parse(shown.outputs[0].data[show.BOOK_MIME]["myst"])[0]
    )
    assert first.info == "{table} With `code`."


@pytest.mark.parametrize(
    ("myst", "plain"),
    [
        ("See {doc}`the guide <guide/choosing>` on {term}`VI`.", "See the guide on VI."),
        ("{cite:t}`calinski1974`", "Caliński and Harabasz (1974)"),
        ("{cite:p}`dunn1973,kim2018`", "(Dunn, 1973; Kim et al., 2018)"),
        ("[a\npage](../x.md#y), [`here`](#z)", "a\npage, `here`"),
        ('<a href="explorer.html?run=1">8</a>', "8"),
        ("(target)=\n## Title", "## Title"),
        ("```{admonition} Mind\n:class: tip\nThis.\n```", "**Mind**\n\nThis.\n"),
        ("Read\n: Start here.", "**Read**: Start here."),
        ("[kept](https://example.org)", None),
        ("```python\nf = [g](x)\n```", None),
        ("`fits[0](x)` and $[a](b)$", None),
    ],
)
def test_jupyter_gets_plain_markdown(shown, myst, plain):
    show.prose(myst)
    assert shown.outputs[0].data["text/markdown"] == (plain or myst)


def test_marks_keep_their_colours_in_jupyter(shown):
    marks = pd.DataFrame({"x": ["good", "warn", "bad"]})
    show.table(pd.DataFrame({"x": [1, 2, 3]}), "t", "", marks=marks)
    good, warn, bad = re.findall(
        r"background-color: rgba\((\d+), (\d+)", shown.outputs[0].data["text/markdown"]
    )
    assert int(good[0]) < int(good[1])
    assert int(bad[1]) < int(warn[1]) < int(bad[0])
