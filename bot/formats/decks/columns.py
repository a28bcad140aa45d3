"""Choosing a table's front and back, from its headings or else from its values."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, pairwise

from bot.formats.decks.headings import SIDES, Role, role_of
from bot.formats.decks.rows import Row, UnreadableTable
from core.engine.text import clip
from core.engine.wording import phrase

_SAMPLE_ROWS = 400

_CODE = re.compile(r"\d{5,}|[A-Za-z]{1,6}[-_]?\d{2,}|[0-9a-f-]{32,36}")
# A long id, as a spreadsheet rewrites it: 8.48865E+10, or in groups of three.
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?E\+(\d\d)")
_GROUPED = re.compile(r"\d{1,3}(?:[,.' \u202f]\d{3}){3,}")
_MEDIA = re.compile(
    r"(?:\[sound:[^\]]+\]|<img[^>]+>)+|\S+\.(?:mp3|ogg|wav|jpe?g|png|gif)|https?://\S+"
)
WORD_CLASS = re.compile(
    r"(?:n|v|adj|adv|prep|noun|verb|adjective|adverb|preposition|pronoun|conjunction|phrase"
    r"|m|f|der|die|das|[abc][12])\.?",
    re.IGNORECASE,
)
_PHONETIC = re.compile(r"^/.+/$|^\[.+\]$|[ˈˌːəɪʊʃʒŋɔɛæ]|[a-zü:][1-5]|[āēīōūǎěǐǒǔǖǘǚǜ]")
_ROMANISED = re.compile(
    r"(?:(?:[kgsztdnhbpmrwyfj]|sh|ch|ts|kk|ss|tt|pp)?y?[aiueo]|[n '-])++"
    r"|(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])?[aeiouüáàéèíìóòúùāēīōūǎěǐǒǔǘǚǜ]{1,3}(?:ng|n)?[ ']?)++"
)
_HAN = re.compile(r"[\u4e00-\u9fff]")
_KANA = re.compile(r"[\u3040-\u30ff\s()（）～~/;,、-]+")
_NOT_LATIN = re.compile(r"[^\W\d\x00-\u036f\u1e00-\u1eff]")


def values_by_column(rows: Sequence[Row]) -> list[list[str]]:
    """Each column's values, in a sample of rows from all over the table."""
    sample = rows[:: len(rows) // _SAMPLE_ROWS + 1]
    width = max((len(row.cells) for row in sample), default=0)
    return [[row.cell(column) for row in sample] for column in range(width)]


def choose_sides(columns: list[list[str]], roles: Mapping[int, Role]) -> tuple[int, int]:
    """The front and the back. A table of clozes may have no back, and is given an empty one."""
    used = [at for at, values in enumerate(columns) if any(values)]
    named = {
        role: at for at, role in sorted(roles.items(), key=lambda item: (item[0] in used, -item[0]))
    }
    free = [at for at in used if roles.get(at) in (None, Role.FRONT, Role.BACK, Role.SIDE)]
    fullest = max((sum(map(bool, columns[at])) for at in free), default=0)
    full = sum(sum(map(bool, columns[at])) * 2 >= fullest for at in free)
    if full < 2:
        spare = [at for at in used if roles.get(at) in (Role.EXTRA, Role.BOOKKEEPING)]
        spare.sort(key=lambda at: is_ids(columns[at]))
        free = sorted(free + spare[: 2 - full])
    for unfit in (
        lambda values: sum(map(bool, values)) * 2 < fullest,
        is_ids,
        lambda values: _share(values, _MEDIA.fullmatch) > 0.8,
        is_category,
    ):
        fit = [at for at in free if not unfit(columns[at])]
        if len(fit) == 1 and fit[0] != free[-1]:  # such as a subject, a statement and "true"
            fit = free[free.index(fit[0]) :]
        free = fit if len(fit) >= 2 else free

    front = named.get(Role.FRONT, next((at for at in free if at != named.get(Role.BACK)), 0))
    others = [at for at in free if at != front]
    if Role.BACK in named and named[Role.BACK] != front:
        return front, named[Role.BACK]
    if not others:
        return front, len(columns)
    foreign = any(_share(columns[at], _NOT_LATIN.search) > 0.5 for at in (front, *others))
    return front, min(others, key=lambda at: _doubt(columns[front], columns[at], foreign))


def fullest_sides(columns: list[list[str]], front: int, back: int) -> tuple[int, int]:
    """The sides that make cards of most rows, changing as little as will do that."""

    def cards(sides: tuple[int, int]) -> int:
        both = zip(*(columns[at] if at < len(columns) else () for at in sides), strict=False)
        return sum(bool(one and other) and one != other for one, other in both)

    fit = [at for at, values in enumerate(columns) if any(values) and not _is_no_side(values)]
    pairs = [(front, back), *((front, at) for at in fit), *((at, back) for at in fit)]
    counts = {pair: cards(pair) for pair in (*pairs, *combinations(fit[:10], 2))}
    return next(pair for pair, made in counts.items() if made >= 0.95 * max(counts.values()))


def require_words(columns: list[list[str]], headings: Sequence[str], sides: Sequence[int]) -> None:
    """Raise if a side's column is empty, or if only the serial numbers are left for it.

    A deck that teaches the numbers themselves has no empty column, and no heading such as "No.".
    """
    names = dict(enumerate(headings))
    serial = next((at for at in sides if at < len(columns) and is_ids(columns[at])), None)
    if serial is None or any(map(any, columns[:serial])):
        for side, other in (sides, sides[::-1]) if columns else ():
            is_empty = names.get(side) and not any(map(any, columns[side : side + 1]))
            if is_empty and stand_in(columns, side, other) is None:
                name = clip(names[side], 40)
                raise UnreadableTable(
                    phrase(
                        "The column “{heading}” is empty. Fill it in, or delete it", heading=name
                    )
                )
        return
    last = max(at for at, values in enumerate(columns) if any(values))
    for at in range(serial + 1, max(last, len(headings))):
        is_empty = at >= len(columns) or not any(columns[at])
        name = names.get(at, "")
        if is_empty and (role_of(name) in (None, *SIDES) if name else at < last):
            raise UnreadableTable(_only_serials(name, at))
    heading = names.get(serial, "")
    if role_of(heading) is Role.BOOKKEEPING and not heading.lower().startswith("num"):
        raise UnreadableTable(
            phrase(
                "“{heading}” only numbers the rows, which leaves one side for each card. Add a "
                "column with the other",
                heading=clip(heading, 40),
            )
        )


def _only_serials(heading: str, at: int) -> str:
    if heading:
        return phrase(
            "The column “{heading}” is empty, which leaves only serial numbers for one side of "
            "the cards. Fill it in",
            heading=clip(heading, 40),
        )
    return phrase(
        "Column {number} is empty, which leaves only serial numbers for one side of the cards. "
        "Fill it in",
        number=at + 1,
    )


def stand_in(columns: list[list[str]], side: int, other: int) -> int | None:
    """The column that has a word where `side` has none, as kana do for one without kanji."""
    values = columns[side] if side < len(columns) else [""]
    if all(values) or (any(values) and _share(values, _HAN.search) < 0.5):
        return None
    spelt = (at for at, words in enumerate(columns) if _share(words, _KANA.fullmatch) > 0.7)
    return next((at for at in spelt if at not in (side, other)), None)


def _is_no_side(values: list[str]) -> bool:
    return is_ids(values) or _share(values, _MEDIA.fullmatch) > 0.8 or is_category(values)


def is_ids(values: list[str]) -> bool:
    """Whether the values are row numbers or codes. Years count only if they are consecutive."""
    filled = [value.rstrip(".").removesuffix(".0") for value in values if value]
    if len(filled) > 1 and len(sizes := set(map(_size_of_long_number, filled))) == 1 and all(sizes):
        return True
    if not filled or len(set(filled)) < len(filled):
        return False
    if all(_CODE.fullmatch(value) for value in filled):
        return True
    if not all(value.isdecimal() and len(value) < 5 for value in filled):
        return False
    steps = [after - before for before, after in pairwise(map(int, filled))]
    return all(step > 0 for step in steps) and (int(filled[0]) < 1000 or set(steps) == {1})


def _size_of_long_number(value: str) -> int:
    """The magnitude of a long number, or 0 for anything else. Ids all have the same one."""
    if rounded := _EXPONENT.fullmatch(value):
        return int(rounded[1])
    return len(value) if _GROUPED.fullmatch(value) else 0


def is_category(values: list[str]) -> bool:
    filled = [value for value in values if value]
    repetitive = len(set(filled)) <= max(len(filled) // 5, 1) and len(filled) >= 3
    return repetitive or _share(filled, WORD_CLASS.fullmatch) > 0.8


def _doubt(fronts: list[str], values: list[str], foreign: bool) -> int:
    """Above 0 if the column spells, pronounces or uses the front rather than explaining it."""
    if _share(fronts, _NOT_LATIN.search) > 0.5 and _share(values, _NOT_LATIN.search) > 0.8:
        return 2
    if _share(values, _PHONETIC.search) > 0.5:
        return 2
    if foreign and _share(values, lambda value: _ROMANISED.fullmatch(value.lower())) > 0.8:
        return 1
    examples = sum(map(_uses, fronts, values))
    return 1 if examples > 0.4 * len(values) else 0


def _uses(front: str, value: str) -> bool:
    stem = max(re.findall(r"\w+", front.lower()), key=len, default="")[:4]
    return len(value.split()) > len(front.split()) and stem in value.lower()


def _share(values: list[str], test: Callable[[str], object]) -> float:
    filled = [value for value in values if value]
    return sum(bool(test(value[:200])) for value in filled) / (len(filled) or 1)
