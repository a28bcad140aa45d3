"""The long game: each deck as a map of regions with bosses, and three quests a day."""
