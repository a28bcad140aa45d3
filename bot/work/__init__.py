"""The work queue's worker, the sandbox, and the slow work that they run."""
