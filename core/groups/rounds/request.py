"""The words after `/round`, such as `5 Spanish tag:verbs 45s typed`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from core.engine.errors import Refusal
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import any_of, synonyms, tr
from core.groups.decks import lessons
from core.groups.roster import Channel, Format
from core.groups.rounds.states import Mix
from core.study.cards.card import Deck, tops
from core.study.cards.lessons import lesson_pattern
from core.study.cards.selection import Selection, find_deck, take_filters

MOST_QUESTIONS = 50
FEWEST_SECONDS, MOST_SECONDS = 10, 48 * 3600
SLOW_SECONDS = 6 * 3600


@dataclass(frozen=True, slots=True)
class Request:
    """The cards and the format that a round is asked for with."""

    selection: Selection
    format: Format
    lobby: bool = False
    mix: Mix = Mix.MIXED


def read_request(line: str, channel: Channel, decks: Sequence[Deck], turn: Turn) -> Request:
    """Parse `/round`'s arguments over the channel's defaults. A deck's name wins over a keyword."""
    form, words = channel.rules.format, line.split()
    if words and re.fullmatch(r"-?[0-9]+", words[0]) and not _named(" ".join(words), decks):
        form = replace(form, questions=read_questions(words.pop(0)))
    name = _words_of_name(words, decks)
    rest = " ".join(words[name:])
    if found := _span().search(rest):
        form = replace(form, seconds=read_seconds(found[0]), by_hand=False)
    kept, lobby, mix = words[:name], False, Mix.MIXED
    keywords = _keywords()
    for word in _span().sub(" ", rest).split():
        match keywords.get(word.casefold()):
            case "typed" | "choices" as mode:
                form = replace(form, typed=mode == "typed")
            case "manual":
                form = replace(form, by_hand=True)
            case "slow":
                form = form if form.slow else replace(form, seconds=SLOW_SECONDS, by_hand=False)
            case "lobby":
                lobby = True
            case "due" | "new" as which if not _is_in_a_name(word.casefold(), line, decks):
                mix = Mix(which)
            case _:
                kept.append(word)
    default = channel.deck_id if any(deck.id == channel.deck_id for deck in decks) else None
    wanted = " ".join(kept) or (channel.rules.filters if default else "")
    return Request(read_selection(wanted, default, decks, turn), form, lobby, mix)


def read_selection(line: str, default: int | None, decks: Sequence[Deck], turn: Turn) -> Selection:
    """Parse a choice of cards, which may name only the group's `decks`."""
    if line and (exact := _named(line, decks)):
        return Selection(exact.id)
    lesson = lesson_pattern().search(line)
    selection, name = take_filters(lesson_pattern().sub(" ", line))
    deck_id = _find(name, decks).id if name else selection.deck_id or default
    deck = next((deck for deck in decks if deck.id == deck_id), None)
    if deck_id is not None and deck is None:
        raise Refusal(tr("That deck is not one of this group's. /group lists them."))
    if lesson is None:
        return replace(selection, deck_id=deck_id)
    if deck is None and len(tops(decks)) != 1:
        raise Refusal(tr("Say which deck the lesson is in, as in /round Spanish lesson:3."))
    found = lessons(turn, deck or tops(decks)[0], decks)
    if not 1 <= int(lesson[1]) <= len(found):
        raise Refusal(tr("That deck's lessons run from 1 to {most}.", most=len(found)))
    within = found[int(lesson[1]) - 1].selection
    return replace(within, missed=selection.missed, mark=selection.mark)


def read_questions(typed: str) -> int:
    if not (typed.isdecimal() and len(typed) < 9 and 1 <= int(typed) <= MOST_QUESTIONS):
        raise Refusal(tr("A round has from 1 to {most} questions.", most=MOST_QUESTIONS))
    return int(typed)


def read_seconds(typed: str) -> int:
    found = _span().fullmatch(f"{typed}s" if typed.isdecimal() else typed)
    seconds = int(found[1]) * _units().get(found[2].casefold(), 0) if found else 0
    if not FEWEST_SECONDS <= seconds <= MOST_SECONDS:
        raise Refusal(
            tr(
                "A question lasts from {seconds} seconds to {hours} hours. Write it like 45s, 2m "
                "or 6h.",
                seconds=FEWEST_SECONDS,
                hours=MOST_SECONDS // 3600,
            )
        )
    return seconds


def _keywords() -> dict[str, str]:
    """The English for each keyword that may be typed."""
    modes = synonyms("typed"), synonyms("choices"), synonyms("manual"), synonyms("slow")
    others = synonyms("lobby"), synonyms("due"), synonyms("new")
    return {word: words[0] for words in (*modes, *others) for word in words}


def _units() -> dict[str, int]:
    """The seconds in each unit that may be typed."""
    return {
        **dict.fromkeys(synonyms("s, sec, secs, second, seconds"), 1),
        **dict.fromkeys(synonyms("m, min, mins, minute, minutes"), 60),
        **dict.fromkeys(synonyms("h, hr, hrs, hour, hours"), 3600),
    }


def _span() -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)([0-9]{{1,6}}) ?({any_of(_units())})(?!\S)", re.IGNORECASE)


def _words_of_name(words: list[str], decks: Sequence[Deck]) -> int:
    """How many of the first words are a deck's name. No more are tried than a name has."""
    first = words[0].casefold() if words else ""
    likely = [deck for deck in decks if first in deck.name.casefold()] if words else []
    most = min(len(words), max((deck.name.count(" ") + 1 for deck in likely), default=0))
    return next((n for n in range(most, 0, -1) if _named(" ".join(words[:n]), likely)), 0)


def _is_in_a_name(word: str, line: str, decks: Sequence[Deck]) -> bool:
    """As "new" is in `/round New Test`, which finds the deck "New Testament"."""
    pairs = [" ".join(pair) for pair in pairwise(line.casefold().split()) if word in pair]
    return any(pair in deck.name.casefold() for pair in pairs[:4] for deck in decks)


def _named(line: str, decks: Sequence[Deck]) -> Deck | None:
    """The one deck that has exactly this name, with its parents or without."""
    wanted = line.casefold()
    whole = [deck for deck in decks if deck.name.casefold() == wanted]
    found = whole or [deck for deck in decks if deck.name.casefold().endswith(f"::{wanted}")]
    return found[0] if len(found) == 1 else None


def _find(name: str, decks: Sequence[Deck]) -> Deck:
    try:
        return find_deck(name, decks)
    except Refusal:
        near = [deck for deck in decks if name.casefold() in deck.name.casefold()]
        likely = (tr("“{words}”", words=clip(deck.title, 40)) for deck in (near or tops(decks))[:4])
        typed, titles = clip(name, 40), ", ".join(likely)
        problem = (
            tr(
                "This group has several decks like “{typed}”. Try {titles}.",
                typed=typed,
                titles=titles,
            )
            if near
            else tr(
                "This group has no deck called “{typed}”. Try {titles}.", typed=typed, titles=titles
            )
        )
        if name.split()[-1].isdecimal():
            problem = " ".join(
                (problem, tr("The number of questions comes first, as in /round 5."))
            )
        raise Refusal(problem) from None
