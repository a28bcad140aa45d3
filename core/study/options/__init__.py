"""Wrong options for a multiple-choice question. `docs/reference/options.md` gives the rules."""
