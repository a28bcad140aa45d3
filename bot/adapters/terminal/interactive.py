"""Colour, line editing, and one key for a button."""

from collections.abc import Awaitable, Callable, Sequence

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import DynamicCompleter, WordCompleter
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.patch_stdout import patch_stdout
from rich.console import Console
from rich.panel import Panel
from rich.style import Style as RichStyle
from rich.text import Text as RichText

from bot.adapters.terminal.conversation import Conversation
from bot.adapters.terminal.layout import inert, numbered_rows
from core.engine.gateway import MenuEntry, Scope
from core.engine.language import speaking
from core.engine.screen import Look, Screen, Tone
from core.engine.text import Span, Style
from core.engine.wording import tr

WIDTH = 76

_STYLES = {
    Style.BOLD: "bold",
    Style.ITALIC: "italic",
    Style.UNDERLINE: "underline",
    Style.STRIKE: "strike",
    Style.CODE: "cyan",
    Style.BLOCK: "cyan",
    Style.QUOTE: "italic",
    Style.SPOILER: "reverse",
    Style.DIM: "dim",
}
_LOOKS = {Look.PLAIN: "", Look.PRIMARY: "bold blue", Look.GOOD: "bold green", Look.DANGER: "red"}
_BORDERS = {Tone.PLAIN: "blue", Tone.GOLD: "gold1", Tone.PURPLE: "magenta"}


class Interactive:
    """The front end for a person.

    A digit presses a button, except where it could begin an answer; Alt and a digit always does.
    Enter on an empty line presses the highlighted one.
    """

    def __init__(self, menu: Sequence[MenuEntry]) -> None:
        self._console = Console(highlight=False)
        self._screen = Screen(())
        self._menu = [entry for entry in menu if entry.scope is not Scope.GROUP]
        self._prompt: PromptSession[str] = PromptSession(
            "› ",
            key_bindings=self._keys(),
            completer=DynamicCompleter(self._completer),
            reserve_space_for_menu=4,
            bottom_toolbar=self._advice,
        )

    async def run(self, conversation: Conversation, settled: Callable[[], Awaitable[None]]) -> None:
        with patch_stdout(raw=True):
            line = "/start"
            while line.strip() not in ("/quit", "/exit"):
                if line.strip():
                    await conversation.enter(line)
                    await settled()
                try:
                    line = await self._prompt.prompt_async() or self._likeliest()
                except (EOFError, KeyboardInterrupt):
                    return

    def draw(self, screen: Screen, files: Sequence[str]) -> None:
        self._screen = screen
        body = RichText.assemble(*((inert(span.text), _style(span)) for span in screen.text))
        for line in files:
            body.append(f"\n{inert(line)}", "dim")
        body.append("\n")
        for row in numbered_rows(screen):
            body.append("\n")
            for number, button in row:
                body.append(f"[{number}]", "bold").append(
                    f" {inert(button.label)}  ", _LOOKS[button.look]
                )
        border = _BORDERS.get(screen.tone, screen.tone.value)
        self._console.print(Panel(body, border_style=border, width=min(WIDTH, self._console.width)))

    def say(self, remark: str) -> None:
        self._console.print(RichText(inert(remark), "yellow"))

    def _likeliest(self) -> str:
        for number, button in enumerate(self._screen.buttons(), 1):
            if button.look in (Look.PRIMARY, Look.GOOD):
                return f"#{number}"
        return ""

    def _completer(self) -> WordCompleter:
        with speaking(self._screen.language):
            commands = {f"/{entry.name}": str(entry.summary) for entry in self._menu}
        return WordCompleter(list(commands), meta_dict=commands, sentence=True)

    def _advice(self) -> str:
        with speaking(self._screen.language):
            press = tr("Alt+1 or #1") if self._screen.ask else "1–9"
            more = ", #10…" if len(list(self._screen.buttons())) > 9 else ""
            enter = tr("Enter: the bold one") if self._likeliest() else ""
            hints = tr("Buttons: {keys}", keys=press + more), enter, tr("Ctrl+D: leave")
        return " · ".join(filter(None, hints))

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()
        bare = Condition(lambda: not self._screen.ask and not self._prompt.default_buffer.text)

        def press(event: KeyPressEvent) -> None:
            event.app.exit(result=f"#{event.key_sequence[-1].key}")

        for digit in "123456789":
            keys.add(digit, filter=bare)(press)
            keys.add("escape", digit)(press)
        return keys


def _style(span: Span) -> RichStyle:
    style = RichStyle.parse(
        " ".join(v for flag, v in _STYLES.items() if flag in span.style) or "none"
    )
    linked = span.link and Style.MENTION not in span.style
    return style + RichStyle(link=inert(span.link), underline=True) if linked else style
