"""Recognising a table's header row, and what each heading means."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from bot.formats.decks.choice_columns import ChoiceColumns, is_key, named_choices, unasked_choices
from bot.formats.decks.rows import Row, heading_words

_TITLE_ROWS = 10
_FILE = re.compile(r"https?://\S+|.*\w\.[a-z][a-z0-9]{1,3}|\[sound:.+\]|<img .+>", re.IGNORECASE)


class Role(Enum):
    """What a column holds."""

    FRONT = auto()
    BACK = auto()
    SIDE = auto()  # either side: a language or a subject
    EXTRA = auto()
    HINT = auto()
    TAGS = auto()
    DECK = auto()
    GUID = auto()
    NOTE_TYPE = auto()
    BOOKKEEPING = auto()


_NAMES = {
    Role.FRONT: """front, front side, question, q, prompt, term, word, expression, phrase, vocab,
        vocabulary, concept, headword, lemma, kanji, hanzi, simplified, character, side 1, side a,
        text, vorderseite, frage, begriff, wort, anverso, pregunta, termino, palabra, recto, terme,
        mot, frente, pergunta, termo, palavra, domanda, parola, vraag, woord, pytanie, вопрос,
        слово, термин, 単語, 問題, 表面, 问题, 单词, 正面, 단어, 질문, 문제, 题目, 題目""",
    Role.BACK: """back, back side, answer, correct answer, response, definition, meaning,
        translation, gloss, side 2, side b, ruckseite, antwort, bedeutung, ubersetzung, reverso,
        respuesta, definicion, significado, traduccion, verso, reponse, traduction, resposta,
        definicao, traducao, risposta, traduzione, antwoord, vertaling, odpowiedz, ответ, перевод,
        значение, определение, 意味, 答え, 裏面, 答案, 意思, 释义, 背面, 뜻, 의미,
        정답""",
    Role.SIDE: """english, spanish, french, german, italian, portuguese, dutch, russian, polish,
        czech, swedish, norwegian, danish, finnish, greek, latin, turkish, arabic, hebrew, hindi,
        japanese, chinese, mandarin, korean, vietnamese, thai, indonesian, ukrainian, espanol,
        ingles, francais, anglais, deutsch, englisch, italiano, portugues, русскии, англиискии,
        日本語, 英語, 中文, 英文, en, es, fr, de, country, capital, state, element, symbol, name,
        event, year, date, description, formula, abbreviation, acronym, command, source, target,
        verb, infinitive, native, foreign, column, field, filename, file name, input, output""",
    Role.EXTRA: """extra, back extra, note, comment, example, example sentence, sentence, reading,
        pronunciation, kana, hiragana, furigana, romaji, pinyin, ipa, traditional, gender, plural,
        part of speech, pos, type, level, explanation, mnemonic, image, picture, audio, sound,
        remark, beispiel, ejemplo, exemple, пример, 読み, 例文, 拼音""",
    Role.HINT: "hint, clue",
    Role.TAGS: "tag, label, category, topic, chapter, lesson, unit",
    Role.DECK: "deck, deck name",
    Role.GUID: "guid, uuid",
    Role.NOTE_TYPE: "notetype, note type",
    Role.BOOKKEEPING: """id, #, no, nr, n, num, number, index, row, rank, card id, note id, created,
        modified, due, interval, ease, sr no, s no, sl no, serial, stt, 序号, 编号, 番号, 번호""",
}
_ROLES = {name.strip(): role for role, names in _NAMES.items() for name in names.split(",")}
SIDES = (Role.FRONT, Role.BACK, Role.SIDE)


def role_of(heading: str) -> Role | None:
    """The role that a heading names: "English meaning" a back, "Example translation" an extra."""
    words = heading_words(heading)
    name = " ".join(words)
    if role := _ROLES.get(name) or (len(name) > 3 and _ROLES.get(name.removesuffix("s"))):
        return role
    roles = [_ROLES.get(word) for word in words if not word.isdigit() and len(word) > 1]
    if len(words) > 3 or None in roles or heading.rstrip().endswith("?"):
        return None
    ranked = (Role.BOOKKEEPING, Role.EXTRA, Role.BACK, Role.FRONT, Role.SIDE)
    return next((role for role in ranked if role in roles), None)


def find_header(rows: Sequence[Row]) -> int | None:
    """Where the header stands, which may be under a title. `rows` holds no blank row."""
    wide = [at for at, row in enumerate(rows[:_TITLE_ROWS]) if row.filled > 1]
    for at in wide:
        quiz = named_choices(rows[at].cells) or unasked_choices(rows[at].cells)
        if quiz and quiz.key is not None:
            return at
    for at in wide:
        below = rows[at + 1 : at + 50]
        if at != wide[0] and not _are_titles(rows[:at], rows[at]):
            continue
        if (
            _named(rows[at])
            or _is_quiz(rows[at])
            or (at == wide[0] and (_stands_out(rows[at], below) or _half_named(rows[at], below)))
        ):
            return at
    return None


def quiz_columns(headings: Sequence[str], columns: Sequence[Sequence[str]]) -> ChoiceColumns | None:
    """A quiz's columns. If none can hold its questions, `question` is the key's.

    Unnamed questions are in the last spare column before the options, or else the first after.
    """
    if (quiz := unasked_choices(headings)) is None:
        return named_choices(headings)
    spare = [
        at
        for at, (heading, values) in enumerate(zip(headings, columns, strict=False))
        if any(values)
        and at not in (*quiz.options, quiz.key, *quiz.explanations)
        and role_of(heading) in (None, Role.EXTRA, *SIDES)
        and not is_key(heading)
    ]
    before = [at for at in spare if at < quiz.options[0]]
    return replace(quiz, question=before[-1] if before else next(iter(spare), quiz.question))


def _is_quiz(row: Row) -> bool:
    """Whether the row heads options with no key. "Pick one,1,2,3" is a question, not a header."""
    quiz = named_choices(row.cells)
    return quiz is not None and role_of(row.cell(quiz.question)) is Role.FRONT


def _are_titles(above: Sequence[Row], header: Row) -> bool:
    roles = {role_of(cell) for cell in header.cells}
    set_apart = above[-1].number < header.number - 1
    narrower = all(row.filled < header.filled for row in above)
    return narrower or set_apart or (len(above) <= 2 and {Role.FRONT, Role.BACK} <= roles)


def _named(row: Row) -> bool:
    """Whether the row's headings name different roles. "word, palabra" is a card, not a header."""
    if [cell.strip().upper() for cell in row.cells[:2]] == ["Q", "A"]:
        return True
    roles = [role_of(cell) for cell in row.cells if cell.strip()]
    known = [role for role in roles if role]
    if len(roles) == 2 and len(known) == 2:
        return known[0] is not known[1] or known[0] is Role.SIDE
    short = all(len(cell) <= 40 for cell in row.cells)
    return short and len(known) >= 2 and any(role in SIDES for role in known)


def _half_named(row: Row, below: Sequence[Row]) -> bool:
    """Whether one heading names a side, and another is a lone word above files or sentences."""
    if len(below) < 2 or not {Role.FRONT, Role.BACK} & set(map(role_of, row.cells)):
        return False
    for at, cell in enumerate(row.cells):
        values = [value[:200] for other in below if (value := other.cell(at))]
        is_label = len(cell.split()) == 1 and not _FILE.fullmatch(cell) and not role_of(cell)
        if is_label and values and all(_FILE.fullmatch(v) or len(v.split()) > 3 for v in values):
            return True
    return False


def _stands_out(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row holds labels, above values of another kind."""
    cells = {at: cell.strip() for at, cell in enumerate(row.cells) if cell.strip()}
    if len(below) < 3 or any(len(cell) > 30 or _kind(cell) == "number" for cell in cells.values()):
        return False
    if any(cell[-1] in ".!。" and len(cell.split()) > 2 for cell in cells.values()):
        return False  # a sentence labels no column
    kinds = {at: {_kind(other.cell(at)) for other in below if other.cell(at)} for at in cells}
    if any(kinds[at] == {"number"} for at in cells):
        return True
    odd = [at for at in cells if kinds[at] and _kind(cells[at]) not in kinds[at]]
    words = " ".join(cells.values()).split()
    return bool(odd) and any(map(role_of, words)) and not cells[odd[0]].islower()


def _kind(cell: str) -> str:
    if not any(char.isalpha() for char in cell):
        return "number" if any(char.isdigit() for char in cell) else "sign"
    return "capital" if cell[0].isupper() else "small" if cell[0].islower() else "uncased"
