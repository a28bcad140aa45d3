"""The stores of study groups."""

from storage.groups.directory import SqlGroups

__all__ = ["SqlGroups"]
