"""The book's machinery: run notebooks, share their results, and render the pages."""

import lazy_loader

# Loaded on first use, so that `cached` does not bring Jupyter and Sphinx with it.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
