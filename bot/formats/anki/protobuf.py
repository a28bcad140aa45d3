"""Anki's Protocol Buffers messages, read by field number, since its schemas are AGPL."""

import struct
from collections import defaultdict
from ctypes import c_float
from io import BytesIO

from pure_protobuf.io.tag import Tag
from pure_protobuf.io.varint import read_unsigned_varint
from pure_protobuf.io.wire_type import WireType

_FIXED_SIZES = {WireType.I64: 8, WireType.I32: 4}
_LONGEST_HEAD = 15  # bytes of a tag and a number or a length. The library itself sets no limit.


class Message:
    """Values by field number. An absent field gives zero or empty, as the format defines.

    Anything malformed raises `ValueError`.
    """

    def __init__(self, encoded: bytes) -> None:
        self._numbers: dict[int, int] = {}
        self._blobs: defaultdict[int, list[bytes]] = defaultdict(list)
        at = 0
        while at < len(encoded):
            head = BytesIO(encoded[at : at + _LONGEST_HEAD])
            try:
                tag = Tag.read_from(head)
                number = _FIXED_SIZES.get(tag.wire_type) or read_unsigned_varint(head)
            except EOFError:
                raise ValueError("a number has no end") from None
            at += head.tell()
            if tag.wire_type is WireType.VARINT:
                self._numbers[tag.field_number] = number % 2**64
                continue
            if at + number > len(encoded):
                raise ValueError("a field runs past the end")
            self._blobs[tag.field_number].append(encoded[at : at + number])
            at += number

    def __contains__(self, field: int) -> bool:
        return field in self._numbers or bool(self._blobs[field])

    def number(self, field: int) -> int:
        value = self._numbers.get(field, 0)
        return value - 2**64 if value >= 2**63 else value

    def optional(self, field: int) -> int | None:
        return self.number(field) if field in self else None

    def flag(self, field: int) -> bool:
        return bool(self.number(field))

    def text(self, field: int) -> str:
        return b"".join(self._blobs[field][-1:]).decode(errors="replace")

    def reals(self, field: int) -> list[float]:
        """Single-precision values, without the noise that widening them adds."""
        packed = b"".join(self._blobs[field])
        if len(packed) % 4:
            raise ValueError("not a list of floats")
        return [_shortest(value) for (value,) in struct.iter_unpack("<f", packed)]

    def real(self, field: int) -> float:
        return (self.reals(field) or [0.0])[-1]

    def numbers(self, field: int) -> list[int]:
        packed = b"".join(self._blobs[field])
        stream, found = BytesIO(packed), []
        while stream.tell() < len(packed):
            found.append(read_unsigned_varint(stream))
        return found

    def messages(self, field: int) -> list["Message"]:
        return [Message(blob) for blob in self._blobs[field]]


def _shortest(single: float) -> float:
    """The number with the fewest digits that is stored as this single-precision one."""
    near = (float(f"{single:.{digits}g}") for digits in (7, 8, 9))
    return next((value for value in near if c_float(value).value == single), single)
