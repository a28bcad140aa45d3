"""Telegram: updates become events, and screens become messages."""

import sys

# python-telegram-bot imports httpx, which tries to import its own command line: 4 MB of rich, click
# and pygments. None makes that import fail, as it does wherever those are not installed.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
