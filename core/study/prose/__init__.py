"""What a chapter says, found without a model. `analysis.analyse` is the way in."""
