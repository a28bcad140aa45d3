"""All of one learner's data, out of the store and back in."""
