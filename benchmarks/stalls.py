"""The longest that a turn holds the write lock or the event loop, at the documented limits.

    python -m benchmarks.stalls [SCENE ...]

Each scene is played through the pretend user on a new SQLite database. Times are the CPU time of
the thread, as the server's own count of stalls takes it.
"""

import asyncio
import gc
import sys
import tempfile
import time
import zipfile
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

from sqlalchemy import select, update

from benchmarks.collection import fill
from benchmarks.rig.targets import Targets
from benchmarks.rig.touring import Tour
from bot.app import open_app
from bot.formats.readings.limits import MAX_CHAPTERS
from bot.formats.readings.reader import read_reading
from bot.serving import garbage_collection
from bot.serving.warming import warm_up
from bot.settings import Settings
from bot.work.importing import child
from bot.work.importing.running import Errand
from core.engine.errors import Refusal
from core.engine.language import catalogue, languages
from core.engine.load import STALL_SECONDS, Held
from core.engine.routing import MAX_TEXT
from core.engine.text import text
from core.groups.rounds.request import MOST_QUESTIONS
from core.library.importing.preparing import MAX_DECKS
from core.library.importing.store import IMPORTS
from core.study.cards.card import Content, DeckOptions, Owner
from core.study.cards.cloze import MAX_GAPS
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.file_layout import Layout
from core.study.cards.syntax import MAX_LINES
from core.study.readings.reading import Chapter, Paragraph, ReadingFile
from core.study.readings.store import SHELF
from storage.db.sql import Sql
from storage.db.writer import Writer
from storage.study.rows import OPTIONS
from storage.tables.cards import DECK
from storage.tables.groups import ROUND_ANSWER
from tests.core.groups.scenes import Club
from tests.pretend import Clock, World

CARDS, READINGS, MEMBERS, TAGS = 100_000, 500, 200, 20
PLAYERS, IMPORTED = 1_000, 20_000
REFUSAL_SECONDS = 3

PROSE = "Osmosis is the movement of water through a membrane. A cell keeps its shape by it. "
LONGEST = [(piece * MAX_TEXT)[:MAX_TEXT] for piece in (PROSE[:50], "x", "é1, ")]


def notes(count: int, deck: Callable[[int], str]) -> list[NoteDraft]:
    return [
        NoteDraft(
            (CardDraft(deck(n), Content.basic(f"Question {n}", f"answer {n}")),),
            tags=tuple(f"tag{kind}_{n % 100}" for kind in range(TAGS)),
        )
        for n in range(count)
    ]


async def gaps(tour: Tour) -> None:
    ada = tour.world.person()
    for typed in (
        "{{x}}" * 790,
        "{{x}}" * (MAX_TEXT // 5),
        "{{" + "x" * (MAX_TEXT - 2),
        "A {{word}} and some more words to it. " * MAX_GAPS,
        "".join(f"Gaps {{{{{n}}}}} and {{{{x}}}}\n" for n in range(MAX_LINES)),
        "".join(f"{n} {PROSE * 3} || {PROSE * 3}\n" for n in range(MAX_LINES)),
        "".join(f"Front {n} | back {n}\n" for n in range(MAX_LINES)),
    ):
        await tour.explore(ada, [f"/add {typed}"], [])
        await tour.play(ada, "/menu", typed)
    await tour.play(
        ada, "/cards word", "#1", "#Edit", "A {{word}} or a few more words. " * MAX_GAPS
    )


async def messages(tour: Tour) -> None:
    ada, club = tour.world.person(), Club(tour.world)
    await ada.has_cards({"meaning": "understanding", "слово": "значение"})
    await tour.play(ada, "/review", "understandin", "/review", "значенее")
    await tour.play(ada, "/timezone Lisbonn")
    await ada.has_notes(notes(200, lambda _: "Deck"))
    await club.has_cards()
    await tour.everything(ada, LONGEST, LONGEST)
    await tour.everything(club.member("Ann", is_admin=True), LONGEST, LONGEST)


async def subdecks(count: int, tour: Tour) -> None:
    ada = Club(tour.world).member("Ada", is_admin=True)
    await ada.has_notes(notes(count, lambda n: f"Course::Part {n // 100}::Lesson {n}"))
    await tour.play(ada.alone, "/review")
    limit = update(DECK).values(options=OPTIONS.dump(DeckOptions(new_per_day=20)))  # as from Anki
    await tour.world.database.write(lambda sql: sql.run(limit))
    await tour.play(ada.alone, "/decks Course", "#Rename", "Class", "#Delete", "#Undo")
    await tour.play(ada, "/group share", "#Class", "#Share it")
    await tour.play(ada, "/group deck Class", "#Delete", "#Delete it", "#Restore")
    await tour.everything(ada.alone, ["Class", "Lesson", "Clas s"], ["5"])
    await tour.everything(ada, [], [])


async def cards(tour: Tour) -> None:
    ada = tour.world.person()
    await fill(tour.world.app, await ada.learner_id(), CARDS, reviews_each=1)
    await ada.has_notes(notes(5_000, lambda _: "Tagged"))
    await tour.everything(
        ada, ["Deck 1", "tag:tag19_99", "missed", "leeches", "90000-99999"], ["5"]
    )
    await tour.play(ada, "/cards Tagged", "#Change all", "#Suspend")


async def readings(tour: Tour) -> None:
    ada, paragraphs = tour.world.person(), (Paragraph(text(PROSE * 5)),) * 5
    chapters = tuple(Chapter(f"Chapter {n}", paragraphs) for n in range(MAX_CHAPTERS))
    books = [ReadingFile(f"Leaflet {n}", chapters[:1]) for n in range(READINGS)]
    books.append(ReadingFile("Biology", chapters))
    await ada.turn(lambda t: [t.use(SHELF).add(Owner(t.learner_id), b, t.now) for b in books])
    await tour.everything(ada, ["Biology", "Biology 1-5000"], ["5"])


async def members(tour: Tour) -> None:
    club = Club(tour.world)
    await club.has_cards({f"Question {n}": f"answer {n}" for n in range(200)})
    crowd = [club.member(f"Member {n}") for n in range(MEMBERS)]
    host = club.member("Host", is_admin=True)
    await host.send("/round 1")
    for member in crowd:
        await member.press("A", on=club.channel.screen, settle=False)
    tour.step = "the end of a round"
    for _ in range(4):
        await tour.world.wait(seconds=30)
    await tour.everything(host, [], ["Peru | Lima"])


async def players(tour: Tour) -> None:
    """The longest round. Only its last question is played, and the rest are copies of it."""
    club = Club(tour.world)
    await club.has_cards({f"Question {n}": f"answer {n}" for n in range(200)})
    await club.admin.send("/round 1")
    for n in range(PLAYERS):
        await club.press(club.member(f"Member {n}"), "ABCD"[n % 4], settle=False)
    gc.freeze()  # as `Tour.play` does
    tour.step = "closing a question"
    await tour.world.wait(seconds=30)
    tour.step = ""
    given = [row._asdict() for row in await tour.world.rows(select(ROUND_ANSWER))]
    earlier = [row | {"number": -n} for row in given for n in range(1, MOST_QUESTIONS)]
    await tour.world.database.write(lambda sql: sql.insert_all(ROUND_ANSWER, earlier))
    gc.freeze()
    tour.step = "the end of a round"
    await tour.world.wait(seconds=30)
    await tour.play(club.admin, "/group", "#Standings", "#Back", "#Agenda")
    await tour.play(club.admin, "/round")


async def imports(tour: Tour) -> None:
    """The subprocess's own code, run on a thread here so that its transactions are measured."""
    ada, engine, path = tour.world.person(), tour.world.engine, tour.world.database.path
    owner, file, write = Owner(await ada.learner_id()), path.with_name("a.txt"), Writer.write

    def measured(writer: Writer, change: Callable[[Sql], object]) -> object:
        return write(writer, engine.load.holding(Held.LOCK, "the subprocess")(change))

    for step, front, back, decks in (
        ("new notes", "Question", "answer", 10),
        ("each of them changed", "Question", "changed", 10),
        ("new notes in 10,000 new decks", "Second", "answer", MAX_DECKS - 1),
        ("more notes for those decks", "Third", "answer", MAX_DECKS - 1),
    ):
        rows = (f"{front} {n}\t{back} {n}\t{decks}::Lesson {n % decks}\n" for n in range(IMPORTED))
        file.write_text("#separator:tab\n#deck column:3\n" + "".join(rows))
        import_id = await ada.turn(lambda turn: turn.use(IMPORTS).begin(owner, turn.now))
        now = engine.clock()
        errand = Errand(f"sqlite:///{path}", file, file.name, Layout(), owner, path.parent, now)
        tour.step = f"importing {IMPORTED:,}: {step}"
        with patch.object(Writer, "write", measured):
            await asyncio.to_thread(child.store, errand, import_id)
        tour.step = ""


SCENES: dict[str, Callable[[Tour], Awaitable[None]]] = {
    "gaps": gaps,
    "messages": messages,
    "2,000 subdecks": partial(subdecks, 2_000),
    f"{MAX_DECKS:,} subdecks": partial(subdecks, MAX_DECKS),
    "cards": cards,
    "readings": readings,
    "members": members,
    "players": players,
    "imports": imports,
}


async def measure(name: str, folder: Path, targets: Targets) -> None:
    clock: Any = Clock()
    async with open_app(Settings(data_dir=folder, database_url=None), clock, Random(7)) as app:
        warm_up()
        for language in languages():  # as a server does when it publishes its menus
            catalogue(language)
        garbage_collection.settle()
        tour = Tour(World(app, clock))
        await SCENES[name](tour)
    steps = sorted(tour.worst.items(), key=lambda step: step[1], reverse=True)
    slow = [step for step in steps if step[1][0] > STALL_SECONDS]
    print(f"{name}: {len(slow)} of {len(steps)} steps stall ({targets.verdict(not slow)})")
    for step, (seconds, cause) in slow or steps[:1]:
        print(f"  {1000 * seconds:5.0f} ms  {step} ({cause})", flush=True)


def empty_paragraphs(path: Path, targets: Targets) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("word/document.xml", b"<w:p/>" * 18_400_000)
    began, refused = time.thread_time(), False
    try:
        read_reading(path, path.name)
    except Refusal as refusal:
        refused = "limit" in str(refusal)
    seconds = time.thread_time() - began
    verdict = targets.verdict(refused and seconds < REFUSAL_SECONDS)
    print(f"A DOCX with 110 MB of empty paragraphs is refused in {seconds:.2f} s ({verdict})")


def main() -> int:
    targets, wanted = Targets(), sys.argv[1:]
    print(f"Stalls, of over {1000 * STALL_SECONDS:.0f} ms of CPU time, or else the longest step:")
    # Checking that each screen fits both platforms would take most of the time.
    with tempfile.TemporaryDirectory() as folder, patch("tests.pretend.check_fits", bool):
        for name in SCENES:
            if not wanted or name.startswith(tuple(wanted)):
                asyncio.run(measure(name, Path(folder, name), targets))
        empty_paragraphs(Path(folder, "empty.docx"), targets)
    return targets.status


if __name__ == "__main__":
    sys.exit(main())
