"""Tables, migrations and one store a feature. No row leaves this package."""

import core.moved  # noqa: F401  (serves the old import paths)
