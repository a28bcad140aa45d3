"""Typed keys by which a feature finds its store, and adds to a feature that it cannot import."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Port(Generic[T]):
    """A Protocol that core needs from outside. `turn.use(port)` gives the one that is wired."""

    name: str

    def provided_by(self, factory: Callable[[Any], T]) -> "Provision":
        """`factory` is called with the turn's transaction."""
        return Provision(self, factory)


@dataclass(frozen=True)
class Provision:
    """A port and what fills it."""

    port: Port[Any]
    factory: Callable[[Any], Any]


@dataclass(frozen=True, eq=False)
class Hook(Generic[T]):
    """A list that any feature may add to. `turn.all(hook)` gives it in the order of wiring."""

    name: str

    def add(self, item: T) -> "Extension":
        return Extension(self, item)


@dataclass(frozen=True)
class Extension:
    """One addition to a hook."""

    hook: Hook[Any]
    item: Any
