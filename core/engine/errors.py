"""Failures that a person is told about."""


class Refusal(Exception):
    """A request that cannot be met. The message is a sentence for the person who made it.

    Raised inside a turn, it rolls the whole turn back.
    """


class Unavailable(Exception):
    """The store cannot be used for now, as when the disk is full. Nothing was written."""
