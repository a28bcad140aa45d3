"""Recognising the columns of a quiz sheet, or the fields of a multiple-choice note."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from bot.formats.decks.rows import heading_words

_OPTION = (
    r"options?|opt|choices?|alternati[fv][aeo]?s?|opcion(?:es)?|opc(?:ao|oes)|opzion[ei]|choix"
    r"|propositions?|auswahl|pilihan|opsi|вариант(?:ы| ответа)?|选项|選項|選択肢|보기"
)
_ANSWER = (
    r"answers?|ans|responses?|antwort(?:en)?|respuestas?|reponses?|respostas?|rispost[ae]|jawaban"
    r"|ответ|答案|答え|解答|정답"
)
_RIGHT = (
    r"correct[aeo]?s?|right|richtige?|bonnes?|corret+a|benar|правильныи|верныи|正确|正確|正解"
    r"|key|kunci|solution|losung|gabarito"
)
_WRONG = r"wrong|in ?corr[a-z]+|distra[ck]tors?|decoys?|fake|falsche?|mauvaises?|errada|错误|誤答"
_NOUN = rf"(?:{_OPTION}|{_ANSWER})"
_PLACE = r"(?:[a-j]|\d\d?)"

_WRONG_COLUMN = re.compile(rf"(?:{_NOUN} )?(?:{_WRONG}|false(?= \w))(?: ?{_NOUN})*(?: ?{_PLACE})?")
_OPTION_COLUMN = re.compile(rf"((?:{_NOUN} ?){{1,2}}|[aoqr] (?=\d)|)({_PLACE})(?: text| option)?")
_LIST_COLUMN = re.compile(rf"(?:multiple |possible |answer )?(?:{_OPTION})|possible answers")
_SURE_KEY = re.compile(
    rf"(?:{_NOUN} ?)?(?:{_RIGHT})(?: ?(?:{_NOUN}|letter|number|no|index|idx|id|text|key))*"
    rf"|(?:{_ANSWER}) (?:letter|number|no|index|idx)"
)
_KEY = re.compile(rf"{_ANSWER}|answer text")
_NAMED_OPTION = re.compile(r"opt|opc|opz|choice|选项|選項|選択肢")
_QUESTION = re.compile(
    r"(?:question|ques|prompt|stem|frage|pregunta|pergunta|domanda|soal|pertanyaan|вопрос|题目|题干"
    r"|问题|問題|문제)s?(?: text| stem| title)?|q|front|text"
)
_EXPLANATION = re.compile(
    r"\b(?:expla\w+|explica\w+|erklarung|rationale|feedback|notes?|comments?|extra|references?"
    r"|sources?|remarks?)\b(?! (?:id|type))|解析|解説"
)
_MASK = re.compile(r"[01](?: [01])+")
_FEWEST_UNNAMED = 3  # options, if no heading calls them that
_QUESTION_WORDS = 4
_SHORT = 4  # characters, below which lengths do not differ much


@dataclass(frozen=True, slots=True)
class ChoiceColumns:
    """Where a question's parts are. A single column of `options` lists them all in one cell."""

    question: int
    options: tuple[int, ...]
    key: int | None  # the column that gives or names the right option
    only_wrong: bool = False  # the options are headed as wrong, so the key is the right one itself
    explanations: tuple[int, ...] = ()
    may_be_wrong: bool = False  # "Option 1" may stand beside the answer; "Alternative 1" may be one


def named_choices(headings: Sequence[str]) -> ChoiceColumns | None:
    """The columns, if the headings are those of a quiz."""
    names = [_name(heading) for heading in headings]
    wrong = _matching(_WRONG_COLUMN, names)
    sure = _matching(_SURE_KEY, names)
    options = wrong or _series(names) or _matching(_LIST_COLUMN, names)
    options = options or [at for at, name in enumerate(names) if sure and name == "answers"][:1]
    is_named = any(_NAMED_OPTION.match(names[at]) for at in options)
    backs = [at for at, name in enumerate(names) if name == "back" and (wrong or is_named)]
    keys = [*sure, *_matching(_KEY, names), *backs]
    key = next((at for at in keys if at not in options), None)
    if not options or (key is None and (wrong or len(options) < _FEWEST_UNNAMED)):
        return None
    notes = tuple(at for at, name in enumerate(names) if _EXPLANATION.search(name))
    free = [at for at in range(options[0]) if at not in (*keys, *notes) and headings[at].strip()]
    asked = [at for at in _matching(_QUESTION, names) if "#" not in headings[at]]
    if not (asked or (free and key is not None)) or (key is None and names[options[0]].isdigit()):
        return None
    question = asked[0] if asked else free[-1]
    return ChoiceColumns(question, tuple(options), key, bool(wrong), notes, is_named or key in sure)


def unasked_choices(headings: Sequence[str]) -> ChoiceColumns | None:
    """The columns of a quiz with no heading for its questions. The key stands in for them."""
    found = named_choices([*headings, "question"])
    if found and found.question == len(headings) and found.key is not None and found.options[1:]:
        return replace(found, question=found.key)
    return None


def is_key(heading: str) -> bool:
    return any(pattern.fullmatch(_name(heading)) for pattern in (_SURE_KEY, _KEY))


def unnamed_choices(columns: Sequence[Sequence[str]]) -> ChoiceColumns | None:
    """The columns, if their values are questions, then options, with a key before or after."""
    used = [at for at, values in enumerate(columns) if any(values)]
    if len(used) < _FEWEST_UNNAMED + 2:
        return None
    asking = next((at for at in used if _are_questions(columns[at])), None)
    worded = next((at for at in used if any(map(str.isalpha, "".join(columns[at])))), used[0])
    question = worded if asking is None else asking
    after = [at for at in used if at > question]
    for end, key in enumerate(after):
        if all(map(_MASK.fullmatch, columns[key])):
            count = max(len(mask.split()) for mask in columns[key])
            if count <= end:
                options = after[end - count : end]
                return ChoiceColumns(
                    question, tuple(options), key, explanations=(*after[end + 1 :],)
                )
    orders = [(after[end], after[:end]) for end in range(_FEWEST_UNNAMED, min(len(after), 9))]
    for key, options in (*orders, (after[0], after[1:9])) if orders else ():
        values = [columns[at] for at in options]
        if _are_alike(values) and _names_options(columns[key], values, asking is not None):
            rest = tuple(at for at in after if at > max(key, *options))
            return ChoiceColumns(question, tuple(options), key, explanations=rest)
    return None


def _name(heading: str) -> str:
    """A heading without its advice, as in "Answer 1 - max 75 characters" and "(optional)"."""
    bare = re.split(r"(?<=\S)\s*[(（\[\n]|\s[-–]\s", heading.strip()[:200])[0]
    return " ".join(heading_words(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)", " ", bare)))


def _matching(pattern: re.Pattern[str], names: Sequence[str]) -> list[int]:
    return [at for at, name in enumerate(names) if pattern.fullmatch(name)]


def _series(names: Sequence[str]) -> list[int]:
    """The longest run of columns such as "A", "B", "C" or "Option 1", "Option 2"."""
    series: dict[str, dict[str, int]] = {}
    for at, name in enumerate(names):
        if found := _OPTION_COLUMN.fullmatch(name):
            series.setdefault(found[1].strip(), {}).setdefault(found[2], at)
    runs = (
        [places[mark] for mark in marks[: len(places)]]
        for places in series.values()
        for marks in ("abcdefghij", [*"123456789", "10"], "0123456789")
        if len(places) > 1 and places.keys() == set(marks[: len(places)])
    )
    return max(runs, key=len, default=[])


def _are_questions(values: Sequence[str]) -> bool:
    asking = sum(value.endswith(("?", "？", ":")) or "__" in value for value in values)
    return 2 * asking >= len(values) or median(len(v.split()) for v in values) >= _QUESTION_WORDS


def _are_alike(options: Sequence[Sequence[str]]) -> bool:
    """Whether the columns could swap places, as a word, its meaning and its example could not."""
    lengths = [median(len(value) + _SHORT for value in values if value) for values in options]
    return max(lengths) <= 2 * min(lengths)


def _names_options(keys: Sequence[str], options: Sequence[Sequence[str]], asks: bool) -> bool:
    """Whether nearly every key names an option, and not always the same one.

    Letters are sign enough. Numbers and repeated words are so only beside questions.
    """
    numbers = map(str, range(len(options) + 1)) if asks else ()
    marks = {*"ABCDEFGH"[: len(options)], *numbers}
    rows = [(key, cells) for key, *cells in zip(keys, *options, strict=True) if key]
    by_mark = [key.upper() for key, _ in rows if key.upper() in marks]
    by_text = [cells.index(key) for key, cells in rows if asks and key in cells]
    return any(len(seen) >= 0.8 * len(keys) and len(set(seen)) > 1 for seen in (by_mark, by_text))
