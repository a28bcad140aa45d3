"""Chooses what a paper asks, from the outlines of its chapters. `plan.plan_paper` is the way in."""
