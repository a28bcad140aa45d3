"""Frozen values as validated JSON."""

from functools import cache, lru_cache
from types import GenericAlias, UnionType
from typing import Any, Generic, TypeVar, cast, get_args

from pydantic import TypeAdapter

T = TypeVar("T")

KEPT_DOCUMENTS = 128


class Codec(Generic[T]):
    """Writes and reads one type.

    A union of classes is stored as `{"ClassName": {...}}`, so those names are part of the format.
    A union further down needs members that differ in their fields, or a `Literal` tag.
    A `terse` document leaves out defaults, which then become part of the format too.
    `common` documents recur from turn to turn, so the latest are not parsed again.
    """

    def __init__(
        self, shape: type[T] | UnionType, *, terse: bool = False, common: bool = False
    ) -> None:
        self._terse = terse
        self._shape: Any = shape
        members = get_args(shape) if isinstance(shape, UnionType) else ()
        self._tagged = {each.__name__: GenericAlias(dict, (str, each)) for each in members}
        self._load = lru_cache(KEPT_DOCUMENTS)(self._parse) if common else self._parse

    def dump(self, value: T) -> str:
        if not self._tagged:
            return _adapter(self._shape).dump_json(value, exclude_defaults=self._terse).decode()
        name = type(value).__name__
        return _adapter(self._tagged[name]).dump_json({name: value}).decode()

    def load(self, document: str) -> T:
        return self._load(document)

    def _parse(self, document: str) -> T:
        if not self._tagged:
            return cast(T, _adapter(self._shape).validate_json(document))
        _, name, _ = document.split('"', 2)
        return cast(T, _adapter(self._tagged[name]).validate_json(document)[name])


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    """Built on first use, which keeps start-up short."""
    return TypeAdapter(shape)
