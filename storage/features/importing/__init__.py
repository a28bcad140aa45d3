"""Imports: hidden rows in short batches, then one short transaction that shows them."""
