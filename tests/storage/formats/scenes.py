"""What the people in a format's fixture do. Each scene has its own, and stops in mid-flow."""

from dataclasses import replace
from functools import partial
from unittest import mock

from bot.sync.blank import blank_mirror
from core.admin.access import VISITS, Visits
from core.campaign import maps
from core.engine.delivery import Delivery, Priority
from core.engine.events import MemberLeft, Platform
from core.engine.executor import Bench
from core.engine.inbox import Received
from core.engine.screen import Media, MediaKind, Screen
from core.engine.store import MEDIA
from core.engine.text import text
from core.engine.turn import Turn
from core.exams.jobs import WRITE_AHEAD
from core.feed import states
from core.feed.insight import FAVOURITE
from core.feed.revising import REVISE_CARDS, Change
from core.library.importing.refreshing import refresh_soon
from core.study.cards.card import Content, Owner, Side
from core.study.cards.drawing import DRAW_AHEAD, Upcoming
from core.study.cards.utterances import Utterance
from core.study.hooks import alert
from core.study.model.kept_replies import REPLIES
from core.study.outline.store import Correction
from core.study.people.groups import group_here
from core.study.scheduling.health import Tier
from core.study.speech.listening import TRANSCRIBE, Recording
from core.study.speech.speaking import CLIPS, SPEAK_AHEAD
from core.sync.items import tag_item
from core.sync.logins import new_key, new_password
from core.sync.mirror import MAPPERS, State
from core.sync.replacing import HELD_UPLOAD, HeldUpload, delete_all, settle_later
from storage.features.sync.session import SYNCS, Progress
from storage.tables.imports import IMPORT_SOURCE
from storage.tables.sync_mapping import SYNC_FILE_USE, SYNC_LINK
from tests.core.admin.test_forgetting import forget
from tests.core.exams import books
from tests.core.feed import player
from tests.core.feed.test_model import MARKS, OUTLINE, places
from tests.core.groups.scenes import CAPITALS, Club, study
from tests.core.library.test_chapters import illustrated_book
from tests.core.reminders.scenes import answer, opt_in
from tests.core.review.scenes import RIGHT, has_due_cards, play, words
from tests.standins.openai import says

PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d4948445200000001000000010802000000907753de"
    "0000000c49444154789c63606060000000040001f61738550000000049454e44ae426082"
)
VOICE = b"OggSHola"
FEW = dict(list(CAPITALS.items())[:5])


async def model(body):
    """A valid reply to whatever a scene's jobs ask of a model."""
    wanted = body["response_format"]["json_schema"]["schema"]["properties"]
    of_feed = {"concepts": OUTLINE, "placements": places(), "marks": MARKS}
    reply = next((of_feed[name] for name in wanted if name in of_feed), says(books.teacher))
    return await reply(body)


async def learner(world, *steps, cards=FEW):
    person = world.person("Zoë")
    if cards:
        await person.has_cards(cards, tags=("europe",))
    await goes(person, *steps)
    return person


async def goes(person, *steps):
    """A step is pressed if it is a button's label, and is otherwise sent."""
    for step in steps:
        if person.chat.screens and step in person.labels:
            await person.press(step)
        else:
            await person.send(step)


async def club_of(world, platform=Platform.DISCORD, cards=FEW):
    club = Club(world, platform)
    await club.has_cards(cards)
    return club


async def reminders(world):
    person = world.person("Zoë")
    await world.wait(hours=(12 - world.clock.now.hour) % 24)
    await answer(person, *await opt_in(person, only="journal"))
    for _ in range(9):
        await world.wait(hours=1)
    await person.has_cards(FEW)
    await goes(person, "/remind review on")
    await world.wait(hours=22)
    await goes(person, "/pause 3", "/timezone")


async def goals(world):
    person = await learner(world, "/goal Capitals in 6 weeks", "20", "Start the plan")
    await goes(person, "Minutes a day", "30")


async def reviewing(world):
    person = await learner(world)
    await study(person, 3)
    await goes(person, "Show answer", "/journal", "Saying it aloud helped me a lot today.")
    await goes(person, "/settings", "/stats", "Charts", "/optimise", "Optimise")


async def battling(world):
    await learner(world, "/battle tag:europe")
    person = await learner(world, "/hero mage", "/catchup off")
    await person.turn(lambda turn: VISITS.set(turn, Visits(("telegram:-1",))))
    await learner(world, "/settings timer", "30s", "/battle", "Show answer", "Knew it")


async def campaign(world):
    person = await learner(world, cards=None)
    await has_due_cards(person, words(2), tier=Tier.LEARNED, gap=True)
    await goes(person, "/quests", "/map", "Fight the boss")
    await play(person, *RIGHT)
    with mock.patch.object(maps, "WITHIN_A_TURN", 0):
        await person.send("/map")


async def caring_for_cards(world):
    person = await learner(world, "/cards a", "Change all", "Suspend", "Undo", "/add")
    await person.upload("dot.png", PNG, "What is this? | A dot")
    await goes(person, "/decks Capitals", "Delete", "/link", "some stray words")


async def prompts(world):
    person = await learner(world)
    await books.shelve(person)
    await books.shelve(person)
    for steps in (
        *(("/decks Capitals", label) for label in ("Rename", "Options")),
        *(("/cards France", "1", label) for label in ("Edit", "Move")),
        *(("/cards a", "Change all", label) for label in ("Tag", "Move")),
        ("/cards a", "By tag"),
        ("/add", "Change deck", "Capitals"),
        ("/export", "One deck", "/stop"),
        ("/exam",),
    ):
        await goes(person, *steps)


async def importing(world):
    person = await learner(world, "/add")
    await person.upload("dot.png", PNG, "What is this? | A dot")
    await person.send("/export all apkg")
    (file,) = person.screen.media
    twin = world.person("Yann")
    for name, data in (
        (file.name, await world.engine.media(file.digest)),
        ("words.csv", b"uno,one\ndos,two\n"),
    ):
        await twin.upload(name, data)
        await twin.press(next(label for label in twin.labels if label.startswith("Import")))
    await goes(twin, "/undo")


async def discovering(world):
    await learner(
        world, "/send", "Capitals", "/discover greek", "Add this deck", "Battle", "Got it"
    )


async def drawing_ahead(world):
    person = await learner(world)
    upcoming = Upcoming(await person.learner_id(), ())
    await person.turn(lambda turn: turn.start_ahead(DRAW_AHEAD, upcoming, turn.now, "drawing"))
    await world.worker.drain()


async def speaking(world):
    person = await learner(world)
    learner_id = await person.learner_id()
    digest = await person.turn(lambda turn: turn.use(MEDIA).put(VOICE, turn.now))
    hello, recording = Utterance("hola", "es"), Recording(digest, "voice.ogg", "es")
    await person.turn(lambda turn: turn.use(CLIPS).order(learner_id, "0.speech", hello, turn.now))
    for job, payload in ((SPEAK_AHEAD, Upcoming(learner_id, ())), (TRANSCRIBE, recording)):
        key = f"{job.name}:{learner_id}"
        await person.turn(
            partial(Turn.start_ahead, job=job, payload=payload, due=world.clock.now, key=key)
        )
        await world.worker.drain()


async def refreshing(world):
    await world.database.write(lambda sql: sql.run(IMPORT_SOURCE.update().values(rendering=0)))
    await world.engine.write(refresh_soon)
    await world.worker.drain()


async def reading(world):
    person = await learner(world, " ".join(player.RIVERS), "Keep as a reading", "Done", cards=None)
    await goes(person, "/library", "/read")


async def dividing(world):
    person = await learner(world, cards=None)
    await person.upload("tides.epub", illustrated_book())
    await goes(person, "Import", "/library tides", "Manage", "Chapter level", "4 chapters")
    await goes(person, "1. Causes", "Split")


async def exams(world):
    person = await learner(world, cards=None)
    await books.shelve(person)
    await goes(person, "/make rivers 2", "One by one", "Edit")
    await books.choose(person, "/exam", "Generate", "Start")
    await goes(person, "Overview", "Lock and go on", "Passage", "Back to the question")
    await books.answer_all(person)


async def correcting(world):
    person = await learner(world, cards=None)
    await books.shelve(person)
    await goes(person, "/make rivers 2", "One by one", "Fix concept", "Edit definition")
    await goes(person, "the wearing down of rock", "All concepts")


async def feed(world):
    person = await learner(world, cards=None)
    await player.shelve(person)
    await person.send("/feed")
    await player.play_to(person)
    await person.turn(lambda turn: FAVOURITE.apply(FAVOURITE.choices[-1], turn))
    await goes(person, "/feed")


async def feed_card_revision(world):
    person = await learner(world, cards=None)
    change = Change(await player.shelve(person), Correction("delta"))
    due = world.clock.now.replace(year=2100)
    await person.turn(lambda turn: turn.schedule(REVISE_CARDS, change, due, "feed card"))


async def rounds(world):
    club = await club_of(world)
    ann, ben = club.member("Ann"), club.member("Ben")
    await club.play(2, {ann: (True, "Certain"), ben: (False, None)})
    await goes(ben, "/group suggest Capitals Japan | Tokyo", "/group agenda")
    await goes(club.admin, "/group default Capitals", "/group schedule Tuesday 19:00", "/round")
    await club.answer(ann, sure="Certain")


async def typed_round(world):
    chat = await club_of(world, Platform.TELEGRAM)
    ann = chat.member("Ann")
    await ann.send("/round typed")
    await ann.alone.press("Answer in private", on=chat.channel.screen)
    for label in ("Pause", "Resume", "Next", "Pause", "Resume", "Next"):
        await chat.press(ann, label)


async def group_decks(world):
    chat = await club_of(world, Platform.TELEGRAM)
    await chat.has_cards({"Japan": "Tokyo"}, "Capitals::Asia")
    await chat.has_cards({"Peru": "Lima"}, "Capitals::America")
    ann, ben = chat.member("Ann"), chat.member("Ben")
    for member in (ann, ben):
        await member.send("/group join")
    await goes(chat.admin, "/group hold Capitals")
    await world.engine.notify(MemberLeft(ben.place, ben.sender.account))
    await world.worker.drain()
    await world.engine.notify(MemberLeft(ann.place, ann.sender.account))
    await world.worker.drain()
    await ann.alone.press("Keep a copy")


async def classes(world):
    club = await club_of(world)
    ann, host = club.member("Ann"), club.admin
    await books.shelve(host, Owner(group_id=(await host.turn(group_here)).id))
    await goes(ann, "/group join")
    await goes(
        host, "/group kind class", "/assign 1-3 by tomorrow", "/assign chapter 1 by tomorrow"
    )
    await goes(host, "/assign", "🃏 Capitals 1-3", "More time for one", "Ann", "In a week")
    await goes(ann, "/group join")
    await world.wait(hours=24)
    await goes(host, "/gradebook", "Ann", "Back", "What they don't know", "Back", "CSV")


async def syncing(world):
    def half_way(turn):
        store = turn.use(SYNCS)
        new_password(turn)
        new_key("25.09,0,android", turn)
        mirror = blank_mirror(turn)
        store.open(mirror, Progress("1:attempt")).stage([tag_item("europe", mirror.usn)])
        store.media(turn.learner_id).put("dot.png", PNG, turn.now, arrived=True)
        upload = store.create(
            turn.learner_id, State.RECEIVING, turn.now, crt=1, mod=1, scm=1, usn=1
        )
        store.put_part(upload, 0, b"the first part of a file")
        HELD_UPLOAD.set(turn, HeldUpload(1, 0, turn.now))
        settle_later(turn)

    await (await learner(world, cards=None)).turn(half_way)
    await world.worker.drain()


async def mapped_to_anki(world):
    person = await learner(world)
    digest = await person.turn(lambda turn: turn.use(MEDIA).put(PNG, turn.now))
    back = Side(media=(Media(digest, MediaKind.PICTURE, "dot.png"),))
    await person.has_cards([replace(Content.basic("A dot", ""), back=back)])
    await person.turn(blank_mirror)
    await world.worker.drain()
    for mapper in world.engine.registry.hooks[MAPPERS]:
        await mapper.send(Bench(world.engine, await person.learner_id()))
    await person.has_cards({"Peru": "Lima"})
    link = (await world.rows(SYNC_LINK.select()))[-1]  # as if Anki had sent that note back
    use = {"mapping_id": link.mapping_id, "anki_id": link.anki_id, "name": "dot.png"}
    await world.database.write(lambda sql: sql.insert_if_new(SYNC_FILE_USE, **use))


async def offered_a_language(world):
    person = await learner(world, "/start")
    await person.within(person.chat, language="es").send("/start")


async def deleting_synced_media(world):
    person = await learner(world, cards=None)
    await person.turn(lambda t: t.use(SYNCS).media(t.learner_id).put("dot.png", PNG, t.now))
    await person.turn(delete_all)
    await world.worker.drain()


async def administering(world):
    await goes(world.root, "/admin discord:666", "Token quota")
    await goes(world.root, "/admin block discord:666", "/admin", "Learners")
    await world.engine.write(lambda turn: alert(turn, "backup", "Today's backup failed."))
    await learner(world, "/forget", "Delete…")


async def exams_by_model(world):
    person = await learner(world, cards=None)
    await books.shelve(person)
    await goes(person, "/make rivers 2")
    await books.choose(person, "/exam", "Generate", "Start")
    await books.answer_all(person)
    await goes(person, "In brief", "1")


async def writing_ahead(world):
    person = await learner(world, cards=None)
    await person.turn(lambda turn: turn.use(REPLIES).keep(turn.learner_id, "0", "{}", turn.now))
    await person.turn(
        lambda turn: turn.start_ahead(WRITE_AHEAD, 1, turn.now, f"ahead:{turn.learner_id}")
    )
    await world.worker.drain()


async def group_exam(world):
    host = Club(world).admin
    await books.shelve(host, Owner(group_id=(await host.turn(group_here)).id))
    await books.choose(host, "/groupexam", "Generate")


async def hosted_exam(world):
    club = await club_of(world)
    host, ann = club.admin, club.member("Ann")
    await host.send("/group kind class")
    await ann.send("/group join")
    await goes(host, "/groupexam", "Quiz", "Capitals", "Generate", "1", "Replace", "All questions")
    await goes(host, "Write a question", "Why? | Because", "All questions")
    await goes(host, "Discard", "Cancel", "Post it")
    await ann.press("Sit the exam", on=club.channel.screen)
    await ann.press("Start")
    await books.answer_all(ann)
    await goes(host, "Refresh", "Mark answers", "Done")
    await goes(host, "Questions", "Back", "Extra time", "Ann", "1 day")
    await goes(ann, "/makecard | Lima is the capital of Peru.", "What is Lima?")


async def feed_by_model(world):
    person = await learner(world, cards=None)
    await player.shelve(person)
    await person.send("/feed")
    await player.play_to(person, states.Working)
    exercise = (await player.state_of(person)).board.exercise
    rest = [exercise.options[right] for right in exercise.solution[2:]]
    for typed in ("my word", "glacier", *rest):
        await person.send(typed)
    await person.press("Submit")


async def forgotten(world):
    person = await learner(world, cards=None)
    await books.shelve(person)
    await goes(person, "/make rivers 2")
    await forget(person)


async def messages_on_their_way(world):
    person = await learner(world, cards=None)
    once = Delivery(person.place, Screen(text("Time to study.")), Priority.BULK, once=True)
    club = await club_of(world)
    await club.admin.send("/round lobby", settle=False)
    await person.turn(lambda turn: turn.send(once))
    update = Received(1, str(person.sender.account), '{"update_id": 1}')
    await world.engine.inbox.update("telegram:4242", [update], ())


WITHOUT_MODEL = (
    *(offered_a_language, syncing, mapped_to_anki, deleting_synced_media),
    hosted_exam,
    feed_card_revision,
    *(reminders, reviewing, battling, caring_for_cards, prompts, importing, reading, exams, feed),
    *(campaign, goals, refreshing, discovering, drawing_ahead, speaking),
    classes,
    *(writing_ahead, dividing, correcting, rounds, typed_round, group_decks, administering),
)
WITH_MODEL = (exams_by_model, group_exam, feed_by_model, forgotten, messages_on_their_way)
