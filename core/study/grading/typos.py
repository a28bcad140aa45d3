"""Tells a typo from a different word.

The word lists decide where they know the words. Otherwise an edit counts as a typo only away from a
word's start and end, since prefixes and endings make different words.
"""

from enum import Enum, IntEnum, auto
from itertools import permutations
from typing import NamedTuple

import regex

from core.study.grading.accents import without_accents
from core.study.grading.lexicon import frequency, languages_of


class Edit(Enum):
    """The ways in which two words can be one keystroke apart."""

    SWAPPED = auto()
    DOUBLED = auto()  # or a double letter typed once
    DROPPED = auto()
    ADDED = auto()
    REPLACED = auto()


class Room(NamedTuple):
    """When an edit is a typo: the least word length, and the letters untouched at each end."""

    length: int
    head: int
    tail: int


class Known(IntEnum):
    """How well the lists know a word, and so how likely they are to know its neighbours."""

    EVERYDAY_ENGLISH = 0
    ENGLISH = 1
    LISTED = 2
    UNLISTED = 3


_ROOM = {  # a column for each `Known`
    Edit.SWAPPED: (Room(6, 1, 0), Room(6, 1, 0), Room(6, 1, 1), Room(7, 2, 1)),
    Edit.DOUBLED: (Room(6, 1, 0), Room(6, 1, 0), Room(6, 1, 1), Room(7, 2, 2)),
    Edit.DROPPED: (Room(7, 1, 0), Room(7, 1, 0), Room(7, 1, 2), Room(8, 3, 3)),
    Edit.ADDED: (Room(7, 1, 0), Room(7, 2, 0), Room(7, 2, 2), Room(8, 3, 3)),
    Edit.REPLACED: (Room(7, 1, 0), Room(8, 3, 0), Room(8, 2, 3), Room(9, 3, 4)),
}
_EVERYDAY = 2_000  # least count in the English corpus
_VERY_LONG = 12  # such a word may lose any letter but its last

# Word parts that are one keystroke apart and mean different things.
_CONTRASTS = (
    "ate ite ide ane ene yne ine one ase ose", "anol enol anal enal", "yl ol al",
    "blast clast plast", "tropi trophi", "phag phas plas", "phob phor", "cyt cyst", "ile ili",
    "micro macro", "ante anti", "mono mano", "amin imin", "amid imid", "ostom otom",
    "uret ureth", "sulfo sulfi", "hydra hydro", "lact lect", "osis isis", "kali kale calc",
)  # fmt: skip
_OPPOSED = tuple(pair for group in _CONTRASTS for pair in permutations(group.split(), 2))

_PREFIXES = ("pre per pro", "ab ad", "dis dys", "em ex", "en ex")
_OPPOSED_PREFIXES = tuple(pair for group in _PREFIXES for pair in permutations(group.split(), 2))

_ALPHABETIC = regex.compile(
    r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Armenian}\p{Georgian}\p{Arabic}\p{Hebrew}]+"
)
_SEQUENCE = regex.compile(r"[mdclxvi]+|[acgtu]+")  # Roman numerals and nucleotides
_VOWELS = frozenset("aeiouyäöåáéíóú")


def is_slip(expected: str, typed: str) -> bool:
    """Whether two lower-case words differ by one keystroke that makes no other word."""
    found = _one_edit(expected, typed)
    if not found or not _ALPHABETIC.fullmatch(expected + typed) or _SEQUENCE.fullmatch(expected):
        return False
    edit, head, tail = found
    if len(expected) < min(room.length for room in _ROOM[edit]):
        return False
    languages = languages_of(expected)
    known = _known(expected, languages)
    room = _ROOM[edit][known]
    if len(expected) >= _VERY_LONG and len(typed) < len(expected):
        room = room._replace(tail=min(room.tail, 1))
    if len(expected) < room.length or head < room.head or tail < room.tail:
        return False
    if edit is Edit.DOUBLED:
        is_long_vowel = max(expected, typed, key=len)[head] in _VOWELS  # Finnish, rōmaji
        if is_long_vowel and known is Known.UNLISTED:
            return False
    elif tail == 0:
        if typed == expected + "s":
            return False
        languages = []  # the ending may be another language's, as in "presidente"
    if _swaps_prefixes(expected, typed):
        return False
    if known is not Known.EVERYDAY_ENGLISH and _swaps_word_parts(expected, typed):
        return False
    rivals = languages_of(typed)
    return not (set(rivals) & set(languages) if languages else rivals)


def _known(word: str, languages: list[str]) -> Known:
    if "en" in languages:
        return Known.EVERYDAY_ENGLISH if frequency(word, "en") >= _EVERYDAY else Known.ENGLISH
    return Known.LISTED if languages else Known.UNLISTED


def _swaps_prefixes(expected: str, typed: str) -> bool:
    return any(
        expected.startswith(prefix) and other + expected.removeprefix(prefix) == typed
        for prefix, other in _OPPOSED_PREFIXES
    )


def _swaps_word_parts(expected: str, typed: str) -> bool:
    return any(
        expected[:at] + other + expected[at + len(part) :] == typed
        for part, other in _OPPOSED
        if (at := expected.rfind(part)) >= 0
    )


def _one_edit(expected: str, typed: str) -> tuple[Edit, int, int] | None:
    """The edit, and how many letters before and after it are untouched."""
    if abs(len(expected) - len(typed)) > 1 or expected == typed:
        return None
    head = _shared_start(expected, typed)
    tail = _shared_start(expected[head:][::-1], typed[head:][::-1])
    lost, gained = expected[head : len(expected) - tail], typed[head : len(typed) - tail]
    match len(lost), len(gained):
        case 2, 2 if lost == gained[::-1]:
            edit = Edit.SWAPPED
        case 1, 1 if without_accents(lost) != without_accents(gained):
            edit = Edit.REPLACED
        case (1, 0) | (0, 1) if expected[:head].endswith(lost + gained):
            edit = Edit.DOUBLED
        case 1, 0:
            edit = Edit.DROPPED
        case 0, 1:
            edit = Edit.ADDED
        case _:
            return None
    return edit, head, tail


def _shared_start(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))
