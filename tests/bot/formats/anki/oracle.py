"""Real Anki, which makes the packages that we read and judges those that we write."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count

from anki.collection import (
    Collection,
    ExportAnkiPackageOptions,
    ImportAnkiPackageOptions,
    ImportAnkiPackageRequest,
)

from bot.formats.anki.reader import read_package
from bot.formats.anki.writer import write_package
from core.study.time.study_days import Calendar

PNG = b"\x89PNG\r\n\x1a\n"
MP3 = b"ID3\x04"

_numbers = count()


class Anki:
    """One collection."""

    def __init__(self, folder):
        self.folder = folder
        self.col = Collection(str(folder / f"collection-{next(_numbers)}.anki2"))

    def note_type(self, name, fields, *templates, css="", cloze=False):
        models = self.col.models
        model = models.new(name) | {"css": css, "type": int(cloze)}
        for field in fields:
            models.add_field(model, models.new_field(field))
        for at, (question, answer) in enumerate(templates):
            template = models.new_template(f"Card {at + 1}") | {"qfmt": question, "afmt": answer}
            models.add_template(model, template)
        models.add(model)
        return name

    def add(self, *fields, kind="Basic", deck="Default", tags=()):
        note = self.col.new_note(self.col.models.by_name(kind))
        note.fields[: len(fields)] = fields
        note.tags = list(tags)
        self.col.add_note(note, self.col.decks.id(deck))
        return note

    def answer(self, card, *ratings):
        for rating in ratings:
            card.load()
            card.start_timer()
            self.col.sched.answerCard(card, rating)
        card.load()

    def export(self, legacy=False, media=True):
        path = self.folder / f"package-{next(_numbers)}.apkg"
        options = ExportAnkiPackageOptions(
            with_scheduling=True, with_deck_configs=True, with_media=media, legacy=legacy
        )
        self.col.export_anki_package(out_path=str(path), options=options, limit=None)
        return path

    def load(self, path):
        """Import with Anki's usual choices, and "Import any learning progress" on."""
        options = ImportAnkiPackageOptions(with_scheduling=True, with_deck_configs=True)
        request = ImportAnkiPackageRequest(package_path=str(path), options=options)
        return self.col.import_anki_package(request).log

    def cards(self):
        """By the guid of their note and their ordinal."""
        cards = map(self.col.get_card, self.col.find_cards(""))
        return {(card.note().guid, card.ord): card for card in cards}

    def today(self):
        """By this machine's zone, as Anki counts it."""
        cutoff = datetime.fromtimestamp(self.col.sched.day_cutoff, UTC).astimezone()
        return cutoff.date() - timedelta(1)

    def due_day(self, card):
        return self.today() + timedelta(card.due - self.col.sched.today)

    def contents(self):
        """All that a move to another collection should keep."""
        db, col = self.col.db, self.col
        used = map(col.models.get, db.list("SELECT DISTINCT mid FROM notes ORDER BY mid"))
        cards = db.all(
            "SELECT id, nid, ord, type, queue, due, ivl, factor, reps, lapses, left, flags, data,"
            " did FROM cards ORDER BY id"
        )
        media = col.media.dir()
        return {
            "notes": db.all("SELECT id, guid, mid, tags, flds FROM notes ORDER BY id"),
            "note types": [model | {"mod": 0, "usn": 0} for model in used],
            "cards": [[*card[:-1], col.decks.name(card[-1])] for card in cards],
            "history": db.all(
                "SELECT id, cid, ease, ivl, lastIvl, factor, time, type FROM revlog ORDER BY id"
            ),
            "media": {file.name: file.read_bytes() for file in (self.folder / media).iterdir()},
        }


@contextmanager
def opened(folder):
    anki = Anki(folder)
    try:
        yield anki
    finally:
        anki.col.close()


def read(path, folder=None):
    media = (folder or path.parent) / "media"
    media.mkdir(exist_ok=True)
    return read_package(path, media)


def write(deck_file, folder):
    """Anki goes by this machine's clock, so the export does too."""
    path = folder / f"ours-{next(_numbers)}.apkg"
    media = folder / "media"
    write_package(
        path, deck_file, lambda key: (media / key).read_bytes(), Calendar(), datetime.now(UTC)
    )
    return path


def cards_of(deck_file):
    return {(note.guid, card.ordinal): card for note in deck_file.notes for card in note.cards}
