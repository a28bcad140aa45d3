"""Frozen values as validated JSON."""

from functools import cache
from types import GenericAlias, UnionType
from typing import Any, Generic, TypeVar, cast, get_args

from pydantic import TypeAdapter
from pydantic_core import from_json

T = TypeVar("T")


class Codec(Generic[T]):
    """Writes and reads one type.

    A union of classes is stored as `{"ClassName": {...}}`, so those names are part of the format.
    A union further down needs members that differ in their fields, or a `Literal` tag.
    A `terse` document leaves out defaults, which then become part of the format too.
    """

    def __init__(self, shape: type[T] | UnionType, *, terse: bool = False) -> None:
        self._terse = terse
        self._shape: Any = shape
        members = get_args(shape) if isinstance(shape, UnionType) else ()
        self._members = {member.__name__: member for member in members}

    def dump(self, value: T) -> str:
        if not self._members:
            return _adapter(self._shape).dump_json(value, exclude_defaults=self._terse).decode()
        name = type(value).__name__
        return self._tagged(name).dump_json({name: value}).decode()

    def load(self, document: str) -> T:
        if not self._members:
            return cast(T, _adapter(self._shape).validate_json(document))
        (name,) = from_json(document)
        return cast(T, self._tagged(name).validate_json(document)[name])

    def _tagged(self, name: str) -> TypeAdapter[Any]:
        return _adapter(GenericAlias(dict, (str, self._members[name])))


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    """Built on first use, which keeps start-up short."""
    return TypeAdapter(shape)
