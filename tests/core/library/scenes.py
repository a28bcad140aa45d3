"""What the library's tests set up and look at."""

from core.groups import membership
from core.study.cards.card import Content, Owner
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS, DECKS, decks_of
from core.study.people.groups import GROUPS

CAPITALS = {"Peru": "Lima", "Chile": "Santiago", "Japan": "東京"}


async def studied(person, card_id):
    return await person.turn(lambda turn: turn.use(CARDS).studied(turn.learner_id, card_id))


async def deck_names(person):
    return [deck.name for deck in await person.turn(decks_of)]


async def press(person, *labels):
    for label in labels:
        await person.press(label)


async def answer(person, label="Knew it"):
    await press(person, "Show answer", label)


async def join(club, *people):
    """Gives the group as an owner."""

    def enter(turn):
        group = turn.use(GROUPS).ensure(club.place)
        turn.use(GROUPS).join(group.id, turn.learner_id, turn.now)
        return Owner(group_id=group.id)

    return [await person.turn(enter) for person in people][-1]


async def group_card(club, *people):
    """A deck "Club" of one card, in which all are enrolled. Gives the card's id."""
    owner = await join(club, *people)
    note = NoteDraft((CardDraft("Club", Content.basic("Ebb", "Falling tide")),))
    (card_id,) = await people[0].turn(lambda turn: turn.use(CARDS).add(owner, [note], turn.now))

    def enrol(turn):
        membership.enrol(turn, turn.learner_id, [d.id for d in turn.use(DECKS).owned_by(owner)])

    for person in people:
        await person.turn(enrol)
    return card_id


async def later(world, days):
    """Lets the days pass, and the chores purge what has waited long enough."""
    await world.wait(days=days)
    await world.worker.do_chores()
    for _ in range(3):
        await world.wait(seconds=2)
    await world.worker.do_chores()
