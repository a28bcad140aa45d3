"""The questions that the journal asks."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

MISSED = "{missed}"
REST = 8  # a prompt waits for this many others before it comes again


@dataclass(frozen=True, slots=True)
class Prompt:
    """`key` is stored with the entry. The answer to a `tactic` is a plan, worth asking after."""

    key: str
    question: str
    tactic: bool = False


POOL = (
    Prompt("hook", "You missed “{missed}”. What picture or story could make it stick?", True),
    Prompt("instead", "What came to mind instead when you saw “{missed}”, and why?"),
    Prompt("own-words", "Explain “{missed}” as you would to a friend."),
    Prompt("link", "What do you already know that “{missed}” could be tied to?"),
    Prompt("next-time", "What will you do when “{missed}” next comes up?", True),
    Prompt("change", "What is one thing you will do differently next time?", True),
    Prompt("trick", "Which memory trick worked today, and where will you try it next?", True),
    Prompt("when", "When and where will you study tomorrow?", True),
    Prompt("focus", "What pulled at your attention, and how will you keep it away?", True),
    Prompt("stuck", "What will you try the next time an answer is on the tip of your tongue?", True),
    Prompt("surprise", "What surprised you today?"),
    Prompt("easier", "What feels easier than it used to, and what made it so?"),
    Prompt("use", "Where could you use something from today outside your studies?"),
    Prompt("alike", "Which two things are easiest to mix up, and what tells them apart?"),
    Prompt("sure", "How can you tell knowing an answer from merely recognising it?"),
    Prompt("why", "Why does this subject matter to you at the moment?"),
    Prompt("question", "What question do you have now that you did not have before?"),
    Prompt("one-thing", "Without looking, what is one thing from today that you want to keep?"),
    Prompt("advice", "What would you tell someone who starts this subject tomorrow?"),
    Prompt("pattern", "What do the things that you find hardest have in common?"),
)


def next_prompt(asked: Sequence[str], missed: str, chance: Random) -> Prompt:
    """A prompt that is not among the last ones `asked`, about the `missed` card where it fits."""
    rested = [prompt for prompt in POOL if prompt.key not in asked[-REST:]]
    pool = [prompt for prompt in rested if missed or MISSED not in prompt.question]
    [prompt] = chance.choices(pool, [3 if MISSED in each.question else 1 for each in pool])
    return Prompt(prompt.key, prompt.question.replace(MISSED, missed), prompt.tactic)
