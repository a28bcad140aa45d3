"""A Bot API server on loopback, for the real python-telegram-bot to talk to.

    async with Telegram() as telegram, running(TelegramAdapter(app, TOKEN, telegram.url)):
        ada = telegram.person("Ada")
        screen = await ada.send("/start")
        screen = await ada.press("Review")
        member = ada.join(telegram.group("Book club"), admin=True)

A subprocess is pointed at it with `telegram.environment`. Leaving the block fails the test if the
bot made a request that Telegram would never accept.
"""

import asyncio
import itertools
import json
import math
import time
from collections import Counter, deque
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from unittest.mock import patch

import aiohttp
from aiohttp import web

from bot.adapters.telegram.turns import Turns
from tests.standins.telegram_chats import PATIENCE, Chat, File, Signal
from tests.standins.telegram_methods import ChatMethods
from tests.standins.telegram_people import Person, Update
from tests.standins.telegram_rules import (
    ApiError,
    Violation,
    check_commands,
    check_request,
    require,
)

TOKEN = "4242:stand-in-token"
ROUND_TRIP, SEND_SECONDS = 0.06, 0.1  # a send or an edit takes both
_STRINGS = {
    "language_code",
    "text",
    "caption",
    "callback_query_id",
    "file_id",
    "url",
    "secret_token",
}
_STRINGS |= {"photo", "animation", "audio", "voice", "video", "document", "title", "performer"}


@dataclass
class Fault:
    """See `Telegram.fail`."""

    method: str
    how: object
    times: float
    chat: int | None


def _followed(accept):
    """Telegram hears only that an update was stored, so `Update.handled` has to watch its turn."""

    def following(turns, raw):
        turn = accept(turns, raw)
        if update := Update.by_id.get(raw["update_id"]):
            update.follow(turn)
        return turn

    return following


def without_hurry(monkeypatch):
    """Lengthen the adapter's short waits, which on a busy machine run out by themselves."""
    for name in (
        "messages.CROSSING_SECONDS",
        "telegram.conversation.CROSSING_SECONDS",
        "telegram.deliveries.BRIEF_SECONDS",
        "telegram.turns._SHOW_SECONDS",
        "telegram.updates._ADMIN_SECONDS",
    ):
        monkeypatch.setattr(f"bot.adapters.{name}", PATIENCE)


@asynccontextmanager
async def running(adapter):
    """Run an adapter until the block ends. Gives the list of its announcements, once it is up."""
    stop, up, said = asyncio.Event(), asyncio.Event(), []

    def announce(line):
        said.append(line)
        if " is up" in line:
            up.set()

    async with adapter:
        with patch.object(Turns, "accept_posted", _followed(Turns.accept_posted)):
            task = asyncio.create_task(adapter.run(stop, announce))
            task.add_done_callback(lambda _: up.set())
            try:
                await asyncio.wait_for(up.wait(), PATIENCE)
                if task.done():
                    task.result()
                yield said
            finally:
                stop.set()
                await task


class Telegram:
    """Pass `check_spec=False` under load, and `rate_limits=True` for Telegram's 429s.

    With `delays=True` requests take as long as over the internet. For a self-hosted server, set
    `self_hosted`, and for one with `--local` also `local_folder`.
    """

    def __init__(self, rate_limits=False, check_spec=True, privacy=True, delays=False):
        self.delays = delays
        self.self_hosted, self.local_folder = False, None
        self.rate_limits = rate_limits
        self.check_spec = check_spec
        self.privacy = privacy
        self.me = {"id": 4242, "is_bot": True, "first_name": "Lore", "username": "lorebound_bot"}
        self.chats, self.files, self.menus, self.local_menus = {}, {}, {}, {}
        self.calls = Counter()  # requests by method
        self.errors = Counter()  # error answers by status
        self.spoiled = set()  # the chats to which a request met a fault
        self.polls_cut = 0  # those that repeated an offset too soon, and so got one update
        self.requests = deque(maxlen=1000)  # the latest, as (method, parameters)
        self.violations = []
        self.pending = {}  # unconfirmed updates by id
        self.webhook = None
        self.changed = Signal()
        self.next_number = itertools.count(1001).__next__
        self.url = ""
        self._faults, self._queries, self._posts = [], {}, set()
        self._poller, self._nudged = None, False
        self._last_offset, self._last_poll = -1, -math.inf
        self._arrived = Signal()
        self._chat_methods = ChatMethods(self)

    async def __aenter__(self):
        app = web.Application(client_max_size=60 * 2**20)
        app.router.add_post("/bot{token}/{method}", self._serve)
        app.router.add_get("/file/bot{token}/{folder:.*}/{id}", self._download)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        for post in self._posts:
            post.cancel()
        await asyncio.gather(*self._posts, return_exceptions=True)
        await self._runner.cleanup()
        assert not self.violations, self.violations

    @property
    def environment(self):
        return {"LOREBOUND_TELEGRAM_TOKEN": TOKEN, "LOREBOUND_TELEGRAM_API_URL": self.url}

    def person(self, name="Ada", user_id=None, started=True):
        """With `started=False` the bot cannot write to them until they have written to it."""
        user = {"id": user_id or self.next_number(), "is_bot": False, "first_name": name}
        chat = self.chats[user["id"]] = Chat(user["id"])
        if not started:
            chat.refusal = ApiError("bot can't initiate conversation with a user", 403)
        return Person(self, user, chat)

    def group(self, title="Study group", forum=False, greeted=True):
        """Unless the bot has `greeted` it, and no other bot has posted since, name the bot."""
        chat = Chat(-self.next_number() - 10**12 * forum, title, forum)
        chat.bot_posted_last = greeted
        self.chats[chat.id] = chat
        return chat

    def upgrade(self, group):
        """Make a group a supergroup. Returns the new chat, which its members must `join`.

        The update that says so is the old chat's `moved`.
        """
        new = Chat(group.id - 10**12, group.title)
        new.admins, self.chats[new.id] = group.admins, new
        cause = "group chat was upgraded to a supergroup chat"
        group.refusal = ApiError(cause, migrate_to_chat_id=new.id)
        notice = group.envelope(group.next_id(), self.me) | {"migrate_to_chat_id": new.id}
        group.moved = self.push(group, message=notice)
        return new

    def keep(self, name, data, size=None):
        file = File(f"file{self.next_number()}", name, data, size or len(data))
        self.files[file.id] = file
        return file

    def push(self, chat, **content):
        update = Update({"update_id": self.next_number(), **content}, chat, len(chat.history))
        if query := content.get("callback_query"):
            self._queries[query["id"]] = update
        return self._queue(update)

    async def redeliver(self, update):
        """Hand over an update again, as after a crash, once all before it is confirmed."""
        await self.until(lambda: not self.pending)
        await update.handled()
        if not self.webhook:  # an empty answer shows the poller that they were
            polls, self._nudged = self.calls["getUpdates"], True
            self._arrived.fire()
            await self.until(lambda: self.calls["getUpdates"] > polls)
        return self._queue(Update(update.json, update.chat, len(update.chat.history)))

    def fail(self, method, how, times=1, chat=None):
        """Spoil the next requests whose method starts with `method`, in one chat or all.

        `how` is a status (429 asks for one second), an `ApiError`, "drop" (hang up unheard), "lose"
        (do it, then hang up), or an `asyncio.Event` to wait for. Set `.times = 0` to end it.
        """
        self._faults.append(Fault(method, how, times, chat and chat.id))
        return self._faults[-1]

    async def until(self, condition):
        return await self.changed.until(condition)

    def _queue(self, update):
        self.pending[update.json["update_id"]] = update
        self._arrived.fire()
        if self.webhook:
            post = asyncio.create_task(self._post_to_webhook(update))
            self._posts.add(post)
            post.add_done_callback(self._posts.discard)
        return update

    def _confirm(self, number):
        update = self.pending.pop(number)
        update.confirmed = True
        update.chat.changed.fire()
        self.changed.fire()

    async def _post_to_webhook(self, update):
        headers = {"X-Telegram-Bot-Api-Secret-Token": self.webhook.get("secret_token", "")}
        async with aiohttp.ClientSession(headers=headers) as session:
            while self.webhook:
                with suppress(aiohttp.ClientError):
                    async with session.post(self.webhook["url"], json=update.json) as response:
                        if response.ok:
                            return self._confirm(update.json["update_id"])
                await asyncio.sleep(0.1)
        return None

    async def _serve(self, request):
        method = request.match_info["method"]
        parameters = _parameters(await _form(request))
        answering = self._answer_in_time(request, method, parameters)
        # A send that has left is carried out, even if the bot dies while it is on its way.
        is_travelling = self.delays and method.startswith("send")
        return await (asyncio.shield(answering) if is_travelling else answering)

    async def _answer_in_time(self, request, method, parameters):
        if self.delays:
            await asyncio.sleep(ROUND_TRIP / 2 + SEND_SECONDS * method.startswith(("send", "edit")))
        response = await self._respond(request, method, parameters)
        if self.delays:
            await asyncio.sleep(ROUND_TRIP / 2)
        return response

    async def _respond(self, request, method, parameters):
        self.calls[method] += 1
        self.requests.append((method, parameters))
        self.changed.fire()
        fault = self._next_fault(method, parameters)
        try:
            if request.match_info["token"] != TOKEN:
                raise ApiError("Unauthorized", 401)
            await _suffer(fault)
            result = None if fault == "drop" else await self._call(method, parameters)
        except ApiError as error:
            return self._refuse(method, error)
        finally:
            self.changed.fire()
        if fault in ("drop", "lose") and request.transport:
            request.transport.abort()
        return web.json_response({"ok": True, "result": result})

    def _refuse(self, method, error):
        self.errors[error.status] += 1
        if isinstance(error, Violation):
            self.violations.append(f"{method}: {error}")
        body = {"ok": False, "error_code": error.status, "description": str(error)}
        extra = {"parameters": error.parameters} if error.parameters else {}
        return web.json_response(body | extra, status=error.status)

    def _next_fault(self, method, parameters):
        self._faults = [fault for fault in self._faults if fault.times > 0]
        for fault in self._faults:
            if method.startswith(fault.method) and fault.chat in (None, parameters.get("chat_id")):
                fault.times -= 1
                self.spoiled.add(parameters.get("chat_id"))
                return fault.how
        return None

    async def _call(self, method, parameters):
        if self.check_spec:
            check_request(method, {k: v for k, v in parameters.items() if k != "attached"})
        match method:
            case "getUpdates":
                return await self._get_updates(parameters)
            case "getMe":
                return self.me
            case "getFile":
                file = self.files[parameters["file_id"]]
                return file.json("voice") | {"file_path": self._path_of(file)}
            case "answerCallbackQuery":
                self._answer(parameters)
            case "setMyCommands":
                check_commands(parameters["commands"])
                scope, code = parameters["scope"]["type"], parameters.get("language_code", "")
                require(len(code) in (0, 2), "invalid language code specified")
                menus = self.local_menus.setdefault(code, {}) if code else self.menus
                menus[scope] = parameters["commands"]
            case "setWebhook":
                if not parameters["url"].startswith("http://127.0.0.1:"):
                    raise ApiError("bad webhook: the stand-in posts only to loopback")
                self.webhook = parameters
            case "deleteWebhook":
                self.webhook = None
            case _:
                require(method in self._chat_methods.by_name, "the stand-in lacks this method")
                return self._chat_methods.call(method, parameters)
        return True

    def _path_of(self, file):
        if self.local_folder:  # the server names each bot's folder after its token
            path = self.local_folder / TOKEN / file.id
            if self.local_folder.exists():  # or else it is on another machine
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(file.data)
            return str(path)
        if file.size > 20 * 2**20:
            raise ApiError("file is too big")
        return f"files/{file.id}"

    def _answer(self, parameters):
        require(len(parameters.get("text", "")) <= 200, "MESSAGE_TOO_LONG")
        update = self._queries.pop(parameters["callback_query_id"], None)
        if update is None:
            raise ApiError("query is too old and response timeout expired or query ID is invalid")
        update.answer = parameters
        update.chat.changed.fire()

    async def _get_updates(self, parameters):
        if self.webhook:
            raise ApiError("can't use getUpdates method while webhook is active", 409)
        offset, timeout, limit = parameters.get("offset", 0), parameters.get("timeout", 0), 100
        # As `process_get_updates_query` in Telegram's server does to a client that repeats itself.
        since = time.monotonic() - self._last_poll if offset == self._last_offset else math.inf
        if since < 3:
            timeout = max(timeout, 3)
        if since < 0.5:
            limit, self.polls_cut = 1, self.polls_cut + 1
        self._last_offset, self._last_poll = offset, time.monotonic()
        for number in [number for number in self.pending if number < offset]:
            self._confirm(number)
        self._poller = parameters
        self._arrived.fire()
        with suppress(TimeoutError):
            await self._arrived.until(
                lambda: self.pending or self._nudged or self._poller is not parameters,
                timeout,
            )
        self._nudged = False
        if self._poller is not parameters:
            raise ApiError("terminated by other getUpdates request", 409)
        return [update.json for update in itertools.islice(self.pending.values(), limit)]

    async def _download(self, request):
        if self.self_hosted:
            return self._refuse("file", ApiError("Not Found", 404))
        return web.Response(body=self.files[request.match_info["id"]].data)


async def _form(request):
    """The Bot API reads a JSON body as a form whose fields, strings aside, are JSON."""
    if request.content_type != "application/json":
        return await request.post()
    fields = (await request.json()).items()
    return {name: value if isinstance(value, str) else json.dumps(value) for name, value in fields}


def _parameters(form):
    parameters = {}
    for name, value in form.items():
        if isinstance(value, web.FileField):
            with value.file:
                upload = value.filename, value.file.read()
            parameters["attached" if name.startswith("attached") else name] = upload
        else:
            parameters[name] = value if name in _STRINGS else json.loads(value)
    return parameters


async def _suffer(fault):
    if isinstance(fault, asyncio.Event):
        await fault.wait()
    elif isinstance(fault, ApiError):
        raise fault.with_traceback(None)
    elif fault == 429:
        raise ApiError("Too Many Requests: retry after 1", 429, retry_after=1)
    elif isinstance(fault, int):
        raise ApiError("Server trouble", fault)
