"""Every function, class, method and port of a release still imports and takes its old arguments."""

from pathlib import Path

import pytest

from tests.released.signatures import fault

RELEASES = sorted(Path(__file__).with_name("names").glob("*.txt"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_every_released_name_still_works(release):
    lines = release.read_text().split()
    assert len(lines) > 3000
    assert [f"{line}: {why}" for line in lines if (why := fault(line))] == []


@pytest.mark.parametrize(
    "line",
    [
        "core.engine.nowhere:act",
        "core.engine.screen:nothing",
        "core.engine.screen:Screen.nothing",
        "core.engine.screen:HOME()",
        "core.engine.screen:act(name,label,look=)",
        "core.engine.screen:act(label,name=,look=)",
        "core.engine.screen:act(label)",
        "core.engine.screen:act(label,name,*,colour=)",
        "core.engine.screen:Link(address)",
    ],
)
def test_a_name_that_would_break_a_program_is_found(line):
    assert fault(line)
