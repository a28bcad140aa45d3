"""`/cards`: finding cards and changing them, singly or in bulk."""
