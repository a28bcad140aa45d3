"""A line of input is an event, and screens are plain text."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
from typing import TextIO

from bot.adapters.terminal.conversation import Conversation
from bot.adapters.terminal.layout import inert, piped_numbers
from core.engine.screen import Screen
from core.engine.text import Span, Style


class Piped:
    """The front end for scripts."""

    def __init__(self, source: TextIO | None = None, sink: TextIO | None = None) -> None:
        self._source, self._sink = source or sys.stdin, sink or sys.stdout
        for stream in (self._source, self._sink):
            if reconfigure := getattr(stream, "reconfigure", None):
                reconfigure(encoding="utf-8", errors="replace")

    async def run(self, conversation: Conversation, settled: Callable[[], Awaitable[None]]) -> None:
        conversation.piped = True
        await settled()
        entered = False
        while line := await asyncio.to_thread(self._source.readline):
            if line := line.lstrip("\ufeff").strip():
                if not entered and line.startswith("#") and not conversation.has_button(line[1:]):
                    await conversation.enter("/resume")  # the screen that the last run left
                entered = True
                await conversation.enter(line)
                await settled()
                while await conversation.answer_new_question():
                    await settled()
        if not entered:
            await conversation.enter("/start")

    def draw(self, screen: Screen, files: Sequence[str]) -> None:
        controls = (
            "  ".join(f"[{number}] {button.label}" for number, button in row)
            for row in piped_numbers(screen)
        )
        self.say("\n".join(["".join(map(_plain, screen.text)), *files, *controls]))

    def say(self, remark: str) -> None:
        print(inert(remark), end="\n\n", file=self._sink, flush=True)


def _plain(span: Span) -> str:
    shows_link = span.link and Style.MENTION not in span.style and span.link != span.text
    return f"{span.text} ({span.link})" if shows_link else span.text
