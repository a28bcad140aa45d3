"""The stand-in's REST routes. Each takes the body, the uploaded files and the path's parts."""

import time

from tests.standins.discord_rules import (
    Rejected,
    check_choices,
    check_commands,
    check_modal,
    require,
)
from tests.standins.discord_world import APPLICATION, BOT, EPHEMERAL, WHEN

COMMAND, COMPONENT, AUTOCOMPLETE, SUBMIT = 2, 3, 4, 5
MESSAGE, THINKING, DEFERRED_UPDATE, UPDATE, CHOICES, MODAL = 4, 5, 6, 7, 8, 9
RESPONSES = {
    COMMAND: {MESSAGE, THINKING, MODAL},
    COMPONENT: {MESSAGE, THINKING, DEFERRED_UPDATE, UPDATE, MODAL},
    AUTOCOMPLETE: {CHOICES},
    SUBMIT: {MESSAGE, THINKING, DEFERRED_UPDATE, UPDATE},
}
NONCE_SECONDS = 120

_CHANNEL_MESSAGE = "/channels/{channel_id}/messages/{message_id}"
_WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"
ROUTES = [
    ("GET", "/users/@me", "me"),
    ("GET", "/oauth2/applications/@me", "application"),
    ("GET", "/gateway/bot", "gateway"),
    ("GET", "/applications/{application_id}/commands", "get_commands"),
    ("PUT", "/applications/{application_id}/commands", "set_commands"),
    ("POST", "/users/@me/channels", "open_dm"),
    ("GET", "/users/@me/guilds", "list_servers"),
    ("GET", "/guilds/{guild_id}", "get_server"),
    ("GET", "/guilds/{guild_id}/members/{user_id}", "get_member"),
    ("GET", "/channels/{channel_id}", "get_channel"),
    ("POST", "/channels/{channel_id}/messages", "send"),
    ("PATCH", _CHANNEL_MESSAGE, "edit"),
    ("DELETE", _CHANNEL_MESSAGE, "delete"),
    ("POST", "/interactions/{interaction_id}/{interaction_token}/callback", "callback"),
    ("POST", _WEBHOOK, "follow_up"),
    ("PATCH", _WEBHOOK + "/messages/{message_id}", "edit_response"),
    ("DELETE", _WEBHOOK + "/messages/{message_id}", "delete_response"),
]


class Api:
    def __init__(self, standin):
        self._standin = standin

    def me(self, *_):
        return {**BOT, "bot": True}

    def application(self, *_):
        flags = {"bot_public": True, "bot_require_code_grant": False}
        texts = {"name": "Lorebound", "description": "", "verify_key": "", "icon": None}
        endpoint = {"interactions_endpoint_url": self._standin.interactions_endpoint}
        return {"id": APPLICATION, "owner": BOT, **flags, **texts, **endpoint}

    def gateway(self, *_):
        left = self._standin.logins_left
        limit = {"total": 1000, "remaining": left, "reset_after": 3_600_000, "max_concurrency": 1}
        return {"url": self._standin.gateway_url, "shards": 1, "session_start_limit": limit}

    def get_commands(self, *_):
        given = {"application_id": APPLICATION, "version": "1"}
        return [command | given for command in self._standin.commands.values()]

    def set_commands(self, body, *_):
        check_commands(body)
        if any(map(_is_entry_point, self.get_commands())) and not any(map(_is_entry_point, body)):
            raise Rejected(400, 50240, "The Entry Point command is missing from the bulk update")
        for_users = any(1 in command["integration_types"] for command in body)
        require(self._standin.user_install or not for_users, "user install is not enabled")
        self._standin.commands = {command["name"]: command for command in body}
        return body

    def open_dm(self, body, _files):
        person = self._standin.people.get(str(body["recipient_id"]))
        if person is None:
            raise Rejected(404, 10013, "Unknown User")
        return {**person.dm.payload(), "recipients": [person.user]}

    def list_servers(self, *_):
        joined = (server for server in self._standin.servers.values() if server.has_bot)
        return [{"id": s.id, "name": s.name, "permissions": s.permissions} for s in joined]

    def get_server(self, _body, _files, server_id):
        server = self._standin.servers.get(server_id)
        if not (server and server.has_bot):
            raise Rejected(404, 10004, "Unknown Guild")
        return server.payload()

    def get_member(self, *_):
        return {"user": BOT, "roles": [], "joined_at": WHEN, "flags": 0}

    def get_channel(self, _body, _files, channel_id):
        return self._channel(channel_id).payload()

    def send(self, body, files, channel_id):
        channel = self._channel(channel_id)
        if channel.closed:
            raise Rejected(403, channel.closed, "Cannot send messages to this user")
        if channel.locked:
            raise Rejected(403, 160005, "Thread is locked")
        _permit(channel, body, files, "send_messages" + "_in_threads" * bool(channel.parent))
        now = time.monotonic()
        channel.nonces = {k: v for k, v in channel.nonces.items() if now - v[0] < NONCE_SECONDS}
        if body.get("enforce_nonce") and body["nonce"] in channel.nonces:
            return channel.nonces[body["nonce"]][1].payload()
        shown = channel.put(self._standin.snowflake(), body, files)
        channel.archived = False
        channel.nonces[body.get("nonce")] = now, shown
        return shown.payload()

    def edit(self, body, files, channel_id, message_id):
        channel = self._channel(channel_id)
        if _existing(channel, message_id).ephemeral:
            raise Rejected(404, 10008, "Unknown Message")
        if channel.archived:
            raise Rejected(400, 50083, "Thread is archived")
        _permit(channel, body, files, "view_channel")
        return channel.put(message_id, body, files).payload()

    def delete(self, _body, _files, channel_id, message_id):
        channel = self._channel(channel_id)
        channel.delete(_existing(channel, message_id))

    def callback(self, body, files, _interaction_id, token):
        interaction = self._standin.interactions.get(token)
        if interaction and interaction.response:
            raise Rejected(400, 40060, "Interaction has already been acknowledged.")
        if not interaction or time.monotonic() - interaction.began > self._standin.deadline:
            raise Rejected(404, 10062, "Unknown interaction")
        kind, data = body["type"], body.get("data") or {}
        require(kind in RESPONSES[interaction.kind], f"response {kind} to {interaction.kind}")
        if kind == MESSAGE:
            interaction.original = self._create(interaction, data, files).id
        elif kind == THINKING:
            interaction.thinking, interaction.hidden = True, bool(data.get("flags", 0) & EPHEMERAL)
        elif kind in (UPDATE, DEFERRED_UPDATE):
            if kind == UPDATE:
                self._change(interaction, interaction.pressed.id, data, files)
            interaction.original = interaction.pressed.id
        else:
            (check_modal if kind == MODAL else check_choices)(data)
            interaction.settle(data)
        interaction.response, interaction.seconds = kind, time.monotonic() - interaction.began
        if not interaction.answered.done():
            interaction.answered.set_result(None)
        return {"interaction": {"id": interaction.id, "type": interaction.kind}}

    def follow_up(self, body, files, _application_id, token):
        interaction = self._live(token)
        if interaction.thinking:
            return self._fill(interaction, body, files).payload()
        if "0" not in interaction.payload["authorizing_integration_owners"]:
            interaction.followups += 1
            if interaction.followups > 5:
                raise Rejected(400, 40094, "This interaction has hit the maximum of follow ups")
        return self._create(interaction, body, files).payload()

    def edit_response(self, body, files, _application_id, token, message_id):
        interaction = self._live(token)
        if message_id == "@original" and interaction.thinking:
            return self._fill(interaction, body, files).payload()
        target = interaction.original if message_id == "@original" else message_id
        return self._change(interaction, target, body, files).payload()

    def delete_response(self, _body, _files, _application_id, token, message_id):
        interaction = self._live(token)
        if message_id == "@original" and interaction.thinking:
            interaction.thinking = False
            interaction.settle(None)
        else:
            target = interaction.original if message_id == "@original" else message_id
            interaction.channel.delete(_existing(interaction.channel, target))

    def _channel(self, channel_id):
        channel = self._standin.channels.get(channel_id)
        if channel is None or channel.deleted:
            raise Rejected(404, 10003, "Unknown Channel")
        removed = channel.server and not channel.server.has_bot
        if removed or channel.group_dm or "view_channel" in (channel.parent or channel).denied:
            raise Rejected(403, 50001, "Missing Access")
        return channel

    def _live(self, token):
        interaction = self._standin.interactions.get(token)
        if not (interaction and interaction.response):
            raise Rejected(404, 10015, "Unknown Webhook")
        if time.monotonic() - interaction.began > self._standin.token_seconds:
            raise Rejected(401, 50027, "Invalid Webhook Token")
        return interaction

    def _create(self, interaction, body, files):
        only_for = interaction.user_id if (body.get("flags") or 0) & EPHEMERAL else None
        shown = interaction.channel.put(self._standin.snowflake(), body, files, only_for)
        return interaction.settle(shown)

    def _fill(self, interaction, body, files):
        shown = self._create(interaction, {**body, "flags": EPHEMERAL * interaction.hidden}, files)
        interaction.thinking, interaction.original = False, shown.id
        return shown

    def _change(self, interaction, message_id, body, files):
        _existing(interaction.channel, message_id)
        return interaction.settle(interaction.channel.put(message_id, body, files))


def _is_entry_point(command):
    return command["type"] == 4


def _existing(channel, message_id):
    if message_id not in channel.messages:
        raise Rejected(404, 10008, "Unknown Message")
    return channel.messages[message_id]


def _permit(channel, body, files, action):
    needed = {action, bool(body.get("embeds")) and "embed_links", bool(files) and "attach_files"}
    if channel.server and needed & ((channel.parent or channel).denied | channel.server.denied):
        raise Rejected(403, 50013, "Missing Permissions")
