"""The outside world: platforms, files, the model, the worker and the command line."""

import core.moved  # noqa: F401  (serves the old import paths)

__version__ = "0.2.0"
