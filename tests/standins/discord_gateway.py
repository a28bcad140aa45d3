"""The stand-in's websocket: shards, heartbeats, and sessions that can be resumed."""

import asyncio
import json
from collections import deque
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.standins.discord_world import APPLICATION, BOT, within

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11
PRIVILEGED_INTENTS = 1 << 1 | 1 << 8 | 1 << 15


@dataclass
class Session:
    id: str
    shards: int
    socket: web.WebSocketResponse | None
    sequence: int = 0
    recent: deque = field(default_factory=lambda: deque(maxlen=200))

    async def dispatch(self, name, data):
        self.sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": name, "s": self.sequence, "d": data})
        self.recent.append((self.sequence, frame))
        await self.send(frame)

    async def send(self, frame):
        try:
            if self.socket is not None:
                await self.socket.send_str(frame)
        except ConnectionError:
            self.socket = None


class GatewaySocket:
    def __init__(self, standin):
        self._standin = standin
        self._up = asyncio.Event()
        self.sessions = {}  # by shard
        self.logins = 0

    async def connected(self, logins=1):
        """Wait until a bot is connected, and there have been so many logins in all."""
        while self.logins < logins or not any(s.socket is not None for s in self.sessions.values()):
            self._up.clear()
            await within(self._up.wait(), lambda: "the bot did not connect")

    async def dispatch(self, name, data, server=None):
        """As on Discord, an event for a bot that has no session is lost."""
        for shard, session in list(self.sessions.items()):
            if shard == ((int(server.id) >> 22) % session.shards if server else 0):
                await session.dispatch(name, data)

    async def drop(self, code=4000):
        for session in list(self.sessions.values()):
            socket, session.socket = session.socket, None
            if socket is not None:
                await socket.close(code=code)

    async def serve(self, request):
        socket = web.WebSocketResponse(timeout=1, max_msg_size=0)
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            if frame.type is not WSMsgType.TEXT:
                break
            packet = json.loads(frame.data)
            if packet["op"] == HEARTBEAT:
                await socket.send_json({"op": ACK})
            elif packet["op"] == IDENTIFY:
                await self._identify(socket, packet["d"])
            elif packet["op"] == RESUME:
                await self._resume(socket, packet["d"])
        for session in self.sessions.values():
            if session.socket is socket:
                session.socket = None
        return socket

    async def _identify(self, socket, data):
        standin = self._standin
        if data["token"] != standin.token or data["intents"] & PRIVILEGED_INTENTS:
            await socket.close(code=4004 if data["token"] != standin.token else 4014)
            return
        shard, shards = data.get("shard", (0, 1))
        session = self.sessions[shard] = Session(standin.snowflake(), shards, socket)
        servers = [
            server
            for server in standin.servers.values()
            if server.has_bot and (int(server.id) >> 22) % shards == shard
        ]
        ready = {
            "user": {**BOT, "bot": True},
            "guilds": [{"id": server.id, "unavailable": True} for server in servers],
            "session_id": session.id,
            "resume_gateway_url": standin.gateway_url,
            "shard": [shard, shards],
            "application": {"id": APPLICATION, "flags": 0},
        }
        await session.dispatch("READY", ready)
        for server in servers:
            await session.dispatch("GUILD_CREATE", {**server.payload(), "unavailable": False})
        self.logins += 1
        self._up.set()

    async def _resume(self, socket, data):
        session = next((s for s in self.sessions.values() if s.id == data["session_id"]), None)
        if session is None:
            await socket.send_json({"op": INVALID_SESSION, "d": False})
            return
        session.socket = socket
        for sequence, frame in list(session.recent):
            if sequence > data["seq"]:
                await session.send(frame)
        await session.dispatch("RESUMED", {})
        self._up.set()
