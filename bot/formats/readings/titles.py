"""What a title says of the text under it, in the languages that books commonly come in."""

from enum import IntEnum
from typing import NamedTuple

import regex

from core.study.readings.reading import MAX_TITLE


class Division(IntEnum):
    """The numbered divisions of a book, from the largest."""

    VOLUME = 1
    PART = 2
    CHAPTER = 3
    NUMBER = 4  # a number with no word before it


class Label(NamedTuple):
    """A title taken apart, as "Chapter IV. The Storm" is into "chapter iv" and "The Storm"."""

    division: Division
    number: str
    rest: str


_WORDS = {
    Division.VOLUME: r"volume|vol\.|tome|tomo|band|том",
    Division.PART: (
        "part|book|partie|livre|teil|buch|parte|libro|livro|deel|boek|część|księga|část|"
        "часть|книга|частина|μέρος|phần"
    ),
    Division.CHAPTER: (
        r"chapter|chap\.|lesson|lecture|unit|module|act|canto|stave|letter|appendix|chapitre|"
        "leçon|acte|annexe|kapitel|lektion|akt|aufzug|anhang|cap[ií]tulo|lecci[oó]n|unidad|tema|"
        "apéndice|apêndice|appendice|приложение|"
        "acto|lição|capitolo|lezione|atto|hoofdstuk|rozdział|kapitola|kapittel|luku|fejezet|"
        "capitolul|bölüm|bab|chương|глава|урок|лекция|розділ|κεφάλαιο|ΚΕΦΑΛΑΙΟ|פרק|الفصل|فصل|अध्याय"
    ),
}
_EAST_ASIAN_WORDS = {
    Division.VOLUME: "卷巻권",
    Division.PART: "部篇編编부",
    Division.CHAPTER: "章回課课話话講讲幕장과",
}
_ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_SPELLED = (
    rf"(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty[- ])?(?:{_UNITS}|{_ORDINALS})|"
    r"(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth)|twelve|twelfth|last|"
    r"(?:ten|eleven|(?:thir|four|fif|six|seven|eigh|nine)teen)(?:th)?|"
    r"premi(?:er|ère)|seconde|[\w-]+ième|un|deux|trois|quatre|cinq|sept|huit|neuf|dix|"
    r"(?:ers|zwei|drit|vier|fünf|sechs|sieb(?:en)?|ach|neun|elf|zwölf|\w*zehn|\w+zigs)te[rs]?|"
    r"(?:primer?|prim|se[gc][uo]nd|tercei?r|terz|[cq]uart|quint|se[xs]t|s[eé][pt]?tim|o[cti]tav|"
    r"noven|non|\w*d[eé]cim)[oa]|uno|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|"
    r"(?:перв|втор|четв[её]рт|пят|шест|седьм|восьм|девят|десят|\w+дцат)(?:ая|ый|ой)|трет(?:ья|ий)|"
    r"الأول|الثاني|الثالث|الرابع|الخامس|السادس|السابع|الثامن|التاسع|العاشر"
)
_NUMBER = rf"\d{{1,4}}|{_ROMAN}|(?:the )?(?:{_SPELLED})"
# "3. Kapitel" is a chapter's label, but "3. Unit Testing" is not.
_ORDINAL_FIGURE = rf"(?:\d{{1,3}}|{_ROMAN})\.(?=\s+(?:kapi|teil|buch|akt|lektion|fejezet|bölüm))"
# After the number comes nothing, or a mark, or a capital: "Chapter 3 shows that" is a sentence.
_REST = r"(?:\.?|(?:\s*[.:)](?!\d)|\s*[—–]+|\s+-+|--|\s(?!\s*(?-i:\p{Ll})))\s*(?P<rest>.+))"
_LABELS = [
    (division, regex.compile(pattern, regex.IGNORECASE))
    for division, words in _WORDS.items()
    for pattern in (
        rf"(?P<number>(?:{words})\s*(?:(?<=\s|\.)(?:{_NUMBER}|(?-i:[A-H]))|\d{{1,4}})){_REST}",
        rf"(?P<number>(?:{_ORDINAL_FIGURE}|(?:the )?(?:{_SPELLED}))\s+(?:{words})){_REST}",
        rf"(?P<number>[第제]\s*[\d〇零一二三四五六七八九十百千两]+\s*[{_EAST_ASIAN_WORDS[division]}])"
        r"[\s:：、.]*(?P<rest>[^。]*)",
    )
] + [(Division.NUMBER, regex.compile(rf"(?P<number>\d{{1,3}}|{_ROMAN.upper()}){_REST}"))]

_UNNUMBERED = regex.compile(
    r"(?:preface|foreword|introduction|prologue|epilogue|afterword|conclusions?|appendix|glossary|"
    r"references|bibliography|préface|avant-propos|épilogue|vorwort|einleitung|prolog|epilog|"
    r"nachwort|pr[oó]logo|introducción|introdução|ep[ií]logo|prefazione|introduzione|"
    r"предисловие|введение|пролог|эпилог|заключение|序章|序言|前言|楔子|終章|后记|あとがき)"
    r"(?:\.?|\s*[:—–]\s*.+)",
    regex.IGNORECASE,
)
_CONTENTS = (
    r"(?:(?:brief|short|detailed) )?(?:table of )?contents|toc|table des matières|sommaire|"
    r"inhalt(?:sverzeichnis)?|[ií]ndice(?: general)?|tabla de contenidos?|sum[aá]rio|sommario|"
    r"inhoud(?:sopgave)?|spis treści|содержание|оглавление|зміст|目[次录錄]|목차"
)
_APPARATUS = regex.compile(
    rf"(?:{_CONTENTS}|(?:front |back )?cover(?: page| image|: .+)?|half[- ]?title(?: page)?|"
    r"title ?page(?:: .+)?|(?:un)?copyright(?: page| notice| information)?|imprint|colophon|"
    r"dedication|epigraph|frontispiece|(?:list of )?illustrations|"
    r"list of (?:figures|tables|examples|plates)|"
    r"(?:[A-Z] )?(?:general |subject |concept |author |name |.*(?:function|variable) )?index|"
    r"index of (?:definitions|notation|symbols|terms|names)|"
    r"about the (?:authors?|publisher)|(?:also|other books|more books) by .+|praise for .+|"
    r"transcriber['’]?s notes?|.*project gutenberg.*licen[cs]e|couverture|page de titre|portada|"
    r"cubierta|titelseite|(?:stichwort|sach)verzeichnis|"
    r"impressum|обложка|表紙|奥付|封面|版权页?)[.:]?",
    regex.IGNORECASE,
)
_WORD = regex.compile(r"\p{Lo}|[\p{L}\p{M}]{2,}|^\p{Lu}[+#]*$")
_RELATION = regex.compile(r"[=≤≥∑∫√^]")
# What a program puts in a file's properties when its author gives no title.
_DEFAULT = regex.compile(
    r"(?:untitled|microsoft (?:word|powerpoint)|powerpoint|no (?:slide )?title)\b.*|"
    r".*\.(?:docx?|pptx?|pdf|tex|dvi|rtf|odt|txt|indd|qxd|html?)|"
    r"(?:slide|folie|diapositiva|diapositive|dia|слайд|幻灯片|スライド|presentation|präsentation|"
    r"presentación|présentation|apresentação|презентация|document[oe]?|dokument|документ|scan|"
    r"unknown|title|sin título|sans titre|ohne titel|unbenannt)"
    r"(?:[ -](?:de |do )?powerpoint)?[\s_\d-]*",
    regex.IGNORECASE,
)
_CONTENTS_TITLE = regex.compile(rf"(?:{_CONTENTS})[.:]?", regex.IGNORECASE)


def label(title: str) -> Label | None:
    if len(title) > MAX_TITLE:
        return None
    for division, pattern in _LABELS:
        if found := pattern.fullmatch(title):
            return Label(division, found["number"].casefold(), found["rest"] or "")
    return None


def division(title: str) -> Division | None:
    found = label(title)
    return found.division if found else None


def is_unnumbered_chapter(title: str) -> bool:
    """Whether this is a preface, an epilogue or the like."""
    return bool(_UNNUMBERED.fullmatch(title))


def is_apparatus(title: str) -> bool:
    """Whether this names a page that nobody reads: a cover, a contents list, an index."""
    return len(title) <= MAX_TITLE and bool(_APPARATUS.fullmatch(title))


def is_contents(title: str) -> bool:
    return bool(_CONTENTS_TITLE.fullmatch(title))


def is_default(title: str) -> bool:
    """Whether a declared title is only what the program filled in, such as "Slide 1"."""
    return bool(_DEFAULT.fullmatch(title))


def is_wording(title: str) -> bool:
    """Whether a line could name something: it is words or a chapter's number, and no formula."""
    written = "".join(title.split())
    worded = sum(map(len, _WORD.findall(title)))
    if _RELATION.search(title):
        return worded >= 0.6 * len(written)
    return worded >= 0.3 * len(written) > 0 or label(title) is not None


def letters(title: str) -> str:
    """A title as it is compared: without case, spacing or punctuation."""
    return regex.sub(r"[\W_]+", "", title.casefold())
