"""Random walks across every screen. WALKS=100 takes more of them."""

import os

import pytest

from tests.walker import Walker


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "3"))))
async def test_nothing_crashes_every_screen_fits_and_no_review_is_doubled(world, seed):
    walker = Walker(world, seed)
    await walker.walk(350)
    assert len(walker.pressed) > 20
