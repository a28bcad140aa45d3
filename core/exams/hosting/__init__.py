"""A host's side of a group exam: the draft, and then who handed it in, marks and flags."""
