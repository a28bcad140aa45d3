"""Importing through the pretend user, and looking at what is stored."""

from dataclasses import replace

from sqlalchemy import func, select

from core.engine.text import text
from core.study.cards.card import Side
from core.study.cards.store import CARDS
from storage.study.decks import LIVE
from storage.study.rows import CONTENT
from storage.tables.cards import CARD, DECK


async def bring(person, name, content):
    await person.upload(name, content.encode() if isinstance(content, str) else content)
    await person.press("Import")


async def visible(world):
    """The id, deck and content of each usable card in a live deck."""
    query = select(CARD.c.id, DECK.c.name, CARD.c.content).join_from(CARD, DECK)
    rows = await world.rows(query.where(LIVE, CARD.c.unusable == "").order_by(CARD.c.id))
    return [(card_id, deck, CONTENT.load(content)) for card_id, deck, content in rows]


async def sides(world):
    return [(card.front.plain, card.back.plain) for _, _, card in await visible(world)]


async def total(world, table, *conditions):
    return (await world.rows(select(func.count()).select_from(table).where(*conditions)))[0][0]


async def studied(person, front):
    card_id = next(n for n, _, card in await visible(person.world) if card.front.plain == front)
    return await person.turn(lambda turn: turn.use(CARDS).studied(turn.learner_id, card_id))


async def edit(person, front, /, **words):
    card = (await studied(person, front)).card
    content = replace(card.content, **{side: Side(text(new)) for side, new in words.items()})
    await person.turn(lambda turn: turn.use(CARDS).set_content(card.id, content))


async def review_one(person):
    await person.send("/review")
    await person.press("Show answer")
    await person.press("Knew it")
