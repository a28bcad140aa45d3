"""A loopback server that speaks Chat Completions and the audio endpoints, and misbehaves.

Each request takes the next behaviour of the script. With none left it takes `otherwise`.
A behaviour is an async function from the request's JSON body to a response.
"""

import asyncio
import json
from contextlib import asynccontextmanager
from functools import cache

import jsonschema
from aiohttp import web

from bot.work.model import OpenAIModel

TOKENS = 100


def completion(content, finish="stop", refusal=None, tokens=TOKENS):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    body = {"id": "c", "object": "chat.completion", "created": 0, "model": "stand-in"}
    body["choices"] = [{"index": 0, "message": message, "finish_reason": finish}]
    if tokens:
        body["usage"] = {"prompt_tokens": 1, "completion_tokens": tokens - 1}
        body["usage"]["total_tokens"] = tokens
    return web.json_response(body)


def says(value, wrap=str, **how):
    """Replies with `value` as JSON. A callable is first given the request's body."""

    async def behave(body):
        return completion(wrap(json.dumps(value(body) if callable(value) else value)), **how)

    return behave


def fences(value):
    return says(value, lambda content: f"Here you are:\n```json\n{content}\n```\nEnjoy {{it}}!")


def truncates(value):
    return says(value, lambda content: content[: len(content) // 2], finish="length")


def miscounts(value, key):
    """Leaves the last item out of the list at `key`."""

    def short(body):
        whole = value(body) if callable(value) else value
        return whole | {key: whole[key][:-1]}

    return says(short)


def limit_of(body):
    return body.get("max_completion_tokens") or body["max_tokens"]


def thinks(tokens, behaviour, aloud=False):
    """Thinking counts against the limit and is billed. Some servers send it, in <think> tags."""

    async def behave(body):
        if body.get("reasoning_effort") != "none" and limit_of(body) <= tokens:
            return completion("<think>Hmm" if aloud else "", "length", tokens=limit_of(body))
        return await behaviour(body)

    return behave


def has_context(tokens, behaviour):
    """Like vLLM, refuses a limit that does not fit, however short the reply would be."""
    overflows = fails(400, f"This model's maximum context length is {tokens} tokens.")

    async def behave(body):
        size = sum(len(message["content"]) for message in body["messages"]) // 4
        return await (overflows if size + limit_of(body) > tokens else behaviour)(body)

    return behave


async def refuses(body):
    return completion(None, refusal="I can't help with that.")


async def hangs(body):
    await asyncio.Event().wait()


def after(event, behaviour):
    """Holds the reply back until the test sets the event."""

    async def behave(body):
        await event.wait()
        return await behaviour(body)

    return behave


def fails(status, message="It went wrong.", code=None):
    async def behave(body):
        error = {"error": {"message": message, "type": code, "code": code}}
        return web.json_response(error, status=status, headers={"retry-after-ms": "1"})

    return behave


rate_limits = fails(429, "Rate limit reached.", "rate_limit_exceeded")


def strictness_problem(node):
    """What OpenAI's strict mode would refuse in a schema, if anything."""
    if isinstance(node, list):
        return next(filter(None, map(strictness_problem, node)), None)
    if not isinstance(node, dict):
        return None
    if banned := {"oneOf", "allOf", "not", "default", "discriminator"} & node.keys():
        return f"{banned} is not permitted"
    if node.get("type") == "object":
        if node.get("additionalProperties") is not False:
            return "additionalProperties must be false"
        if set(node.get("required", ())) != set(node.get("properties", ())):
            return "every property must be required"
    return strictness_problem(list(node.values()))


@cache
def _check_schema(schema):
    jsonschema.Draft202012Validator.check_schema(json.loads(schema))


class OpenAIStandIn:
    def __init__(self, script, otherwise):
        self.script = list(script)
        self.otherwise = otherwise
        self.requests = []
        self.keys = []
        self.called = asyncio.Event()
        self.url = ""
        self.spoken, self.transcribed = [], []

    def model(self, **settings):
        return OpenAIModel("stand-in", self.url, **settings)

    async def handle(self, request):
        body = await request.json()
        self.requests.append(body)
        self.keys.append(request.headers.get("Authorization"))
        self.called.set()
        if schema := body.get("response_format", {}).get("json_schema", {}).get("schema"):
            _check_schema(json.dumps(schema))
            if problem := strictness_problem(schema):
                return await fails(400, f"Invalid schema: {problem}")(body)
        return await (self.script.pop(0) if self.script else self.otherwise)(body)

    async def speak(self, request):
        """The "MP3" is a tag and the words. A script's behaviours come first, here and below."""
        body = await request.json()
        self.spoken.append(body["input"])
        if not {"model", "voice"} <= body.keys() or not 0 < len(body["input"]) <= 4096:
            return await fails(400)(body)
        if self.script:
            return await self.script.pop(0)(body)
        return web.Response(body=b"ID3" + body["input"].encode(), content_type="audio/mpeg")

    async def transcribe(self, request):
        """What it hears is the text that follows a file's first four bytes."""
        form = await request.post()
        sound = form["file"].file.read()
        self.transcribed.append(form.get("language"))
        if self.script:
            return await self.script.pop(0)(form)
        if not (sound[:4] in (b"OggS", b"RIFF") and form["file"].filename.endswith(("ogg", "wav"))):
            return await fails(400, "Invalid file format.")(form)
        return web.json_response({"text": sound[4:200].decode(errors="ignore")})


@asynccontextmanager
async def openai_server(*script, otherwise=None):
    server = OpenAIStandIn(script, otherwise or fails(400, "The script has run out."))
    app = web.Application()
    app.router.add_post("/v1/chat/completions", server.handle)
    app.router.add_post("/v1/audio/speech", server.speak)
    app.router.add_post("/v1/audio/transcriptions", server.transcribe)
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    server.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    try:
        yield server
    finally:
        await runner.cleanup()


@asynccontextmanager
async def with_model(world, monkeypatch, *script, otherwise=None, **settings):
    """Restarts the world with the stand-in as its model, and these LOREBOUND_ settings."""
    async with openai_server(*script, otherwise=otherwise) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        for name, value in ({"model": "stand-in"} | settings).items():
            monkeypatch.setenv(f"LOREBOUND_{name.upper()}", str(value))
        await world.restart()
        yield server
