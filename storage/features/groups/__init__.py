"""The stores of study groups."""

from storage.features.groups.directory import SqlGroups

__all__ = ["SqlGroups"]
