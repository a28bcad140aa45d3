"""Tells a chapter's running text from its study aids, its references and its furniture."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

import regex

from core.engine.text import Style
from core.study.outline.citations import is_reference
from core.study.readings.figures import LABEL
from core.study.readings.reading import Chapter, Paragraph, ParagraphKind

BACK_CHAPTERS = 12  # a glossary or an answer key is among so many at the end of its book
LONG_PARAGRAPH = 300  # characters


class Role(Enum):
    """What a paragraph is for."""

    TEXT = auto()
    HEADING = auto()  # of running text
    OBJECTIVES = auto()
    SUMMARY = auto()
    QUESTIONS = auto()
    GLOSSARY = auto()
    WORKED = auto()  # the solution of an example
    OTHER = auto()  # references, captions, code, formulas, and the headings of study aids


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, with its index in the chapter and the heading that it stands under."""

    index: int
    paragraph: Paragraph
    role: Role
    section: str


# Whole headings. Glossaries, summaries and questions are known in more languages than the rest.
_HEADINGS = {
    Role.GLOSSARY: r"(?:chapter )?(?:glossary|key ?(?:terms|words)(?: and \w+)?|vocabulary"
    r"|definitions|(?:important|new) terms)|glos+[aá]rio|glossaire|glossar|vocabul[aá]\w+"
    r"|t[eé]rm\w+[ -](?:claves?|clés|chave|chiave)|(?:schlüssel|grund)begriffe"
    r"|(?:woorden|begrippen)lijst|ordlist[ae]|słowni(?:cze)?k|sözlük|глоссарий|словарь терминов"
    r"|γλωσσάρι\w?|术语表|用語集|용어 ?해설",
    Role.OBJECTIVES: r"(?:\w+ )?(?:learning|chapter|lesson) (?:objectives?|outcomes|goals)"
    r"|objectives|objetivos(?: de aprendiza\w+)?|objectifs|lernziele|obiettivi",
    Role.SUMMARY: r"(?:(?:chapter|section) )?summary|(?:chapter|section) review|recap"
    r"|key (?:points|takeaways|concepts(?: and summary)?)|(?:conceptos clave y )?resumen"
    r"|résumé|zusammenfassung|resumo|riassunto|samenvatting|sammanfattning|podsumowanie|özet"
    r"|резюме|выводы|περίληψη|(?:本章)?小结|まとめ|요약",
    Role.QUESTIONS: r"(?:[\w-]+ ){0,2}(?:review|thinking|study|discussion|practice|application"
    r"|check|link|conceptual|choice|test) (?:questions|problems|exercises)|questions(?: for .+)?"
    r"|exercises?|problems|quiz|self[ -](?:check|test)|answer key|answers|solutions"
    r"|(?:ejercicios|exerc[ií]c\w+s|esercizi|preguntas|übungs?\w*)(?: de .+)?|aufgaben?"
    r"|respuestas|lösungen|cuestiones|cuestionario|questões|domande|fragen|vragen|opgaven"
    r"|frågor(?: .+)?|pytania|zadania|sorular|(?:контрольные )?вопросы|упражнения|задачи"
    r"|ερωτήσεις|ασκήσεις|习题|練習問題|연습 ?문제",
    Role.WORKED: r"solution|answer|check your \w+|try it|soluci[oó]n|respuesta|compruebe .+|lösung",
    Role.OTHER: r"references?|bibliogra\w+|works cited|(?:foot|end)notes|sources|contents"
    r"|(?:further|suggested|recommended) (?:readings?|resources)|acknowledge?ments?|see also"
    r"|external links|refer[eê]ncias|références|literatur(?:verzeichnis)?",
}
_TITLED = [
    (role, regex.compile(rf"(?i)(?:[\dA-Z]+(?:\.\d+)*\.? )?(?:{titles})(?: [\d.]+)?[:.]?"))
    for role, titles in _HEADINGS.items()
]
_APPENDIX = regex.compile(r"(?i)^(?:appendix|anhang|annexe|ap[eéê]ndice)(?: \w{1,3}\b)?[ .:—–-]+")
_ANSWER_KEY = regex.compile(
    r"(?i)(?:\w{1,2}\.? )?(?:answer keys?|(?:selected )?(?:hints and )?(?:answers|solutions)"
    r"(?: and hints)?(?: (?:to|for) .+)?"
    r"|(?:clave de )?respuestas|solucionario|lösungen(?: (?:der|zu) .+)?|corrigés)"
)
_NUMBER = regex.compile(r"^\d+(?:\.\d+)*\.? +")
_PROMISE = regex.compile(
    r"(?i).{0,90}(?:(?:will|should) be able to|you will learn(?: how)?(?: to)?|podrá[sn]?"
    r"|será capaz de|serez capables? de|können sie) ?:"
)
_CAPTION = regex.compile(rf"{LABEL}(?:[:.](?!\d)| [^\p{{Ll}}]|$)")
_CODE = regex.compile(r"^(?:>>>|\$ |#include)|[;{}]$(?<=[=(].*)")
_WORDS = regex.compile(r"\p{L}[\p{L}\p{M}]+")


def blocks_of(chapter: Chapter) -> list[Block]:
    """Every paragraph with its role. This needs no more than headings, prose and lists."""
    return list(_blocks(chapter))


def back_matter_role(title: str) -> Role | None:
    """GLOSSARY or QUESTIONS, for a chapter that is a book's glossary or its answer key."""
    title = _APPENDIX.sub("", title)
    if _announced(regex.sub(r"(?i) (?:of|de|der) .+", "", title)) is Role.GLOSSARY:
        return Role.GLOSSARY
    return Role.QUESTIONS if _ANSWER_KEY.fullmatch(title) else None


def running_text(chapter: Chapter) -> Chapter:
    """The chapter with all but its running text and headings emptied, so that indexes hold."""
    return with_only(chapter, blocks_of(chapter), Role.TEXT, Role.HEADING)


def with_only(chapter: Chapter, blocks: list[Block], *roles: Role) -> Chapter:
    kept = (block.paragraph if block.role in roles else Paragraph(()) for block in blocks)
    return replace(chapter, paragraphs=tuple(kept))


def _blocks(chapter: Chapter) -> Iterator[Block]:
    under = Role.GLOSSARY if back_matter_role(chapter.title) is Role.GLOSSARY else Role.TEXT
    whole, section, level, previous = under, "", 0, None
    for index, paragraph in enumerate(chapter.paragraphs):
        words = paragraph.plain.strip()
        is_heading = paragraph.is_heading
        announced = _announced(words) if is_heading or _is_label(paragraph) else None
        if announced is Role.WORKED and under is Role.QUESTIONS:
            role: Role = under
        elif announced:
            under, level, role = announced, paragraph.level, Role.OTHER
        elif is_heading and under is not Role.TEXT and 0 < level < paragraph.level:
            role = Role.OTHER  # a part of the summary or of the exercises
        elif is_heading:
            under, section, role = whole, _NUMBER.sub("", words), Role.HEADING
        elif under in (Role.TEXT, Role.OBJECTIVES) and _PROMISE.fullmatch(words):
            under, level, role = Role.OBJECTIVES, 0, Role.OTHER
        else:
            if _text_resumes(paragraph, under, previous):
                under = Role.TEXT
            role = under if _is_wording(paragraph, under) else Role.OTHER
        previous = Block(index, paragraph, role, section)
        yield previous


def _text_resumes(paragraph: Paragraph, under: Role, previous: Block | None) -> bool:
    """Whether the running text goes on here, as it does with no heading after some boxes."""
    if paragraph.kind is not ParagraphKind.PROSE or previous is None:
        return False
    is_long = len(paragraph.plain) > LONG_PARAGRAPH
    if under is Role.OBJECTIVES:
        return is_long or previous.paragraph.is_list_item
    is_first = previous.paragraph.is_heading
    has_term = any(Style.BOLD in span.style for span in paragraph.text[1:])
    return under is Role.WORKED and not is_first and (is_long or has_term)


def _announced(heading: str) -> Role | None:
    return next((role for role, title in _TITLED if title.fullmatch(heading)), None)


def _is_label(paragraph: Paragraph) -> bool:
    """Whether it could be a heading that the file did not mark as one."""
    return paragraph.kind is ParagraphKind.PROSE and paragraph.plain[:1].isupper()


def _is_wording(paragraph: Paragraph, under: Role) -> bool:
    words = paragraph.plain
    if not paragraph.is_running_text:
        return under is Role.GLOSSARY and paragraph.kind is ParagraphKind.TABLE
    if _CAPTION.match(words):
        return False
    if under is not Role.TEXT:
        return True
    letters = sum(map(len, _WORDS.findall(words)))
    is_formula = letters * 2 < len(words.replace(" ", "")) and not regex.match(r".+\w: ", words)
    return not (is_formula or _CODE.search(words) or is_reference(words))
