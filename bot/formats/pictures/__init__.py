"""Pictures that are drawn when they are shown, from a small recipe and the files it names."""
