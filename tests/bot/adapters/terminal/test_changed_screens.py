"""A piped script still means what it meant after a screen has changed; a person sees the change."""

import io
from dataclasses import dataclass

import pytest

from bot.adapters.terminal.conversation import Conversation
from bot.adapters.terminal.piped import Piped
from core.engine.activity import Activity, Advance, CommandSpec
from core.engine.documents import Codec
from core.engine.errors import Refusal
from core.engine.screen import Act, Ask, Screen, act
from core.engine.text import plain, text
from tests.bot.adapters.terminal.test_terminal import piped

KEEP, DELETE = act("Keep", "keep"), act("Delete", "delete")
SCREENS = {
    "renamed": Screen(
        text("A list"),
        ((act("Next ›", "next").renamed_from("More cards", "Back"), act("Back", "up")),),
        hidden=(act("Previous", "previous"),),
    ),
    "reordered": Screen(text("Delete?"), ((KEEP, DELETE),), piped_rows=((DELETE, KEEP),)),
    "new": Screen(text("Sure?"), ((KEEP, DELETE),), Ask(), piped_answer=Act("delete")),
    "refusing": Screen(text("Sure?"), ((act("Yes", "refuse"),),), piped_answer=Act("refuse")),
}


@dataclass(frozen=True)
class Showing:
    name: str


class Changed(Activity):
    kind, states = "changed", Showing

    def step(self, state, given, turn):
        if (did := getattr(given, "name", None) or given.text) == "refuse":
            raise Refusal("Not now.")
        return Advance(Showing(did if state.name in SCREENS else f"{state.name}, {did}"))

    def view(self, state):
        return SCREENS.get(state.name) or Screen(text(f"Did {state.name}."), ask=Ask())


@pytest.fixture
def extra():
    changed = Changed()
    return changed, CommandSpec("show", lambda name, turn: changed.begin(Showing(name)))


@pytest.mark.parametrize(
    ("screen", "line", "did"),
    [
        ("renamed", "#More cards", "next"),
        ("renamed", "#more", "next"),
        ("renamed", "#Next", "next"),
        ("renamed", "#nex", "next"),
        ("renamed", "#Back", "next"),
        ("renamed", "#2", "up"),
        ("renamed", "#Previous", "previous"),
        ("reordered", "#1", "delete"),
        ("new", "the next line", "delete, the next line"),
    ],
)
async def test_a_script_does_what_it_did(world, tmp_path, screen, line, did):
    shown = await piped(world, tmp_path, f"/show {screen}", line)
    assert shown.endswith(f"Did {did}.\n\n")
    assert "More cards" not in shown
    assert "Previous" not in shown


@pytest.mark.parametrize(
    ("screen", "line", "did"),
    [("renamed", "#Back", "up"), ("reordered", "#1", "keep"), ("new", "#Keep", "keep")],
)
async def test_a_person_gets_what_is_shown(world, tmp_path, screen, line, did):
    conversation = Conversation(world.engine, Piped(io.StringIO(), io.StringIO()), tmp_path)
    await conversation.enter(f"/show {screen}")
    await conversation.enter(line)
    assert plain(conversation.screen.text) == f"Did {did}."


async def test_a_refused_answer_is_given_once(world, tmp_path):
    assert (await piped(world, tmp_path, "/show refusing")).count("Not now.") == 1


@pytest.mark.parametrize("screen", SCREENS.values(), ids=SCREENS)
def test_a_stored_screen_keeps_all_this(screen):
    assert Codec(Screen).load(Codec(Screen).dump(screen)) == screen
