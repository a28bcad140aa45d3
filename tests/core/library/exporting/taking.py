"""Exporting through the pretend user."""

import json


async def received(person):
    (file,) = person.screen.media
    return await person.world.engine.media(file.digest)


async def take(person, args):
    await person.send(f"/export {args}")
    return await received(person)


async def take_json(person, deck=""):
    return json.loads(await take(person, f"{deck} json"))
