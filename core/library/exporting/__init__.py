"""`/export`: taking cards and progress out again."""
