"""What `lorebound doctor` asks about the sync server's addresses."""

import ipaddress
import socket
from typing import Literal
from urllib.parse import urlsplit

import aiohttp

from bot.sync.server import GREETING

_PATIENCE = aiohttp.ClientTimeout(total=5)
_HOME_NAMES = (".local", ".lan", ".home.arpa", ".internal", ".ts.net")


async def greets(url: str) -> bool:
    """Whether a sync server of ours answers there."""
    try:
        async with aiohttp.ClientSession(timeout=_PATIENCE) as session, session.get(url) as reply:
            return await reply.content.read(1000) == GREETING.encode()
    except (aiohttp.ClientError, TimeoutError):
        return False


def listening_fault(host: str, port: int) -> str:
    """Why no server could listen there, or ""."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        return str(error.strerror).partition(" (")[0]
    return ""


def reach_of(url: str) -> Literal["machine", "network", "internet"]:
    """From where an address can be used, judged by its looks."""
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        return "network" if "." not in host or host.endswith(_HOME_NAMES) else "internet"
    if address.is_loopback:
        return "machine"
    return "internet" if address.is_global else "network"
