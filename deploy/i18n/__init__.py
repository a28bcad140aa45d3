"""Updates, checks and compiles the message catalogues. None of it is in the wheel."""
