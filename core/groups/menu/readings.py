"""The group's readings, and the way to add one."""

from core.engine.screen import Look, go, row
from core.engine.text import bold, clip, dim, lines
from core.engine.wording import tr, tr_n
from core.groups.menu.pages import BACK, Page, Route, Visit
from core.study.cards.card import Owner
from core.study.readings.store import SHELF

MOST_NAMED = 10


def _listing(visit: Visit, _value: str) -> Page:
    readings = visit.turn.use(SHELF).owned_by([Owner(group_id=visit.group.id)])[::-1]
    named = [f"• {clip(reading.title, 60)}" for reading in readings[:MOST_NAMED]]
    rest = len(readings) - MOST_NAMED
    more = tr_n("and {n} more", "and {n} more", rest) if rest > 0 else None
    upload = go(tr("Upload a book"), "import", "group", Look.PRIMARY)
    return visit.page(
        lines(
            bold(tr("📖 The group's readings")),
            *named or [tr("None yet.", context="readings")],
            more,
        ),
        dim(
            tr(
                "Members read them in their own library. A host can also open a book of their own "
                "there, and tap {manage}, then {give}.",
                manage=tr("Manage"),
                give=tr("Give to a group"),
            )
        ),
        controls=(row(upload, go(tr("My library"), "library")), row(BACK)),
    )


ROUTES = {"readings": Route(_listing)}
