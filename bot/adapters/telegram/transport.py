"""python-telegram-bot over aiohttp, which takes a fraction of the CPU of its default client."""

import json
import logging
import ssl
import urllib.request
import warnings
from contextlib import suppress
from functools import cached_property
from http import HTTPStatus
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import aiohttp_socks
import httpx
from telegram import Bot, Update
from telegram.error import NetworkError, TelegramError, TimedOut
from telegram.request import BaseRequest, RequestData

DEFAULT_API_URL = "https://api.telegram.org"
UPDATE_KINDS = (Update.MESSAGE, Update.CALLBACK_QUERY, Update.MY_CHAT_MEMBER)
CONNECT_SECONDS = 5.0
ANSWER_SECONDS = 15.0
UPLOAD_SECONDS = 120.0
FRESH_SECONDS = 2.0

# Telegram echoes these with every press and edit. Nothing reads them, and they are dear to parse.
_ECHOES = ("entities", "caption_entities", "reply_markup")
_CONNECTIONS = 256
_PROXY_VARIABLES = "HTTPS_PROXY, HTTP_PROXY or ALL_PROXY"
_PROXY_FAILURES = (
    aiohttp.ClientProxyConnectionError,
    aiohttp.ClientHttpProxyError,
    aiohttp_socks.ProxyConnectionError,
    aiohttp_socks.ProxyTimeoutError,
    aiohttp_socks.ProxyError,
)
_JSON = {"Content-Type": "application/json"}

Json = dict[str, Any]


class Unreached(NetworkError):
    """The request never got to the Bot API. After any other network error, it may have."""


class BadRoute(Unreached):
    """The proxy or a certificate is at fault. The message is a sentence for the operator."""


class Throttled(TelegramError):
    """A 429: the request was not carried out, and may be repeated after `seconds`."""

    def __init__(self, seconds: float) -> None:
        super().__init__("Too many requests")
        self.seconds = seconds


class AiohttpRequest(BaseRequest):
    """One pool of connections, opened on first use.

    A `careful` one is for requests that cannot be repeated. It reuses only a connection that has
    just answered, and watches whether a request was written, which costs a little on each.
    """

    def __init__(self, proxy: str | None, *, careful: bool = False) -> None:
        self._careful = careful
        self._proxy = f"http://{proxy}" if proxy and "://" not in proxy else proxy
        self._is_socks = bool(self._proxy and self._proxy.lower().startswith("socks"))
        self._session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return ANSWER_SECONDS

    async def initialize(self) -> None:
        self._open()

    async def shutdown(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: object = None,
        write_timeout: object = None,
        connect_timeout: object = None,
        pool_timeout: object = None,
    ) -> tuple[int, bytes]:
        seconds = read_timeout if isinstance(read_timeout, int | float) else ANSWER_SECONDS
        body: bytes | aiohttp.FormData | None = None
        headers = None
        if request_data and request_data.contains_files:
            body, seconds = _multipart(request_data), UPLOAD_SECONDS
        elif request_data:
            body, headers = json.dumps(request_data.parameters).encode(), _JSON
        timeout = aiohttp.ClientTimeout(total=seconds, connect=CONNECT_SECONDS)
        way = ", through the proxy" if self._proxy else ""
        progress = {"written": not self._careful}
        # aiohttp's errors quote the URL, which holds the token, so only their kind is passed on.
        try:
            async with self._open().request(
                method,
                url,
                data=body,
                headers=headers,
                timeout=timeout,
                proxy=None if self._is_socks else self._proxy,
                ssl=self._certificates if url.startswith("https:") else True,
                trace_request_ctx=progress,
            ) as response:
                status, payload = response.status, await response.read()
        except aiohttp.ClientConnectorCertificateError as error:
            cause = getattr(error.certificate_error, "verify_message", "not valid")
            raise BadRoute(
                f"The certificate on the way to Telegram is not trusted ({cause}). If a proxy or"
                " your own server signs it, set SSL_CERT_FILE to that authority's certificate."
            ) from None
        except _PROXY_FAILURES as error:
            cause = getattr(error, "status", type(error).__name__)
            raise BadRoute(
                f"The proxy in {_PROXY_VARIABLES} did not connect to Telegram ({cause})."
                " Check its address, scheme and password."
            ) from None
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise Unreached(type(error).__name__ + way) from None
        except TimeoutError:
            raise (TimedOut if progress["written"] else Unreached)(f"Timed out{way}") from None
        except (aiohttp.ClientError, OSError, EOFError) as error:
            kind = NetworkError if progress["written"] else Unreached
            raise kind(type(error).__name__ + way) from None
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            raise Throttled(_retry_after(payload))
        if status in (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE):
            raise Unreached(f"HTTP {status}")
        return status, payload

    @staticmethod
    def parse_json_payload(payload: bytes) -> Json:
        try:
            parsed = json.loads(payload.decode(errors="replace"), object_hook=_without_echoes)
        except ValueError:
            parsed = None
        if not isinstance(parsed, dict):
            raise NetworkError("The answer is not from a Bot API server")
        return parsed

    def _open(self) -> aiohttp.ClientSession:
        if self._session is None:
            trace = aiohttp.TraceConfig()
            trace.on_request_headers_sent.append(_note_written)  # it fires before the write
            self._session = aiohttp.ClientSession(
                connector=self._connector(),
                cookie_jar=aiohttp.DummyCookieJar(),
                trace_configs=[trace] if self._careful else None,
            )
        return self._session

    def _connector(self) -> aiohttp.TCPConnector:
        pool: dict[str, Any] = {"limit": _CONNECTIONS}
        if self._careful:
            pool["keepalive_timeout"] = FRESH_SECONDS
        with suppress(ValueError):
            parts = urlsplit(self._proxy or "")
            if not self._proxy or (parts.scheme in ("http", "https") and parts.hostname):
                _ = parts.port  # raises if it is no number
                return aiohttp.TCPConnector(**pool)
            # The proxy always resolves the name, which is what socks5h and socks4a ask for.
            address = parts._replace(scheme=parts.scheme.rstrip("ha")).geturl()
            return aiohttp_socks.ProxyConnector.from_url(address, rdns=True, **pool)
        raise BadRoute(
            f"The proxy in {_PROXY_VARIABLES} cannot be used."
            " Write it as http://host:port or socks5://host:port."
        )

    @cached_property
    def _certificates(self) -> ssl.SSLContext:
        """The library's own choice: certifi's, unless SSL_CERT_FILE or SSL_CERT_DIR is set."""
        try:
            return httpx.create_ssl_context()
        except OSError:
            raise BadRoute("SSL_CERT_FILE names no readable file of certificates.") from None


class Api(Bot):
    """The library's client, on our transport."""

    def __init__(self, token: str, api_url: str | None, *, careful: bool = False) -> None:
        library = logging.getLogger("telegram")
        library.setLevel(max(library.level, logging.INFO))  # below that it logs the token
        warnings.filterwarnings("ignore", "Please use 'Bot.(getUpdates|editMessageText)'")
        root = (api_url or DEFAULT_API_URL).rstrip("/")
        request = AiohttpRequest(proxy_for(root), careful=careful)
        super().__init__(token, f"{root}/bot", f"{root}/file/bot", request, request)

    async def raw_updates(self, offset: int | None, wait: int) -> list[Json]:
        """`get_updates` without the parsing, since an update is stored as it came."""
        updates: list[Json] = await self.do_api_request(
            "getUpdates",
            {"offset": offset, "timeout": wait, "allowed_updates": UPDATE_KINDS},
            read_timeout=wait + ANSWER_SECONDS,
        )
        return updates


def proxy_for(url: str) -> str | None:
    """The environment's proxy for this server. aiohttp would look it up anew for every request."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(host):
        return None
    proxies = urllib.request.getproxies()
    return proxies.get(parts.scheme) or proxies.get("all")


async def _note_written(_session: object, context: SimpleNamespace, _headers: object) -> None:
    context.trace_request_ctx["written"] = True


def _multipart(request_data: RequestData) -> aiohttp.FormData:
    form = aiohttp.FormData(request_data.json_parameters, quote_fields=False)
    for field, (name, content, mime) in request_data.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=mime)
    return form


def _retry_after(payload: bytes) -> float:
    with suppress(ValueError, KeyError, TypeError):
        return float(json.loads(payload)["parameters"]["retry_after"])
    return 1.0


def _without_echoes(fields: Json) -> Json:
    if "message_id" in fields:
        for name in _ECHOES:
            fields.pop(name, None)
    return fields
