"""The one way of choosing cards, for reviews, battles, rounds and bulk edits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache
from heapq import nsmallest
from itertools import filterfalse, islice

from core.engine.errors import Refusal
from core.engine.text import clip
from core.engine.wording import phrase, tr
from core.study.cards.card import CACHED_DECKS, SUBDECK, Deck, parent_among

MISSED_WITHIN_DAYS = 7
MAX_LINE = 2_000
MAX_TAGS, MAX_WILDCARDS = 12, 4
MOST_COMPARED = 300  # decks, the topmost, that a misspelt name may be taken for
MARKS = ("gaps", "misconceptions", "leeches")
ONLY_ASSIGNED = "only:assigned"
USAGE = phrase("A deck, and if you like tag:NAME, -tag:NAME, a range such as 1-50, or missed")

DECK_GONE = phrase("That deck is no longer here. /decks lists the ones you have.")
_MARK_NAMES = {
    "gaps": phrase("gaps", context="of knowledge"),
    "misconceptions": phrase("misconceptions"),
    "leeches": phrase("leeches"),
}
_RANGE = re.compile(r"([0-9]{1,7})(?:-|–|\.\.)([0-9]{1,7})")
_TAG = re.compile(r"([-–−]?)tag:(.+)", re.IGNORECASE)
_BY_ID = re.compile(r"(deck|card):([0-9]{1,18})")


@dataclass(frozen=True, slots=True)
class Found:
    """Where the cards of a tag, range or mark are, so that a sitting searches only once."""

    between: tuple[int, int]  # the lowest and the highest id
    ids: tuple[int, ...] = ()  # all of them, unless they are too many to keep
    ends: tuple[tuple[int, int], ...] = ()  # then the position and id of a range's first and last


@dataclass(frozen=True, slots=True)
class Selection:
    """Cards that meet every condition given. With none, all decks that are not paused."""

    deck_id: int | None = None  # with its subdecks
    tag: str = ""  # with the tags below it, as "verbs" takes "verbs::irregular"
    span: tuple[int, int] | None = None  # the nth to the mth, in the source's order
    missed: bool = False
    mark: str = ""  # one of MARKS
    card_id: int | None = None
    found: Found | None = field(default=None, compare=False)
    more_tags: tuple[str, ...] = ()  # wanted as well as `tag`
    without_tags: tuple[str, ...] = ()
    assigned: bool = False  # no new cards but today's share of those that have a deadline

    @property
    def tags(self) -> tuple[str, ...]:
        """Every tag that a card must have. In each, `*` stands for any characters."""
        return (self.tag, *self.more_tags) if self.tag else self.more_tags

    def with_tag(self, tag: str) -> "Selection":
        """Narrowed by a tag, which takes the place of any that is above it."""
        below = f"{tag}{SUBDECK}".casefold()
        kept = [one for one in self.tags if not below.startswith(f"{one}{SUBDECK}".casefold())]
        first, *more = (*kept, tag)
        return replace(self, tag=first, more_tags=tuple(more))

    @property
    def is_drill(self) -> bool:
        """Whether it selects problem cards, such as leeches, whether or not they are due."""
        return self.missed or bool(self.mark) or self.card_id is not None

    @property
    def args(self) -> str:
        """The command arguments that give this selection again."""
        words = (
            self.deck_id and f"deck:{self.deck_id}",
            *(f"tag:{tag}" for tag in self.tags),
            *(f"-tag:{tag}" for tag in self.without_tags),
            self.span and "{}-{}".format(*self.span),
            self.missed and "missed",
            self.mark,
            self.assigned and ONLY_ASSIGNED,
            self.card_id and f"card:{self.card_id}",
        )
        return " ".join(word for word in words if isinstance(word, str) and word)

    def decks(self, known: Sequence[Deck]) -> list[Deck]:
        if self.deck_id is None:
            return self._unpaused(known)
        return next((deck.tree_in(known) for deck in known if deck.id == self.deck_id), [])

    def studied_decks(self, known: Sequence[Deck]) -> list[Deck]:
        """The selected decks, without paused ones and their subdecks unless chosen directly."""
        return self._unpaused(known if self.deck_id is None else self.decks(known))

    def _unpaused(self, decks: Sequence[Deck]) -> list[Deck]:
        paused = {deck.id: deck for deck in decks if deck.paused and deck.id != self.deck_id}
        if self.card_id or not paused:
            return list(decks)
        paused_above = parent_among(paused.values())
        return [deck for deck in decks if deck.id not in paused and not paused_above(deck)]

    def label(self, known: Sequence[Deck]) -> str:
        parts = [deck.title for deck in known if deck.id == self.deck_id]
        parts += [f"#{tag}" for tag in self.tags]
        parts += [tr("not #{tag}", tag=tag) for tag in self.without_tags]
        parts += (
            [tr("cards {first}–{last}", first=self.span[0], last=self.span[1])] if self.span else []
        )
        parts += [tr("recent misses")] if self.missed else []
        return " · ".join(
            [*parts, str(_MARK_NAMES.get(self.mark, self.mark))] if self.mark else parts
        )


def parse_selection(line: str, decks: Sequence[Deck]) -> Selection:
    """Read words such as `Spanish tag:verbs 1-50 missed`. A deck's own name always wins."""
    if len(line) > MAX_LINE:
        raise Refusal(
            tr(
                "That is over {most_line:,} characters. Send a deck's name, or use /decks.",
                most_line=MAX_LINE,
            )
        )
    paths, wanted = _all_folded(decks), _folded(line)
    if wanted in paths:
        return Selection(decks[paths.index(wanted)].id)
    selection, name = take_filters(line)
    if selection.deck_id is not None and all(deck.id != selection.deck_id for deck in decks):
        raise Refusal(DECK_GONE)
    return replace(selection, deck_id=_find(name, decks, paths).id) if name else selection


def take_filters(line: str) -> tuple[Selection, str]:
    """The filters in a line, and the words that are left."""
    selection, rest = Selection(), []
    for word in line.split():
        lower = word.casefold()
        if found := _BY_ID.fullmatch(lower):
            number = int(found[2])
            by_deck = found[1] == "deck"
            selection = (
                replace(selection, deck_id=number)
                if by_deck
                else replace(selection, card_id=number)
            )
        elif found := _RANGE.fullmatch(lower):
            first, last = sorted((max(int(found[1]), 1), max(int(found[2]), 1)))
            selection = replace(selection, span=(first, last))
        elif found := _TAG.fullmatch(word):
            selection = _tagged(selection, found[2], is_wanted=not found[1])
        elif lower in ("missed", "misses"):
            selection = replace(selection, missed=True)
        elif lower == ONLY_ASSIGNED:
            selection = replace(selection, assigned=True)
        elif lower in MARKS:
            selection = replace(selection, mark=lower)
        else:
            rest.append(word)
    return selection, " ".join(rest)


def _tagged(selection: Selection, tag: str, *, is_wanted: bool) -> Selection:
    tag = re.sub(r"\*+", "*", tag)
    if len(selection.tags + selection.without_tags) >= MAX_TAGS:
        raise Refusal(
            tr(
                "That is over {most_tags} tags. One with a * in it can stand for several.",
                most_tags=MAX_TAGS,
            )
        )
    if tag.count("*") > MAX_WILDCARDS:
        raise Refusal(
            tr("A tag can have up to {most_wildcards} * in it.", most_wildcards=MAX_WILDCARDS)
        )
    if is_wanted:
        return selection.with_tag(tag)
    return replace(selection, without_tags=(*selection.without_tags, tag))


def find_deck(name: str, decks: Sequence[Deck]) -> Deck:
    """The deck whose name best matches the typed text."""
    return _find(name, decks, _all_folded(decks))


def _find(name: str, decks: Sequence[Deck], paths: list[str]) -> Deck:
    wanted = _folded(name)
    containing = [(deck, path) for deck, path in zip(decks, paths, strict=True) if wanted in path]
    for found in (
        [deck for deck, path in containing if path == wanted],
        [deck for deck, path in containing if path.rpartition(SUBDECK)[2] == wanted],
        [deck for deck, _ in containing],
    ):
        tops = list(islice(filterfalse(parent_among(found), found), 5))
        if len(tops) == 1:
            return tops[0]
        if tops:
            titles = ", ".join(tr("“{words}”", words=clip(deck.title, 40)) for deck in tops)
            raise Refusal(
                tr(
                    "Several decks match: {titles}. Say which, or pick one in /decks.",
                    titles=titles,
                )
            )
    topmost = nsmallest(MOST_COMPARED, decks, key=lambda deck: deck.name.count(SUBDECK))
    near = get_close_matches(name[:100], [deck.title[:100] for deck in topmost], 1)
    advice = (
        tr("Did you mean “{name}”?", name=clip(near[0], 60))
        if near
        else tr("/decks lists the ones you have.")
    )
    raise Refusal(
        tr("There is no deck called “{name}”. {advice}", name=clip(name, 60), advice=advice)
    )


def complete_deck(typed: str, decks: Sequence[Deck]) -> list[str]:
    wanted = _folded(typed)
    return [deck.name for deck in decks if wanted in _folded_path(deck.name)]


def _all_folded(decks: Sequence[Deck]) -> list[str]:
    return [_folded_path(deck.name) for deck in decks]


def _folded(name: str) -> str:
    words = " ".join(name.replace("_", " ").replace("-", " ").casefold().split())
    return words.strip("\"“”'").replace(" › ", SUBDECK)


_folded_path = lru_cache(CACHED_DECKS)(_folded)
