"""The book's MyST as plain Markdown, for notebooks that are read in Jupyter."""

import re
from functools import cache

from pybtex.database import Entry, parse_file
from pybtex.richtext import Text

from paperlib.publishing.pages import SOURCES

#: Red, green and blue of each kind of mark, and the opacity that reads on light and dark pages.
MARK_COLOURS = {"good": (0, 158, 115), "warn": (230, 159, 0), "bad": (220, 50, 60)}
MARK_OPACITY = 0.32

CODE_BLOCK = re.compile(r"(?ms)(^```\w+\n.*?^```$)")
DIRECTIVE = re.compile(r"(?ms)^(`{3,}|:{3,})\{[\w-]+\} *(.*?)\n(?::[\w-]+:[^\n]*\n)*(.*?)^\1$")
# Code and formulas are matched too, so that what only looks like a link in them is passed over.
LINK_INTO_BOOK = re.compile(r"`[^`]*`|\$[^$]*\$|\\.|!?\[(?P<text>[^][]+)\]\((?!https?:)[^\s)]+\)")


def plain_markdown(myst: str) -> str:
    """Spell out citations and the colours of marks, and drop what only the book understands.

    A notebook does not know where the book is, so a link into the book leaves its text.

    Examples
    --------
    >>> plain_markdown("As {cite:t}`dunn1973` shows in [the guide](guide/choosing).")
    'As Dunn (1973) shows in the guide.'
    """
    parts = CODE_BLOCK.split(myst)  # every second part is code, which stays
    parts[::2] = map(_plain_prose, parts[::2])
    return "".join(parts)


def _plain_prose(text: str) -> str:
    while directive := DIRECTIVE.search(text):
        _, title, body = directive.groups()
        text = text.replace(directive[0], f"**{title}**\n\n{body}" if title else body)
    text = re.sub(r"\{cite:([tp])\}`([^`]*)`", lambda role: cited(role[2], role[1] == "t"), text)
    text = re.sub(r"\{[a-z:]+\}`([^`<]*?)( <[^`]*>)?`", r"\1", text)  # other roles
    text = re.sub(r"(?m)^(\(\S+\)=|\{\.\S+\})\n", "", text)  # link targets and block attributes
    text = re.sub(r"(?m)^(.+)\n: ", r"**\1**: ", text)  # definition lists
    text = LINK_INTO_BOOK.sub(lambda found: found["text"] or found[0], text)
    text = re.sub(r'<a href="(?!https?:)[^>]*>(.*?)</a>', r"\1", text)
    for kind, (red, green, blue) in MARK_COLOURS.items():
        style = f"background-color: rgba({red}, {green}, {blue}, {MARK_OPACITY}); color: inherit"
        style += "; font-weight: bold" if kind == "bad" else ""
        text = text.replace(f'<mark class="{kind}">', f'<mark class="{kind}" style="{style}">')
    return text


def cited(keys: str, in_text: bool = True) -> str:
    """A citation of some keys with commas between: "Dunn (1973)", or else "(Dunn, 1973)"."""
    entries = [_bibliography().get(key.strip()) for key in keys.split(",")]
    works = [(authors(entry), entry.fields["year"]) for entry in entries if entry]
    if len(works) < len(entries):  # the build reports an unknown key
        return keys
    if in_text:
        return "; ".join(f"{names} ({year})" for names, year in works)
    return f"({'; '.join(f'{names}, {year}' for names, year in works)})"


def authors(entry: Entry) -> str:
    """One or two surnames, or the first with "et al."."""
    surnames = [" ".join(each.prelast_names + each.last_names) for each in entry.persons["author"]]
    names = " and ".join(surnames) if len(surnames) <= 2 else f"{surnames[0]} et al."
    return str(Text.from_latex(names))


@cache
def _bibliography() -> dict[str, Entry]:
    files = SOURCES.glob("book/bib/*.bib")
    return {key: e for file in files for key, e in parse_file(file, "bibtex").entries.items()}
