"""The question that ends a sitting, and the journal."""
