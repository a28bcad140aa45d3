"""Reads Telegram's updates in the engine's terms."""

import asyncio
import re
from contextlib import nullcontext
from dataclasses import dataclass

import telegram
from telegram import Bot, Chat, ChatMember, Update

from bot.adapters.languages import in_language, own_reply
from bot.adapters.telegram.admins import Admins
from bot.adapters.telegram.links import DeepLinks
from bot.adapters.telegram.messages import Posted, Target
from bot.adapters.telegram.transport import Json
from bot.adapters.telegram.uploads import attachment, download
from core.engine.errors import Refusal
from core.engine.events import (
    Account,
    Command,
    Content,
    Event,
    GroupMoved,
    MemberLeft,
    Message,
    Notice,
    Place,
    Platform,
    Press,
    Reachable,
    Sender,
)
from core.engine.gateway import Gateway
from core.engine.language import languages
from core.engine.text import clean
from core.engine.wording import phrase

_COMMAND = re.compile(r"/([A-Za-z0-9_]{1,32})(?:@(\w+))?(?:\s+(.*))?", re.DOTALL)
_LARGE_FILE, _LARGE_FILES_AT_ONCE = 2**20, 16  # a download is held in memory
_ADMIN_SECONDS = 3.0
_ADMIN_SECONDS_FOR_PRESS = 0.7


@dataclass(frozen=True, slots=True)
class Origin:
    """Who acted, on which message, and where the reply goes."""

    user: int
    target: Target
    message_id: int
    query_id: str = ""  # a press, which must be answered
    pressed: Posted | None = None


def parse(raw: Json, bot: Bot) -> tuple[Update, Origin | None]:
    """Most updates are presses under a text in private. That message is dear to parse whole."""
    query = raw.get("callback_query", {})
    held = query.get("message", {})
    if "text" in held and held["chat"]["type"] == Chat.PRIVATE and "is_topic_message" not in held:
        pressed = Posted.of_text(held["message_id"], held["text"])
        origin = Origin(
            query["from"]["id"], Target(held["chat"]["id"]), pressed.id, query["id"], pressed
        )
        return Update.de_json(raw | {"callback_query": query | {"message": None}}, bot), origin
    update = Update.de_json(raw, bot)
    return update, origin_of(update)


def notice_in(update: Update) -> Notice | None:
    if (change := update.my_chat_member) and change.chat.type != Chat.CHANNEL:
        present = _is_present(change.new_chat_member)
        if present != _is_present(change.old_chat_member):
            return Reachable(_place(change.chat), present)
    if message := update.message:
        if gone := message.left_chat_member:
            return MemberLeft(_place(message.chat), Account(Platform.TELEGRAM, str(gone.id)))
        old = message.migrate_from_chat_id or message.chat.id
        new = message.migrate_to_chat_id or message.chat.id
        if old != new:
            return GroupMoved(_place(Chat(old, Chat.GROUP, message.chat.title)), str(new))
    return None


def origin_of(update: Update) -> Origin | None:
    """The origin of a message or press. None for any other update, such as an edit."""
    if query := update.callback_query:
        user, held = query.from_user.id, query.message
        if not isinstance(held, telegram.Message):
            return Origin(user, Target(held.chat.id if held else user), 0, query.id)
        pressed = Posted.of(held)
        return Origin(user, Target(held.chat.id, _topic(held)), held.id, query.id, pressed)
    if (message := update.message) and (author := message.sender_chat or message.from_user):
        reply_to = None if message.chat.type == Chat.PRIVATE else message.id
        return Origin(author.id, Target(message.chat.id, _topic(message), reply_to), message.id)
    return None


class Reader:
    """Turns messages and presses into events."""

    def __init__(self, bot: Bot, gateway: Gateway, links: DeepLinks, admins: Admins) -> None:
        self._bot = bot
        self._gateway = gateway
        self._links = links
        self._admins = admins
        self._downloads = asyncio.Semaphore(_LARGE_FILES_AT_ONCE)

    async def event(self, update: Update, origin: Origin) -> Event | None:
        """The update as an event, or None if it is not for us. Refuses what we cannot read."""
        chat, private = update.effective_chat, Place(Platform.TELEGRAM, str(origin.user))
        place = _place(chat, origin.target.topic) if chat else private
        content: Content | None = None
        if update.callback_query:
            content = Press(clean(update.callback_query.data or ""))
        elif update.message and self._is_for_us(update.message):
            try:
                content = await self._content(update.message)
            except Refusal as refusal:
                sender = await self._sender(update, origin)
                raise Refusal(await own_reply(refusal, self._gateway, sender, place)) from None
        if content is None:
            return None
        sender = await self._sender(update, origin)
        return Event(f"{self._bot.id}:{update.update_id}", sender, place, content)

    def _is_for_us(self, message: telegram.Message) -> bool:
        command = _command_in(message)
        if command and command[2]:
            return command[2].lower() == self._links.username.lower()
        if message.chat.type == Chat.PRIVATE:
            return True
        if command:  # in a group, a bare command may be another bot's
            return any(entry.name == command[1].lower() for entry in self._gateway.menu)
        if self._used_on_another(message):
            return True
        above = message.reply_to_message
        return bool(above and above.from_user and above.from_user.id == self._bot.id)

    def _used_on_another(self, message: telegram.Message) -> Command | None:
        """A reply with a command for messages, or with its label. It may quote only a part."""
        above = message.reply_to_message
        if above is None or above.forum_topic_created:  # in a topic, all is a reply to that
            return None
        command = _command_in(message)
        words = (
            (message.text or "")
            .lower()
            .replace(f"@{self._links.username.lower()}", "")
            .strip(" .!")
        )
        for entry in (entry for entry in self._gateway.menu if entry.on_message):
            labels = (in_language(code, entry.on_message).lower() for code in languages())
            named = command[1].lower() == entry.name if command else words in labels
            if named:
                meant = message.quote.text if message.quote else above.text or above.caption
                return entry.used_on(clean(meant or ""), clean(command[3] or "") if command else "")
        return None

    async def _content(self, message: telegram.Message) -> Content | None:
        if message.sender_chat and message.sender_chat.id != message.chat.id:
            raise Refusal(
                phrase("You are posting as a channel. Switch to your own name and try again.")
            )
        if used := self._used_on_another(message):
            return used
        if command := _command_in(message):
            name, args = command[1].lower(), clean(command[3] or "").strip()
            return self._links.command(args) if name == "start" and args else Command(name, args)
        if message.text:
            return Message(clean(message.text), forwarded=message.forward_origin is not None)
        if file := attachment(message):
            async with self._downloads if file.size > _LARGE_FILE else nullcontext():
                return await download(self._bot, file, clean(message.caption or ""))
        if message.effective_attachment and message.chat.type == Chat.PRIVATE:
            raise Refusal(
                phrase("I can read text, files, photos and voice notes. /help shows the rest.")
            )
        return None

    async def _sender(self, update: Update, origin: Origin) -> Sender:
        account = Account(Platform.TELEGRAM, str(origin.user))
        if origin.user == origin.target.chat and origin.target.is_group:
            return Sender(account, "An admin", is_admin=True, anonymous=True)
        name = clean(update.effective_user.first_name) if update.effective_user else ""
        patience = _ADMIN_SECONDS_FOR_PRESS if origin.query_id else _ADMIN_SECONDS
        is_admin = origin.target.is_group and await self._admins.include(
            origin.target.chat, origin.user, patience
        )
        language = update.effective_user and update.effective_user.language_code
        return Sender(account, name, is_admin, language=language or "")


def _command_in(message: telegram.Message) -> re.Match[str] | None:
    return None if message.forward_origin else _COMMAND.fullmatch(message.text or "")


def _topic(message: telegram.Message) -> int | None:
    """The message's forum topic, if any.

    A chain of replies has a thread id too, but is no topic.
    """
    return message.message_thread_id if message.is_topic_message else None


def _place(chat: Chat, topic: int | None = None) -> Place:
    name = str(chat.id)
    if chat.type == Chat.PRIVATE:
        return Place(Platform.TELEGRAM, name)
    title = clean(chat.title or "")
    return Place(Platform.TELEGRAM, name, name, str(topic or ""), title, public=True)


def _is_present(member: ChatMember) -> bool:
    if isinstance(member, telegram.ChatMemberRestricted):
        return member.is_member
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)
