"""Text to speech in a template: `{{tts es_ES:Field}}` and `[anki:tts lang=es_ES]…[/anki:tts]`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.formats.anki.colours import DOTS
from bot.formats.anki.filters import kanji
from bot.formats.anki.template import TTS, Piece, Slot
from bot.formats.markup.html import html_to_side
from core.engine.text import lines
from core.study.cards.card import Content
from core.study.cards.utterances import Utterance

_SPOKEN = re.compile(r"\[anki:tts\b([^\[\]]*)\]?(.*?)(?:\[/anki:tts\]|$)", re.DOTALL)
_LANGUAGE = re.compile(r"lang=[\"']?([A-Za-z]{2,3}(?:[-_][A-Za-z]{2})?)\b")
_UNSAID = dict.fromkeys(map(ord, DOTS))


def without(markup: str) -> str:
    return _SPOKEN.sub("", markup)


def utterances(pieces: Sequence[Piece], fill: Callable[[Slot], str]) -> tuple[Utterance, ...]:
    """What a side says. A cloze's gap is a pause."""
    markup = "".join(p if isinstance(p, str) else _tagged(p, fill(p)) for p in pieces)
    found = []
    for options, spoken in _SPOKEN.findall(markup):
        words = html_to_side(kanji(spoken.replace("[...]", "…"))).plain.translate(_UNSAID)
        if any(map(str.isalnum, words)):
            language = named[1].replace("-", "_") if (named := _LANGUAGE.search(options)) else ""
            found.append(Utterance(" ".join(words.split()), language))
    return tuple(dict.fromkeys(found))


def added(
    content: Content, said: Sequence[Utterance], told: Sequence[Utterance], *, listening: bool
) -> Content:
    """The card with its speech. A listening card's front also gets a line to fall back on."""
    words = lines(content.front.text, _in_writing(content, said) if listening else None)
    asked = tuple(replace(each, unseen=listening) for each in said)
    front = replace(content.front, text=words, speech=asked)
    return replace(content, front=front, back=replace(content.back, speech=tuple(told)))


def _in_writing(content: Content, said: Sequence[Utterance]) -> str:
    """The spoken words or, if they are the answer, another line of the back, as their meaning."""
    words, answer = " ".join(each.words for each in said), content.answer.casefold()
    if not answer or answer not in words.casefold():
        return words
    others = (line for line in content.back.plain.split("\n") if answer not in line.casefold())
    return next(filter(str.strip, others), words)


def _tagged(slot: Slot, value: str) -> str:
    options = next((name for name in slot.filters if name.startswith(TTS)), "")
    language = options.removeprefix(TTS).strip()
    return f"[anki:tts lang={language}]{value}[/anki:tts]" if options else value
