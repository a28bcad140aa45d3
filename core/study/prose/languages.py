"""The few facts about each language that the analysis leans on.

A language with no row here still gets sentences, names, marked terms and repeated words.
"""

import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import regex

SAMPLE = 6000

# Scripts that leave no space between words are cut where the script changes.
WORD = regex.compile(
    r"\p{Han}+|[\p{Katakana}ー]+|\p{Hiragana}+"
    r"|(?:(?![\p{Han}\p{Katakana}\p{Hiragana}])[\p{L}\p{M}\p{N}]|(?<=\p{L})[-'’](?=\p{L}))+"
)
UNSPACED = regex.compile(r"[\p{Han}\p{Katakana}\p{Hiragana}\p{Thai}ー]")


def folded(text: str) -> str:
    """Without case or European accents. In other scripts a mark makes another letter."""
    return regex.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@dataclass(frozen=True, slots=True)
class Language:
    """Sets of words are in lower case. The rest are patterns; an empty one finds nothing."""

    code: str
    stop: frozenset[str] = frozenset()  # words that are never a term by themselves
    articles: frozenset[str] = frozenset()
    before_noun: frozenset[str] = frozenset()  # besides the articles
    after_noun: frozenset[str] = frozenset()  # if empty, any stop word
    before_place: frozenset[str] = frozenset()
    before_either: frozenset[str] = frozenset()  # a place or a person
    in_names: frozenset[str] = frozenset()
    leaning: frozenset[str] = frozenset()  # opening words that refer to the last sentence
    personal: frozenset[str] = frozenset()  # pronouns that a story is full of
    not_noun: str = ""
    because: str = ""  # stands between a claim and its reason
    means: str = ""  # stands between a term and its meaning
    called: str = ""  # stands between a meaning and its term


_ENGLISH = Language(
    "en",
    stop=_set(
        "bit chapter chapters day days deal evening eye eyes feet figure foot hand hands head hour "
        "hours idea instance lot manner matter minute minutes moment morning occasion people "
        "person question reason rest sake sort subject table time times tone type types voice word "
        "result form note example english french german greek latin american british european "
        "monday tuesday wednesday thursday friday saturday sunday january february march april "
        "june july august september october november december"
    ),
    articles=_set("a an the"),
    before_noun=_set("his its their our your my each every these those of into with by from"),
    after_noun=_set(
        "and are as at but by can for from had has have in into is may must of on or that to was "
        "were when where which who will with would"
    ),
    before_place=_set("at in near"),
    before_either=_set("from into of to towards"),
    in_names=_set("of the de van von da"),
    leaning=_set(
        "also and another but for he her here his however i if instead it its my nor or our she so "
        "such that their then there therefore these they this those thus we what which yet you"
    ),
    personal=_set("i me my he him his she her"),
    not_noun=r"(?:ly|[^e]ed|ing|ous|ful|est|[’']\w+)$",
    because=r",? (?:because|so that|in order to|due to|owing to) "
    r"|, (?:for|since) (?=(?:s?he|it|they|there|the \w+ (?:is|are|was|were|had)) )",
    means=r" (?:(?:is|are) defined as|refers? to|means|denotes|stands for"
    r"|(?:is|are)(?= (?:an?|the|any) "
    r"(?!more|most|very|good|great|usual|same|different|only|example|little))"
    r"|are(?= (?:\w+ )?\w+s (?:that|which|of) )) ",
    called=r",? (?:(?:which |that )?(?:is|are) (?:\w+ly |also |often )?(?:called|termed|known as)"
    r"|known as|called(?= an? )) ",
)
_ROWS = (
    _ENGLISH,
    Language(
        "es",
        articles=_set("el la los las un una"),
        before_noun=_set("del al de su sus cada"),
        before_place=_set("en"),
        in_names=_set("de del"),
        leaning=_set("él ella ellos ellas esto eso este esta estos estas pero y entonces su sus"),
        not_noun=r"mente$",
        because=r",? (?:porque|ya que|debido a|puesto que|para que) ",
        means=r" (?:se define como|significa|(?:es|son)(?= (?:una?|el|la|los|las) )) ",
        called=r",? (?:se (?:llama|denomina)n?|se conocen? como) ",
    ),
    Language(
        "fr",
        articles=_set("le la les un une l'"),
        before_noun=_set("du des de d' au aux son sa ses leur chaque"),
        before_place=_set("à en"),
        in_names=_set("de du"),
        leaning=_set("il elle ils elles ce c' cela ceci cette ces mais et alors son sa ses je"),
        because=r",? (?:parce qu(?:e |['’])|car |puisque |afin de |à cause de )",
        means=r" (?:désigne|signifie|(?:est|sont)(?= (?:une?|le|la|les|des) | l['’])) ",
        called=r",? (?:s['’]appelle|(?:est|sont) appelée?s?) ",
    ),
    Language(
        "de",
        articles=_set("der die das den dem des ein eine einen einem einer eines"),
        before_place=_set("in nach"),
        leaning=_set("er sie es dies diese dieser dieses aber und dann dabei daher sein ihr ich"),
        not_noun=r"^\p{Ll}",
        because=r", (?:weil|denn|da|damit) ",
        means=r" (?:bezeichnet|bedeutet|(?:ist|sind)(?= (?:eine?|der|die|das) )) ",
        called=r",? (?:nennt man|heißt) ",
    ),
    Language(
        "pt",
        articles=_set("o a os as um uma"),
        before_noun=_set("do da dos das de no na seu sua cada"),
        before_place=_set("em"),
        in_names=_set("de do da"),
        leaning=_set("ele ela eles elas isso isto este esta esse essa mas e então seu sua"),
        not_noun=r"mente$",
        because=r",? (?:porque|pois|já que|devido a|para que) ",
        means=r" (?:significa|(?:é|são)(?= (?:uma?|os?|as?) )) ",
        called=r",? (?:chama-se|é chamad[oa] de) ",
    ),
    Language(
        "it",
        articles=_set("il lo la i gli le un uno una l'"),
        before_noun=_set("del della dei delle di nel nella suo sua ogni"),
        before_place=_set("in"),
        in_names=_set("di da"),
        leaning=_set("egli lui lei essi esso essa questo questa ciò ma e allora"),
        not_noun=r"mente$",
        because=r",? (?:perché|poiché|a causa di|affinché) ",
        means=r" (?:significa|(?:è|sono)(?= (?:un[oa]?|il|l[oae]|i|gli) | (?:l|un)['’])) ",
        called=r",? (?:si chiama|è dett[oa]) ",
    ),
    Language(
        "ru",
        leaning=_set("он она оно они это этот эта эти но и а его её их я"),
        because=r",? (?:потому что|так как|поскольку|из-за) ",
        means=r" [—–] это ",
        called=r",? называ[ею]тся ",
    ),
    Language(
        "zh",
        because=r"，?是?因为",
        means=r"是指|指的是|是(?=一[种个类])",
        called=r"，?(?:叫做|称为)",
    ),
    Language("ja", means=r"とは、?"),
)
_KNOWN = {language.code: language for language in _ROWS}


def language_of(sample: str, declared: str = "") -> Language:
    """Detect a text's language by its stop words. The declared language only breaks a tie."""
    import stopwordsiso  # its lists take 2 MB, and a server may never need them

    sample = sample[:SAMPLE].lower()
    if len(UNSPACED.findall(sample)) * 3 > len(sample):
        scripts = (("ja", r"\p{Hiragana}"), ("th", r"\p{Thai}"))
        return _named(next((code for code, mark in scripts if regex.search(mark, sample)), "zh"))
    counts = Counter(WORD.findall(sample))

    def fit(code: str) -> float:
        stop = _stop_words(code)
        hits = sum(times**0.5 for word, times in counts.items() if word in stop)
        return (hits + 0.1) * (1.3 if code == declared else 1.1 if code in _KNOWN else 1)

    return _named(max(("en", *sorted(stopwordsiso.langs())), key=fit))


@cache
def _stop_words(code: str) -> frozenset[str]:
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(code))


@cache
def _named(code: str) -> Language:
    language = _KNOWN.get(code, Language(code))
    # English turns up in texts of every language, and only a frame such as "la …" keeps it out.
    english = frozenset() if language.articles else _stop_words("en")
    return replace(language, stop=language.stop | _stop_words(code) | english)
