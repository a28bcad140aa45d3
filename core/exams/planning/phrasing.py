"""The words that frame a question, in the language of its chapter. The default is English."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Phrasing:
    """Each `{}` takes a term, unless a comment says otherwise."""

    which_term: str = "Which term fits this description?\n{}"  # a definition
    differ: str = "What is the difference between “{}” and “{}”?"
    explain: str = "Explain in your own words what is meant by “{}”."
    relate: str = "Explain what is meant by “{}”, and how it is connected with “{}”."


_PHRASINGS = {"en": Phrasing()}


def phrasing_for(code: str) -> Phrasing:
    return _PHRASINGS.get(code, _PHRASINGS["en"])
