"""The outside world: platforms, files, the model, the worker and the command line."""
