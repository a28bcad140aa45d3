"""`lorebound serve`: the platforms, the limits in front of the engine, and maintenance."""
