"""Every phase, job, task, preference and other document that a release could store still loads."""

import json

import pytest

from bot.app import features
from bot.settings import Settings
from core.engine.registry import Registry
from tests.released.documents import codecs
from tests.released.playing import RELEASES, recording
from tests.storage.formats.test_old_formats import is_within


def faults(recorded, registry):
    known = codecs(registry)
    for name, kept in recorded.items():
        if name not in known:
            yield f"{name} is gone"
            continue
        activity = kept["version"] and registry.activities[name.removeprefix("activity ")]
        for document in kept["documents"]:
            try:
                if activity and kept["version"] < activity.version:
                    known[name].load(activity.upgrade(kept["version"], document))
                    continue
                again = known[name].dump(known[name].load(document))
            except (KeyError, ValueError) as error:
                yield f"{name} cannot load {document}: {error!r}"
            else:
                if not is_within(json.loads(document), json.loads(again)):
                    yield f"{name} reads {document} as {again}"


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_every_stored_name_and_field_loads(release):
    recorded = recording(release / "documents.json.xz")
    assert all(kept["documents"] for kept in recorded.values())
    assert [*faults(recorded, Registry(features(Settings())))] == []
