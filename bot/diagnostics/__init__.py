"""What tells an operator how the bot is doing: logs, `doctor`, health and metrics."""
