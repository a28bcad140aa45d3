"""The tags of the cards that a search found, each of which narrows it with a tap."""

from collections import Counter
from dataclasses import dataclass, replace

from core.dialogs.paging import Paging, page_of, picker
from core.engine.screen import Screen, act, row
from core.engine.text import bold, clip, dim, join, lines
from core.engine.turn import Turn
from core.engine.wording import format_number, tr
from core.library.cards.searching import Query, scope_of
from core.library.cards.store import CARE, Search
from core.library.lookup import Lookup
from core.study.cards.card import SUBDECK, deck_paths
from core.study.cards.store import decks_of

_LONGEST_LABEL = 40


@dataclass(frozen=True, slots=True)
class TagList:
    """A page of tags, each with its number of cards."""

    search: Search
    label: str
    paging: Paging
    tags: tuple[tuple[str, int], ...]

    def narrowed(self, at: int) -> Search:
        return replace(self.search, selection=self.search.selection.with_tag(self.tags[at][0]))


def _tags(query: Query, turn: Turn) -> TagList:
    """Nested tags are listed a level at a time: `verbs`, and once it is chosen, `verbs::strong`."""
    search, decks = query.search, decks_of(turn)
    chosen = {path.casefold() for tag in search.selection.tags for path in deck_paths(tag)}
    counts, spelling = Counter[str](), dict[str, str]()
    for tags, cards in turn.use(CARE).tag_counts(scope_of(search, decks, turn)):
        unchosen = (
            [one for one in deck_paths(tag) if one.casefold() not in chosen] for tag in tags
        )
        offered = {paths[0].casefold(): paths[0] for paths in unchosen if paths and paths[0]}
        counts.update(dict.fromkeys(offered, cards))
        spelling.update(offered)
    shown, paging = page_of(sorted(counts, key=lambda tag: (-counts[tag], tag)), query.page)
    listed = tuple((spelling[tag], counts[tag]) for tag in shown)
    return TagList(search, clip(search.selection.label(decks), 100), paging, listed)


TAGS_JOB = "tag list"
TAGS = Lookup(TAGS_JOB, Query, TagList, _tags, "cards")


def tag_screen(state: TagList) -> Screen:
    back = row(act(tr("Back"), "back"))
    if not state.tags:
        has_some = state.search.selection.tags
        heading = (
            tr("These cards have no more tags") if has_some else tr("These cards have no tags")
        )
        return Screen(lines(bold(heading), state.label), (back,))
    body = lines(
        join(" · ", (bold(tr("Tags")), state.label)),
        tr("Tap one to see only its cards."),
        dim(tr("In a search, -tag:NAME leaves a tag out, and * stands for any letters.")),
    )
    options = (
        act(f"{_label(tag)} ({format_number(cards)})", f"tag:{at}")
        for at, (tag, cards) in enumerate(state.tags)
    )
    return picker(body, options, state.paging, back)


def _label(tag: str) -> str:
    _, is_nested, last = tag.rpartition(SUBDECK)
    return clip(f"› {last}" if is_nested else tag, _LONGEST_LABEL)
