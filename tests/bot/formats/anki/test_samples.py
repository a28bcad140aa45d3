"""Real packages, against what Anki makes of them."""

import json
import re

import pytest

from bot.formats.anki.colours import DOTS
from bot.formats.markup.html import html_to_side
from core.study.cards.drawing import drawn_in
from core.study.scheduling.fsrs_state import Phase
from tests.bot.formats.anki.oracle import cards_of, read, write
from tests.samples import shared_file

SAMPLES = [
    "ap-gov-reversed.apkg",
    "empty.apkg",
    "math-ml-cloze.apkg",
    "mixed-types.apkg",
    "music-intervals.apkg",
    "sat-history.colpkg",
    "spanish-audio.colpkg.apkg",
    "system-design.apkg",
    "vocab-history.apkg",
]


def letters(text):
    return "".join(text.split()).translate(dict.fromkeys(map(ord, DOTS)))


def seen(html):
    return letters(html_to_side(re.sub(r"\[anki:play:.:\d+]|\[\[type:.*?]]", "", html)).plain)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_real_package_is_read_as_anki_reads_it_and_goes_back_whole(
    name, tmp_path, anki, other_anki
):
    path = shared_file(f"samples/anki/{name}")
    expected = json.loads(shared_file("samples/expected.json").read_text())[f"anki/{name}"]
    deck_file = read(path, tmp_path)
    ours = cards_of(deck_file)
    assert len(deck_file.notes) == expected["notes"]
    assert len(ours) == expected["cards"]
    assert len(ours) - len(deck_file.skipped) == expected["cards_studyable"]
    assert sum(len(card.reviews) for card in ours.values()) == expected["revlog_graded"]
    assert len(deck_file.media) == expected["media"]
    assert sorted({card.deck for card in ours.values()}) == expected["decks"]

    anki.load(path)
    for key, theirs in anki.cards().items():
        card = ours[key]
        assert card.schedule.phase is list(Phase)[theirs.type]
        if card.schedule.phase is Phase.REVIEW:
            assert card.schedule.due_day == anki.due_day(theirs)
        rendered = theirs.render_output()
        # Anki closes a gap at a formula's own braces, and shows the rest of the formula.
        is_comparable = (
            "class=latex" not in rendered.answer_text and "\\)}}" not in rendered.answer_text
        )
        if not card.unusable and is_comparable and not drawn_in(card.content):
            front = letters(card.content.front.plain)
            back = letters(card.content.back.plain + card.content.extra.plain)
            assert front == seen(rendered.question_text)
            if "[[type:" not in rendered.answer_text:
                assert seen(rendered.answer_text) in (back, front + back)

    other_anki.load(write(deck_file, tmp_path))
    assert other_anki.contents() == anki.contents()
