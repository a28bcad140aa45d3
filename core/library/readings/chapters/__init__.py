"""Under "Manage": choosing what counts as a chapter, and splitting, joining and renaming them."""
