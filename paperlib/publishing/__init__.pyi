from . import show as show
from .builder import build as build
from .cache import cache_folder as cache_folder
from .cache import cached as cached
from .pages import SOURCES as SOURCES
from .runner import BuildError as BuildError
from .runner import run_notebook as run_notebook
