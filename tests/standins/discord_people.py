"""A person at a Discord client. Each action returns what the bot showed in answer."""

import time
from dataclasses import dataclass, replace
from typing import Any

from tests.standins.discord_api import AUTOCOMPLETE, COMMAND, COMPONENT, SUBMIT
from tests.standins.discord_rules import BUTTON, FILE_UPLOAD, LABEL, SELECT, permission_bits
from tests.standins.discord_world import (
    APPLICATION,
    WHEN,
    Channel,
    Interaction,
    message_payload,
    within,
)

ATTACHMENT_OPTION = 11


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    size: int | None = None  # to claim more than there is


@dataclass(frozen=True)
class Modal:
    body: dict
    source: Any  # the message whose button opened it

    @property
    def question(self):
        return "".join(part.get("content", "") for part in self.body["components"])


@dataclass(frozen=True)
class Person:
    """Somebody in one channel: their DM with the bot, until `at` takes them elsewhere."""

    standin: Any
    user: dict
    dm: Channel
    channel: Channel
    admin: bool = False
    roles: tuple = ()
    locale: str = "en-US"

    @property
    def id(self):
        return self.user["id"]

    def at(self, channel, *, admin=False, roles=()):
        return replace(self, channel=channel, admin=admin, roles=tuple(roles))

    @property
    def messages(self):
        """What they see here, oldest first."""
        return self.channel.seen_by(self.id)

    @property
    def screen(self):
        """The message that appeared or changed last."""
        return next(self._recent())

    async def sees(self, text=""):
        return await self.channel.shows(text, self.id)

    def next_screen(self):
        return self.channel.watch(lambda shown: shown.only_for in (None, self.id))

    async def say(self, text="", *files, **fields):
        reply = self.next_screen()
        await self.send(text, *files, **fields)
        return await reply

    async def slash(self, name, /, **options):
        """None if the bot showed nothing."""
        return await self.outcome(await self.start_slash(name, **options))

    async def use_on(self, name, content):
        """Choose a command in the Apps menu of a message that somebody posted here."""
        assert self.standin.commands[name]["type"] == 3
        key = self.standin.snowflake()
        message = message_payload(key, self.channel.id, self.user, content=content)
        data = {"id": "1", "name": name, "type": 3, "target_id": key}
        data["resolved"] = {"messages": {key: message}}
        return await self.outcome(await self.interact(COMMAND, data))

    async def press(self, label, on=None):
        """Press a button or choose an option, by the start of its label. `on` may be outdated."""
        return await self.outcome(await self.start_press(label, on))

    async def open(self, label="Answer", on=None):
        interaction = await self.start_press(label, on)
        return Modal(await self.outcome(interaction), interaction.pressed)

    async def answer(self, text, file=None, label="Answer", on=None):
        return await self.submit(await self.open(label, on), text, file)

    async def submit(self, modal, text, file=None):
        attached = [self.standin.host(file)] if file else []
        fields = [part["component"] for part in modal.body["components"] if part["type"] == LABEL]
        assert not file or any(field["type"] == FILE_UPLOAD for field in fields)
        filled = [
            {"type": field["type"], "custom_id": field["custom_id"]}
            | (
                {"values": [each["id"] for each in attached]}
                if field["type"] == FILE_UPLOAD
                else {"value": text}
            )
            for field in fields
        ]
        data = {
            "custom_id": modal.body["custom_id"],
            "components": [{"type": 10, "id": 1}] * bool(modal.question)
            + [{"type": LABEL, "component": field} for field in filled],
            "resolved": {"attachments": {each["id"]: each for each in attached}},
        }
        return await self.outcome(await self.interact(SUBMIT, data, modal.source))

    async def complete(self, name, option, typed):
        data = self._command(name, {option: typed})
        data["options"][0]["focused"] = True
        body = await self.outcome(await self.interact(AUTOCOMPLETE, data))
        return [choice["value"] for choice in body["choices"]]

    async def outcome(self, interaction):
        def complaint():
            return f"response {interaction.response}, nothing shown: {self.standin.rejected}"

        return await within(interaction.outcome, complaint)

    async def acknowledged(self, interaction):
        await within(interaction.answered, lambda: f"no response: {self.standin.rejected}")
        return interaction

    # These act without waiting for the bot.

    async def send(self, text="", *files, **fields):
        """Type in the DM. `fields` override those of the message."""
        assert self.channel is self.dm, "the bot cannot read what is typed outside its DM"
        attachments = [self.standin.host(file) for file in files]
        message = message_payload(
            self.standin.snowflake(), self.dm.id, self.user, content=text, attachments=attachments
        )
        await self.standin.socket.dispatch("MESSAGE_CREATE", message | fields)

    async def start_slash(self, name, /, **options):
        return await self.interact(COMMAND, self._command(name, options))

    async def start_press(self, label, on=None):
        for shown in [on] if on else self._recent():
            choices = [(item, c) for item in shown.controls for c in item.get("options", [item])]
            matching = [pair for pair in choices if pair[1]["label"].startswith(label)]
            if matching:
                item, choice = min(matching, key=lambda pair: pair[1]["label"] != label)
                data = {"custom_id": item["custom_id"], "component_type": BUTTON}
                if item["type"] == SELECT:
                    data |= {"component_type": SELECT, "values": [choice["value"]]}
                return await self.interact(COMPONENT, data, shown)
        raise AssertionError(f"no {label!r} on {on or self.messages[-3:]}")

    async def interact(self, kind, data, pressed=None):
        standin, server = self.standin, self.channel.server
        number = standin.snowflake()
        payload = {
            "id": number,
            "application_id": APPLICATION,
            "type": kind,
            "token": f"interaction-token-{number}",
            "version": 1,
            "locale": self.locale,
            "data": data,
            "channel_id": self.channel.id,
            "channel": self.channel.payload(),
            "attachment_size_limit": standin.file_limit,
            **self._whereabouts(),
            **({"message": pressed.payload()} if pressed else {}),
        }
        interaction = Interaction(number, kind, self.id, self.channel, payload, pressed)
        standin.remember(interaction)
        interaction.began = time.monotonic()
        await standin.socket.dispatch("INTERACTION_CREATE", payload, server)
        return interaction

    def _whereabouts(self):
        server = self.channel.server
        with_bot = server.has_bot if server else not self.channel.group_dm
        owners = {"0": server.id if server else "0"} if with_bot else {"1": self.id}
        if not server:
            context = 2 if self.channel.group_dm else 1
            return {"user": self.user, "context": context, "authorizing_integration_owners": owners}
        member = {
            "user": self.user,
            "roles": list(self.roles),
            "joined_at": WHEN,
            "flags": 0,
            "permissions": str(permission_bits("manage_guild" if self.admin else "view_channel")),
        }
        return {
            "member": member,
            "guild_id": server.id,
            "context": 0,
            "authorizing_integration_owners": owners,
        }

    def _command(self, name, values):
        command = self.standin.commands[name]
        where = self._whereabouts()
        installs = set(map(int, where["authorizing_integration_owners"]))
        assert where["context"] in command["contexts"], f"/{name} is not offered here"
        assert installs & set(command["integration_types"]), f"/{name} is not installed here"
        kinds = {option["name"]: option["type"] for option in command["options"]}
        options, attachments = [], {}
        for option, value in values.items():
            if kinds[option] == ATTACHMENT_OPTION:
                hosted = self.standin.host(value)
                value, attachments[hosted["id"]] = hosted["id"], hosted
            options.append({"name": option, "type": kinds[option], "value": value})
        data = {"id": APPLICATION, "name": name, "type": 1, "options": options}
        return data | ({"resolved": {"attachments": attachments}} if attachments else {})

    def _recent(self):
        seen = reversed(self.channel.messages.values())
        return (shown for shown in seen if shown.only_for in (None, self.id))
