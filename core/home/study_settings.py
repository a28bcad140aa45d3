"""The settings of scheduling."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from core.dialogs import amounts
from core.dialogs.settings import SETTINGS, LearnerSetting, Setting
from core.engine.registry import Feature
from core.engine.text import duration
from core.engine.turn import Turn
from core.engine.wording import format_number, phrase, tr
from core.study.people.learners import Settings, learner_of, save_settings

_NONE = phrase("none", context="learning steps")


def _shown(show: Callable[[Settings], str]) -> Callable[[Turn], str]:
    return lambda turn: show(learner_of(turn).settings)


def _saved(change: Callable[[Settings, str], Settings]) -> Callable[[str, Turn], None]:
    return lambda typed, turn: save_settings(turn, change(learner_of(turn).settings, typed))


def _per_day(typed: str) -> int:
    return amounts.whole_number(typed, 0, amounts.MAX_PER_DAY)


def _steps(minutes: tuple[float, ...]) -> str:
    return " ".join(duration(timedelta(minutes=step)) for step in minutes) or _NONE


_SETTINGS: tuple[LearnerSetting, ...] = (
    Setting(
        "new",
        phrase("New cards a day"),
        phrase("Each new card a day means about ten reviews a day in the long run."),
        _shown(lambda now: format_number(now.new_per_day)),
        _saved(lambda now, typed: replace(now, new_per_day=_per_day(typed))),
        ("5", "10", "20", "40"),
        typed=True,
    ),
    Setting(
        "reviews",
        phrase("Reviews a day"),
        phrase("Cards over the limit stay due, and wait for the next day."),
        _shown(lambda now: format_number(now.reviews_per_day)),
        _saved(lambda now, typed: replace(now, reviews_per_day=_per_day(typed))),
        ("50", "100", "200", "9999"),
        typed=True,
    ),
    Setting(
        "retention",
        phrase("Retention"),
        phrase(
            "How likely you should be to remember a card when it comes back. "
            "Above 90% the work grows quickly."
        ),
        _shown(lambda now: format_number(now.policy.retention, ".0%")),
        _saved(
            lambda now, typed: replace(
                now, policy=replace(now.policy, retention=amounts.retention(typed))
            )
        ),
        ("80%", "85%", "90%", "95%"),
        typed=True,
    ),
    Setting(
        "steps",
        phrase("Learning steps"),
        phrase("The waits that a new card goes through before it is put away for days."),
        _shown(lambda now: _steps(now.policy.learning_steps)),
        _saved(
            lambda now, typed: replace(
                now, policy=replace(now.policy, learning_steps=amounts.steps(typed))
            )
        ),
        ("1m 10m", "10m", _NONE),
        typed=True,
    ),
    Setting(
        "rollover",
        phrase("New day starts"),
        phrase("Reviews before this hour count for the day before. Past days stay as they were."),
        _shown(lambda now: f"{now.rollover:02}:00"),
        _saved(lambda now, typed: replace(now, rollover=amounts.whole_number(typed, 0, 23))),
        ("00:00", "02:00", "04:00", "06:00"),
        typed=True,
    ),
    Setting(
        "intervals",
        phrase("Show intervals"),
        phrase("Shows how long each choice puts a card away for."),
        _shown(lambda now: tr("On") if now.show_intervals else tr("Off")),
        _saved(lambda now, typed: replace(now, show_intervals=amounts.switch(typed))),
        (phrase("On"), phrase("Off")),
    ),
)

FEATURE: Feature = tuple(SETTINGS.add(setting) for setting in _SETTINGS)
