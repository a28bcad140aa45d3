"""Citations and cross-references inside a sentence, and entries of a reference list."""

import regex

_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_FLOAT = r"(?:fig(?:ures?|s?\.|ura)|tab(?:les?|la|elle|leau)|abb(?:\.|ildung))"
_FLOAT += r"(?=(?-i:\s?[^\p{Ll}\s])| (?:above|below)\b)"  # not "(table salt)" or "(tablets)"
_NUMBERED = r"\[(?:\p{Lu}[\p{L}+]{1,5}\d|[1-9])\d{0,2}(?:[,–-] ?\d{1,3})*\]"
_CITATION = regex.compile(
    # (Smith & Jones, 1999; Lee 2001, 7), (1999) and (p. 12)
    rf" ?\((?:[^()]{{0,80}}\p{{Lu}}[^()\d]{{1,60}},? \[?)?(?:{_YEAR}|n\.d\.)(?![–-]\d)"
    r"(?:[,;:/\]][^()]{0,200})?\)| ?\(pp?\. ?\d[^()]{0,12}\)"
    # [12], [3, 4–7] and [Knu73], but not an index such as a[3]
    rf"|(?:(?<=[\p{{L}}.)]{{2}}|”) |(?<=[.,])(?=\[\d+\])|(?<= \([^()]{{1,80}}\)) ?)"
    rf"{_NUMBERED}(?:,? ?{_NUMBERED})*"
    r"|\[\^\w+\]|(?<=\p{L}{3}[.,;”])[⁰¹²³⁴-⁹]+"
    # (Figure 3.2) and (see chapter 4)
    rf"| ?\((?i:(?:see|cf\.|vea|véase|voir|siehe|vgl\.) |(?:the |la )*{_FLOAT})"
    r"(?:[^()]|\([^()]{0,9}\)){0,80}\)"
)
_REFERENCE = regex.compile(
    rf"(?:\[\w{{1,8}}\] )?\p{{Lu}}[\p{{L}}'’ -]{{1,30}}, \p{{Lu}}(?:\.|\p{{Ll}}+[ .,]).{{0,300}}?"
    rf"(?:\({_YEAR}[^()]{{0,20}}\)\.|(?<!\p{{Ll}}{{2}} \p{{Ll}}+)\. {_YEAR}\. )"
    rf"|\[\w{{1,8}}\] .*\b{_YEAR}\b"
    r"|.{0,400}(?:\bdoi: ?10\.|doi\.org/|\bISBN[ :-]|Retrieved from )"
)


def without_citations(sentence: str) -> str:
    return _CITATION.sub("", sentence)


def is_reference(paragraph: str) -> bool:
    """Whether a paragraph reads as an entry of a bibliography."""
    return len(paragraph) < 700 and bool(_REFERENCE.match(paragraph))
