"""Words of a card that its author wants spoken, as with Anki's `{{tts}}`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Utterance:
    """Words to speak. `language` is as in "es" or "es_MX", and is empty if it is not known."""

    words: str
    language: str = ""
    # On a listening card, the side's last line stands in for them, only for want of a voice.
    unseen: bool = False


def after_edit(speech: Sequence[Utterance], before: str, after: str) -> tuple[Utterance, ...]:
    """What a side says once its text has changed. Words that were taken out are not spoken."""
    return tuple(_kept(speech, " ".join(before.split()), " ".join(after.split())))


def _kept(speech: Sequence[Utterance], before: str, after: str) -> Iterator[Utterance]:
    for each in speech:
        if each.words == before and after:
            yield replace(each, words=after)
        elif each.words in after or each.words not in before:
            yield each
