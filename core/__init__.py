"""Rules and conversations, free of any platform, database or model SDK."""

import core.moved  # noqa: F401  (serves the old import paths)
