"""The store behind the mapping between a learner's mirror and their cards."""
