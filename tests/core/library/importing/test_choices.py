"""Choice cards and doubtful files, through the conversation."""

import io
from dataclasses import replace

from sqlalchemy import update

from bot.formats.decks.reader import read_deck
from bot.formats.export.csv_file import write_csv
from core.study.cards.card import Content
from core.study.cards.drafts import fingerprint
from core.study.cards.file_layout import Layout
from storage.study.rows import content_values
from storage.tables.cards import CARD
from storage.tables.imports import IMPORT_SOURCE
from tests.bot.formats.anki.oracle import opened
from tests.bot.formats.anki.test_choices import ASKED, KINDS, scripted
from tests.core.library.importing.looking import bring, edit, sides, visible

QUIZ = "Question,A,B,C,Correct\nLargest planet?,Mars,Jupiter,Venus,B\n"


async def test_a_newer_sheet_brings_its_changed_options(world, ada):
    await ada.upload("quiz.csv", QUIZ.encode())
    assert "Largest planet? → Jupiter (not Mars, Venus)" in ada.text
    assert "Direction" not in ada.labels
    await ada.press("Import")
    await bring(ada, "quiz.csv", QUIZ.replace("Mars", "Saturn"))
    assert [card.wrong_options for _, _, card in await visible(world)] == [("Saturn", "Venus")]


def test_options_survive_our_csv():
    file, out = read_deck(QUIZ.replace("Mars", "-1"), "Quiz", Layout()), io.StringIO()
    write_csv(out, file)
    (note,) = read_deck(out.getvalue().replace("\r\n", "\n"), "Quiz", Layout()).notes
    assert note.cards == file.notes[0].cards


async def test_a_doubtful_preview_warns_first_and_one_tap_mends_it(world, ada):
    await ada.upload("words.csv", b"Word,Meaning,English\nuno,,one\ndos,2,two\ntres,,three")
    assert ada.text.startswith("⚠️ 2 of 3 rows cannot be used.\nRead another way, it has 3 cards")
    await ada.press("Read it that way")
    assert "⚠️" not in ada.text
    await ada.press("Import")
    assert await sides(world) == [("uno", "one"), ("dos", "two"), ("tres", "three")]


async def test_stored_anki_cards_gain_their_options_unless_they_were_edited(world, ada, tmp_path):
    values, *template = scripted(KINDS[0])
    with opened(tmp_path) as anki:
        kind = anki.note_type("Choices", list(values), template)
        for _ in range(2):
            anki.add(*values.values(), kind=kind)
        await bring(ada, "quiz.apkg", anki.export().read_bytes())
    today = (await visible(world))[0][2]
    released = replace(Content.basic(ASKED, ASKED), answer="")

    def as_released(sql):
        sql.run(update(CARD).values(**content_values(released), original=fingerprint(released)))
        sql.run(update(IMPORT_SOURCE).values(rendering=0))

    await world.database.write(as_released)
    await edit(ada, ASKED, back="Mine")
    await world.worker.do_chores()
    await world.worker.drain()
    edited, gained = (card for _, _, card in await visible(world))
    assert (edited.back.plain, gained) == ("Mine", today)
    assert [row.rendering for row in await world.rows(IMPORT_SOURCE.select())] == [1]
