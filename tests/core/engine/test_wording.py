import pickle
from dataclasses import dataclass
from datetime import date, time, timedelta

import pytest

from core.engine.documents import Codec
from core.engine.language import PSEUDO, nearest_language, speaking
from core.engine.screen import HOME, Screen, row
from core.engine.text import Span, Style, bold, duration, rich, text
from core.engine.wording import (
    Wording,
    english,
    format_date,
    format_list,
    format_number,
    format_time,
    phrase,
    phrase_n,
    synonyms,
    tr,
    tr_n,
)
from core.study.people.exams import Result


def test_a_message_that_no_catalogue_has_stays_in_english():
    with speaking("ru"):
        assert tr("Nowhere {x}", x=1) == "Nowhere 1"
        assert tr_n("{n} gnu", "{n} gnus", 21) == "21 gnus"


def test_a_value_is_never_read_as_a_template_and_keeps_its_style():
    with speaking("es"):
        made = rich("Which chapter of “{title}”?", title=bold("{title} %s"))
    assert made == (Span("¿Qué capítulo de «"), Span("{title} %s", Style.BOLD), Span("»?"))


def test_a_phrase_is_english_until_it_is_shown():
    back = phrase("Back")
    with speaking("ru"):
        assert back == english(back) == "Back"
        assert f"{back}" == str(pickle.loads(pickle.dumps(back))) == text(back)[0].text == "Назад"
        assert Screen((), (row(HOME),)).rows[0][0].label == "Главная"


@dataclass(frozen=True)
class Noted:
    notice: Wording = ""


def test_a_stored_phrase_is_shown_in_the_language_of_whoever_reads_it():
    codec = Codec(Noted)
    with speaking("es"):
        stored = codec.dump(Noted(phrase("Which chapter of “{title}”?", title=phrase("Home"))))
    with speaking("ru"):
        assert str(codec.load(stored).notice) == "Какая глава текста «Главная»?"
    assert (
        codec.load(codec.dump(Noted(phrase_n("{n} gnu", "{n} gnus", 1200)))).notice == "1,200 gnus"
    )
    assert codec.load('{"notice": "As released."}') == Noted("As released.")


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "12,345.5|90%|a, b and c|Friday 12 March|12 Mar 2027|09:05|1.5y"),
        ("es", "12.345,5|90\xa0%|a, b y c|viernes, 12 de marzo|12 mar 2027|9:05|1,5 a"),
        ("ru", "12\xa0345,5|90\xa0%|a, b и c|пятница, 12 марта|12 мар. 2027\u202fг.|09:05|1,5 г."),
        ("pt_BR", "12.345,5|90%|a, b e c|sexta-feira, 12 de março|12 de mar. de 2027|09:05|1,5 a"),
    ],
)
def test_numbers_lists_and_dates_follow_the_language(language, expected):
    day = date(2027, 3, 12)
    with speaking(language):
        numbers = format_number(12345.5), format_number(0.9, ".0%"), format_list("abc")
        days = format_date(day, weekday=True), format_date(day, year=True, short=True)
        times = format_time(time(9, 5)), duration(timedelta(days=548))
    assert "|".join((*numbers, *days, *times)) == expected


def test_typed_words_are_understood_in_english_too():
    with speaking("ru"):
        assert {"off", "выкл"} <= set(synonyms("off"))
    assert synonyms("off") == ("off",)


def test_the_pseudo_language_is_longer_and_leaves_commands_and_values_alone():
    with speaking(PSEUDO):
        assert tr("Send /start, {name}", name="Ada") == "Şḗƞḓ /start, Adaˑˑˑ"


@pytest.mark.parametrize(
    ("tag", "ours"),
    [("es-419", "es"), ("pt", "pt_BR"), ("pt-br", "pt_BR"), ("en-GB", "en"), ("uk", ""), ("", "")],
)
def test_a_platforms_tag_finds_the_nearest_language(tag, ours):
    assert nearest_language(tag) == ours


def test_an_exams_score_has_the_languages_decimal_sign():
    with speaking("es"):
        assert str(Result(7.5, 12)) == "7,5/12"
