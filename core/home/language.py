"""`/language`, and the one offer of their platform's language to a learner who reads English."""

from dataclasses import replace

from core.dialogs.languages import language_choices, read_language
from core.dialogs.settings import SETTINGS_BUTTONS, setting_screen
from core.engine.activity import CommandSpec, Destination
from core.engine.delivery import Delivery
from core.engine.events import Command, Event, Press
from core.engine.gateway import Argument
from core.engine.language import ENGLISH, current_language, nearest_language, speak, speaking
from core.engine.registry import BEFORE_EVENT, Feature
from core.engine.screen import HOME, Go, Look, Screen, go, row
from core.engine.text import text
from core.engine.turn import Turn
from core.engine.wording import language_name, phrase, tr
from core.study.people.learners import Preference, learner_of, save_settings

_OFFERED = Preference("language offered", False)


def _language(typed: str, turn: Turn) -> Destination:
    if not typed:
        choices = [go(name, "language", code) for name, code in language_choices()]
        about = tr("The language that I speak to you. The translations were made by a model.")
        spoken = language_name(current_language())
        return setting_screen(f"🌐 {tr('Language')}", spoken, about, choices, HOME, typed=False)
    language = read_language(typed)
    save_settings(turn, replace(learner_of(turn).settings, language=language))
    speak(language)
    turn.note(f"✅ {tr('Language')}: {language_name(language)}")
    return Go("start")


def _suggest(typed: str, _turn: Turn) -> list[str]:
    return [name for name, _ in language_choices() if typed.casefold() in name.casefold()]


def _offer(event: Event, turn: Turn) -> None:
    """With a command, so that it never comes between a question and its answer."""
    content, place = event.content, event.place
    is_command = isinstance(content, Command) or (
        isinstance(content, Press) and content.token.startswith("/")
    )
    if not is_command or place.public or current_language() != ENGLISH:
        return
    theirs = nearest_language(event.sender.language)
    if theirs in ("", ENGLISH) or learner_of(turn).settings.language or _OFFERED.get(turn):
        return
    _OFFERED.set(turn, True)
    with speaking(theirs):
        body = text(tr("🌐 I speak your language too. You can switch at any time with /language."))
        switch = go(language_name(theirs), "language", theirs, Look.PRIMARY)
        screen = Screen(body, (row(switch, go(language_name(ENGLISH), "language", ENGLISH)),))
    turn.send(Delivery(place, screen, recipient=event.sender.account.id, once=True))


FEATURE: Feature = (
    CommandSpec(
        "language",
        _language,
        phrase("Change the language"),
        (Argument("language", phrase("Its name or code, such as es"), suggested=True),),
        suggest=_suggest,
    ),
    SETTINGS_BUTTONS.add(go(phrase("Language"), "language")),
    BEFORE_EVENT.add(_offer),
)
