"""The parts of classes. The gradebook's job is wired with its painter and its file format."""

from core.classes import own_work, reminding
from core.classes.assigning import flow as assigning
from core.classes.gradebook import flow as gradebook
from core.engine.activity import CommandSpec
from core.engine.gateway import Argument, Scope
from core.engine.registry import Feature
from core.engine.screen import go
from core.engine.wording import phrase
from core.study.hooks import NEXT_STEPS
from core.study.people.groups import AFTER_NEW_KIND, AFTER_ZONE_CHANGE, CLASS_BUTTONS
from core.study.scheduling.queue import EXTRA_CARDS

FEATURE: Feature = (
    CommandSpec(
        "assign",
        assigning.command,
        phrase("Set a class cards, chapters or an exam"),
        (Argument("work", phrase("Such as: 1-20 by friday, or chapter 3 by 12 March")),),
        Scope.ANYWHERE,
    ),
    CommandSpec(
        "gradebook",
        gradebook.command,
        phrase("How your class is doing, in private"),
        scope=Scope.ANYWHERE,
    ),
    CommandSpec("assignments", own_work.listing, phrase("The work that your classes have set you")),
    assigning.ASSIGNING,
    gradebook.GRADEBOOK,
    reminding.ROLL_CALL,
    reminding.REMIND,
    AFTER_NEW_KIND.add(reminding.arm),
    AFTER_ZONE_CHANGE.add(reminding.arm),
    EXTRA_CARDS.add(own_work.todays_cards),
    NEXT_STEPS.add(own_work.next_step),
    CLASS_BUTTONS.add(go(phrase("Assign"), "assign")),
    CLASS_BUTTONS.add(go(phrase("Gradebook"), "gradebook")),
)
