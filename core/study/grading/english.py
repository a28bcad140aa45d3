"""English forms that are equally correct: contractions and regional spellings."""

from functools import lru_cache

import regex

from core.study.grading.patterns import rewriter

_expanded = rewriter(
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should|must)n'?t\b", r"\1 not"),
    (r"\bi'm\b|^im(?= )", "I am"),
    (r"\b(you|they|we(?=')|who(?='))'?re\b", r"\1 are"),
    (r"\b(i|you|we|they)'ve\b", r"\1 have"),
    (r"\b(i|you|he|she|it|we|they)'ll\b", r"\1 will"),
    (r"\b(i|you|he|she|we|they)'d\b", r"\1 would"),
    (r"\b(it|he|she|that)'s(?= (?:been|got|had|\w+ed (?:an?|the|here|there))\b)", r"\1 has"),
    (r"\b(it(?=')|he(?=')|she|that|there|here|what|where|who|how)'?s\b", r"\1 is"),
    flags=regex.IGNORECASE,
)

# Each British spelling with its American one. Stems are named wherever a general rule would join
# two words (four and for, timbre and timber, French amour and Spanish amor).
_respelt = rewriter(
    (
        r"(arm|behavi|col|endeav|fav|flav|harb|hon|hum|lab|neighb|od|parl|rig|rum|sav|savi|splend"
        r"|tum|val|vap|vig)our",
        r"\1or",
    ),
    (r"(calib|cent|fib|lit|lust|meag|met|sab|somb|spect|theat)re(?=s?$)", r"\1er"),
    (r"(?<=\w{3}[iy])s(?=(?:e[sdr]?|ers|ing|ations?)$)", "z"),
    (r"(?<=\w{3}log)ue(?=s?$)", ""),
    (r"(defen|licen|offen|preten|practi)c(?=e)", r"\1s"),
    (r"(cancel|counsel|fuel|label|level|marvel|model|signal|travel)l(?=ed|ing|er|or|ous)", r"\1"),
    (r"^(enrol|fulfil|instal|distil|skil)l?", r"\1"),
    (r"ae(?=m[aio]|sth|ces|cal|olog|tiol|val|di[ac]|sar|col|oli|ont)", "e"),
    (r"oe(?=soph|str[ou]|dem|t(?:us|al)|liac|a$)", "e"),
    (r"sulph", "sulf"),
    (r"(?<=^(?:burn|dream|learn|spel{1,2}|spoil))l?t$|(?<=^spel)led$", "ed"),
    (r"(?<=^(?:after|back|down|for|to|up)ward)s$", ""),
    (r"(?<=gram)me(?=s?$)", ""),
)
_WORDS = {
    "aeroplane": "airplane", "ageing": "aging", "aluminium": "aluminum", "artefact": "artifact",
    "caesium": "cesium", "cheque": "check", "cosy": "cozy", "doughnut": "donut",
    "draught": "draft", "grey": "gray", "jewellery": "jewelry", "judgement": "judgment",
    "kerb": "curb", "manoeuvre": "maneuver", "maths": "math", "mould": "mold",
    "moustache": "mustache", "mum": "mom", "okay": "ok", "plough": "plow", "pyjamas": "pajamas",
    "sceptic": "skeptic", "sceptical": "skeptical", "tyre": "tire", "whisky": "whiskey",
    "yoghurt": "yogurt", "mt": "mount", "st": "saint", "vs": "versus",
}  # fmt: skip


def without_contractions(text: str) -> str:
    return _expanded(text)


@lru_cache(maxsize=1024)
def american(word: str) -> str:
    """The one spelling under which a word's regional spellings compare equal."""
    if word in _WORDS:
        return _WORDS[word]
    if word.endswith("s") and word[:-1] in _WORDS:
        return _WORDS[word[:-1]] + "s"
    return _respelt(word)
