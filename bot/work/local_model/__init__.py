"""A model that the bot runs itself: `process` is the bot's side, and `server` the child's."""
