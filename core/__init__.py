"""Rules and conversations, free of any platform, database or model SDK."""
