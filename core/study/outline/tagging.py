"""Parts of speech in English, from the Brill lexicon that ships with TextBlob.

Only that file is read, since importing the library would load NLTK, which takes 40 MB.
A text's tags are a string with a letter for each token, so that a phrase is a regular expression:

    D determiner   J adjective   N noun   S plural noun   P name   O pronoun   # number
    V finite verb  B bare verb   E past participle   G -ing form   R adverb
    I preposition  o "of"   T "to"   W "which", "that"   C conjunction   punctuation as itself
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

import regex

_TOKEN = regex.compile(r"[^\W_]+(?:[-–'’/][^\W_]+)*(?:(?<=s)[’'](?= \w))?|\S")
_LETTERS = {
    "D": "DT PRP$ PDT",
    "J": "JJ JJR JJS",
    "N": "NN FW",
    "S": "NNS",
    "P": "NNP NNPS",
    "O": "PRP EX",
    "#": "CD",
    "V": "VBZ VBP MD",
    "B": "VB",
    "E": "VBN VBD",
    "G": "VBG",
    "R": "RB RBR RBS RP",
    "I": "IN",
    "T": "TO",
    "W": "WDT WP WP$ WRB",
    "C": "CC",
}
_FIXED = {"of": "o", "that": "W", "such": "R", "one": "#", "like": "I", "including": "I"}
_FIXED |= dict.fromkeys(("was", "were", "had", "did", "became", "cannot"), "V")
_BY_ENDING = (
    (regex.compile(r"\d[\d,.–/-]*$"), "#"),
    (regex.compile(r".*[^e]ed$"), "E"),
    (regex.compile(r".*ing$"), "G"),
    (regex.compile(r".*ly$"), "R"),
    (regex.compile(r".*(?:al|ic|ous|ive|ble|ar|ary|ful|less)$"), "J"),
    (regex.compile(r".*(?:izes|ifies)$"), "V"),
    (regex.compile(r".*[^siu]s$"), "S"),
)
# The lexicon gives a word's commonest tag, and these mend it from its neighbours, in order.
# "s" and "n" are nouns that can be verbs, and "k" is a word such as "called".
_CONTEXT = tuple(
    (regex.compile(pattern), tag)
    for pattern, tag in (
        (r"(?<=[DJo])B|^B(?=[VEo])|(?<=[kI])B|(?<=[Nn])B(?=[V,.(o])", "N"),
        (
            r"(?<=[NnPW)])s(?=[DO#])|(?<=[NnP])s(?=J)|(?<=[NnP]R)s|(?<=W)s|(?<=[Nn])s(?=[Ss]|[Nn][^V])|(?<=^D[JNn]*[Nn])s(?=[IT][^V]*$)",
            "V",
        ),
        (
            r"(?<=[Ss])[nBJ](?=D)|(?<=[Ss])[nB](?=[JOSsIT#W])|(?<=[SsWO])B|(?<=[SsWO]R)B|(?<=O)[ns]|(?<=[Ss]W)n",
            "V",
        ),
        (r"(?<=[DJkoI])E(?=[JNnSsP])|^E(?=[JNnSsP])|(?<=[DJk])G(?=[JNnSsP])", "J"),
        (r"(?<=DJ*)J(?=[V.])", "N"),
        (r"(?<=[DJk])G|(?<=[Nn])G(?=[V,.:(])|^G(?=[V,(])|^G(?=[NnSs]V)", "N"),
    )
)
_NAMING = regex.compile(r"(?:called|termed|named|dubbed|(?:known|to) as)$")


@dataclass(frozen=True, slots=True)
class Tagged:
    """A text's tokens: where each stands, and its tag."""

    spans: tuple[tuple[int, int], ...]
    tags: str


@lru_cache(maxsize=256)
def tagged(text: str) -> Tagged:
    tokens = list(_TOKEN.finditer(text))
    tags = "".join(
        "k"
        if _NAMING.search(text, max(token.start() - 6, 0), token.end())
        else _tag(token[0], not token.start())
        for token in tokens
    )
    for pattern, tag in _CONTEXT:
        tags = pattern.sub(tag, tags)
    tags = tags.replace("s", "S").replace("n", "N").replace("k", "E")
    return Tagged(tuple(token.span() for token in tokens), tags)


def tags_of(text: str) -> str:
    return tagged(text).tags


def can_be_verb(word: str) -> bool:
    """Whether the word is a form of a verb, however seldom it is used as one."""
    lexicon = _lexicon()
    base = regex.sub(r"ies$", "y", word).removesuffix("s")
    forms = (f"{base}ing", f"{base.removesuffix('e')}ing", f"{base}{base[-1:]}ing")
    return lexicon.get(word, "?") in "VBE" or any(lexicon.get(form, "?") in "GN" for form in forms)


@lru_cache(maxsize=20_000)
def _tag(word: str, opens: bool) -> str:
    if not word[0].isalnum():
        return word[0]  # one letter for each token, also for one that opens with a loose accent
    lower, lexicon = word.lower(), _lexicon()
    if word != lower and not (opens and word[1:] == lower[1:]):
        return "O" if word == "I" else "P"
    if regex.search(r"['’]s?$", word):
        return "J" if word == lower else "P"
    tag = _FIXED.get(lower) or lexicon.get(lower)
    is_known_as_common = tag not in (None, "P") and lower != "french"  # as in "french fries"
    if word != lower and not is_known_as_common and lexicon.get(word) in ("P", "J"):
        return "P"
    if not tag or tag == "P":
        tag = next((tag for ending, tag in _BY_ENDING if ending.match(lower)), "N")
    if "-" in word and tag in "EGVBR":
        return "J"
    return tag.lower() if tag in "NS" and can_be_verb(lower) else tag


@cache
def _lexicon() -> dict[str, str]:
    letters = {tag: letter for letter, tags in _LETTERS.items() for tag in tags.split()}
    source = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    entries = (line.split() for line in source.read_text(encoding="utf-8").splitlines())
    return {one[0]: letters[one[1]] for one in entries if len(one) > 1 and one[1] in letters}
