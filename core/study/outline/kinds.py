"""What sort of thing a concept is, from its term and the noun that its definition begins with."""

import regex

from core.study.outline.grammar import Grammar
from core.study.outline.tagging import tagged, tags_of
from core.study.outline.types import Kind

_SORT_OF = regex.compile(
    r"(?i)^(?:one of |(?:an? |the |any )?(?:[\w-]+ )?(?:type|kind|form|sort|class|variety)s? of )+"
)
_NOUNS = {
    Kind.THEORY: "theory|law|principle|hypothesis|view|belief|idea|doctrine|philosophy|approach"
    "|position|argument|theorem|rule|model|claim|teoría|ley|principio|théorie|loi|theorie|satz",
    Kind.PROCESS: "process|act|action|movement|method|technique|procedure|practice|stage|phase"
    "|strategy|algorithm|reaction|change|transfer|loss|proceso|método|cambio|processus|prozess",
    Kind.PROPERTY: "ability|capacity|tendency|property|quality|measure|amount|degree|ratio|number"
    "|state|condition|rate|propiedad|medida|cantidad|relación|capacidad|eigenschaft",
}
_ENDINGS = {
    Kind.THEORY: r"(?<!organ|mechan)ism[eo]?$",
    Kind.PROCESS: r"(?:[^c]tion|sion|ción|sis|\w{3}ing)$",
    Kind.PROPERTY: r"(?:ity|ness|[ae]nc[ey]|idad|ité|keit)$",
}
_PERSON = regex.compile(r"(?:er|or|ist|ian|man|ent|king|queen|general|chief|monk)$")


def parent_of(definition: str, grammar: Grammar) -> str:
    """The head noun of a definition: "organelle" in "a small organelle that digests"."""
    if not grammar.is_english:
        bare = grammar.without_article(definition)
        return bare.partition(" ")[0].strip(",") if bare != definition else ""
    phrase = f"is {_SORT_OF.sub('', definition)}"
    tokens = tagged(phrase)
    nouns = regex.match(r".D?#?(?:R?[JEG][,C]{0,2})*[JNSP]*[NS]", tokens.tags)
    return phrase[slice(*tokens.spans[nouns.end() - 1])] if nouns else ""


def kind_of(term: str, parent: str, grammar: Grammar) -> Kind:
    words = term.partition(" of ")[0].split()
    head = words[-1 if grammar.is_english else 0].lower()
    is_name = grammar.language.code != "de" and all(word.istitle() for word in words)
    for noun in (head, parent):
        for kind, nouns in _NOUNS.items():
            if regex.fullmatch(f"(?:{nouns})(?:e?s)?", noun) and (
                kind is Kind.THEORY or not is_name
            ):
                return kind
    if is_name and not head.endswith("ism"):
        return (
            Kind.PERSON
            if _PERSON.search(parent) and len(words) < 4 and head[-1] != "s"
            else Kind.NAME
        )
    if grammar.is_english and tags_of(f"is {term}")[1:] in ("J", "E"):
        return Kind.PROPERTY
    return next((kind for kind, end in _ENDINGS.items() if regex.search(end, head)), Kind.THING)
