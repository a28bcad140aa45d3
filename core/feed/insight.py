"""What is known about one learner and exercises: for placement, `/stats` and `/settings`."""

from dataclasses import dataclass

from core.dialogs.settings import Setting
from core.engine.text import Text, bold, count, dim, lines, text
from core.engine.turn import Turn
from core.feed.concepts import Cognitive
from core.feed.exercises.exercise import Kind
from core.feed.placement import Profile
from core.feed.store import RUNS
from core.feed.usefulness import Evidence, Usefulness
from core.study.people.learners import Preference

PAST_EXERCISES = 8
ENOUGH_REVIEWS = 10

_ANY = "Any"
_MATERIAL = {
    Cognitive.FACTUAL: "facts",
    Cognitive.CONCEPTUAL: "ideas",
    Cognitive.PROCEDURAL: "how to do things",
    Cognitive.CONDITIONAL: "when to use what",
}


@dataclass(frozen=True, slots=True)
class _Taste:
    favourite: Kind | None = None


_TASTE = Preference("feed", _Taste())


def profile_of(turn: Turn) -> Profile:
    store, learner_id = turn.use(RUNS), turn.learner_id
    past = tuple(store.past(learner_id, PAST_EXERCISES))
    return Profile(store.evidence(learner_id), past, _TASTE.get(turn).favourite)


def what_works(turn: Turn) -> Text:
    """A section of `/stats`, which is empty until some type has enough later reviews."""
    evidence = turn.use(RUNS).evidence(turn.learner_id)
    known = _known(evidence, None)
    if not known or not evidence.quizzed:
        return ()
    figures = (
        text(
            f"{kind.label}: {round(100 * one.lift):+} points of recall, ",
            f"{one.engagement:.0%} engaged ",
            dim(f"({count(one.reviews, 'review')})"),
        )
        for kind, one in known.items()
    )
    best = _clear_best(known)
    verdict = f"{best.label} seems to suit you best." if best else "No type stands out yet."
    special = (
        f"For {material}, it seems to be {kind.label.lower()}."
        for cognitive, material in _MATERIAL.items()
        if (kind := _clear_best(_known(evidence, cognitive))) and kind is not best
    )
    against = dim("Recall is on a later day, against concepts that were only quizzed.")
    return lines(bold("🧩 What works for you"), verdict, *special, *figures, against)


def _known(evidence: Evidence, cognitive: Cognitive | None) -> dict[Kind, Usefulness]:
    """The usefulness of each exercise type that has enough data, the highest first."""
    scores = ((kind, evidence.usefulness(kind, cognitive)) for kind in Kind)
    ranked = sorted(scores, key=lambda pair: -pair[1].score)
    return {kind: one for kind, one in ranked if one.reviews >= ENOUGH_REVIEWS}


def _clear_best(known: dict[Kind, Usefulness]) -> Kind | None:
    ranked = list(known)
    clear = len(ranked) > 1 and known[ranked[0]].lead_over(known[ranked[1]]) > 0
    return ranked[0] if clear else None


def _favourite(turn: Turn) -> str:
    kind = _TASTE.get(turn).favourite
    return kind.label if kind else _ANY


def _set_favourite(label: str, turn: Turn) -> None:
    _TASTE.set(turn, _Taste(next((kind for kind in Kind if kind.label == label), None)))


FAVOURITE = Setting(
    "exercise",
    "Favourite exercise",
    "The feed offers this type a little more often, unless another clearly works better for you.",
    _favourite,
    _set_favourite,
    (_ANY, *(kind.label for kind in Kind)),
)
