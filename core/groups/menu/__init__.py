"""`/group` and the pages behind it."""
