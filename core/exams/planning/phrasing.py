"""The words that frame a question, in the language of its chapter. The default is English."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Phrasing:
    """Each `{}` takes a term, unless a comment says otherwise."""

    which_term: str = "Which term fits this description?\n{}"  # a definition
    which_shown: str = "What is this an example of?\n{}"  # an example
    differ: str = "What is the difference between “{}” and “{}”?"
    illustrate: str = "Explain what is meant by “{}”, and give an example."
    explain: str = "Explain in your own words what is meant by “{}”."
    relate: str = "Explain the terms “{}” and “{}”, and how they are connected."
    compare: str = "Compare “{}” with “{}”. What is each, and how do they differ?"
    survey: str = "Choose a main idea from “{}” and one from “{}”. Explain both, and compare them."
    essay: str = "Explain each of these ideas, and show how they fit together: {}."  # a list
    both: str = "Explain (a) “{}” and (b) “{}”, in a sentence or two each."
    sample: str = "For example: {}"  # a point of the key to an open question
    connect: str = "What is the connection between “{}” and “{}”?"


_PHRASINGS = {
    "en": Phrasing(),
    "es": Phrasing(
        "¿Qué término corresponde a esta descripción?\n{}",
        "¿De qué es un ejemplo lo siguiente?\n{}",
        "¿Qué diferencia hay entre «{}» y «{}»?",
        "Explique qué se entiende por «{}» y dé un ejemplo.",
        "Explique con sus palabras qué se entiende por «{}».",
        "Explique los términos «{}» y «{}», y qué relación hay entre ellos.",
        "Compare «{}» con «{}». ¿Qué es cada cosa y en qué se diferencian?",
        "Elija una idea principal de «{}» y otra de «{}». Explíquelas y compárelas.",
        "Explique cada una de estas ideas y muestre cómo se relacionan: {}.",
        "Explique (a) «{}» y (b) «{}», en una o dos frases cada uno.",
        "Por ejemplo: {}",
        "¿Qué relación hay entre «{}» y «{}»?",
    ),
    "fr": Phrasing(
        "Quel terme correspond à cette description ?\n{}",
        "De quoi ceci est-il un exemple ?\n{}",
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
        "Welcher Begriff passt zu dieser Beschreibung?\n{}",
        "Wofür ist das ein Beispiel?\n{}",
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
    "pt": Phrasing(
        "Que termo corresponde a esta descrição?\n{}",
        "Isto é um exemplo de quê?\n{}",
        "Qual é a diferença entre “{}” e “{}”?",
        "Explique o que se entende por “{}” e dê um exemplo.",
        "Explique com as suas palavras o que se entende por “{}”.",
        "Explique os termos “{}” e “{}”, e a relação entre eles.",
        "Compare “{}” com “{}”. O que é cada um, e em que diferem?",
        "Escolha uma ideia principal de “{}” e outra de “{}”. Explique-as e compare-as.",
        "Explique cada uma destas ideias e mostre como se relacionam: {}.",
        "Explique (a) “{}” e (b) “{}”, em uma ou duas frases cada.",
        "Por exemplo: {}",
        "Qual é a relação entre “{}” e “{}”?",
    ),
    "it": Phrasing(
        "Quale termine corrisponde a questa descrizione?\n{}",
        "Di che cosa è un esempio?\n{}",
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


def phrasing_for(code: str) -> Phrasing:
    return _PHRASINGS.get(code, _PHRASINGS["en"])
