"""The questions that the journal asks."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from core.engine.wording import phrase

MISSED = "{missed}"
REST = 8  # how many other prompts come before one is repeated


@dataclass(frozen=True, slots=True)
class Prompt:
    """A journal question. The answer to a `tactic` is a plan, which a later reminder follows up."""

    question: str
    tactic: bool = False


POOL = {
    "hook": Prompt(
        phrase("You missed “{missed}”. What picture or story could make it stick?", missed=MISSED),
        tactic=True,
    ),
    "instead": Prompt(
        phrase("What came to mind instead when you saw “{missed}”, and why?", missed=MISSED)
    ),
    "own-words": Prompt(phrase("Explain “{missed}” as you would to a friend.", missed=MISSED)),
    "link": Prompt(
        phrase("What do you already know that “{missed}” could be tied to?", missed=MISSED)
    ),
    "next-time": Prompt(
        phrase("What will you do when “{missed}” next comes up?", missed=MISSED), tactic=True
    ),
    "change": Prompt(phrase("What is one thing you will do differently next time?"), tactic=True),
    "trick": Prompt(
        phrase("Which memory trick worked today, and where will you try it next?"), tactic=True
    ),
    "when": Prompt(phrase("When and where will you study tomorrow?"), tactic=True),
    "focus": Prompt(
        phrase("What pulled at your attention, and how will you keep it away?"), tactic=True
    ),
    "stuck": Prompt(
        phrase("What will you try the next time an answer is on the tip of your tongue?"),
        tactic=True,
    ),
    "surprise": Prompt(phrase("What surprised you today?")),
    "easier": Prompt(phrase("What feels easier than it used to, and what made it so?")),
    "use": Prompt(phrase("Where could you use something from today outside your studies?")),
    "alike": Prompt(phrase("Which two things are easiest to mix up, and what tells them apart?")),
    "sure": Prompt(phrase("How can you tell knowing an answer from merely recognising it?")),
    "why": Prompt(phrase("Why does this subject matter to you at the moment?")),
    "question": Prompt(phrase("What question do you have now that you did not have before?")),
    "one-thing": Prompt(
        phrase("Without looking, what is one thing from today that you want to keep?")
    ),
    "advice": Prompt(phrase("What would you tell someone who starts this subject tomorrow?")),
    "pattern": Prompt(phrase("What do the things that you find hardest have in common?")),
}


def next_prompt(asked: Sequence[str], missed: str, chance: Random) -> tuple[str, Prompt]:
    """A prompt whose key was not lately `asked`, naming the `missed` card where that fits."""
    keys = [
        key for key in POOL if key not in asked and (missed or MISSED not in POOL[key].question)
    ]
    [key] = chance.choices(keys, [3 if MISSED in POOL[key].question else 1 for key in keys])
    return key, Prompt(str(POOL[key].question).replace(MISSED, missed), POOL[key].tactic)
