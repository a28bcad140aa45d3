"""Tries every command and button as one person, and keeps the CPU time of each step."""

import gc
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from core.engine.gateway import Scope
from core.engine.load import Held
from core.engine.screen import Act, Button, Go, Look

DEPTH = 3
# They would change the scene, or wait for a subprocess, which holds neither lock nor loop.
_LEFT_OUT = {"forget", "leave", "undo", "delete", "give", "pause", "starter", "all"}
_LEFT_OUT |= {"export", "optimise"}


class Tour:
    """`worst` has the longest hold in each step, with what held it."""

    def __init__(self, world: Any) -> None:
        self.world, self.step = world, ""
        self.worst: dict[str, tuple[float, str]] = defaultdict(lambda: (0.0, ""))
        self._tried: set[tuple[str, ...]] = set()
        world.engine.load.observers.append(self._observe)

    def _observe(self, held: Held, doing: str, seconds: float) -> None:
        if self.step:
            self.worst[self.step] = max(self.worst[self.step], (seconds, f"{held}, {doing}"))

    async def play(self, person: Any, *steps: str) -> None:
        """Each step is a line to send, or `#Label` to press."""
        for at, step in enumerate(steps, 1):
            gc.freeze()  # the pretend user keeps every screen, and a walk of them all is a pause
            self.step = " › ".join(" ".join(one[:30].split()) for one in steps[:at])
            await (person.press(step[1:]) if step.startswith("#") else person.send(step))
        self.step = ""

    async def everything(self, person: Any, arguments: Iterable[str], typed: Iterable[str]) -> None:
        """Each command with each argument, each kind of button, and each text at each prompt."""
        unfit = Scope.PRIVATE if person.place.group else Scope.GROUP
        for name, command in self.world.engine.registry.commands.items():
            if command.scope is not unfit and name not in _LEFT_OUT:
                for argument in ("", *arguments):
                    await self.explore(person, [f"/{name} {argument}".strip()], list(typed))

    async def explore(self, person: Any, path: list[str], typed: list[str]) -> None:
        await self.play(person, *path)
        screen = person.screen
        kinds = {_kind(button): button.label for button in reversed([*screen.buttons()])}
        steps = {kind: f"#{label}" for kind, label in kinds.items() if kind and len(path) < DEPTH}
        if screen.ask:
            steps |= {(screen.ask.label, screen.ask.placeholder, text): text for text in typed}
        fresh = {kind: step for kind, step in steps.items() if kind not in self._tried}
        self._tried.update(fresh)
        for step in fresh.values():
            try:
                await self.explore(person, [*path, step], typed)
            except AssertionError as error:
                if " among " not in str(error):  # an earlier step may have taken the button away
                    raise


def _kind(button: Button) -> tuple[str, ...]:
    """Buttons that differ only in a number are of one kind. Those not to be pressed have none."""
    match button.action:
        case Act(name) if button.look is not Look.DANGER and name.split(":")[0] not in _LEFT_OUT:
            return "", re.sub(r"\d+", "", name if ":" in name else name + button.label)
        case Go(name, args) if args and name not in _LEFT_OUT:
            return name, re.sub(r"\d+", "", args)
    return ()
