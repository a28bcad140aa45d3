"""Each feature joined to its stores and its slow work, by a module with `wire(settings)`."""
