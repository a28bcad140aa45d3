"""Random walks across every screen. WALKS=100 takes more, and WALK_STEPS=1000 longer undo walks."""

import os

import pytest

from tests.unsandboxed import imports_on_a_thread  # noqa: F401
from tests.walker import Undoer, Walker


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "3"))))
async def test_nothing_crashes_every_screen_fits_and_no_review_is_doubled(world, seed):
    walker = Walker(world, seed)
    await walker.walk(350)
    assert len(walker.pressed) > 20


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "1"))))
async def test_old_buttons_change_nothing_of_anybody_elses_and_lose_nothing(world, seed):
    walker = Undoer(world, seed)
    await walker.walk(int(os.environ.get("WALK_STEPS", "150")))
    assert len(walker.invariants.made_in) > 5
