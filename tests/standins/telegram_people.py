"""The user's side of the Telegram stand-in.

`send`, `press`, `upload` and `follow` wait for the bot's next screen and return it; `toast` waits
for the answer to a press. `write`, `tap` and `attach` only act, and return the `Update`.
"""

import re
from dataclasses import dataclass, field
from typing import ClassVar
from weakref import WeakValueDictionary

from tests.standins.telegram_chats import Chat
from tests.standins.telegram_rules import ApiError


@dataclass
class Update:
    json: dict
    chat: Chat = field(repr=False)
    seen: int  # the length of the chat's history when it was made
    confirmed: bool = False
    answer: dict | None = None  # the parameters of answerCallbackQuery
    turn: object = None  # the task that handles it, if the bot is `running` in this process
    by_id: ClassVar = WeakValueDictionary()

    def __post_init__(self):
        self.by_id[self.json["update_id"]] = self

    @property
    def is_handled(self):
        return self.confirmed and (self.turn is None or self.turn.done())

    def follow(self, turn):
        self.turn = turn
        turn.add_done_callback(lambda _: self.chat.changed.fire())

    async def screen(self):
        """The last message of the next screen in its chat."""
        history = self.chat.history
        await self.chat.changed.until(
            lambda: len(history) > self.seen and (history[-1].rows or self.is_handled)
        )
        return history[-1]

    async def toast(self):
        return (await self.chat.changed.until(lambda: self.answer)).get("text", "")

    async def handled(self):
        await self.chat.changed.until(lambda: self.is_handled)


class Person:
    """Somebody in one chat: their private one, or after `join` a group or one of its topics."""

    def __init__(self, telegram, user, chat, topic=None, anonymous=False):
        self.telegram = telegram
        self.user = user
        self.id = user["id"]
        self.chat = chat
        self.topic = topic
        self.anonymous = anonymous

    def join(self, group, admin=False, topic=None, anonymous=False):
        if admin:
            group.admins.append(self.user)
        if topic:
            group.topics.add(topic)
        return Person(self.telegram, self.user, group, topic, anonymous)

    @property
    def private(self):
        return Person(self.telegram, self.user, self.telegram.chats[self.id])

    @property
    def screen(self):
        """The message that the bot sent or edited last."""
        return self.chat.history[-1]

    async def sees(self, words):
        """Wait until one of the bot's messages here contains the words, and return it."""

        def newest():
            return next((m for m in reversed(self.chat.messages.values()) if words in m.text), None)

        try:
            return await self.chat.changed.until(newest)
        except TimeoutError:
            raise AssertionError(f"no {words!r} in {self.chat.history[-3:]}") from None

    async def send(self, text, **options):
        return await self.write(text, **options).screen()

    async def press(self, label, on=None):
        return await self.tap(label, on).screen()

    async def toast(self, label, on=None):
        return await self.tap(label, on).toast()

    async def upload(self, name, data, **options):
        return await self.attach(name, data, **options).screen()

    async def follow(self, label, on=None):
        """Open a button's deep link, and return the screen that it brings in private."""
        url = (on or self._message_with(label)).button(label)["url"]
        return await self.private.send(f"/start {url.partition('?start=')[2]}")

    def write(self, text, reply_to=None, **fields):
        if command := re.match(r"/\w+(@\w+)?", text, re.ASCII):
            fields["entities"] = [{"type": "bot_command", "offset": 0, "length": command.end()}]
        return self.post(reply_to, text=text, **fields)

    def attach(self, name, data, form="document", size=None, reply_to=None, **fields):
        file = self.telegram.keep(name, data, size)
        return self.post(reply_to, **{form: file.json(form)}, **fields)

    def tap(self, label, on=None):
        """`on` may be an old version of a message, as on a phone that has not caught up."""
        message = on or self._message_with(label)
        query = {
            "id": str(self.telegram.next_number()),
            "from": self.user,
            "chat_instance": str(self.chat.id),
            "message": self.chat.message_json(
                self.chat.messages.get(message.id, message), self.telegram.me
            ),
            "data": message.button(label)["callback_data"],
        }
        return self.telegram.push(self.chat, callback_query=query)

    def post(self, reply_to=None, **fields):
        """Any message. It gives None if privacy mode hides it from the bot."""
        chat = self.chat
        message = chat.envelope(chat.next_id(), self.user, self.topic) | fields
        if self.anonymous:
            placeholder = {"id": 1087968824, "is_bot": True, "first_name": "Group"}
            message |= {"from": placeholder, "sender_chat": chat.json()}
        if reply_to:
            message["reply_to_message"] = chat.message_json(reply_to, self.telegram.me)
            message.setdefault("message_thread_id", reply_to.id)
        if chat.id > 0 and chat.refusal and "initiate" in str(chat.refusal):
            chat.refusal = None
        heard = chat.id > 0 or reply_to or not self.telegram.privacy or self._commands_us(fields)
        return self.telegram.push(chat, message=message) if heard else None

    def add_bot(self):
        return self._change_membership("left", "member")

    def leave(self):
        """A service message, which privacy mode does not hide."""
        message = self.chat.envelope(self.chat.next_id(), self.user, None)
        return self.telegram.push(self.chat, message=message | {"left_chat_member": self.user})

    def block(self):
        """Block the bot in private, or remove it from the group."""
        cause = "blocked by the user" if self.chat.id > 0 else "kicked from the group chat"
        self.chat.refusal = ApiError(f"bot was {cause}", 403)
        return self._change_membership("member", "kicked")

    def unblock(self):
        self.chat.refusal = None
        return self._change_membership("kicked", "member")

    def _commands_us(self, fields):
        """A command that names no bot goes to the one that posted last."""
        if "entities" not in fields:
            return False
        _, _, bot = fields["text"][: fields["entities"][0]["length"]].partition("@")
        return bot.lower() == self.telegram.me["username"] if bot else self.chat.bot_posted_last

    def _change_membership(self, old, new):
        def member(status):
            ban = {"until_date": 0} if status == "kicked" else {}
            return {"status": status, "user": self.telegram.me} | ban

        change = {"chat": self.chat.json(), "from": self.user, "date": 1}
        change |= {"old_chat_member": member(old), "new_chat_member": member(new)}
        return self.telegram.push(self.chat, my_chat_member=change)

    def _message_with(self, label):
        messages = list(reversed(self.chat.messages.values()))
        exact = (m for m in messages if label in m.labels)
        loose = (m for m in messages if any(label in text for text in m.labels))
        return next(exact, None) or next(loose, None) or self.screen
