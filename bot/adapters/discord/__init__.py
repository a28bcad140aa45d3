"""Discord, through discord.py: interactions and DMs in, embeds and buttons out."""
