"""`python -m bot` is `lorebound`."""

from bot.cli import main

raise SystemExit(main())
