"""The stand-in's chats and messages, as people see them."""

import asyncio
import time
from dataclasses import dataclass, field

PATIENCE = 30


class Signal:
    """Wakes those who wait for a condition, whenever it may have changed."""

    def __init__(self):
        self._event = asyncio.Event()

    def fire(self):
        self._event.set()
        self._event.clear()

    async def until(self, condition, seconds=PATIENCE):
        async with asyncio.timeout(seconds):
            while not (result := condition()):
                await self._event.wait()
        return result


@dataclass(frozen=True)
class File:
    id: str
    name: str
    data: bytes
    size: int

    def json(self, form):
        common = {"file_id": self.id, "file_unique_id": self.id, "file_size": self.size}
        frame, length = {"width": 90, "height": 90}, {"duration": 1}
        named = {"file_name": self.name}
        return {
            "photo": [common | frame],
            "voice": common | length,
            "audio": common | length | named,
            "document": common | named,
        }.get(form, common | frame | length | named)


@dataclass(frozen=True)
class Shown:
    """One version of one of the bot's messages."""

    id: int
    text: str = ""
    entities: list = field(default_factory=list)
    rows: list = field(default_factory=list)
    form: str = ""  # "photo", "audio" and so on; empty for text
    file: File | None = None
    topic: int | None = None
    reply_to: int | None = None

    @property
    def buttons(self):
        return [button for row in self.rows for button in row]

    @property
    def labels(self):
        return [button["text"] for button in self.buttons]

    def button(self, label):
        """The button with this label, or else the first whose label contains it."""
        found = [b for b in self.buttons if b["text"] == label]
        found += [b for b in self.buttons if label in b["text"]]
        assert found, f"no {label!r} among {self.labels} under {self.text!r}"
        return found[0]

    def styled(self, kind):
        """The pieces of text in one style."""
        units = self.text.encode("utf-16-le")
        return [
            units[2 * e["offset"] : 2 * (e["offset"] + e["length"])].decode("utf-16-le")
            for e in self.entities
            if e["type"] == kind
        ]


class Chat:
    """A private chat or a group. Set `refusal` to an `ApiError` to make it refuse the bot."""

    def __init__(self, chat_id, title="", forum=False):
        self.id = chat_id
        self.title = title
        self.forum = forum
        self.messages = {}  # the bot's messages that are there now, by id
        self.history = []  # everything that the bot has sent or edited, in order
        self.admins = []
        self.topics = set()
        self.refusal = None
        self.undeletable = False  # as when its messages are over 48 hours old
        self.bot_posted_last = False  # of the bots in a group; clear it when another one posts
        self.moved = None
        self.times = []
        self.changed = Signal()
        self._last_id = 0

    def next_id(self):
        self._last_id += 1
        return self._last_id

    def show(self, message):
        self.messages[message.id] = message
        self.history.append(message)

    def json(self):
        if self.id > 0:
            return {"id": self.id, "type": "private"}
        kind = "supergroup" if self.id < -(10**12) else "group"
        return {"id": self.id, "type": kind, "title": self.title, "is_forum": self.forum}

    def envelope(self, message_id, author, topic=None):
        fields = {"message_id": message_id, "date": int(time.time()), "chat": self.json()}
        in_topic = {"message_thread_id": topic, "is_topic_message": True} if topic else {}
        return fields | {"from": author} | in_topic

    def message_json(self, message, author):
        fields = self.envelope(message.id, author, message.topic)
        if message.file:
            fields[message.form] = message.file.json(message.form)
        if message.text:
            fields["caption" if message.file else "text"] = message.text
        if message.entities:
            fields["caption_entities" if message.file else "entities"] = message.entities
        if message.rows:
            fields["reply_markup"] = {"inline_keyboard": message.rows}
        return fields
