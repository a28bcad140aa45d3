"""Mappings that stay small however many people the bot meets."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

K = TypeVar("K")
V = TypeVar("V")


class Recent(LRUCache[K, V]):
    """Keeps the `size` entries that were used last."""

    def __init__(self, size: int = 10_000) -> None:
        super().__init__(size)

    def put(self, key: K, value: V) -> V:
        self[key] = value
        return value

    def get_or_make(self, key: K, make: Callable[[], V]) -> V:
        found = self.get(key)
        return self.put(key, make()) if found is None else found

    def pop(self, key: K, default: Any = None) -> Any:
        return super().pop(key, default)


class RecentOrInUse(Recent[K, V]):
    """An older entry is found too while a task still has it, so nobody gets a second lock."""

    def __init__(self, size: int = 10_000) -> None:
        super().__init__(size)
        self._in_use: WeakValueDictionary[K, V] = WeakValueDictionary()

    def put(self, key: K, value: V) -> V:
        self._in_use[key] = value
        return super().put(key, value)

    def get(self, key: K, default: Any = None) -> Any:
        found = self._in_use.get(key)
        return default if found is None else super().put(key, found)
