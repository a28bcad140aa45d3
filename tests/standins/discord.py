"""A Discord on loopback for the real discord.py, which refuses what Discord refuses.

async with DiscordStandIn() as discord, discord.running(discord.adapter(gateway)):
    ann = discord.person("Ann")
    card = await ann.slash("review")
    club = await discord.server("Club")
    await ann.at(club.channel, admin=True).slash("round", questions=5)
"""

import asyncio
import json
import math
import time
from collections import Counter, OrderedDict, defaultdict, deque
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from aiohttp import web

from bot.adapters.discord.adapter import DiscordAdapter
from tests.standins.discord_api import ROUTES, Api
from tests.standins.discord_gateway import GatewaySocket
from tests.standins.discord_people import File, Person
from tests.standins.discord_rules import SPEC, Rejected, check_against_spec
from tests.standins.discord_world import Channel, Server, Snowflakes, Window, within

__all__ = ["DROP", "DiscordStandIn", "File"]

TOKEN = "stand-in.discord.token"
KEPT_INTERACTIONS = 20_000
DROP = 0  # in place of a status: close the connection without an answer


@dataclass
class Fault:
    route: str
    status: int
    code: int
    times: float
    applied: bool
    retry_after: float
    struck: asyncio.Event = field(default_factory=asyncio.Event)


class DiscordStandIn:
    """`spec` also checks bodies against Discord's OpenAPI file, if it is there, which is slow.

    `rate_limits` turns on 50 requests a second in all, and 5 sends in 5 seconds in a channel.
    """

    deadline = 3.0  # seconds in which an interaction must be acknowledged

    def __init__(self, *, spec=False, rate_limits=False):
        self.token = TOKEN
        self.token_seconds = 15 * 60
        self.file_limit = 10 * 1024 * 1024
        self.user_install = True
        self.interactions_endpoint = None
        self.logins_left = 1000
        self.snowflake = Snowflakes()
        self.socket = GatewaySocket(self)
        self.commands, self.people, self.servers, self.channels = {}, {}, {}, {}
        self.interactions = OrderedDict()  # by token
        self.requests = Counter()  # by the route's name in ROUTES
        self.rejected = deque(maxlen=100)  # all that was refused, apart from injected faults
        self.announced = []
        self.spec = spec and SPEC.exists()
        self._windows = defaultdict(partial(Window, 5, 5.0)) if rate_limits else None
        self._global = Window(50, 1.0)
        self._faults, self._hosted = [], {}

    async def __aenter__(self):
        app, api = web.Application(client_max_size=25 * 1024 * 1024), Api(self)
        for method, path, name in ROUTES:
            handler = partial(self._handle, name, path, getattr(api, name))
            app.router.add_route(method, "/api/v10" + path, handler)
        app.router.add_get("/gateway", self.socket.serve)
        app.router.add_get("/cdn/{id}", self._download)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.root = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.api_url = f"{self.root}/api/v10"
        self.gateway_url = f"ws{self.root.removeprefix('http')}/gateway"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    @property
    def environment(self):
        """The settings that point `lorebound serve` here."""
        return {
            "LOREBOUND_DISCORD_TOKEN": self.token,
            "LOREBOUND_DISCORD_API_URL": self.api_url,
            "LOREBOUND_DISCORD_GATEWAY_URL": self.gateway_url,
        }

    def adapter(self, gateway, **options):
        return DiscordAdapter(gateway, self.token, self.api_url, self.gateway_url, **options)

    @asynccontextmanager
    async def running(self, adapter):
        """Run the adapter, from the moment that it is up."""
        stop, up = asyncio.Event(), asyncio.get_running_loop().create_future()

        def announce(line):
            self.announced.append(line)
            if "is up" in line and not up.done():
                up.set_result(None)

        task = asyncio.create_task(adapter.run(stop, announce))
        try:
            either = asyncio.wait([task, up], return_when=asyncio.FIRST_COMPLETED)
            await within(either, lambda: f"the bot did not come up: {self.announced}")
            if task.done():
                task.result()
            yield adapter
        finally:
            stop.set()
            try:
                await task
            finally:
                await adapter.aclose()

    def person(self, name="Ann", user_id=None):
        user_id = str(user_id or self.snowflake())
        user = {"id": user_id, "username": name, "discriminator": "0", "avatar": None}
        dm = self.channel()
        self.people[user_id] = Person(self, user, dm, dm)
        return self.people[user_id]

    def channel(self, server=None, **fields):
        """Give `parent` for a thread, or `group_dm` and no server for a group DM."""
        channel = Channel(self.snowflake(), server, **fields)
        self.channels[channel.id] = channel
        if server:
            server.channels.append(channel)
        return channel

    async def server(self, name="Study Club", *, has_bot=True, shard=(0, 1)):
        """A new server, with one channel. `shard` is its shard's id, and their count."""
        number, (wanted, shards) = int(self.snowflake()), shard
        number -= ((number >> 22) - wanted) % shards << 22
        server = Server(str(number), name, has_bot=False)
        self.servers[server.id] = server
        self.channel(server)
        if has_bot:
            await self.add_bot(server)
        return server

    async def add_bot(self, server):
        server.has_bot = True
        await self.socket.dispatch("GUILD_CREATE", server.payload(), server)

    async def remove_bot(self, server):
        server.has_bot = False
        await self.socket.dispatch("GUILD_DELETE", {"id": server.id}, server)

    def fail(self, route="", status=500, *, code=0, times=1, applied=False, retry_after=0.01):
        """Spoil the next requests to a route in ROUTES, or to any. `applied` ones take effect."""
        assert not route or route in {name for _, _, name in ROUTES} | {"download"}
        self._faults.append(Fault(route, status, code, times, applied, retry_after))
        return self._faults[-1]

    def mend(self):
        self._faults.clear()

    def host(self, file):
        """Put a user's file on the CDN, and describe it as an attachment."""
        number = self.snowflake()
        self._hosted[number] = file.data
        url = f"{self.root}/cdn/{number}"
        size = file.size or len(file.data)
        return {"id": number, "filename": file.name, "size": size, "url": url, "proxy_url": url}

    def remember(self, interaction):
        self.interactions[interaction.payload["token"]] = interaction
        if len(self.interactions) > KEPT_INTERACTIONS:
            self.interactions.popitem(last=False)

    async def _download(self, request):
        if fault := self._fault("download"):
            return _spoil(request, fault)
        return web.Response(body=self._hosted[request.match_info["id"]])

    async def _handle(self, name, template, route, request):
        self.requests[name] += 1
        body, files = await _read(request)
        fault = self._fault(name)
        if fault and not fault.applied:
            return _spoil(request, fault)
        headers = {}
        try:
            if not template.startswith(("/interactions", "/webhooks")):
                if request.headers.get("Authorization") != f"Bot {self.token}":
                    raise Rejected(401, 0, "401: Unauthorized")
                if refusal := self._limit(name, request, headers):
                    self.rejected.append(Rejected(429, 0, f"{name} is rate limited"))
                    return refusal
            if any(len(data) > self.file_limit for data in files.values()):
                raise Rejected(413, 40005, "Request entity too large")
            if self.spec and body is not None:
                check_against_spec(request.method, template, _with_text_ids(body))
            result = route(body, files, *request.match_info.values())
        except Rejected as error:
            self.rejected.append(error)
            return _json({"code": error.code, "message": error.message}, error.status)
        if fault:
            return _spoil(request, fault)
        return web.Response(status=204) if result is None else _json(result, headers=headers)

    def _fault(self, name):
        fault = next((f for f in self._faults if f.route in ("", name)), None)
        if fault:
            fault.struck.set()
            fault.times -= 1
            if not fault.times:
                self._faults.remove(fault)
        return fault

    def _limit(self, name, request, headers):
        if self._windows is None:
            return None
        left, reset = self._global.take()
        if left < 0:
            return _too_many(reset, is_global=True)
        if name in ("send", "edit"):
            window = self._windows[name, request.match_info["channel_id"]]
            left, reset = window.take()
            if left < 0:
                return _too_many(reset)
            headers["X-RateLimit-Bucket"] = name
            headers["X-RateLimit-Limit"] = str(window.limit)
            headers["X-RateLimit-Remaining"] = str(left)
            headers["X-RateLimit-Reset-After"] = f"{reset + 0.001:.3f}"
            headers["X-RateLimit-Reset"] = f"{time.time() + reset:.3f}"
        return None


async def _read(request):
    if request.content_type != "multipart/form-data":
        return (await request.json() if request.can_read_body else None), {}
    body, files = None, {}
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = json.loads(await part.text())
        else:
            files[part.filename] = bytes(await part.read())
    return body, files


def _with_text_ids(value, is_id=False):
    """discord.py sends some ids as numbers. Discord takes them; its specification does not."""
    if isinstance(value, dict):
        names = ("id", "recipient_id", "users", "roles")
        return {key: _with_text_ids(item, key in names) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_text_ids(item, is_id) for item in value]
    return str(value) if is_id and isinstance(value, int) else value


def _json(data, status=200, headers=()):
    # discord.py reads the body as text if the content type names a charset.
    all_headers = {"Content-Type": "application/json", "Via": "1.1 google", **dict(headers)}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=all_headers)


def _too_many(seconds, is_global=False):
    headers = {"Retry-After": str(math.ceil(seconds))}
    if is_global:
        headers["X-RateLimit-Global"] = "true"
    body = {"message": "You are being rate limited.", "retry_after": seconds, "global": is_global}
    return _json(body, 429, headers)


def _spoil(request, fault):
    if fault.status == DROP:
        request.transport.abort()
    if fault.status == 429:
        return _too_many(fault.retry_after)
    return _json({"code": fault.code, "message": "Injected"}, fault.status or 500)
