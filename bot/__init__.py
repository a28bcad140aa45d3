"""The outside world: platforms, files, the model, the worker and the command line."""

__version__ = "0.1.0"
