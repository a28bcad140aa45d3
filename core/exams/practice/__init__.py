"""Papers made from the text itself, for when there is no model."""
