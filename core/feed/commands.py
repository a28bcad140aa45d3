"""`/feed`, and the feed's places in other features."""

from core.dialogs.settings import SETTINGS
from core.engine.activity import CommandSpec, Destination, Resume
from core.engine.gateway import Argument
from core.engine.registry import Feature
from core.engine.screen import Button, Screen, go
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import phrase
from core.feed import jobs, revising
from core.feed.exercises import marking
from core.feed.flow import FEED, opening
from core.feed.insight import FAVOURITE, what_works
from core.feed.regrouping import follow_chapters
from core.feed.sources.choosing import OfReading, Source, find_source, sources_of, suggest_sources
from core.feed.states import Choosing, Closed, Preparing, State, Summary
from core.feed.views import PICK
from core.study import hooks
from core.study.outline.store import AFTER_CORRECTION, OWN_CONCEPTS


def _feed(args: str, turn: Turn) -> Destination:
    if args and args != PICK:
        return _open(find_source(args, turn), turn)
    sources = sources_of(turn)
    obvious = [source for source in sources if isinstance(source, OfReading)] or sources
    if len(obvious) == 1 and not args:
        return _open(obvious[0], turn)
    return FEED.begin(Choosing(tuple(map(_button, sources))))


def _open(source: Source, turn: Turn) -> Destination:
    """Resume an unfinished run on the source, or start one.

    Choosing another chapter starts anew.
    """
    live = turn.activities.find(FEED, source.key, turn.learner_id)
    if live and live.saved.title and _continues(live.state, source):
        return Resume(live.id)
    opened = opening(source, turn)
    return opened if isinstance(opened, Screen) else FEED.begin(opened, source.key)


def _continues(state: State, source: Source) -> bool:
    if isinstance(state, Choosing | Summary | Closed):
        return False
    began = state.args if isinstance(state, Preparing) else state.run.args
    return source.args in (source.key, began)


def _button(source: Source) -> Button:
    icon = "📖" if isinstance(source, OfReading) else "🗂"
    return go(f"{icon} {clip(source.title, 40)}", "feed", source.key)


def feature(offload: jobs.Offload) -> Feature:
    outliner = jobs.Outliner(offload)
    reading = Argument(
        "reading", phrase("A reading, perhaps with a chapter's number, or a deck"), suggested=True
    )
    summary = phrase("Learn a reading in five-minute runs")
    return (
        FEED,
        CommandSpec("feed", _feed, summary, (reading,), suggest=suggest_sources),
        jobs.OUTLINE_BY_RULES.run_by(outliner.by_rules),
        jobs.OUTLINE_BY_MODEL.run_by(outliner.by_model),
        jobs.PLACE_BY_RULES.run_by(jobs.placing_by_rules),
        jobs.PLACE_BY_MODEL.run_by(jobs.placing_by_model),
        marking.MARK.run_by(marking.mark),
        hooks.HOME_BUTTONS.add(go(phrase("Feed"), "feed")),
        hooks.READING_BUTTONS.add(
            lambda reading_id: go(phrase("Feed"), "feed", f"reading:{reading_id}")
        ),
        hooks.CHAPTER_BUTTONS.add(
            lambda chapter_id: go(phrase("Feed"), "feed", f"chapter:{chapter_id}")
        ),
        hooks.STATS_SECTIONS.add(what_works),
        revising.REVISE_CARDS,
        AFTER_CORRECTION.add(revising.after_correction),
        OWN_CONCEPTS.add(revising.own_concepts),
        hooks.AFTER_NEW_CHAPTERS.add(follow_chapters),
        SETTINGS.add(FAVOURITE),
    )
