"""Just enough of Protocol Buffers to read Anki's settings, with no schema to compile."""

import struct
from collections import defaultdict

_VARINT, _BYTES = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


class Message:
    """Values by field number. An absent field gives zero or empty, as the format defines.

    Anything malformed raises `ValueError`.
    """

    def __init__(self, encoded: bytes) -> None:
        self._numbers: dict[int, int] = {}
        self._blobs: defaultdict[int, list[bytes]] = defaultdict(list)
        at = 0
        while at < len(encoded):
            key, at = _varint(encoded, at)
            field, wire = divmod(key, 8)
            if wire == _VARINT:
                self._numbers[field], at = _varint(encoded, at)
                continue
            if wire == _BYTES:
                size, at = _varint(encoded, at)
            elif wire in _FIXED_SIZES:
                size = _FIXED_SIZES[wire]
            else:
                raise ValueError("unknown wire type")
            if at + size > len(encoded):
                raise ValueError("a field runs past the end")
            self._blobs[field].append(encoded[at : at + size])
            at += size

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
        return [float(f"{value:.7g}") for (value,) in struct.iter_unpack("<f", packed)]

    def real(self, field: int) -> float:
        return (self.reals(field) or [0.0])[-1]

    def messages(self, field: int) -> list["Message"]:
        return [Message(blob) for blob in self._blobs[field]]


def _varint(encoded: bytes, start: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(encoded[start : start + 10]):
        value |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            return value % 2**64, start + index + 1
    raise ValueError("a number has no end")
