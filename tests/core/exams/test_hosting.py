"""A host's exam, from the draft to the last mark."""

import re
from dataclasses import replace
from random import Random

import pytest

from core.engine.errors import Refusal
from core.engine.events import Platform
from core.engine.screen import Media, MediaKind
from core.engine.store import CONVERSATIONS
from core.engine.text import plain
from core.exams.hosting.editing import put, written_by_host
from core.exams.hosting.store import HOSTING
from core.exams.store import EXAMS
from core.groups.roster import ROSTER
from core.study.cards.card import Content, Owner, Side
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS
from core.study.people.exams import GROUP_EXAMS, Result
from core.study.people.groups import group_here
from tests.core.exams.books import answer_all, choose, shelve, teacher
from tests.core.groups.scenes import give_notes, notes_of
from tests.core.library.exporting.taking import take_json
from tests.standins.openai import fails, says, with_model

CAPITALS = {"Peru": "Lima", "Spain": "Madrid", "Japan": "Tokyo", "Kenya": "Nairobi"}
CAPITALS |= {"Norway": "Oslo", "Cuba": "Havana", "Egypt": "Cairo", "Italy": "Rome"}


class Room:
    """A group in Chicago with a host, who works in private as the platform allows."""

    @classmethod
    async def of(cls, world, platform, *names, kind="class", book=True):
        room = cls()
        room.world, room.channel = world, world.channel(platform)
        alone = world.person("Hal", platform)
        room.admin = alone.within(room.channel, is_admin=True)
        room.host = alone if room.channel.place.public else room.admin
        await room.admin.send("/group zone Chicago")
        room.id = (await room.admin.turn(group_here)).id
        owner = Owner(group_id=room.id)
        notes = [NoteDraft((CardDraft("Capitals", Content.basic(*c)),)) for c in CAPITALS.items()]
        await room.admin.turn(lambda t: t.use(CARDS).add(owner, notes, t.now))
        if book:
            await shelve(room.admin, owner)
        await room.admin.send(f"/group kind {kind}")
        room.members = [world.person(name, platform) for name in names]
        for member in room.members:
            await member.within(room.channel).send("/group join")
        return room

    async def draft(self, words):
        await self.admin.send(f"/groupexam {words}")
        if self.channel.place.public:
            await self.host.press("Preview it", on=self.channel.screen)

    async def post(self):
        await self.host.press("Post it")
        self.notice = self.latest("Sit the exam")

    def latest(self, label):
        return [s for s in self.channel.screens if label in [b.label for b in s.buttons()]][-1]

    @property
    def report(self):
        return plain(self.latest("For hosts").text)

    async def stored(self):
        return (await self.admin.turn(lambda t: t.use(HOSTING).papers(self.id, 1)))[0]

    async def result_of(self, member):
        exam, key = await self.stored(), await member.learner_id()
        return (await self.admin.turn(lambda t: t.use(GROUP_EXAMS).results(exam.id)))[key]

    async def sit(self, member, right=True, written="banana"):
        """Answers every choice rightly or wrongly, and submits."""
        questions = (await self.stored()).paper.questions
        await member.press("Sit the exam", on=self.notice)
        await member.press("Start")
        for question in questions:
            if "Lock and go on" in member.labels:
                await member.press("Lock and go on")
            if question.options:
                at = question.options.index(question.answer) - (not right)
                await member.press(member.labels[at % len(question.options)])
            else:
                await member.send(written)
        await member.press("Submit")


async def test_flags_and_own_marks_do_not_raise_a_clubs_result(world):
    room = await Room.of(world, Platform.TELEGRAM, "Ann", "Bob", kind="club")
    await choose(room.admin, "/groupexam", "Generate")
    room.notice = room.latest("Sit the exam")
    assert "Closes Tue 12 Jan, 06:00 CST" in plain(room.notice.text)
    questions = (await room.stored()).paper.questions
    written = sum(question.format.written for question in questions)
    for member in room.members:
        await room.sit(member, right=False)
        for _ in range(written):
            await member.press("Right")
        await member.press("In full")
        for question in questions:
            if question.options:
                await member.press("Flag")
            await member.press("Next" if "Next" in member.labels else "Scores")
        assert "📝 0/12" in member.text

    ann = room.members[0]
    await ann.send("/check Rivers")
    await ann.press(ann.labels[0])
    await choose(ann, "/exam", "Generate")
    own = await ann.turn(lambda t: t.use(EXAMS).history(t.learner_id, 0, 2))
    dealt = [one for record in own for one in record.paper.questions]
    assert [record.in_group for record in own] == [False, False]
    assert not [one for one in dealt for other in questions if one.repeats(other)]
    assert not {one.prompt for one in dealt} & {one.prompt for one in questions}

    idle = world.person("Cy")
    await idle.press("Sit the exam", on=room.notice)
    assert "Submit by Tue 12 Jan, 06:00 CST" in idle.text
    await room.admin.send("/group zone Berlin")
    assert "Closes Tue 12 Jan, 13:00 CET" in room.report
    await world.wait(days=1)
    assert "2 members sat it: 0% overall" in room.report
    assert f"Self-marked, and counted apart: {2 * written} points" in room.report
    assert not any("Closes" in plain(screen.text) for screen in room.channel.screens[-3:])
    await idle.press("My paper", on=room.latest("For hosts"))
    assert "Submit by" not in idle.text
    assert "deadline has passed" in idle.text

    await room.admin.press("For hosts", on=room.latest("For hosts"))
    await room.host.press("Continue in private", on=room.channel.screen)
    assert "Handed in: 2" in room.host.text
    assert not re.search("Ann|Bob|banana", room.host.text)
    assert not {"Mark answers", "All answers", "Extra time"} & set(room.host.labels)
    await room.host.press("Settle flags")
    assert "Flagged by 2 members" in room.host.text


@pytest.mark.long
@pytest.mark.parametrize("platform", [Platform.DISCORD, Platform.TELEGRAM])
async def test_a_host_edits_a_draft_and_marks_the_class(world, platform):
    room = await Room.of(world, platform, "Ann", "Bob", "Cy")
    (ann, bob, cy), host = room.members, room.host
    await room.draft("chapters 1-3 by friday 5pm")
    before = (await room.stored()).paper.questions
    assert "Closes Fri 15 Jan, 17:00 CST" in host.text
    assert not any(before[0].answer in plain(screen.text) for screen in room.channel.screens)
    await ann.send(f"/hostexam {(await room.stored()).id}")
    assert "for the group's hosts" in ann.text

    for step in ("1", "Replace", "Next", "Drop", "Put one back", "Previous", "Drop"):
        await host.press(step)
    await host.press("Write a question")
    await host.send("Capital of Peru?")
    assert "no answer" in host.text
    await host.send("Capital of Peru? | Quito | Lima | La Paz")
    await host.press("Edit question")
    await host.send("Peru's capital?")
    await world.restart()
    await host.press("All questions")
    await room.post()
    questions = (await room.stored()).paper.questions
    assert [one for one in before if one not in questions] == [before[0], before[2]]
    assert (len(questions), questions[2].prompt) == (12, "Peru's capital?")
    written = sum(question.format.written for question in questions)

    await room.sit(ann, written="It is water.")
    await room.sit(bob, right=False)
    for line in ("/history", "/resume"):
        await ann.send(line)
        assert not re.search(r"\d/12", ann.text)
    await ann.press("Sit the exam", on=room.notice)
    assert "wait until Fri 15 Jan, 17:00 CST" in ann.text
    stranger = world.person("Dee", platform)
    await room.sit(stranger)
    await host.press("Refresh")
    assert "Handed in: 2 of 3" in host.text
    assert "⬜ Cy · not handed in\n✅ Ann" in host.text
    await host.press("Extra time")
    await host.send("cy")
    await host.send("saturday noon")
    assert ("until Sat 16 Jan, 12:00 CST" in cy.text, cy.labels) == (True, ["Sit the exam"])

    await world.restart()
    await world.wait(days=4, hours=12)
    assert "3 members sat it" in room.report
    assert "Hardest" not in room.report
    await ann.press("See my marks")
    assert "wait until Sat 16 Jan, 12:00 CST" in ann.text
    await room.sit(cy)
    assert not (await room.result_of(cy)).late
    await world.wait(minutes=1)
    assert "Hardest" in room.report
    await bob.press("See my marks")
    for _ in range(written):
        await bob.press("Right")
    for step in ("In brief", "3", "Flag"):
        await bob.press(step)
    assert (await room.result_of(bob)).result == Result(0, 12, written, written)

    await room.admin.send("/groupexam")
    await host.press("Exams and drafts", on=room.admin.screen)
    await host.press(host.labels[0])
    await host.press("Mark answers")
    await host.press("Wrong")
    await host.press("Previous")
    assert "A host's mark: Wrong" in host.text
    for _ in range(3 * written):
        assert "Dee" not in host.text
        await host.press("Right" if "Ann wrote" in host.text else "Wrong")
    await host.press("Settle flags")
    await host.press("Change the key")
    await host.press("ABC"[questions[2].options.index("Lima")])
    for step in ("Questions", "Leave it out"):
        await host.press(step)
    assert (await room.result_of(ann)).result == Result(10, 11)
    await ann.press("See my marks")
    assert "📝 10/11" in ann.text
    assert not re.search("Ann|Bob|Cy|banana", room.report)


async def test_a_paper_from_a_deck_whose_deadline_moves(world):
    room = await Room.of(world, Platform.DISCORD, "Ann", "Bob", book=False)
    (ann, bob), host = room.members, room.host
    for step in ("/groupexam", "#Quiz", "Capitals 1-6", "12 March 9am", "#Keys at once"):
        await (host.press(step[1:]) if step[0] == "#" else host.send(step))
    await host.press("Generate")
    for step in ("1", "Replace"):
        await host.press(step)
    assert "no more cards" in host.text
    await host.press("All questions")
    await room.post()
    paper = (await room.stored()).paper
    assert {q.prompt: q.answer for q in paper.questions} == dict(list(CAPITALS.items())[:6])
    await host.send("/round 8")
    assert "Question 1 of 2" in room.channel.text
    await host.press("Stop", on=room.channel.screen)

    await room.sit(ann)
    assert "📝 6/6" in ann.text
    await world.wait(days=45)
    await world.engine.write(lambda turn: turn.use(CONVERSATIONS).prune(turn.now))
    await host.press("For hosts", on=room.notice)
    await host.press("Deadline")
    await host.send("in 2 hours")
    assert "Closes Thu 25 Feb, 08:00 CST" in room.report
    due = await bob.turn(lambda t: t.use(GROUP_EXAMS).to_sit(t.learner_id, t.now))
    assert [exam.name for exam in due] == ["Quiz on Capitals · cards 1–6"]
    await world.wait(hours=2)
    assert "Only one member sat it" in room.report
    await room.sit(bob, right=False)
    assert (await room.result_of(bob)).late
    await ann.press("Retake")
    await ann.press("Start")
    await answer_all(ann)
    for step in ("Deadline", "1 hour"):
        await host.press(step)
    await world.wait(hours=1)
    assert "2 members sat it: 50% overall" in room.report


async def test_a_disputed_mark_stays_the_models_until_a_host_agrees(world, monkeypatch):
    async with with_model(world, monkeypatch, otherwise=says(teacher)):
        room = await Room.of(world, Platform.DISCORD, "Ann")
        (ann,), host = room.members, room.host
        await room.draft("Rivers 1-3 by tomorrow")
        await host.press("Keys at once")
        await room.post()
        await room.sit(ann)
        await ann.press("Missed")
        for step in (ann.labels[0], "Dispute", "Right"):
            await ann.press(step)
        assert (await room.result_of(ann)).result == Result(7, 12, 1, 1)
        for step in ("Refresh", "Mark answers"):
            await host.press(step)
        assert "Disputed. The model's mark: Wrong. Their own: Right" in host.text
        await host.press("Partly")
        assert (await room.result_of(ann)).result == Result(7.5, 12)
        await ann.press("Flag")
        assert "Dispute" not in ann.labels
        await choose(ann, "/exam", "Generate")
        (own,) = await ann.turn(lambda t: t.use(EXAMS).history(t.learner_id, 0, 1))
        set_ = {question.prompt for question in (await room.stored()).paper.questions}
        assert not own.in_group
        assert not set_ & {question.prompt for question in own.paper.questions}


@pytest.mark.parametrize(
    ("typed", "form", "key", "options"),
    [
        ("2 + 2? | 4 | 5", "choice", "4", {"4", "5"}),
        ("What is |x| at −2?\n2\n\n−2", "choice", "2", {"2", "−2"}),
        ("Rivers run uphill.|false", "true_false", "False", {"True", "False"}),
        ("Why is |x| never negative? | It is a distance", "short", "It is a distance", set()),
    ],
)
def test_a_hosts_own_question_is_read_as_typed(typed, form, key, options):
    question = written_by_host(typed, Random(1))
    assert (question.format, question.answer, set(question.options)) == (form, key, options)


@pytest.mark.parametrize("typed", ["|", "Why?", "Q | a | a", "Q|a|b|c|d|e|f", "Q" * 1001 + "|a"])
def test_a_question_that_cannot_be_asked_is_refused(typed):
    with pytest.raises(Refusal):
        written_by_host(typed, Random(1))


async def test_an_export_has_no_marks_while_the_exam_is_open(world):
    room = await Room.of(world, Platform.DISCORD, "Ann", book=False)
    await room.draft("Capitals 1-4 in 2 hours")
    await room.post()
    await room.sit(ann := room.members[0])
    for verdict in ("", "right"):
        table = (await take_json(ann))["tables"]["exam_answer"]
        answers = [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]
        assert [(one["text"] in CAPITALS.values(), one["verdict"]) for one in answers] == [
            (True, verdict)
        ] * 4
        await world.wait(hours=3)


async def test_a_paper_from_a_deck_shows_its_pictures_and_a_round_leaves_them_out(world):
    room = await Room.of(world, Platform.DISCORD, "Ann", book=False)
    flags = {name: Media(f"{n:064}", MediaKind.PICTURE, "a.png") for n, name in enumerate(CAPITALS)}
    cards = [
        replace(Content.basic("", name), front=Side(media=(flag,))) for name, flag in flags.items()
    ]
    await room.admin.turn(lambda t: give_notes(t, room.channel.place, notes_of(cards, "Flags")))
    await room.draft("Flags 1-7 by friday")
    await room.post()
    questions, (ann,) = (await room.stored()).paper.questions, room.members
    assert [one.media for one in questions] == [(flags[one.answer],) for one in questions]
    await ann.press("Sit the exam", on=room.notice)
    await ann.press("Start")
    assert (len(questions), ann.screen.media) == (7, questions[0].media)
    await room.admin.send("/round 5 Flags")
    assert "1 of 1" in room.channel.text
    assert room.channel.screen.media == (flags["Italy"],)


async def test_a_running_round_stops_asking_the_cards_of_an_exam_that_has_just_been_posted(world):
    room = await Room.of(world, Platform.DISCORD, book=False)
    await room.admin.send("/round 8 manual")
    await room.admin.press("Next", on=room.channel.screen)
    revealed = room.channel.screen
    await room.draft("Capitals by friday")
    await room.post()
    await room.admin.press("Next", on=revealed)
    assert "Round over" in room.channel.text


async def test_a_former_host_is_not_shown_what_has_become_of_a_draft(world):
    room = await Room.of(world, Platform.DISCORD, "Ann", book=False)
    (ann,) = room.members
    await room.draft("Capitals 1-4 by friday")
    exam, key = await room.stored(), await ann.learner_id()
    await room.admin.turn(lambda t: t.use(ROSTER).change_member(room.id, key, host=True))
    await ann.send(f"/hostexam {exam.id}")
    old = ann.screen

    await room.admin.turn(lambda t: t.use(ROSTER).change_member(room.id, key, host=False))
    changed = put(exam.paper, 0, replace(exam.paper.questions[0], prompt="A secret question"))
    await room.admin.turn(lambda t: t.use(HOSTING).save(replace(exam, paper=changed)))
    await ann.press("1", on=old)
    await ann.send("/resume")
    assert not any("secret" in plain(screen.text) for screen in ann.chat.screens)


@pytest.mark.parametrize("button", ["Generate", "Preview"])
async def test_a_paper_stays_a_draft_if_its_host_is_one_no_longer(world, button):
    room = await Room.of(world, Platform.DISCORD, "Ann", kind="club", book=False)
    ann, key = room.members[0].within(room.channel), await room.members[0].learner_id()
    await room.admin.turn(lambda t: t.use(ROSTER).change_member(room.id, key, host=True))
    await ann.send("/groupexam Capitals 1-4")
    await ann.press(button, settle=False)
    await world.engine.write(lambda t: t.use(ROSTER).change_member(room.id, key, host=False))
    await world.worker.drain()
    assert (await room.stored()).code is None
    assert ann.labels == ["Preview it"]
    await ann.press("Preview it")
    assert "for the group's hosts" in ann.toast


async def test_a_former_host_cannot_have_a_failed_paper_tried_again(world, monkeypatch):
    async with with_model(world, monkeypatch, otherwise=fails(401)):
        room = await Room.of(world, Platform.DISCORD, "Ann", kind="club")
        ann, key = room.members[0].within(room.channel), await room.members[0].learner_id()
        await room.admin.turn(lambda t: t.use(ROSTER).change_member(room.id, key, host=True))
        await ann.send("/groupexam chapters 1-2")
        await ann.press("Generate")
        await room.admin.turn(lambda t: t.use(ROSTER).change_member(room.id, key, host=False))
        await ann.press("Retry")
    assert "for the group's hosts" in ann.toast


async def test_an_exam_is_given_in_words(world):
    room = await Room.of(world, Platform.DISCORD)
    for line, shown in {
        "/assign exam on Capitals 1-4 by friday": "Draft: Quiz on Capitals · cards 1–4",
        "/assign exam chapters 1-2 by 12 March": "Closes Fri 12 Mar, 23:59 CST",
        "/assign exam by friday": "How long an exam?",
        "/groupexam midterm Rivers ch. 1, 3": "midterm\n\n2 chapters",
        "/groupexam Rivers": "How long an exam?",
        "/groupexam 1-4": "cards 1–4",
        "/groupexam Rivers 1-9": "2 to 6 chapters",
        "/groupexam Oceans chapters 1-2": "It has “Rivers”",
        "/groupexam Capitals by someday": "could not read “someday” as a date",
        "/groupexam Capitals by yesterday": "has passed",
        "/groupexam Capitals missed": "An exam takes a deck",
    }.items():
        await room.admin.send(line)
        assert shown in room.admin.text, line


async def test_the_gradebook_says_when_a_score_waits_for_marking(world):
    room = await Room.of(world, Platform.DISCORD, "Ann", book=False)
    await room.draft("Capitals 1-1 by friday")
    await room.host.press("Write a question")
    await room.host.send("Who trained dogs? | Pavlov")
    await room.host.press("All questions")
    await room.post()
    await room.sit(room.members[0])
    await room.host.send("/gradebook")
    assert "Exams 50% · 1 to mark" in room.host.text
    await room.host.press("Ann")
    assert "1/2, 1 to mark" in room.host.text
