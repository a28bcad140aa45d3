"""The Bot API methods that act on chats, with the rules that Telegram applies to each."""

import math
import time
from dataclasses import replace

from tests.standins.telegram_chats import Shown
from tests.standins.telegram_rules import ApiError, check_keyboard, check_text, require

_PICTURE_MARKS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"BM")


class ChatMethods:
    def __init__(self, telegram):
        self._telegram = telegram
        self._times = []
        self.by_name = {
            "sendMessage": self._send,
            "editMessageText": self._edit_text,
            "editMessageCaption": self._edit_caption,
            "editMessageMedia": self._edit_media,
            "editMessageReplyMarkup": self._edit_buttons,
            "deleteMessage": self._delete,
            "getChatAdministrators": self._admins,
        }
        for form in ("photo", "animation", "audio", "voice", "video", "document"):
            self.by_name[f"send{form.title()}"] = lambda c, p, form=form: self._send(c, p, form)

    def call(self, method, parameters):
        chat = self._telegram.chats.get(parameters["chat_id"])
        if chat is None:
            raise ApiError("chat not found")
        if chat.refusal:
            raise chat.refusal.with_traceback(None)
        if self._telegram.rate_limits and method.startswith(("send", "edit")):
            self._count(chat)
        result = self.by_name[method](chat, parameters)
        chat.changed.fire()
        return chat.message_json(result, self._telegram.me) if isinstance(result, Shown) else result

    def _count(self, chat):
        now = time.monotonic()
        limits = [(self._times, 30, 1), (chat.times, 5, 3)]
        for times, most, seconds in limits + [(chat.times, 20, 60)] * (chat.id < 0):
            if len(times) >= most and (wait := math.ceil(times[-most] + seconds - now)) > 0:
                raise ApiError(f"Too Many Requests: retry after {wait}", 429, retry_after=wait)
        for times in (self._times, chat.times):
            times[:] = [*times[-29:], now]

    def _send(self, chat, parameters, form=""):
        topic = parameters.get("message_thread_id")
        if topic and topic not in chat.topics:
            raise ApiError("message thread not found")
        content = _words(parameters, caption=bool(form)) | _buttons(parameters)
        file = self._file(form, parameters[form]) if form else None
        reply_to = parameters.get("reply_parameters", {}).get("message_id")
        message = Shown(
            chat.next_id(), form=form, file=file, topic=topic, reply_to=reply_to, **content
        )
        chat.show(message)
        chat.bot_posted_last = True
        return message

    def _edit_text(self, chat, parameters):
        if _existing(chat, parameters).file:
            raise ApiError("there is no text in the message to edit")
        return _edit(chat, parameters, **_words(parameters, caption=False))

    def _edit_caption(self, chat, parameters):
        if not _existing(chat, parameters).file:
            raise ApiError("there is no caption in the message to edit")
        return _edit(chat, parameters, **_words(parameters, caption=True))

    def _edit_media(self, chat, parameters):
        if _existing(chat, parameters).form == "voice":
            raise ApiError("message media can't be edited")
        media = parameters["media"]
        file = self._file(media["type"], parameters.get("attached") or media["media"])
        return _edit(chat, parameters, form=media["type"], file=file, **_words(media, caption=True))

    def _edit_buttons(self, chat, parameters):
        message = replace(_existing(chat, parameters), **_buttons(parameters))
        chat.messages[message.id] = message
        return message

    def _delete(self, chat, parameters):
        if chat.undeletable:
            raise ApiError("message can't be deleted for everyone")
        if not chat.messages.pop(parameters["message_id"], None):
            raise ApiError("message to delete not found")
        return True

    def _admins(self, chat, parameters):
        require(chat.id < 0, "there are no administrators in the private chat")
        return [{"status": "creator", "user": user, "is_anonymous": False} for user in chat.admins]

    def _file(self, form, given):
        if isinstance(given, str):
            if given not in self._telegram.files:
                raise ApiError("wrong file identifier/HTTP URL specified")
            return self._telegram.files[given]
        name, data = given
        require(0 < len(data) <= 50 * 2**20, "file must be non-empty and at most 50 MB")
        if form == "photo" and (len(data) > 10 * 2**20 or not data.startswith(_PICTURE_MARKS)):
            raise ApiError("IMAGE_PROCESS_FAILED")
        return self._telegram.keep(name, data)


def _existing(chat, parameters):
    if parameters["message_id"] not in chat.messages:
        raise ApiError("message to edit not found")
    return chat.messages[parameters["message_id"]]


def _edit(chat, parameters, **changes):
    old = _existing(chat, parameters)
    new = replace(old, **changes, **_buttons(parameters))
    if new == old:
        raise ApiError("message is not modified: specified new message content is the same")
    chat.show(new)
    return new


def _words(parameters, caption):
    require("parse_mode" not in parameters, "the stand-in takes entities, and no markup")
    text = parameters.get("caption" if caption else "text", "")
    entities = parameters.get("caption_entities" if caption else "entities", [])
    check_text(text, entities, caption)
    return {"text": text, "entities": entities}


def _buttons(parameters):
    markup = parameters.get("reply_markup")
    check_keyboard(markup)
    return {"rows": markup["inline_keyboard"] if markup else []}
