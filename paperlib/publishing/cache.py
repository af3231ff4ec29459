"""Results kept on disk for as long as nothing that made them has changed."""

import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

import pandas as pd
from filelock import FileLock
from platformdirs import user_cache_path

from paperlib._files.writing import atomic
from paperlib._jobs.fingerprint import (
    PACKAGE,
    environment_fingerprint,
    file_fingerprint,
    fingerprint,
)

P = ParamSpec("P")

FOLDER_VARIABLE = "PAPERLIB_CACHE"
LIBRARY_AT_IMPORT = file_fingerprint(PACKAGE)


def cache_folder() -> Path:
    """Where results are kept. A page can give ``evaluate`` a folder in it as ``results=``."""
    folder = Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("paperlib"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def entry(name: str, arguments: dict[str, Any], code: Any = None) -> Iterator[Path]:
    """Lock the file for one result; it exists only if it is current.

    An outdated file for the same name and arguments is dropped, so the cache does not grow
    with every edit.
    """
    folder, slot = cache_folder(), fingerprint(name, arguments)
    with FileLock(folder / f"{slot}.lock"):
        # A process that outlives an edit runs a mix of old and new code, so both count.
        library = LIBRARY_AT_IMPORT, file_fingerprint(PACKAGE)
        stamp = fingerprint(code, library, environment_fingerprint(), _named_files(arguments))
        current = folder / f"{slot}-{stamp}"
        for outdated in set(folder.glob(f"{slot}-*")) - {current}:
            outdated.unlink()
        yield current


def _named_files(value: Any) -> Any:
    """The contents of the files that arguments name: a user's dataset may change in place."""
    if isinstance(value, dict):
        return _named_files(list(value.values()))
    if isinstance(value, list | tuple):
        return [_named_files(item) for item in value]
    is_path = isinstance(value, str | Path) and os.path.exists(value)  # noqa: PTH110 (not for "")
    return file_fingerprint(Path(value)) if is_path else None


def cached(function: Callable[P, pd.DataFrame]) -> Callable[P, pd.DataFrame]:
    """Compute a table once and share it between notebooks and builds.

    The table is computed again after a change to the arguments, a file that they name, the
    function's code, any file of ``paperlib`` or any installed version. Processes that ask at the
    same time wait for the first.

    Parameters
    ----------
    function : callable
        Returns a DataFrame. Files that it reads are watched only if an argument names them.
    """
    name = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        call = inspect.signature(function).bind(*args, **kwargs)
        call.apply_defaults()
        with entry(name, call.arguments, function) as file:
            if not file.exists():
                table = function(*args, **kwargs)
                with atomic(file) as draft:
                    table.to_parquet(draft)
            return pd.read_parquet(file)  # also the first time, so every call gets the same types

    return wrapper
