"""The words that frame a question on an outline.

They are in the learner's language. A learner in English gets them in the chapter's, if that is
one in which outlines are found.
"""

from dataclasses import dataclass

from core.engine.language import ENGLISH, current_language, nearest_language, speaking
from core.engine.wording import tr

_OUTLINED = ("de", "es", "fr", "it", "pt")


@dataclass(frozen=True, slots=True)
class Phrasing:
    """Templates for `str.format`, which take terms unless a comment says otherwise."""

    which_term: str  # the line above a definition
    which_shown: str  # the line above an example
    differ: str
    illustrate: str
    explain: str
    relate: str
    compare: str
    survey: str  # takes the titles of two chapters
    essay: str  # takes a list
    both: str
    sample: str  # takes a point of the key to an open question
    connect: str


def phrasing_for(code: str) -> Phrasing:
    """For a chapter in this language."""
    if current_language() != ENGLISH or code not in _OUTLINED:
        return _from_catalogue()
    if not (language := nearest_language(code)):
        return _WITHOUT_CATALOGUE[code]
    with speaking(language):
        return _from_catalogue()


def is_framed_as_written(code: str) -> bool:
    """Whether a question on a chapter in this language may be wholly in that language."""
    return current_language().partition("_")[0] in (ENGLISH, code)


def _from_catalogue() -> Phrasing:
    one, two = "{0}", {"one": "{0}", "other": "{1}"}
    return Phrasing(
        tr("Which term fits this description?\n"),
        tr("What is this an example of?\n"),
        tr("What is the difference between “{one}” and “{other}”?", **two),
        tr("Explain what is meant by “{term}”, and give an example.", term=one),
        tr("Explain in your own words what is meant by “{term}”.", term=one),
        tr("Explain the terms “{one}” and “{other}”, and how they are connected.", **two),
        tr("Compare “{one}” with “{other}”. What is each, and how do they differ?", **two),
        tr(
            "Choose a main idea from “{one}” and one from “{other}”. "
            "Explain both, and compare them.",
            **two,
        ),
        tr("Explain each of these ideas, and show how they fit together: {terms}.", terms=one),
        tr("Explain (a) “{one}” and (b) “{other}”, in a sentence or two each.", **two),
        tr("For example: {point}", point=one),
        tr("What is the connection between “{one}” and “{other}”?", **two),
    )


_WITHOUT_CATALOGUE = {
    "fr": Phrasing(
        "Quel terme correspond à cette description ?\n",
        "De quoi ceci est-il un exemple ?\n",
        "Quelle est la différence entre « {} » et « {} » ?",
        "Expliquez ce que l'on entend par « {} » et donnez un exemple.",
        "Expliquez avec vos propres mots ce que l'on entend par « {} ».",
        "Expliquez les termes « {} » et « {} », et le rapport entre eux.",
        "Comparez « {} » et « {} » : définissez-les et dites ce qui les distingue.",
        "Choisissez une notion de « {} » et une de « {} ». Expliquez-les et comparez-les.",
        "Expliquez chacune de ces notions et montrez ce qui les relie : {}.",
        "Expliquez (a) « {} » et (b) « {} », en une ou deux phrases chacun.",
        "Par exemple : {}",
        "Quel est le rapport entre « {} » et « {} » ?",
    ),
    "de": Phrasing(
        "Welcher Begriff passt zu dieser Beschreibung?\n",
        "Wofür ist das ein Beispiel?\n",
        "Worin unterscheiden sich „{}“ und „{}“?",
        "Erklären Sie den Begriff „{}“ und nennen Sie ein Beispiel.",
        "Erklären Sie den Begriff „{}“ in eigenen Worten.",
        "Erklären Sie die Begriffe „{}“ und „{}“ und ihren Zusammenhang.",
        "Vergleichen Sie „{}“ mit „{}“. Was ist beides, und worin liegt der Unterschied?",
        "Wählen Sie je einen Begriff aus „{}“ und aus „{}“. Erklären und vergleichen Sie beide.",
        "Erklären Sie diese Begriffe und zeigen Sie, wie sie zusammenhängen: {}.",
        "Erklären Sie (a) „{}“ und (b) „{}“ in je ein bis zwei Sätzen.",
        "Zum Beispiel: {}",
        "Wie hängen „{}“ und „{}“ zusammen?",
    ),
    "it": Phrasing(
        "Quale termine corrisponde a questa descrizione?\n",
        "Di che cosa è un esempio?\n",
        "Qual è la differenza tra «{}» e «{}»?",
        "Spiega che cosa si intende per «{}» e fai un esempio.",
        "Spiega con parole tue che cosa si intende per «{}».",
        "Spiega i termini «{}» e «{}», e il rapporto tra loro.",
        "Confronta «{}» e «{}». Che cosa sono, e in che cosa differiscono?",
        "Scegli un concetto di «{}» e uno di «{}». Spiegali e confrontali.",
        "Spiega ciascuna di queste idee e mostra come si collegano: {}.",
        "Spiega (a) «{}» e (b) «{}», in una o due frasi ciascuno.",
        "Per esempio: {}",
        "Qual è il rapporto tra «{}» e «{}»?",
    ),
}
