"""Where the book's sources are."""

from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from paperlib._jobs.fingerprint import PACKAGE

# A wheel carries the book inside the package; a checkout has it alongside.
SOURCES = PACKAGE / "_book" if (PACKAGE / "_book").is_dir() else PACKAGE.parent


def find_pages(patterns: Sequence[str]) -> dict[str, Path]:
    """The source of each page whose name matches a pattern."""
    pages = {
        path.relative_to(SOURCES / part).with_suffix("").as_posix(): path
        for part, suffix in (("book", "md"), ("notebooks", "py"))
        for depth in ("*", "[!.]*/*")
        for path in sorted((SOURCES / part).glob(f"{depth}.{suffix}"))
        if not path.with_name("__init__.py").exists()  # a package for the notebooks to import
    }
    for pattern in patterns:
        if not any(fnmatch(page, pattern) for page in pages):
            raise ValueError(f"no page matches {pattern!r}; the pages are {', '.join(pages)}")
    return {page: path for page, path in pages.items() if any(fnmatch(page, p) for p in patterns)}
