"""Each feature joined to its stores and its slow work: a module with `wire(settings)`."""
