"""The home screen, and the commands that belong to no one feature."""
