"""Three logistic regressions: is a phrase a term, does a wording define it, and does a passage?

`signs.py` says what they look at. `python -m benchmarks.fit_outline` makes `weights.json`.
"""
