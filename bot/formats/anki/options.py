"""Anki's deck options and presets, to and from ours."""

import math
from dataclasses import replace
from typing import Any

from fsrs.scheduler import LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS

from bot.formats.anki.modern import Json
from bot.formats.anki.rows import DEFAULT_DECK
from core.study.cards.card import DeckOptions
from core.study.scheduling.scheduler import Policy

# Where each option stands in a preset, and what Anki has there until someone changes it.
_PLACES: dict[str, tuple[str, str, Any]] = {
    "new_per_day": ("new", "perDay", 20),
    "reviews_per_day": ("rev", "perDay", 200),
    "learning_steps": ("new", "delays", (1, 10)),
    "relearning_steps": ("lapse", "delays", (10,)),
    "max_interval": ("rev", "maxIvl", 36_500),
}
_OVERRIDES = {"new_per_day": "newLimit", "reviews_per_day": "reviewLimit"}
_PARAMETER_KEYS = ("fsrsParams6", "fsrsParams5", "fsrsWeights")
_USUAL_RETENTION = 0.9
_LONGEST_STEP = 36_500 * 24 * 60

_BLANK_PRESET: Json = {
    "id": DEFAULT_DECK,
    "name": "Default",
    "mod": 0,
    "usn": 0,
    "maxTaken": 60,
    "autoplay": True,
    "timer": 0,
    "replayq": True,
    "dyn": False,
    "new": {"bury": True, "initialFactor": 2500, "ints": [1, 4, 0], "order": 1},
    "rev": {"bury": True, "ease4": 1.3, "ivlFct": 1, "hardFactor": 1.2},
    "lapse": {"leechAction": 1, "leechFails": 8, "minInt": 1, "mult": 0},
}


def read_options(deck: Json, preset: Json) -> DeckOptions:
    """A deck's options. Those still at Anki's defaults are left to the learner's own settings."""
    chosen: dict[str, Any] = {}
    for option, (part, key, usual) in _PLACES.items():
        value = _like(usual, preset.get(part, {}).get(key, usual))
        if value != usual:
            chosen[option] = value
    for option, key in _OVERRIDES.items():
        if deck.get(key) is not None:
            chosen[option] = _like(0, deck[key])
    retention = (deck.get("desiredRetention") or 0) / 100 or preset.get("desiredRetention") or 0
    if 0.7 <= retention <= 0.99 and round(retention, 4) != _USUAL_RETENTION:
        chosen["retention"] = round(retention, 4)
    if chosen.get("max_interval") == 0:
        del chosen["max_interval"]
    parameters: list[float] = next((preset[key] for key in _PARAMETER_KEYS if preset.get(key)), [])
    return DeckOptions(**chosen, parameters=_current(parameters), from_anki=True)


def whole_preset(preset: Json) -> Json:
    """A copy of the preset with every key that Anki requires."""
    whole = _BLANK_PRESET | preset
    for part, key, usual in _PLACES.values():
        whole[part] = _BLANK_PRESET[part] | {key: usual} | whole[part]
    return whole


def write_options(options: DeckOptions, deck: Json, preset: Json) -> tuple[Json, Json]:
    """The deck and its preset, changed only where our options now differ from them."""
    before = read_options(deck, preset)
    deck, preset = dict(deck), whole_preset(preset)
    for option, (part, key, usual) in _PLACES.items():
        value = getattr(options, option)
        if value != getattr(before, option):
            if option in _OVERRIDES:
                deck[_OVERRIDES[option]] = value
            else:
                preset[part][key] = usual if value is None else value
    if options.retention != before.retention:
        deck["desiredRetention"] = round((options.retention or _USUAL_RETENTION) * 100)
    if options.parameters != before.parameters:
        preset |= {key: [] for key in _PARAMETER_KEYS}
        preset[_PARAMETER_KEYS[0]] = options.parameters or []
    return deck, preset


def policy_of(options: DeckOptions) -> Policy:
    given = {name: getattr(options, name) for name in Policy.__slots__}
    return replace(Policy(), **{name: value for name, value in given.items() if value is not None})


def _like(usual: object, value: Any) -> int | tuple[float, ...]:
    if isinstance(usual, tuple):
        return tuple(float(step) for step in value or () if 0 < float(step) <= _LONGEST_STEP)
    return min(max(int(value), 0), 36_500)


def _current(parameters: list[float]) -> tuple[float, ...] | None:
    """Parameters of FSRS 4.5 (17) or 5 (19) as those of FSRS 6 (21) that behave the same."""
    w = [float(value) for value in parameters]
    if len(w) == 17 and w[5] >= 0:
        w[4:7] = w[4] + 2 * w[5], math.log(3 * w[5] + 1) / 3, w[6] + 0.5
        w += (0.0, 0.0)
    if len(w) == 19:
        w += (0.0, 0.5)
    if len(w) != len(LOWER_BOUNDS_PARAMETERS) or not all(map(math.isfinite, w)):
        return None
    bounds = zip(w, LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS, strict=True)
    return tuple(min(max(value, low), high) for value, low, high in bounds)
