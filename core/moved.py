"""Keeps the import paths of earlier releases working. Our own code uses only the present ones."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

# An old module or package, and where it is now. Both paths give the same module object.
MODULES = {
    "bot.adapters.discord.visitors": "bot.adapters.discord.recent_users",
    "bot.adapters.stopping": "bot.adapters.tasks",
    "bot.adapters.telegram.recent": "bot.adapters.recent",
    "bot.adapters.telegram.tasks": "bot.adapters.tasks",
    "bot.charts": "bot.work.charts",
    "bot.doctor": "bot.diagnostics.doctor",
    "bot.door": "bot.serving.throttling",
    "bot.exporting": "bot.work.exporting",
    "bot.fitting": "bot.work.fitting",
    "bot.heap": "bot.serving.garbage_collection",
    "bot.importing": "bot.work.importing",
    "bot.logs": "bot.diagnostics.logs",
    "bot.model": "bot.work.model",
    "bot.monitor": "bot.diagnostics.monitor",
    "bot.platforms": "bot.serving.platforms",
    "bot.sandbox": "bot.work.sandbox",
    "bot.server": "bot.serving.server",
    "bot.upkeep": "bot.serving.maintenance",
    "bot.worker": "bot.work.worker",
    "core.admin.house": "core.admin.policy",
    "core.engine.performing": "core.engine.executor",
    "core.exams.cards.keeping": "core.exams.cards.saving",
    "core.exams.choosing": "core.dialogs.readings",
    "core.exams.practice": "core.exams.planning.fallback",
    "core.exams.practice.papers": "core.retired.practice_papers",
    "core.exams.replies": "core.exams.model_replies",
    "core.exams.setting": "core.exams.model_paper",
    "core.groups.carrying": "core.groups.copying",
    "core.groups.lessons": "core.study.cards.lessons",
    "core.groups.marking": "core.groups.scoring",
    "core.groups.rounds.disguises": "core.retired.options",
    "core.groups.rounds.options": "core.study.options.cards",
    "core.groups.rounds.slips": "core.groups.rounds.private_answers",
    "core.library.cards.caring": "core.library.cards.actions",
    "core.library.cards.revising": "core.library.cards.formatting",
    "core.library.importing.arranging": "core.library.importing.preparing",
    "core.library.importing.following": "core.library.importing.anki_changes",
    "core.library.paging": "core.dialogs.paging",
    "core.library.picking": "core.dialogs.decks",
    "core.library.readings.pages": "core.dialogs.chapter_pages",
    "core.library.readings.shelving": "core.library.readings.flow",
    "core.reminders.manners": "core.reminders.timing",
    "core.reminders.reach": "core.reminders.reachability",
    "core.review.choices": "core.review.rating_buttons",
    "core.review.dealing": "core.review.presenting",
    "core.review.mustering": "core.review.battle_setup",
    "core.review.views.aftermath": "core.review.views.last_answer",
    "core.review.views.marks": "core.review.views.health",
    "core.study.allowance": "core.study.model.token_caps",
    "core.study.amounts": "core.dialogs.amounts",
    "core.study.answering": "core.study.scheduling.recording",
    "core.study.answers": "core.study.scheduling.ratings",
    "core.study.clock_times": "core.study.time.clock_times",
    "core.study.cloze": "core.study.cards.cloze",
    "core.study.collection": "core.study.cards.store",
    "core.study.comeback": "core.study.scheduling.catch_up",
    "core.study.days": "core.study.time.study_days",
    "core.study.drafts": "core.study.cards.drafts",
    "core.study.gist": "core.study.cards.expected_answer",
    "core.study.grading.slips": "core.study.grading.typos",
    "core.study.groups": "core.study.people.groups",
    "core.study.handwritten": "core.study.cards.syntax",
    "core.study.journal_prompts": "core.study.reflection.prompts",
    "core.study.layout": "core.study.cards.file_layout",
    "core.study.learners": "core.study.people.learners",
    "core.study.ledger": "core.study.game.ledger",
    "core.study.looks": "core.study.scheduling.health_labels",
    "core.study.marks": "core.study.scheduling.health",
    "core.study.memory": "core.study.scheduling.memory",
    "core.study.places": "core.study.time.zone_aliases",
    "core.study.prose.options": "core.study.options.terms",
    "core.study.prose.company": "core.study.prose.term_context",
    "core.study.queue": "core.study.scheduling.queue",
    "core.study.schedule": "core.study.scheduling.fsrs_state",
    "core.study.selection": "core.study.cards.selection",
    "core.study.shelf": "core.study.readings.store",
    "core.study.streak": "core.study.game.streak",
    "core.study.xp": "core.study.game.xp",
    "core.study.zones": "core.study.time.zones",
    "storage.admin": "storage.features.admin",
    "storage.admin.holdings": "storage.features.admin.disk_use",
    "storage.batches": "storage.db.batches",
    "storage.cards": "storage.study.cards",
    "storage.columns": "storage.db.columns",
    "storage.conversations": "storage.engine.conversations",
    "storage.database": "storage.db.database",
    "storage.decks": "storage.study.decks",
    "storage.exams": "storage.features.exams",
    "storage.exclusive": "storage.db.exclusive",
    "storage.feed": "storage.features.feed",
    "storage.groups": "storage.features.groups",
    "storage.groups.carrying": "storage.features.groups.copying",
    "storage.groups.efforts": "storage.features.groups.weekly_totals",
    "storage.importing": "storage.features.importing",
    "storage.importing.holdings": "storage.features.importing.existing",
    "storage.learners": "storage.study.learners",
    "storage.library": "storage.features.library",
    "storage.linking": "storage.features.linking",
    "storage.media": "storage.engine.media",
    "storage.parameters": "storage.features.optimising",
    "storage.prepared": "storage.db.prepared",
    "storage.presence": "storage.db.presence",
    "storage.progress": "storage.features.progress",
    "storage.queue": "storage.study.queue",
    "storage.reflections": "storage.study.reflections",
    "storage.reminders": "storage.features.reminders",
    "storage.review": "storage.features.review",
    "storage.rows": "storage.study.rows",
    "storage.selection": "storage.study.selection",
    "storage.shelf": "storage.study.readings",
    "storage.snapshot": "storage.db.snapshot",
    "storage.sql": "storage.db.sql",
    "storage.usage": "storage.study.usage",
    "storage.work": "storage.engine.work",
    "storage.writer": "storage.db.writer",
}

# A module that some of its names have left, and the modules in which to look for those.
NAMES = {
    "core.exams.model_replies": ("core.retired.paper_shapes",),
    "core.library.importing.previews": ("core.retired.reading_reports",),
    "bot.adapters.telegram.entities": ("bot.retired.renamed",),
    "bot.adapters.telegram.webhook": ("bot.adapters.telegram.listener",),
    "bot.serving.throttling": ("bot.retired.renamed",),
    "storage.features.admin.disk_use": ("storage.retired.renamed",),
    "core.admin.policy": ("core.retired.renamed",),
    "core.library.cards.states": ("core.retired.renamed",),
    "core.reminders.timing": ("core.retired.renamed",),
    "bot.formats.readings.pdf.book": ("bot.formats.readings.pdf.signature",),
    "bot.formats.readings.limits": ("core.study.readings.reading",),
    "core.feed.outlining.links": ("core.study.options.answers", "core.retired.options"),
    "core.engine.work": ("core.engine.queue",),
    "core.exams.building.states": ("core.exams.hosting.deadlines",),
    "core.exams.group": ("core.exams.hosting.notice", "core.exams.hosting.results"),
    "core.exams.wording": ("core.retired.exam_paging", "core.retired.exam_times"),
    "core.groups.decks": ("core.study.cards.store",),
    "core.groups.menu.settings": ("core.retired.settings",),
    "core.library.decks.options": ("core.retired.settings",),
    "core.progress.views": ("core.dialogs.waiting",),
    "core.groups.menu.pages": ("core.study.people.groups", "core.retired.renamed"),
    "core.study.cards": ("core.study.cards.card",),
    "core.study.hooks": ("core.dialogs.settings",),
    "core.review.styles": ("core.retired.combos",),
    "core.study.model": ("core.study.model.port",),
    "core.study.readings": ("core.study.readings.reading",),
    "core.study.reflection": ("core.study.reflection.journal",),
    "core.study.scheduling": ("core.study.scheduling.scheduler",),
}


class _Alias(Loader):
    def __init__(self, target: str) -> None:
        self._target = target

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self._target)


class _Forwarding(Loader):
    """Loads a module as usual, and has it look elsewhere for the names that it lacks."""

    def __init__(self, loader: Loader, homes: Sequence[str]) -> None:
        self._loader, self._homes = loader, homes

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        def forward(name: str) -> Any:
            if name == "__all__":  # for `import *`
                holders = (module, *map(import_module, self._homes))
                return [key for holder in holders for key in vars(holder) if key[0] != "_"]
            if not name.startswith("_") and not _is_submodule(name, module):
                for home in map(import_module, self._homes):
                    if hasattr(home, name):
                        return getattr(home, name)
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

        self._loader.exec_module(module)
        vars(module)["__getattr__"] = forward


def _is_submodule(name: str, package: ModuleType) -> bool:
    """`from package import name` asks for the attribute before it imports the submodule."""
    return bool(PathFinder.find_spec(name, vars(package).get("__path__", ())))


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, name = fullname.rpartition(".")
        if fullname in MODULES:
            return ModuleSpec(fullname, _Alias(MODULES[fullname]))
        if package in MODULES and PathFinder.find_spec(name, path):
            return ModuleSpec(fullname, _Alias(f"{MODULES[package]}.{name}"))
        spec = PathFinder.find_spec(fullname, path) if fullname in NAMES else None
        if spec and spec.loader:
            spec.loader = _Forwarding(spec.loader, NAMES[fullname])
        return spec


sys.meta_path.insert(0, _Finder())
