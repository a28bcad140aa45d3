"""The words on either side of a term, cleared of what stands between it and its definition."""

from dataclasses import dataclass

import regex

from core.study.outline.grammar import Grammar
from core.study.outline.statements import Mention
from core.study.outline.tagging import tagged
from core.study.prose.sentences import length_of

_LEAD = r"\b(?:<article>|each |its |their |his |her )?(?:<the_term> <article>?)?(?<=\W)"
_ASIDE = (
    r", (?:however|then|therefore|though|too|in turn|(?:on the other|in|by|for|as) [^,]{3,28}),"
    r"(?= )"
)
_NAME = r"<article>?[“\"]?(?P<name>[^,;:()“”\"—.]{1,45}?)"
_OTHER_NAME = rf", <alias> {_NAME}(?: \(\w+\))?[”\"]?(?:,[”\"]?(?= )|(?=\.$| <copula> ))"
_ABBREVIATION = regex.compile(r"\p{Lu}[\p{L}\d-]*\p{Lu}\w*|\p{Ll}\p{Lu}+")
# "The intersection A ∩ B is": symbols and single letters between a term and its verb.
_NOTATION = regex.compile(
    r"(?: (?:\p{L}{1,3}\([^()]{1,12}\)|(?![ay] \p{L}{2})\p{L}[\d⁰-₉]?|[\p{Sm}^&])(?= )){1,5}"
    r"(?<!\p{Sm})(?= (?:is|are|\p{L}{3,}s|ist|es) )"
)
_NO_GLOSS = regex.compile(r"[=\d]|^(?:e\.g|for |such as|from )")


@dataclass(frozen=True, slots=True)
class Setting:
    """What comes before a term's article, and after its other names and any aside."""

    before: str
    after: str
    aliases: tuple[str, ...] = ()
    gloss: str = ""  # what brackets after the term say, if that is no name


def setting_of(mention: Mention, grammar: Grammar) -> Setting:
    before = mention.before.rstrip('“"‘«„')
    after = regex.sub(r"^([,.]?)[”\"’»“]", r"\1", mention.after)
    if lead := grammar.ending(_LEAD, before):
        before = before[: lead.start()]
    aliases, gloss = [], ""
    while True:
        if brackets := regex.match(r" ?\(([^()]*)\)", after):
            after, inside = after[brackets.end() :], brackets[1]
            if named := grammar.match(rf"<alias> {_NAME}[”\"]?$", inside):
                aliases.append(named["name"])
            elif _ABBREVIATION.fullmatch(inside):
                aliases.append(inside)
            elif not _NO_GLOSS.search(inside) and not before.endswith(" no "):
                gloss = inside
        elif (named := grammar.match(_OTHER_NAME, after)) and length_of(named["name"]) <= 3:
            aliases.append(named["name"])
            after = after[named.end() :]
            if grammar.match(" (?:<article>|<relative> )", after):
                after = f",{after}"
        elif aside := grammar.match(_ASIDE, after) or _NOTATION.match(after):
            after = after[aside.end() :]
        else:
            return Setting(before, after, tuple(aliases), gloss)


def widened(mention: Mention, grammar: Grammar) -> Mention:
    """The whole noun phrase, of which the authors may mark a part: "a *pluripotent* stem cell"."""
    if not grammar.is_english:
        return mention
    tokens = tagged(mention.statement.text)
    inside = [
        at for at, (start, _) in enumerate(tokens.spans) if mention.start <= start < mention.end
    ]
    if not inside:
        return mention
    earlier = regex.search(r"(?:^|(?<=[D,]))(?:[JNP]{1,2}|No)$", tokens.tags[: inside[0]])
    later = regex.match(r"[NS]{1,2}(?=[V,(.R])", tokens.tags[inside[-1] + 1 :])
    if later and grammar.opens_with_verb(mention.after[1:]):
        later = None
    start = tokens.spans[earlier.start()][0] if earlier else mention.start
    end = tokens.spans[inside[-1] + later.end()][1] if later else mention.end
    return Mention(mention.statement, start, end)
