"""A group's exam given in words, as in `/groupexam midterm Rivers chapters 1-3 by friday`."""

import re
from dataclasses import replace

from core.dialogs.readings import named
from core.engine.errors import Refusal
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import any_of, synonyms, tr
from core.exams.blueprint import Options, Preset
from core.exams.building.scope import (
    books_among,
    chapter_words,
    chapters_numbered,
    from_words,
    usable_chapters,
)
from core.exams.building.states import Choices
from core.exams.hosting.from_deck import read_cards
from core.exams.wording import in_quotes
from core.study.cards.store import group_decks
from core.study.readings.numbering import numbering_of
from core.study.time.dates import read_deadline, split_date

_NUMBERS = re.compile(r"(.*?) ?(\d[\d\s,–-]*)")
LONGEST = 200


def read_exam(line: str, choices: Choices, turn: Turn) -> Choices:
    """The choices that the words make. Buttons ask for the rest."""
    assert choices.group_id, "only a group's exam is given in words"
    if len(line) > LONGEST:
        raise Refusal(
            tr("That is over {most} characters. Send /groupexam alone, for buttons.", most=LONGEST)
        )
    line, when = split_date(" ".join(line.split()), turn.now, choices.zone)
    due = when.moment(choices.zone) if when else None
    usable, decks = usable_chapters(choices.group_id, turn), group_decks(turn, choices.group_id)
    books, titles = books_among(usable), {deck.name.casefold() for deck in decks}
    if not (line.casefold() in titles or (line and named(line, books))):
        preset, line = _opening(line)
        choices = replace(choices, options=Options(preset))
    choices = replace(choices, due=due)
    if not line:
        return choices
    if line.casefold() not in titles and len(found := named(line, books)) == 1:
        return replace(choices, reading_id=found[0].id, from_deck=False)
    if due is None and (by := re.search(r"(?i)\bby (.+)", line)) and line.casefold() not in titles:
        read_deadline(by[1], turn.now, choices.zone)  # for its refusal, which says what is wrong
    stated = re.fullmatch(rf"(?i)(.*?),? ?\b{chapter_words()} ?(?:{from_words()} )?(\d.*)", line)
    title, numbers = parts.groups() if (parts := stated or _NUMBERS.fullmatch(line)) else (line, "")
    found = named(title, books)
    is_deck = decks and (
        not title or not found or title.casefold() in titles or line.casefold() in titles
    )
    if is_deck and not stated:
        cards, label = read_cards(line, decks)
        return replace(choices, from_deck=True, cards=cards, deck=label)
    if not (len(found) == 1 and numbers):
        titles_known = ", ".join(in_quotes(clip(book.title, 40)) for book in books[:4])
        raise Refusal(
            tr(
                "Name one of the group's readings and its chapters. It has {titles}.",
                titles=titles_known,
            )
            if books
            else tr("This group has no reading with two chapters long enough for an exam.")
        )
    chapters = chapters_numbered(numbers, usable[found[0]], numbering_of(found[0].id, turn))
    return replace(choices, reading_id=found[0].id, chapters=chapters, from_deck=False)


def _opening(line: str) -> tuple[Preset, str]:
    """The size that words such as "a final exam on" name, and the rest of the line."""
    sizes = {
        Preset.QUIZ: synonyms("quiz"),
        Preset.MIDTERM: synonyms("midterm"),
        Preset.FINAL: synonyms("final"),
    }
    size = "|".join(f"(?P<{preset}>{any_of(words)})" for preset, words in sizes.items())
    article, exam = any_of(synonyms("a, an")), rf"(?:{any_of(synonyms('exam'))}\b ?)?"
    form = rf"(?i)(?:{article} )?{exam}(?:(?:{size})\b ?)?{exam}(?:{from_words()} )?"
    found = re.match(form, line)
    assert found, "every part is optional"
    return Preset(found.lastgroup or Preset.QUIZ), line[found.end() :]
