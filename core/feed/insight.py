"""What is known about one learner and exercises: for placement, `/stats` and `/settings`."""

from dataclasses import dataclass

from core.dialogs.settings import Setting
from core.engine.text import Text, bold, dim, lines, rich
from core.engine.turn import Turn
from core.engine.wording import english, phrase, tr, tr_n
from core.feed.concepts import Cognitive
from core.feed.exercises.exercise import Kind
from core.feed.placement import Profile
from core.feed.store import RUNS
from core.feed.usefulness import Evidence, Usefulness
from core.study.people.learners import Preference

PAST_EXERCISES = 8
ENOUGH_REVIEWS = 10

_ANY = phrase("Any", context="exercise")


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
    figures = (_figures(kind, one) for kind, one in known.items())
    best = _clear_best(known)
    verdict = (
        tr("{type} seems to suit you best.", type=best.label)
        if best
        else tr("No type stands out yet.")
    )
    special = (
        _best_for(cognitive, kind)
        for cognitive in Cognitive
        if (kind := _clear_best(_known(evidence, cognitive))) and kind is not best
    )
    against = dim(tr("Recall is on a later day, against concepts that were only quizzed."))
    return lines(bold(tr("🧩 What works for you")), verdict, *special, *figures, against)


def _figures(kind: Kind, one: Usefulness) -> Text:
    return rich(
        "{type}: {lift:+} points of recall, {share:.0%} engaged {reviews}",
        type=kind.label,
        lift=round(100 * one.lift),
        share=one.engagement,
        reviews=dim("(", tr_n("{n} review", "{n} reviews", one.reviews), ")"),
    )


def _best_for(cognitive: Cognitive, kind: Kind) -> str:
    name = {
        Kind.MATCHING: tr("matching", context="exercise"),
        Kind.SEQUENCING: tr("sequencing", context="exercise"),
        Kind.FILLING: tr("fill in the blank", context="exercise"),
    }[kind]
    return {
        Cognitive.FACTUAL: tr("For facts, it seems to be {type}.", type=name),
        Cognitive.CONCEPTUAL: tr("For ideas, it seems to be {type}.", type=name),
        Cognitive.PROCEDURAL: tr("For how to do things, it seems to be {type}.", type=name),
        Cognitive.CONDITIONAL: tr("For when to use what, it seems to be {type}.", type=name),
    }[cognitive]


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


def _set_favourite(value: str, turn: Turn) -> None:
    _TASTE.set(turn, _Taste(next((kind for kind in Kind if english(kind.label) == value), None)))


FAVOURITE = Setting(
    "exercise",
    phrase("Favourite exercise"),
    phrase(
        "The feed offers this type a little more often, unless another clearly works better "
        "for you."
    ),
    _favourite,
    _set_favourite,
    (_ANY, *(kind.label for kind in Kind)),
)
