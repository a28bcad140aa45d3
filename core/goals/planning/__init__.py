"""The planner: arithmetic on arrays of cards. It needs NumPy, so only a job imports it."""
