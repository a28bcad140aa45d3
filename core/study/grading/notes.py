"""Takes from a back what a dictionary adds to a word: its class, gender, plural and examples."""

import regex

from core.study.grading.notation import is_notation

_CLASS = (
    r"n|v\.[ti]|v|vt|vi|vtr|vb|adj|adv|prep|conj|pron|interj|num|abbr|phr|nm|nf|s\.[mf]"
    r"|сущ|гл|прил|нар"
)
_CLASS_NAME = (
    r"(?:(?:in)?transitive |phrasal |proper |(?:un)?countable )?(?:noun|verb)|adjective|adverb"
    r"|preposition|conjunction|pronoun|interjection|idiom|phrase|sustantivo|verbo|adjetivo|nom"
    r"|verbe|adjectif|substantiv|adjektiv|名[词詞]|[动動][词詞]|形容[词詞]|副[词詞]"
)
_GENDER = r"m|f|n|nt|mf|masc|fem|neut|pl|sg|sing|[mfn] ?pl|м|ж|ср|мн"
_MARK = (
    rf"(?:(?:{_CLASS}|{_GENDER}|(?i:{_CLASS})(?<=\p{{Lu}}))\."
    rf"(?:[/&, ]{{0,3}}(?:{_CLASS}|{_GENDER})\.)*)"
)
_GRAMMAR = regex.compile(
    rf"(?:{_CLASS}|{_GENDER}|{_CLASS_NAME}|masculine|feminine|neuter|plural)\.?", regex.IGNORECASE
)
_OPENING = regex.compile(
    rf"(?<=^|[;,] ?|\p{{Han}} ?)(?:{_MARK} ?(?=\p{{Ll}}{{2}}|\p{{Lo}}|[(\[]|a )"
    rf"|(?i:{_CLASS_NAME}|{_CLASS})(?:: ?| - ))"
    rf"|^(?:(?i:{_CLASS_NAME})\. |(?=\p{{Ll}}){_MARK} |(?i:answer|meaning|definition): )"
    r"|^【\p{Han}{1,3}】"
)
_CLOSING = regex.compile(
    rf"(?<=[\p{{L}}\p{{M}}]{{2}}|\p{{Han}})(?:(?:, ?| - | )(?=\p{{Ll}}){_MARK}"
    rf"|(?:, ?| - )(?:[mfn]|[мж]|nt|adj|adv|pl|masculine|feminine|neuter|der|die|das)"
    rf"| - (?:{_CLASS_NAME})|(?<=\p{{Ll}}{{3}}) n?[mf]"
    rf"| ?[{{<](?:{_CLASS}|{_GENDER})\.?[}}>]| /[^/ ][^/]*/)(?=$|[;,])"
)
_FORMS = regex.compile(
    r"[,;]? (?:pl|plural|gen|past|pp|fem|мн)[.:] ?\S.*"
    r"|(?<=^(?:der|die|das) (\p{Lu})\p{Ll}+)(?:, | / | - )die (?=\1|[ÄÖÜ])\p{L}+(?<!in)$"
)
_HOMOGRAPH = regex.compile(r"(?<=^\p{Ll}{3,}) \(\d\)$")  # the second entry for one word
_ASPECT_PAIR = regex.compile(r"(?<=^\w+(?:ть|ти)(?:ся|сь)?) - (?=\w+(?:ть|ти)(?:ся|сь)?$)")
_EXAMPLE = regex.compile(
    r"(?<=\S)(?:[ ,;.-]+(?:e\.g\.|z\. ?B\.|for example|for instance|(?:as in|como en)(?= \W))[,:]? "
    r"|[ ,;.-]+(?i:examples?|ex|note|syn|synonyms?|ant|antonyms?|beispiel|bsp|ej|ejemplo|exemple"
    r"|esempio|exemplo|пример)(?:\.?:|\.) |[ ,;.]*例[文句]?:)(?![^(]*\))"
)
_REMARK = regex.compile(
    r"""(?<!^[a-z]) --? |(?<=\p{Ll})(?<!\b(?i:non|anti|pre|post|pro))-(?=\p{Lu}\S* .*[.!?]$)"""
    r"""| \| | // |: | (?="\p{Lu})"""
    r"|; (?=(?:it|they) [^;]*$)|(?<!Yes|No|True|False), (?=because |since \d+ \W)"
)
_FULL_STOP = regex.compile(r"(?<=\p{L}{4}|\p{Ll}{3}|\d\d|\)|\b(?:No|Yes)|^\p{Han}{1,4})\. ?(?=\D)")
_SENTENCE = regex.compile(
    r"""["¿¡]?(?:\p{Lu}\S*(?: \S+)+[.!?]|\p{Lu}.*(?: \p{Ll}\S*){2}.*|\p{Lo}.{3,}[.!?])"?"""
    r"(?: ?\(.*\))?"
)
_NUMBERED = regex.compile(r"(?:^|[;,.]? )\(?(\d|[a-d](?=\) ))[.)](?: |(?=\p{L}))")
_LETTERED = str.maketrans("abcd", "1234")
_HEAD_WORDS, _MOST_SENSES = 4, 3


def is_grammar_note(text: str) -> bool:
    """Whether the text only names a word class or a gender."""
    return bool(_GRAMMAR.fullmatch(text))


def is_from_example(typed: str, answer: str) -> bool:
    """Whether the typed words are only taken from a sentence that shows the answer in use."""
    sense = without_notes(answer)
    example = answer.partition(sense)[2].lower() if sense else ""
    word = max(regex.findall(r"\p{L}+", sense.lower()), key=len, default="")[:5]
    is_example = len(word) > 2 and word in example and word not in typed.lower()
    return is_example and f" {typed.lower()} " in regex.sub(r"\W", " ", f"{example} ")


def without_notes(answer: str) -> str:
    """The senses alone, parted by semicolons. Many numbered items are a list, one to a line."""
    if "\n" in answer:
        return answer
    answer = regex.sub(" +", " ", answer)
    first, *rest = _NUMBERED.split(answer)
    numbers, items = "".join(rest[::2]).translate(_LETTERED), rest[1::2]
    if len(items) > 1 and "123456789".startswith(numbers) and _is_only_notes(first):
        return ("; " if len(items) <= _MOST_SENSES else "\n").join(map(_sense, items))
    return _sense(answer)


def _is_only_notes(text: str) -> bool:
    return not text or is_grammar_note(text.rstrip(":"))


def _sense(text: str) -> str:
    bare = _OPENING.sub(lambda found: "; " if found.start() else "", text)
    bare = _OPENING.sub("", bare) if _OPENING.match(bare) else bare  # "fem. noun: table"
    if bare != text:  # after a word class, even long Chinese phrases between commas are senses
        bare = regex.sub(r" ?[;,]? ?; |(?<=\p{Han}), ?(?=\p{Han})", "; ", bare)
    bare = _headword(_EXAMPLE.split(bare, maxsplit=1)[0])
    bare = _ASPECT_PAIR.sub("; ", _HOMOGRAPH.sub("", bare))
    if not regex.search(r"[\d=]", bare):  # "5 m." ends in a unit
        bare = _CLOSING.sub("", _FORMS.sub("", bare))
    return bare.strip() if any(map(str.isalnum, bare)) else text


def _headword(text: str) -> str:
    """A short answer without the sentence that follows it to explain it or show it in use."""
    cuts = sorted(
        (*_REMARK.finditer(text), *_FULL_STOP.finditer(text)), key=lambda cut: cut.start()
    )
    if not cuts:
        return text
    head, tail = text[: cuts[0].start()], text[cuts[0].end() :]
    longest = max(len(sense.split()) for sense in regex.split(r"[;,]", head))
    if longest > _HEAD_WORDS or head.count("(") != head.count(")") or is_notation(head):
        return text
    if cuts[0][0].startswith(".") and regex.match(r"\p{Lu}\S* .*\b\p{Ll}\S* ", head):
        return text  # the first of two sentences
    word = max(regex.findall(r"\p{L}+", head.lower()), key=len, default="")
    repeats = len(word) > 2 and word[:5] in tail.lower() and " " in tail
    is_label = cuts[0][0] == ": " and not repeats
    explains = longest <= 2 and len(tail.split()) > 3 and not _REMARK.search(tail)
    return head if not is_label and (repeats or explains or _SENTENCE.fullmatch(tail)) else text
