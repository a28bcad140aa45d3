"""The font of drawn text, which comes with matplotlib."""

from functools import cache
from importlib.metadata import distribution

FAMILY = "DejaVu Sans"


@cache
def font_file(bold: bool = False) -> str:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return str(distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{name}"))
