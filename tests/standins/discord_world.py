"""The stand-in's state: servers, channels, messages and interactions."""

import asyncio
import functools
import time
from collections import deque
from dataclasses import dataclass, field

from tests.standins.discord_markdown import visible
from tests.standins.discord_rules import Rejected, check_message, permission_bits, require

APPLICATION = "100000000000000001"
BOT = {"id": APPLICATION, "username": "lorebound", "discriminator": "0", "avatar": None}
BOT_PERMISSIONS = (
    "view_channel",
    "send_messages",
    "send_messages_in_threads",
    "embed_links",
    "attach_files",
)
EPHEMERAL = 64
EPOCH_MS = 1_420_070_400_000
WHEN = "2026-01-01T00:00:00+00:00"
PATIENCE = 30
HISTORY = 200  # messages kept in a channel, so that a long run does not grow


class Snowflakes:
    def __init__(self):
        self._last = 0

    def __call__(self):
        self._last = max(self._last + 1, (int(time.time() * 1000) - EPOCH_MS) << 22)
        return str(self._last)


@dataclass(frozen=True, eq=False)
class Shown:
    """One state of a message from the bot. An edit makes a new one with the same id."""

    id: str
    channel: "Channel"
    body: dict
    files: dict  # name -> bytes
    only_for: str | None = None  # the user's id, if it is ephemeral
    edits: int = 0

    @property
    def markdown(self):
        embeds = (embed.get("description") for embed in self.body.get("embeds") or ())
        return "\n".join(filter(None, [self.body.get("content"), *embeds]))

    @functools.cached_property
    def text(self):
        return visible(self.markdown)

    @property
    def controls(self):
        return [item for row in self.body.get("components") or () for item in row["components"]]

    @property
    def labels(self):
        return [each["label"] for item in self.controls for each in item.get("options", [item])]

    @property
    def ephemeral(self):
        return self.only_for is not None

    @property
    def pinged(self):
        """The ids that Discord would notify, and "everyone"."""
        allowed = self.body.get("allowed_mentions") or {"parse": ["everyone"]}
        content = self.body.get("content") or ""
        listed = map(str, [*allowed.get("users", ()), *allowed.get("roles", ())])
        everyone = "everyone" in allowed.get("parse", ()) and "@everyone" in content
        return [who for who in listed if f"{who}>" in content] + ["everyone"] * everyone

    def payload(self):
        return message_payload(
            self.id,
            self.channel.id,
            {**BOT, "bot": True},
            content=self.body.get("content") or "",
            embeds=self.body.get("embeds") or [],
            components=self.body.get("components") or [],
            flags=EPHEMERAL * self.ephemeral,
        )

    def __repr__(self):
        return f"<{self.text[:300]!r} {self.labels}>"


def message_payload(message_id, channel_id, author, **fields):
    return {
        "id": message_id,
        "channel_id": channel_id,
        "author": author,
        "type": 0,
        "content": "",
        "timestamp": WHEN,
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "mention_everyone": False,
        **{key: [] for key in ("mentions", "mention_roles", "attachments", "embeds")},
        **fields,
    }


@dataclass(eq=False)
class Server:
    """`has_bot` is false where only users have installed the app."""

    id: str
    name: str
    has_bot: bool = True
    channels: list = field(default_factory=list)
    denied: set = field(default_factory=set)  # names from BOT_PERMISSIONS
    system_channel: "Channel | None" = None  # where Discord welcomes newcomers

    @property
    def permissions(self):
        return str(permission_bits(*set(BOT_PERMISSIONS) - self.denied))

    @property
    def channel(self):
        return self.channels[0]

    def payload(self):
        everyone = {
            "id": self.id,
            "name": "@everyone",
            "permissions": self.permissions,
            "colors": {"primary_color": 0},
        }
        channels = [channel.payload() for channel in self.channels if not channel.parent]
        contents = {"roles": [everyone], "channels": channels}
        welcome = self.system_channel and self.system_channel.id
        return {"id": self.id, "name": self.name, "system_channel_id": welcome, **contents}


@dataclass(eq=False)
class Channel:
    """A server's channel, a thread (with a `parent`) or a DM. Set its fields to make trouble."""

    id: str
    server: Server | None = None
    parent: "Channel | None" = None
    denied: set = field(default_factory=set)  # names from BOT_PERMISSIONS
    closed: int = 0  # a DM's refusal: 50007 or 50278
    archived: bool = False
    locked: bool = False
    deleted: bool = False
    group_dm: bool = False
    messages: dict = field(default_factory=dict)  # by id, the last changed last
    nonces: dict = field(default_factory=dict)
    _watchers: list = field(default_factory=list)

    @property
    def public(self):
        """What everybody here sees, oldest first."""
        return self.seen_by(None)

    def seen_by(self, user_id):
        seen = (shown for shown in self.messages.values() if shown.only_for in (None, user_id))
        return sorted(seen, key=lambda shown: int(shown.id))

    def delete(self, shown):
        del self.messages[shown.id]

    async def shows(self, text="", user_id=None):
        """The latest message that has the text, waiting for one if need be."""

        def wanted(shown):
            return shown.only_for in (None, user_id) and (not text or text in shown.text)

        present = next(filter(wanted, reversed(self.messages.values())), None)
        return present or await self.watch(wanted)

    def watch(self, wanted=lambda shown: True):
        """An awaitable for the next new or edited message. It watches from this call on."""
        arrival = asyncio.get_running_loop().create_future()
        self._watchers.append((wanted, arrival))
        return within(arrival, lambda: f"nothing came after {list(self.messages.values())[-3:]}")

    def put(self, message_id, body, files, only_for=None):
        """Create a message, or edit it: an edit keeps the fields that it does not name."""
        old = self.messages.get(message_id)
        if old:
            files = files if "attachments" in body else old.files
            body, only_for = {**old.body, **body}, old.only_for
        check_message(body)
        for embed in body.get("embeds") or ():
            name = embed.get("image", {}).get("url", "").removeprefix("attachment://")
            require(not name or name in files, f"an embed shows {name}, which is not attached")
        if not (body.get("content") or body.get("embeds") or files):
            raise Rejected(400, 50006, "Cannot send an empty message")
        shown = Shown(message_id, self, body, files, only_for, old.edits + 1 if old else 0)
        self.messages.pop(message_id, None)
        self.messages[message_id] = shown
        if len(self.messages) > HISTORY * (10 if self.server else 1):
            del self.messages[next(iter(self.messages))]
        for wanted, arrival in self._watchers:
            if not arrival.done() and wanted(shown):
                arrival.set_result(shown)
        self._watchers = [watcher for watcher in self._watchers if not watcher[1].done()]
        return shown

    def payload(self):
        if not self.server:
            kind = 3 if self.group_dm else 1
            return {"id": self.id, "type": kind, "recipients": [], "owner_id": APPLICATION}
        common = {"id": self.id, "guild_id": self.server.id, "name": "study"}
        if self.parent:
            state = {"archived": self.archived, "auto_archive_duration": 60}
            return {
                **common,
                "type": 11,
                "parent_id": self.parent.id,
                "owner_id": APPLICATION,
                "message_count": 0,
                "member_count": 0,
                "thread_metadata": {**state, "archive_timestamp": WHEN},
            }
        rule = {"id": self.server.id, "type": 0, "allow": "0"}
        overwrites = [{**rule, "deny": str(permission_bits(*self.denied))}]
        return {**common, "type": 0, "position": 0, "permission_overwrites": overwrites}


@dataclass(eq=False)
class Interaction:
    """`response` is the type of the first response, once there is one."""

    id: str
    kind: int
    user_id: str
    channel: Channel
    payload: dict
    pressed: Shown | None
    began: float = field(default_factory=time.monotonic)
    response: int | None = None
    seconds: float | None = None  # until the first response
    original: str | None = None
    thinking: bool = False
    hidden: bool = False  # whether the placeholder is ephemeral
    followups: int = 0
    answered: asyncio.Future = field(default_factory=asyncio.Future)
    outcome: asyncio.Future = field(default_factory=asyncio.Future)  # a Shown, a modal or choices

    def settle(self, outcome):
        if not self.outcome.done():
            self.outcome.set_result(outcome)
        return outcome


class Window:
    """A rate limit: so many requests in any so many seconds."""

    def __init__(self, limit, seconds):
        self.limit, self.seconds = limit, seconds
        self._times = deque()

    def take(self):
        """How many requests are left, or -1 if this one is refused; and the time until more."""
        now = time.monotonic()
        while self._times and self._times[0] <= now - self.seconds:
            self._times.popleft()
        if len(self._times) == self.limit:
            return -1, self._times[0] + self.seconds - now
        self._times.append(now)
        return self.limit - len(self._times), self._times[0] + self.seconds - now


async def within(awaitable, complaint):
    try:
        return await asyncio.wait_for(awaitable, PATIENCE)
    except TimeoutError:
        raise AssertionError(complaint()) from None
