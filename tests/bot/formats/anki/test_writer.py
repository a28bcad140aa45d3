import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.formats.anki.progress import millis
from bot.formats.media import save_media
from core.engine.text import bold, text
from core.study.cards.card import Content, DeckOptions, Side
from core.study.cards.cloze import cloze_cards
from core.study.cards.drafts import CardDraft, DeckDraft, DeckFile, NoteDraft, PastReview
from core.study.scheduling.fsrs_state import Schedule
from core.study.scheduling.ratings import Rating
from core.study.scheduling.scheduler import Policy, Scheduler, wait
from core.study.time.study_days import Calendar
from tests.bot.formats.anki.oracle import MP3, PNG, cards_of, read, write

RED = '<span style="color: red">'


def own(*contents, guid="g"):
    cards = (CardDraft("Mine::Sub", content, at) for at, content in enumerate(contents))
    return NoteDraft(tuple(cards), guid, ("tag",))


def with_cards(deck_file, change):
    notes = (replace(note, cards=tuple(map(change, note.cards))) for note in deck_file.notes)
    return replace(deck_file, notes=tuple(notes))


def studied(card, *ratings):
    """The card after reviews made here, a minute apart from now on."""
    schedule, reviews = card.schedule or Schedule(), list(card.reviews)
    for minutes, rating in enumerate(ratings, 1):
        at = datetime.now(UTC) + timedelta(minutes=minutes)
        phase, schedule = (
            schedule.phase,
            Scheduler(Policy(), Calendar()).after(schedule, rating, at),
        )
        seconds = int(wait(schedule).total_seconds())
        reviews.append(PastReview(at, rating, 1500, phase=phase, wait=seconds))
    return replace(card, schedule=schedule, reviews=tuple(reviews))


def stored(folder, name, content):
    (folder / "media").mkdir(exist_ok=True)
    return save_media(folder / "media", name, [content])[1]


@pytest.mark.parametrize("legacy", [True, False])
def test_a_collection_goes_back_whole(anki, other_anki, tmp_path, legacy):
    for name in ("a.png", "_logo.png", "hidden.mp3"):
        anki.col.media.write_data(name, PNG + name.encode())
    template = '{{Q}}<img src="_logo.png">', "{{A}}"
    kind = anki.note_type("Mine", ["Q", "A", "Unused"], template, css=".card { color: red }")
    for ratings in [(), (3,), (4,), (4, 1), (4, 3)]:
        fields = f"<u>q</u>{ratings}", '<img src="a.png">', "[sound:hidden.mp3]"
        (card,) = anki.add(*fields, kind=kind, deck="A::B", tags=["t"]).cards()
        anki.answer(card, *ratings)
    anki.col.sched.set_due_date([card.id], "30")
    anki.col.sched.suspend_cards([card.id])
    anki.col.set_user_flag_for_cards(3, [card.id])
    emptied = anki.add("{{c1::a}} {{c2::b}}", kind="Cloze")
    emptied.fields[0] = "{{c1::a}} b"
    anki.col.update_note(emptied)

    other_anki.load(write(read(anki.export(legacy)), tmp_path))
    ours, theirs = other_anki.contents(), anki.contents()
    for contents in (ours, theirs):
        for model in contents["note types"]:  # a new collection has a "Cloze" of its own
            model |= {"name": model["name"].rstrip("+"), "originalId": None}
    assert ours == theirs
    assert 0 in [row[2] for row in ours["history"]]


def test_our_own_cards_open_in_anki_and_come_back_the_same(anki, tmp_path):
    picture, sound = stored(tmp_path, "../a[1]", PNG), stored(tmp_path, "a.mp3", MP3)
    rich = Content(
        front=Side(text("a < b & ", bold("c"), "\nnext"), (picture,)),
        back=Side(text("yes"), (sound,)),
        answer="yes",
        extra=Side(text("a note")),
        hint=text("y…"),
    )
    clozes = cloze_cards("{{c1::a [x] {{c2::b::letter}}}} std::c {{c1::d}}", Side(text("more")))
    deck_file = DeckFile(
        notes=(
            own(rich, guid="rich"),
            own(Content.basic("uno", "one"), Content.basic("one", "uno"), guid="pair"),
            own(Content.basic("a", "b"), Content.basic("c", "d"), guid="unrelated"),
            own(*clozes.values(), guid="cloze"),
        ),
        decks=(DeckDraft("Mine::Sub", DeckOptions(5, retention=0.8, learning_steps=(3,))),),
    )
    anki.load(write(deck_file, tmp_path))
    assert anki.cards()["pair", 0].note().fields[:2] == ["uno", "one"]
    assert anki.cards()["cloze", 0].note()["Text"].startswith("{{c1::a [x] {{c2::b::letter}}}}")
    checked = anki.col.media.check()
    assert (checked.missing, checked.unused) == ([], [])
    assert anki.col.fix_integrity()[1]

    def seen(card):
        sides = card.content.front, card.content.back, card.content.extra
        digests = [media.digest for side in sides for media in side.media]
        return card.deck, [side.plain for side in sides], digests, card.content.answer

    back = read(anki.export())
    assert {key: seen(card) for key, card in cards_of(back).items()} == {
        key: seen(card) for key, card in cards_of(deck_file).items()
    }
    assert cards_of(back)["rich", 0].content.front.text == rich.front.text
    assert back.decks[1].options == replace(deck_file.decks[0].options, from_anki=True)


def test_any_card_and_any_edit_of_it_come_back_as_written(tmp_path):
    chance = random.Random(9)
    words = ["a", "ab", "<b>", "&amp;", "x::y", "[k]", "{", "}", "é", "日本", "'", '"', "a\nb"]

    def phrase():
        return " ".join(chance.choices(words, k=chance.randint(1, 3)))

    def contents(is_cloze):
        if not is_cloze:
            return [Content.basic(phrase(), phrase())]
        one, two = (
            f"{{{{c{n}::{chance.choice('pqr')}{n}{chance.choice(['', '::h'])}}}}}" for n in "12"
        )
        return list(cloze_cards(f"{phrase()} {one} {phrase()} {two}").values())

    def sides(deck_file):
        cards = cards_of(deck_file).items()
        return {key: (card.content.front.plain, card.content.back.plain) for key, card in cards}

    def edit(note):
        pairs = zip(note.cards, contents(len(note.cards) > 1), strict=True)
        return replace(note, cards=tuple(replace(c, content=new, edited=True) for c, new in pairs))

    made = DeckFile(tuple(own(*contents(n % 2), guid=str(n)) for n in range(100)))
    from_anki = read(write(made, tmp_path))
    assert sides(from_anki) == sides(made)
    changed = replace(from_anki, notes=tuple(map(edit, from_anki.notes)))
    assert sides(read(write(changed, tmp_path))) == sides(changed)


def test_two_files_of_one_name_both_arrive(anki, other_anki, tmp_path):
    for collection, content in ((anki, PNG + b"1"), (other_anki, PNG + b"2")):
        collection.col.media.write_data("a.png", content)
        collection.add('<img src="a.png">', "a")
    one, two = read(anki.export()), read(other_anki.export())
    both = DeckFile(one.notes + two.notes, shared={**one.shared, **two.shared})
    fronts = [card.content.front for card in cards_of(read(write(both, tmp_path))).values()]
    assert [front.media[0].digest for front in fronts] == [one.media[0].digest, two.media[0].digest]


@pytest.mark.parametrize(
    ("ratings", "kind", "log"),
    [
        ([Rating.GOOD], 1, [(3, 0)]),
        ([Rating.GOOD, Rating.GOOD], 2, [(3, 0), (3, 0)]),
        ([Rating.EASY, Rating.AGAIN], 3, [(4, 0), (1, 1)]),
    ],
)
def test_reviews_made_here_arrive_with_their_schedule(anki, tmp_path, ratings, kind, log):
    card = studied(CardDraft("Mine", Content.basic("q", "a")), *ratings)
    anki.load(write(DeckFile((NoteDraft((card,), "g"),)), tmp_path))
    theirs, schedule = anki.cards()["g", 0], card.schedule
    assert (theirs.type, theirs.reps, theirs.lapses) == (kind, len(ratings), schedule.lapses)
    if kind == 2:
        assert anki.due_day(theirs) == schedule.due_day
    else:
        assert theirs.due == int(schedule.due.timestamp())
    assert theirs.memory_state.stability == pytest.approx(schedule.stability, abs=1e-3)
    assert anki.col.db.all("SELECT id, ease, type FROM revlog") == [
        [millis(review.at), *entry] for review, entry in zip(card.reviews, log, strict=True)
    ]


def test_a_reset_made_here_is_written_into_the_history(anki, other_anki, tmp_path):
    anki.answer(anki.add("q", "a").cards()[0], 4)
    reset = with_cards(read(anki.export()), lambda card: replace(card, schedule=Schedule()))
    other_anki.load(write(with_cards(reset, lambda card: studied(card, Rating.GOOD)), tmp_path))
    assert other_anki.col.db.all("SELECT ease, type FROM revlog") == [[4, 0], [0, 4], [3, 0]]


def edited(deck_file, **sides):
    def edit(card):
        changes = {name: Side(text(words)) for name, words in sides.items()}
        content = replace(card.content, **changes)
        return card if card.ordinal else replace(card, content=content, edited=True)

    return with_cards(deck_file, edit)


@pytest.mark.parametrize(
    ("kind", "fields", "edit", "expected"),
    [
        ("Basic", ["<b>teh</b> q", "a"], {"front": "the q"}, ["<b>the</b> q", "a"]),
        ("Basic", ["q", "<i>x</i> y"], {"back": "a <new>\nback"}, ["q", "a &lt;new&gt;<br>back"]),
        (
            "Basic",
            ["q", f"{RED}cat</span>&nbsp;is <b>very</b> small<ul><li>one</li><li>two</li></ul>"],
            {"back": "big cats is small\n• one, 1\n• three"},
            ["q", f"{RED}big cats</span>&nbsp;is small<ul><li>one, 1</li><li>three</li></ul>"],
        ),
        (
            "Basic",
            ["q", f"{RED}a</span><br>b<br><i>c</i> \\(x^2\\)"],
            {"back": "🔴a, z\nc x²"},
            ["q", f"{RED}a</span>, z<br><i>c</i> \\(x^2\\)"],
        ),
        ("Basic (and reversed card)", ["q", "a"], {"back": "b"}, ["q", "b"]),
        (
            "Cloze",
            [r"\(x^2\) is {{c1::evn}} {{c2::here}}", "note"],
            {"front": "x² is [...] here", "back": "x² is even here"},
            [r"\(x^2\) is {{c1::even}} {{c2::here}}", "note"],
        ),
        (
            "Cloze",
            ["{{c1::Rome}} is in {{c2::Italy}}", "note"],
            {"front": "Italy has [city].", "back": "Italy has Rome."},
            ["{{c2::Italy}} has {{c1::Rome::city}}.", "note"],
        ),
        (
            "Words",
            ["q", "<b>a</b> b", "<i>kept</i>", "dropped"],
            {"back": "new\nExample:\nkept"},
            ["q", "new", "<i>kept</i>", ""],
        ),
    ],
)
def test_an_edit_updates_the_note_that_it_came_from(anki, tmp_path, kind, fields, edit, expected):
    back = "{{Meaning}}<br>Example:<br>{{Example}}<br>{{Notes}}"
    anki.note_type("Words", ["Word", "Meaning", "Example", "Notes"], ("{{Word}}", back))
    note = anki.add(*fields, kind=kind)
    before = anki.contents()
    log = anki.load(write(edited(read(anki.export()), **edit), tmp_path))
    note.load()
    assert (note.fields, len(log.updated), len(log.new)) == (expected, 1, 0)
    assert anki.contents() | {"notes": []} == before | {"notes": []}


def test_a_new_picture_replaces_the_old_and_leaves_the_words_as_they_were(anki, tmp_path):
    anki.col.media.write_data("old.png", PNG)
    note = anki.add(f'<img src="old.png">{RED}q</span>', "a")
    picture = stored(tmp_path, "new.png", PNG + b"new")

    def swap(card):
        front = replace(card.content.front, media=(picture,))
        return replace(card, content=replace(card.content, front=front), edited=True)

    anki.load(write(with_cards(read(anki.export()), swap), tmp_path))
    note.load()
    assert note["Front"] == f'{RED}q</span><div><img src="new.png"></div>'


def test_a_note_left_alone_here_does_not_undo_a_later_edit_in_anki(anki, tmp_path):
    note = anki.add("q", "a")
    deck_file = read(anki.export())
    note["Back"] = "edited in Anki"
    anki.col.update_note(note)
    before = anki.contents()
    anki.load(write(deck_file, tmp_path))
    assert anki.contents() == before


def test_progress_moves_back_once_the_deck_is_deleted_in_anki(anki, tmp_path):
    (card,) = anki.add("q", "a", deck="Mine").cards()
    anki.answer(card, 4)
    deck_file = with_cards(read(anki.export()), lambda card: studied(card, Rating.EASY))
    (ours,) = cards_of(deck_file).values()
    path = write(deck_file, tmp_path)

    anki.load(path)
    assert anki.col.db.list("SELECT ease FROM revlog") == [4], "Anki ignores a known card's reviews"

    anki.col.decks.remove([anki.col.decks.id("Mine")])
    anki.load(path)
    (theirs,) = anki.cards().values()
    assert anki.col.db.all("SELECT cid, ease FROM revlog") == [[card.id, 4], [card.id, 4]]
    assert (theirs.id, anki.due_day(theirs)) == (card.id, ours.schedule.due_day)
