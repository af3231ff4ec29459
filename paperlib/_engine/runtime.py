"""How work runs: compiled kernels, threads, and progress bars.

Kernels are serial and release the GIL; Python threads spread them over the cores. Unlike numba's
own thread pool this is safe from any thread or forked worker, and stops on Ctrl-C.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from threading import Lock
from typing import Any, Generic, TypeVar, cast

import numba
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

T = TypeVar("T")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

_serial = ContextVar("serial", default=False)
_in_worker = ContextVar("in_worker", default=False)


def kernel(function: F, reorder: bool = False) -> F:
    """Compile with numba on first use. Sums keep their order, unless a kernel may ``reorder``."""
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return function
    fastmath = {"reassoc"} if reorder else False  # never all of it: ties and infinities matter
    compiled = numba.njit(nogil=True, error_model="numpy", fastmath=fastmath)(function)
    with suppress(RuntimeError):  # neither the install nor the user's cache folder is writable
        compiled.enable_caching()
    return cast(F, compiled)


def n_threads() -> int:
    """All cores, or ``NUMBA_NUM_THREADS``, which joblib lowers in its workers."""
    return 1 if _serial.get() else _cores()


def _cores() -> int:
    return int(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


@contextmanager
def serial() -> Iterator[None]:
    """Keep the calling thread's work on one core, for callers that already run in parallel."""
    token = _serial.set(True)
    try:
        yield
    finally:
        _serial.reset(token)


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep BLAS and OpenMP to one thread. Safe to nest, and to enter from several threads.

    Some libraries have one limit for the whole process. A caller therefore restores only the
    limits that it lowered itself, and never a 1 that another caller had set.
    """
    # A search for libraries deadlocks if another thread is loading one, so workers never search.
    if not _in_worker.get():
        _pool().libraries = _libraries(len(sys.modules))
    libraries = _pool().libraries
    with ExitStack() as restore:
        with _pool().lock:
            parallel = [each.filepath for each in libraries.lib_controllers if each.num_threads > 1]
            if parallel:
                restore.enter_context(libraries.select(filepath=parallel).limit(limits=1))
        yield


@lru_cache(maxsize=1)
def _libraries(n_modules: int) -> ThreadpoolController:
    """Finding the loaded libraries is slow, so it is repeated only after an import."""
    return ThreadpoolController()


class _Pool:
    """Worker threads, and the lock under which thread limits are lowered."""

    libraries: ThreadpoolController  #: as they were found before the workers got their work

    def __init__(self) -> None:
        self.executor = ThreadPoolExecutor(_cores(), "paperlib", _start_worker)
        self.lock = Lock()


def _start_worker() -> None:
    _serial.set(True)
    _in_worker.set(True)


_pools: dict[int, _Pool] = {}


def _pool() -> _Pool:
    """One per process, as threads do not survive a fork, even if several threads ask at once."""
    return _pools.get(os.getpid()) or _pools.setdefault(os.getpid(), _Pool())


def in_threads(
    function: Callable[[T], R], items: Sequence[T], what: str | None = None
) -> Iterable[R]:
    """``map`` on all cores, in order. Naming ``what`` is done shows progress on long work.

    OpenMP has a limit for each thread, so a function that uses it enters ``one_thread`` itself.
    """
    if len(items) < 2:
        return map(function, items)
    results = map(function, items) if n_threads() == 1 else _pooled(function, items)
    return progress(results, what, len(items)) if what else results


def _pooled(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Submit only a little ahead, so that few results wait in memory and Ctrl-C is prompt."""
    pending: deque[Future[R]] = deque()
    with one_thread():  # the cores are taken
        try:
            for item in items:
                pending.append(_pool().executor.submit(function, item))
                if len(pending) > 2 * n_threads():
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


def progress(items: Iterable[T], what: str, total: int | None = None) -> Iterable[T]:
    """Show a bar after two seconds, on a terminal or in Jupyter. ``TQDM_DISABLE=1`` hides it."""
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if _serial.get() or not watched:
        return items
    return cast(Iterable[T], tqdm(items, what, total, leave=False, delay=2))


def spans(n: int, size: int, start: int = 0) -> list[slice]:
    """Cut ``range(start, n)`` into pieces of at most ``size``."""
    size = max(size, 1)
    return [slice(first, min(first + size, n)) for first in range(start, n, size)]


class lazy(Generic[R]):
    """``cached_property`` without the lock that, in Python 3.11, all instances wait on."""

    def __init__(self, compute: Callable[[Any], R]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> R:
        if instance is None:
            return cast(R, self)
        value = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return value
