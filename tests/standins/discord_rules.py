"""What Discord refuses, as checks on request bodies, and `check_fits` for a whole screen."""

import functools
import json
import re

import discord

from bot.adapters.discord.attachments import Attachments
from bot.adapters.discord.controls import Prompt
from bot.adapters.discord.pages import Surface, render
from tests.samples import SHARED

SPEC = SHARED / "reference/specs/discord/openapi.json"
ROW, BUTTON, SELECT, TEXT_INPUT, TEXT_DISPLAY, LABEL, FILE_UPLOAD = 1, 2, 3, 4, 10, 18, 19
LINK_STYLE = 5


class Rejected(AssertionError):
    """An error as Discord would answer it."""

    def __init__(self, status, code, message):
        super().__init__(f"{status} ({code}): {message}")
        self.status, self.code, self.message = status, code, message


def require(holds, what):
    if not holds:
        raise Rejected(400, 50035, f"Invalid Form Body: {what}")


def sized(what, value, most, least=0):
    """Check the length of a list, or of a string in UTF-16 units, and return it."""
    length = len(value.encode("utf-16-le")) // 2 if isinstance(value, str) else len(value or ())
    require(least <= length <= most, f"{what} has length {length}, not {least} to {most}")
    return length


def check_fits(screen):
    """Assert that Discord would take the screen in a server, with every one of its controls."""
    pages = render(screen, Attachments(), Surface())
    for page in pages:
        fields = page.fields()
        body = {
            "content": fields["content"],
            "embeds": [embed.to_dict() for embed in fields["embeds"]],
            "components": page.view.to_components() if page.view else [],
        }
        require(body["content"] or body["embeds"], "the message is empty")
        check_message(body)
    controls = [item for row in body["components"] for item in row["components"]]
    shown = sum(len(item.get("options", [item])) for item in controls)
    assert shown == len(list(screen.buttons())) + bool(screen.ask)
    if screen.ask:
        assert Prompt.parse(Prompt(screen.address, screen.ask).custom_id).address == screen.address


def check_message(body):
    sized("content", body.get("content"), 2000)
    sized("nonce", body.get("nonce"), 25)
    sized("attachments", body.get("attachments"), 10)
    sized("embeds", body.get("embeds"), 10)
    total = 0
    for embed in body.get("embeds") or ():
        require(embed.get("description", "").strip() or embed.get("image"), "an embed is empty")
        total += sized("description", embed.get("description"), 4096)
    require(total <= 6000, "the embeds exceed 6000 characters")
    sized("components", body.get("components"), 5)
    ids = []
    for row in body.get("components") or ():
        require(row["type"] == ROW, "a component is outside a row")
        has_select = any(item["type"] == SELECT for item in row["components"])
        sized("a row", row["components"], 1 if has_select else 5, least=1)
        for item in row["components"]:
            _check_control(item)
            ids += [item["custom_id"]] if "custom_id" in item else []
    require(len(ids) == len(set(ids)), "a custom id is repeated")


def _check_control(item):
    if item["type"] == SELECT:
        sized("placeholder", item.get("placeholder"), 150)
        sized("options", item["options"], 25, least=1)
        for option in item["options"]:
            sized("an option's label", option["label"].strip(), 100, least=1)
            sized("an option's value", option["value"], 100, least=1)
        values = {option["value"] for option in item["options"]}
        require(len(values) == len(item["options"]), "an option's value is repeated")
    else:
        sized("label", item.get("label", "").strip(), 80, least=1)
    if item.get("style") == LINK_STYLE:
        sized("url", item["url"], 512, least=1)
        require(re.match(r"https?://\S+$", item["url"]) and "custom_id" not in item, "a bad link")
    else:
        sized("custom_id", item.get("custom_id"), 100, least=1)


def check_modal(body):
    sized("title", body["title"], 45, least=1)
    sized("custom_id", body["custom_id"], 100, least=1)
    sized("components", body["components"], 5, least=1)
    for part in body["components"]:
        require(part["type"] in (LABEL, TEXT_DISPLAY), "a modal's input needs a label")
        if part["type"] == TEXT_DISPLAY:
            sized("content", part["content"], 4000, least=1)
        else:
            sized("label", part["label"], 45, least=1)
            sized("placeholder", part["component"].get("placeholder"), 100)


def check_choices(body):
    sized("choices", body["choices"], 25)
    for choice in body["choices"]:
        sized("name", choice["name"], 100, least=1)
        sized("value", choice["value"], 100)


def check_commands(commands):
    sized("commands", commands, 100)
    for siblings in [commands, *(command.get("options", []) for command in commands)]:
        require(len({item["name"] for item in siblings}) == len(siblings), "a name is repeated")
        for item in siblings:
            name = item["name"]
            for field, most in (("name", 32), ("description", 100)):
                for locale, wording in item.get(f"{field}_localizations", {}).items():
                    sized(f"{field} in {discord.Locale(locale)}", wording, most, least=1)
            if siblings is commands and item["type"] == 3:  # a message command
                sized("name", name, 32, least=1)
                require(not (item.get("description") or item.get("options")), f"{name} takes none")
                continue
            require(re.fullmatch(r"[-\w]{1,32}", name) and name == name.lower(), f"the name {name}")
            sized("description", item["description"], 100, least=1)
            sized("options", item.get("options"), 25)


def check_against_spec(method, template, body):
    """Validate a body with Discord's own OpenAPI file. It takes several milliseconds."""
    error = next(_validator(method.lower(), template).iter_errors(body), None)
    require(error is None, error and f"the specification says: {error.message[-300:]}")


@functools.cache
def _spec():
    return json.loads(SPEC.read_text())


@functools.cache
def _validator(method, template):
    import jsonschema

    body = _spec()["paths"][template][method]["requestBody"]
    schema = body["content"]["application/json"]["schema"]
    return jsonschema.Draft202012Validator({**schema, "components": _spec()["components"]})


def permission_bits(*names):
    return discord.Permissions(**dict.fromkeys(names, True)).value
