"""The ``paperlib`` command as a process, and ``python -m paperlib``."""

import gc
import sys

from paperlib.cli import main

# Libraries make a few hundred thousand objects as they load, and none is garbage. Searching them
# again and again, and once more at exit, would take a third of a small command's time.
OBJECTS_PER_COLLECTION = 1_000_000


def run() -> None:
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    status = main()
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    run()
