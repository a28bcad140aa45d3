import json
import random
import sqlite3
import zipfile
from contextlib import closing
from datetime import UTC, date, datetime

import pytest

from bot.formats.anki import collection
from bot.formats.anki.collection import days_of
from bot.formats.anki.protobuf import Message
from core.engine.errors import Refusal
from core.engine.screen import MediaKind
from core.study.cards.card import CardKind, DeckOptions
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.ratings import Rating
from core.study.scheduling.scheduler import Policy
from core.study.time.study_days import Calendar
from tests.bot.formats.anki.oracle import MP3, PNG, cards_of, read, write

DAY = 86_400_000
NOON = 1_700_049_600_000  # 2023-11-15


def only_card(path):
    (card,) = cards_of(read(path)).values()
    return card


def fronts(deck_file):
    return sorted(card.content.front.plain for note in deck_file.notes for card in note.cards)


def members(path):
    with zipfile.ZipFile(path) as package:
        return {name: package.read(name) for name in package.namelist()}


def repacked(path, files):
    with zipfile.ZipFile(path, "w") as package:
        for name, content in files.items():
            package.writestr(name, content)
    return path


def altered(path, script, name="collection.anki21"):
    """The older kind of package, after some SQL has been run on its database."""
    files, database = members(path), path.with_suffix(".db")
    database.write_bytes(files.pop("collection.anki21"))
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)
    return repacked(path.with_suffix(".altered"), files | {name: database.read_bytes()})


def with_history(anki, *rows, interval=10):
    """A card in review. A row is (days after NOON, ease, type, factor)."""
    (card,) = anki.add("q", "a").cards()
    anki.col.db.execute("UPDATE cards SET type=2, queue=2, ivl=?, factor=2300", interval)
    for days, ease, kind, factor in rows:
        values = NOON + int(days * DAY), card.id, ease, factor, kind
        anki.col.db.execute("INSERT INTO revlog VALUES (?, ?, 0, ?, 1, 1, ?, 900, ?)", *values)
    return card


@pytest.mark.parametrize("generation", ["anki2", "anki21", "anki21b"])
def test_every_generation_gives_the_same_cards(anki, generation):
    anki.col.media.write_data("dög 1.png", PNG)
    anki.col.media.write_data("dog.mp3", MP3)
    fields = '<img src="dög 1.png">', "dog[sound:dog.mp3]"
    note = anki.add(*fields, kind="Basic (and reversed card)", deck="A::B", tags=["x", "y::z"])
    anki.col.sched.suspend_cards([note.cards()[1].id])
    path = anki.export(legacy=generation != "anki21b")
    deck_file = read(altered(path, "", "collection.anki2") if generation == "anki2" else path)

    (draft,) = deck_file.notes
    first, second = draft.cards
    assert (draft.guid, draft.tags, first.deck) == (note.guid, ("x", "y::z"), "A::B")
    assert [deck.name for deck in deck_file.decks] == ["A", "A::B"]
    assert [media.kind for media in first.content.front.media] == [MediaKind.PICTURE]
    assert [media.kind for media in first.content.back.media] == [MediaKind.SOUND]
    assert (first.content.answer, first.content.kind) == ("dog", CardKind.PAIRED)
    assert (first.suspended, second.suspended) == (False, True)


def test_the_name_of_a_file_that_is_sent_as_a_file_gives_nothing_away(anki):
    anki.col.media.write_data("france.svg", b"<svg/>")
    anki.add('<img src="france.svg">', "France")
    assert [media.name for media in only_card(anki.export()).content.front.media] == ["file.svg"]


def test_free_latex_is_shown_as_the_picture_that_anki_made_of_it(anki):
    note = anki.add(r"[latex]\draw (0,0)<br>-- (1,1) &amp;[/latex]", "a line")
    (name,) = anki.col.media.files_in_str(note.mid, note["Front"])
    anki.col.media.write_data(name, PNG)
    assert [media.name for media in only_card(anki.export()).content.front.media] == [name]


@pytest.mark.parametrize("legacy", [True, False])
def test_options_that_were_changed_in_anki_are_kept(anki, legacy):
    anki.add("q", "a", deck="Mine")
    decks = anki.col.decks
    preset = decks.add_config("Hard")
    parameters = list(Policy().parameters)
    parameters[0] = 0.5
    preset |= {"desiredRetention": 0.85, "fsrsParams6": parameters}
    preset["new"] |= {"delays": [0.5, 15, 1440], "perDay": 7}
    decks.update_config(preset)
    decks.save(decks.by_name("Mine") | {"conf": preset["id"], "reviewLimit": 0})
    (deck,) = read(anki.export(legacy)).decks
    assert deck.options == DeckOptions(
        new_per_day=7,
        reviews_per_day=0,
        retention=0.85,
        learning_steps=(0.5, 15, 1440),
        parameters=tuple(parameters),
        from_anki=True,
    )


def test_a_card_in_a_filtered_deck_keeps_its_own_deck_and_due_day(anki):
    (card,) = anki.add("q", "a", deck="Home").cards()
    anki.answer(card, 4)
    due_day = anki.due_day(card)
    filtered = anki.col.decks.new_filtered("Cram")
    assert anki.col.sched.rebuild_filtered_deck(filtered).count == 1
    path = anki.folder / "all.colpkg"
    anki.col.export_collection_package(str(path), include_media=False, legacy=False)
    anki.col.reopen()
    ours = only_card(path)
    assert (ours.deck, ours.schedule.due_day) == ("Home", due_day)


def test_a_card_in_its_steps_keeps_its_step_and_its_time(anki):
    (card,) = anki.add("q", "a").cards()
    anki.answer(card, 3)
    schedule = only_card(anki.export()).schedule
    assert (schedule.phase, schedule.step) == (Phase.LEARNING, 1)
    assert schedule.due == datetime.fromtimestamp(card.due, UTC)


@pytest.mark.parametrize("config", [{"creationOffset": -780}, {}])
def test_due_days_count_from_the_day_that_the_collection_began_where_it_was(anki, config):
    with_history(anki)
    four_in_auckland = int(datetime(2020, 1, 9, 15, tzinfo=UTC).timestamp())
    script = f"UPDATE col SET crt={four_in_auckland}, conf='{json.dumps(config)}';"
    card = only_card(altered(anki.export(legacy=True), script + "UPDATE cards SET due=5"))
    assert card.schedule.due_day == date(2020, 1, 15)


@pytest.mark.parametrize(
    ("offsets", "first_day", "zone"),
    [
        ({"creationOffset": -780, "localOffset": 300}, 10, "UTC-05:00"),
        ({"creationOffset": -780, "localOffset": 0}, 10, "UTC+00:00"),
        ({"creationOffset": -780}, 10, "UTC+00:00"),
        ({"localOffset": -780}, 10, "UTC+13:00"),
        ({"localOffset": 300}, 9, "UTC-05:00"),
        ({}, 9, "UTC+00:00"),
    ],
)
def test_a_whole_collection_that_names_no_offset_is_in_utc(offsets, first_day, zone):
    four_in_auckland = int(datetime(2020, 1, 9, 15, tzinfo=UTC).timestamp())
    found = days_of(four_in_auckland, {"rollover": 5, **offsets}, whole=True)
    assert found == (Calendar(zone, 5), date(2020, 1, first_day))


def test_ankis_memory_state_is_kept(anki):
    with_history(anki, (0, 3, 0, 0))
    anki.col.db.execute("UPDATE cards SET data = ?", '{"s":41.5,"d":6.25}')
    schedule = only_card(anki.export()).schedule
    assert (schedule.stability, schedule.difficulty) == (41.5, 6.25)


LEARNT = [(0, 1, 0, 0), (0.01, 3, 0, 2500), (2, 3, 1, 2500), (9, 1, 1, 2300), (9.01, 3, 2, 2300)]


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param(LEARNT, id="complete"),
        pytest.param([*LEARNT, (12, 0, 4, 2300), (13, 3, 3, 0), (20, 2, 1, 2150)], id="crammed"),
        pytest.param([*LEARNT, (12, 0, 4, 0), (13, 4, 0, 2500), (20, 3, 1, 2500)], id="reset"),
    ],
)
def test_a_missing_memory_state_is_derived_as_anki_derives_it(anki, rows):
    card = with_history(anki, *rows)
    ours, theirs = only_card(anki.export()), anki.col.compute_memory_state(card.id)
    assert ours.schedule.stability == pytest.approx(theirs.stability, rel=1e-3)
    assert ours.schedule.difficulty == pytest.approx(theirs.difficulty, rel=1e-3)
    assert [review.rating for review in ours.reviews] == [row[1] for row in rows if row[1]]


def test_an_incomplete_history_gives_way_to_the_interval(anki):
    card = with_history(anki, (0, 3, 1, 2300), interval=400)
    anki.col.db.execute("UPDATE revlog SET ivl = 400")
    ours, theirs = only_card(anki.export()).schedule, anki.col.compute_memory_state(card.id)
    assert ours.stability == 400 == pytest.approx(theirs.stability, rel=1e-3)
    assert ours.difficulty == pytest.approx(theirs.difficulty, rel=1e-3)


def test_a_card_that_was_reset_is_new_and_keeps_its_reviews(anki):
    (card,) = anki.add("q", "a").cards()
    anki.answer(card, 4)
    anki.col.sched.schedule_cards_as_new([card.id])
    ours = only_card(anki.export())
    assert (ours.schedule, len(ours.reviews)) == (Schedule(), 1)


def test_the_three_buttons_of_the_first_scheduler_are_read_as_they_were_meant(anki):
    with_history(anki, (0, 2, 0, 0), (1, 2, 1, 2350))
    card = only_card(altered(anki.export(legacy=True), "UPDATE col SET conf='{}'"))
    assert [review.rating for review in card.reviews] == [Rating.GOOD, Rating.HARD]


def test_new_cards_come_in_ankis_order(anki):
    for front, deck in [("3", "T::b"), ("2", "T::A"), ("1", "T::A")]:
        note = anki.add(front, "a", deck=deck)
    anki.col.sched.reposition_new_cards(note.card_ids(), 0, 1, False, False)
    cards = sorted(cards_of(read(anki.export())).values(), key=lambda card: card.position)
    assert [card.content.front.plain for card in cards] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("UPDATE col SET ver = 19", "newer Anki"),
        ("UPDATE col SET models = '[1]'", "damaged"),
        ("DROP TABLE cards", "damaged"),
        ("ALTER TABLE notes RENAME TO n; CREATE VIEW notes AS SELECT * FROM n", "damaged"),
        ("INSERT INTO revlog (id, cid, usn, ease, ivl, lastIvl, factor, time, type)"
         " VALUES (1, 1, 0, 3, 1, 1, 0, 0, 0)", "more than 0 reviews"),
    ],
)  # fmt: skip
def test_a_package_that_cannot_be_read_is_refused_with_the_cause(
    anki, monkeypatch, script, message
):
    monkeypatch.setattr(collection, "MAX_REVIEWS", 0)
    anki.add("q", "a")
    with pytest.raises(Refusal, match=message):
        read(altered(anki.export(legacy=True), script))


def test_any_value_in_any_column_is_read_and_written_or_else_refused(anki, tmp_path):
    chance = random.Random(3)
    with_history(anki, *LEARNT)
    anki.add("{{c1::a}} {{c2::b}}", kind="Cloze")
    path = anki.export(legacy=True)
    columns = {
        table: [row[1] for row in anki.col.db.all(f"PRAGMA table_info({table})")][1:]
        for table in ("col", "notes", "cards", "revlog")
    }
    values = ["-1", "0", "3", "1e300", str(2**63 - 1), str(-(2**63)), "'x'", "x'ff00'", "'{}'"]
    survived = 0
    for _ in range(40):
        tables = chance.choices(list(columns), (1, 2, 6, 2), k=4)
        script = ";".join(
            f"UPDATE {table} SET [{chance.choice(columns[table])}] = {chance.choice(values)}"
            for table in tables
        )
        try:
            deck_file = read(altered(path, script))
        except Refusal:
            continue
        assert fronts(read(write(deck_file, tmp_path))) == fronts(deck_file)
        survived += 1
    assert survived > 20


def test_any_bytes_are_a_message_or_a_value_error():
    chance = random.Random(5)
    outcomes = set()
    for _ in range(2000):
        try:
            message = Message(chance.randbytes(chance.randrange(6)))
            outcomes.add(type((message.number(1), message.text(1), message.reals(2))))
        except ValueError:
            outcomes.add(ValueError)
    assert outcomes == {tuple, ValueError}
