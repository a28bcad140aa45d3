"""Plays the feed as a learner who can look the right answers up in the run's state."""

from core.engine.events import Press
from core.engine.screen import Act
from core.engine.text import text
from core.feed import states
from core.feed.lessons import Beat
from core.study.cards.card import Owner
from core.study.readings.reading import Chapter, Paragraph, ParagraphKind, ReadingFile
from core.study.readings.store import SHELF

RIVERS = (
    "A spring is a place where groundwater reaches the surface.",
    "An aquifer is a layer of rock that holds water in its pores. Wells in it refill slowly.",
    "Erosion is the wearing away of stone by moving water.",
    "A meander is a wide bend that erosion cuts in soft ground.",
    "Farmers settle near rivers because fresh silt keeps their fields fertile.",
    "A floodplain is the flat land that a meander covers when it overflows.",
    "A delta is a fan of land that a river builds at its mouth.",
    "An estuary is a drowned valley where fresh and salt water mix.",
    "A levee is a raised bank that floods leave beside a channel.",
    "A gorge is a narrow cut with steep walls on either side.",
    "A creek is a stream that feeds a larger river.",
)
STORY = (
    "Mira reached the landing at dusk, and she found the ferry tied to a post.",
    "She rang the bell until her arm ached, but nobody came down to the landing.",
    "At last old Tobias came out of his hut, and he carried a lantern with him.",
    "He told her that the ferry never crossed to Elmwick after dark.",
    "She offered him the coin that her mother had sewn into her coat.",
    "He bit the coin, hung the lantern on the bow and told her to sit still.",
    "Halfway over she heard the bell again, though Tobias swore that he heard nothing.",
    "She stepped ashore at Elmwick, where her brother Anders was waiting with a cart.",
)


def chapter(title, *paragraphs, kind=ParagraphKind.PROSE):
    made = (one if isinstance(one, Paragraph) else Paragraph(text(one), kind) for one in paragraphs)
    return Chapter(title, tuple(made))


async def shelve(person, *chapters, title="Rivers"):
    reading = ReadingFile(title, chapters or (chapter("Water", *RIVERS),), "en")
    return await person.turn(lambda t: t.use(SHELF).add(Owner(t.learner_id), reading, t.now))


async def state_of(person):
    activity = person.screen.address.activity
    return await person.turn(lambda turn: turn.activities.load(activity).state)


async def tap(person, name, settle=True):
    assert person.screen.offers(name), f"no {name} under:\n{person.text}"
    await person.do(Press(person.screen.token(Act(name))), settle=settle)


async def fill(person, wrong=False):
    """Fill every open slot: rightly, or each with the next one's answer."""
    board = (await state_of(person)).board
    empty = [at for at, entry in enumerate(board.entries) if entry is None]
    answers = [board.exercise.solution[at] for at in empty]
    if wrong:
        answers = answers[::-1] if len(answers) % 2 == 0 else answers[1:] + answers[:1]
    for at, option in zip(empty, answers, strict=True):
        chosen = f"set:{at}:{option}"
        await tap(person, chosen if person.screen.offers(chosen) else f"put:{option}", False)


async def _advance(person, state, settle):
    """Take one good step."""
    match state:
        case states.Checking():
            await tap(person, "skip", settle)
        case states.Showing(run) if run.item.beat is Beat.QUIZ:
            quiz = run.lesson.quiz
            await tap(person, f"pick:{quiz.key}" if quiz.options else "reveal", settle)
        case states.Revealed(run) if run.item.beat is Beat.QUIZ:
            await tap(person, "knew", settle)
        case states.Previewing():
            await tap(person, "start", settle)
        case states.Working():
            await fill(person)
            await tap(person, "submit", settle)
        case _:
            await tap(person, "next", settle)


async def play_to(person, phase=states.Summary, settle=True):
    """Gives the states that were passed on the way."""
    passed = []
    while not isinstance(state := await state_of(person), phase):
        passed.append(state)
        await _advance(person, state, settle)
    return passed
