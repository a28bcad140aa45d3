"""`lorebound chat`, through a pipe and by keys."""

import asyncio
import io
import subprocess
import sys

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from bot.adapters.terminal.conversation import Conversation
from bot.adapters.terminal.interactive import Interactive
from bot.adapters.terminal.piped import Piped
from core.engine.text import plain


async def piped(world, folder, *lines):
    sink = io.StringIO()
    front = Piped(io.StringIO("\n".join(lines)), sink)
    await front.run(Conversation(world.engine, front, folder), world.worker.drain)
    return sink.getvalue()


def test_a_script_imports_reviews_and_exits_cleanly(settings, tmp_path):
    (tmp_path / "words.csv").write_text("front,back\nuno,one\ndos,two\n")
    script = "\ufeff/import words.csv\r\n#1\r\n\r\n/review\r\none\r\n#Knew it\r\n"
    command = [sys.executable, "-m", "bot"]
    done = subprocess.run(command, input=script.encode(), capture_output=True, check=True)
    assert done.stderr == b""
    last_screen = done.stdout.decode().rpartition("Knew it")[2]
    assert "dos" in last_screen
    assert "[1] Show answer" in last_screen


@pytest.mark.parametrize("press", ["#1", "#Show answer", "# show ANSWER", "#show"])
async def test_a_button_is_pressed_by_number_or_label(world, tmp_path, press):
    assert "[1] Missed" in await piped(world, tmp_path, "/starter", press)


async def test_a_missing_button_is_named_and_grades_nothing(world, tmp_path):
    shown = await piped(world, tmp_path, "/starter", "#FF0000", "#Show answer")
    assert "There is no button “FF0000”" in shown
    assert "Not quite" not in shown


async def test_two_hashes_type_one(world, tmp_path):
    assert "You said: #FF0000" in await piped(world, tmp_path, "/starter", "##FF0000")


async def test_the_buttons_of_the_last_run_still_work(world, tmp_path):
    await piped(world, tmp_path, "/starter", "#Show answer")
    assert "Undo" in await piped(world, tmp_path, "#Knew it")


async def test_text_cannot_drive_the_terminal(world, tmp_path):
    assert "\x1b" not in await piped(world, tmp_path, "/starter", "\x1b[2Jwrong")


async def test_one_key_presses_a_button_unless_it_could_begin_an_answer(world, tmp_path):
    shown = []
    # Starter deck; Enter shows the answer; "Knew it"; a typed number; Alt+1; then leave.
    keys = iter(["1", "\r", "4", "1789\r", "\x1b1", "\x04"])
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
        front = Interactive(world.engine.menu)
        conversation = Conversation(world.engine, front, tmp_path)

        async def next_key():
            shown.append(plain(conversation.screen.text))
            keyboard.send_text(next(keys))

        await asyncio.wait_for(front.run(conversation, next_key), 30)
    assert "→ testing" in shown[2]
    assert "You said: 1789" in shown[4]
    assert "→ sleep" in shown[5]
