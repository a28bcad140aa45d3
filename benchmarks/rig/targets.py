"""Whether a benchmark met its targets, as a word beside each figure and as its exit status."""

MISSED = 3  # a crash exits with 1, and a bad argument with 2


class Targets:
    """Gives verdicts, and remembers whether any was a miss."""

    def __init__(self) -> None:
        self.status = 0

    def verdict(self, met: bool) -> str:
        if not met:
            self.status = MISSED
        return "met" if met else "MISSED"

    def ratio(self, measured: float, at_most: float) -> str:
        return f"{measured:.2f}× (target ≤ {at_most:g}×: {self.verdict(measured <= at_most)})"
