"""Proxies and certificates on the way to the Bot API, all on loopback."""

import asyncio
import shutil
import socket
import ssl
import subprocess
from contextlib import AsyncExitStack, suppress

import pytest

from bot.adapters.telegram.adapter import TelegramAdapter
from bot.adapters.telegram.transport import proxy_for
from core.engine.errors import Refusal
from tests.standins.telegram import TOKEN

LINK = "https://t.me/lorebound_bot"
BEHIND_PROXY = "127.0.0.2"  # loopback, but not an address for which the proxy is passed over


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
async def relay():
    """Starts a server that, after its `greeting`, passes everything on to one local port."""

    async def copy(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def start(port, greeting=None, tls=None):
        async def serve(reader, writer):
            if greeting and not await greeting(reader, writer):
                return writer.close()
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            return await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

        server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls)
        stack.callback(server.close)
        return server.sockets[0].getsockname()[1]

    async with AsyncExitStack() as stack:
        yield start


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """The path of one that signs itself. Its key is beside it."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    path = tmp_path_factory.mktemp("tls") / "certificate.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    names = f"subjectAltName=IP:127.0.0.1,IP:{BEHIND_PROXY}"
    subprocess.run(
        ["openssl", *request.split(), "-addext", names, "-out", path, "-keyout", f"{path}.key"],
        check=True,
        capture_output=True,
    )
    return str(path)


@pytest.fixture
async def tls_port(telegram, relay, certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, f"{certificate}.key")
    return await relay(int(telegram.url.rpartition(":")[2]), tls=context)


async def http_tunnel(reader, writer):
    await reader.readuntil(b"\r\n\r\n")
    writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
    return True


async def wrong_password(reader, writer):
    await reader.read(65536)
    writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")


async def hang_up(reader, _writer):
    await reader.read(65536)


async def socks5(reader, writer):
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(b"\5\0")
    await reader.readexactly(10)  # a request for an IPv4 address
    writer.write(b"\5\0\0\1" + bytes(6))
    return True


async def check(script, url):
    async with TelegramAdapter(script, TOKEN, url) as adapter:
        return await adapter.check()


async def fault(script, url):
    """What `doctor` says, after making sure that `serve` names the same cause."""
    with pytest.raises(Refusal) as refusal:
        await check(script, url)
    stop, said = asyncio.Event(), []
    async with TelegramAdapter(script, TOKEN, url) as adapter:
        await adapter.run(stop, lambda line: (said.append(line), stop.set()))
    assert str(refusal.value).startswith(said[0].removesuffix(" Still trying."))
    assert not any(secret in str(refusal.value) for secret in (TOKEN, "hunter2"))
    return str(refusal.value)


def test_the_proxy_comes_from_the_environment(monkeypatch):
    monkeypatch.setenv("https_proxy", "http://proxy.example:3128")
    monkeypatch.setenv("no_proxy", "near.example")
    assert proxy_for("https://far.example") == "http://proxy.example:3128"
    assert proxy_for("https://near.example") is proxy_for("https://127.0.0.1:8081") is None


async def test_certifis_certificates_are_trusted(script, tls_port, certificate, monkeypatch):
    monkeypatch.setattr("certifi.where", lambda: certificate)
    assert await check(script, f"https://127.0.0.1:{tls_port}") == LINK


async def test_an_unknown_authority_is_named_until_it_is_set(
    script, tls_port, certificate, monkeypatch
):
    url = f"https://127.0.0.1:{tls_port}"
    assert "not trusted" in await fault(script, url)
    monkeypatch.setenv("SSL_CERT_FILE", certificate + ".missing")
    assert "no readable file" in await fault(script, url)
    monkeypatch.setenv("SSL_CERT_FILE", certificate)
    assert await check(script, url) == LINK


@pytest.mark.parametrize(
    ("scheme", "greeting"),
    [("http://", http_tunnel), ("", http_tunnel), ("socks5://", socks5), ("socks5h://", socks5)],
)
async def test_a_proxy_works(script, relay, tls_port, certificate, monkeypatch, scheme, greeting):
    monkeypatch.setenv("SSL_CERT_FILE", certificate)
    monkeypatch.setenv("ALL_PROXY", f"{scheme}127.0.0.1:{await relay(tls_port, greeting)}")
    assert await check(script, f"https://{BEHIND_PROXY}:{tls_port}") == LINK


@pytest.mark.parametrize("scheme", ["http", "socks5"])
@pytest.mark.parametrize("greeting", [wrong_password, hang_up, None])
async def test_a_proxy_that_fails_is_named(script, relay, tls_port, monkeypatch, scheme, greeting):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        port = await relay(tls_port, greeting) if greeting else not_listening.getsockname()[1]
        monkeypatch.setenv("HTTPS_PROXY", f"{scheme}://ada:hunter2@127.0.0.1:{port}")
        assert "proxy" in await fault(script, f"https://{BEHIND_PROXY}:{tls_port}")


@pytest.mark.parametrize(
    "proxy", ["ftp://127.0.0.1:1", "socks5://127.0.0.1", "127.0.0.1:port", "http://", "http://["]
)
async def test_a_proxy_that_is_miswritten_is_named(script, tls_port, monkeypatch, proxy):
    monkeypatch.setenv("HTTPS_PROXY", proxy)
    assert "cannot be used" in await fault(script, f"https://{BEHIND_PROXY}:{tls_port}")
