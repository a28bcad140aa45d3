from datetime import UTC, date, datetime, time, timedelta

import pytest

from core.engine.errors import Refusal
from core.engine.language import languages, speaking
from core.study.time.clock_times import Timetable, read_hours, read_timetable
from core.study.time.dates import When, date_text, read_date, split_date
from core.study.time.zones import read_zone, zone_label

NOW = datetime(2026, 12, 30, 20, tzinfo=UTC)  # a Wednesday

DATES = {
    "es": {
        "2027-03-12": "12 de marzo|el 12 de Marzo de 2027|12 mar|12/3|12-03-2027|March 12",
        "2027-03-01": "1.º de marzo|primero de marzo",
        "2027-01-01": "el viernes|para el viernes|vie|pasado manana|este viernes|friday",
        "2027-01-05": "martes|el próximo martes|el martes que viene",
        "2027-01-06": "miercoles|la semana que viene|en una semana|in a week",
        "2027-01-08": "el viernes de la semana que viene",
        "2027-01-03": "para el fin de semana",
        "2026-12-31 09:00": "mañana por la mañana",
        "2026-12-30 22:30": "en 2 horas y media|en 150 minutos",
        "2027-02-10": "en 6 semanas|dentro de seis semanas",
        "2026-12-31 08:00": "mañana a las 8 de la mañana|a las 8|mañana por la mañana a las ocho",
        "2027-01-01 17:30": "viernes a las 5 y media de la tarde|vie 17:30 hs|viernes 5:30 p.m.",
    },
    "ru": {
        "2027-03-12": "12 марта|к 12-му марта|12.03.2027|12.03.2027г.|до 12 марта 2027 года",
        "2027-01-01": "к пятнице|в пятницу|до пятницы|пт|послезавтра|до конца недели",
        "2027-01-02": "через 3 дня|через три дня",
        "2027-01-06": "через неделю|на следующей неделе",
        "2027-01-08": "в следующую пятницу|на следующей неделе в пятницу",
        "2027-01-20": "к 20-му|до 20-го",
        "2026-12-30 21:00": "через час|через 60 минут",
        "2026-12-31 08:30": "через 12 часов 30 минут",
        "2027-02-10": "через 6 недель",
        "2026-12-31 15:00": "завтра в 3 дня|завтра в 15|завтра в три часа дня|завтра в 15.00",
    },
    "pt_BR": {
        "2027-03-12": "12 de março|dia 12 de marco|12/03|até dia 12/03/2027|12/mar",
        "2027-12-10": "10 de dez|10 dez. 2027",
        "2027-01-01": "sexta|na sexta-feira|até sexta feira|sex.|depois de amanhã",
        "2027-01-09": "em dez dias",
        "2027-01-20": "até o dia 20",
        "2026-12-31 04:00": "daqui a 8h|em oito horas",
        "2027-02-10": "daqui a 6 semanas|em seis semanas",
        "2027-01-01 19:30": "sexta 19h30|sexta às 19h30min|sexta às 7 e meia da noite",
        "2026-12-31 12:00": "amanhã ao meio-dia|amanha 12h",
    },
}


@pytest.mark.parametrize("language", DATES)
def test_dates_are_read_in_the_learners_language(language):
    for meant, forms in DATES[language].items():
        day, _, at = meant.partition(" ")
        when = When(date.fromisoformat(day), time.fromisoformat(at) if at else None)
        with speaking(language):
            read = {form: split_date(f"Bio 1 {form}", NOW, "UTC") for form in forms.split("|")}
        assert read == dict.fromkeys(read, ("Bio 1", when))


@pytest.mark.parametrize(
    ("language", "typed", "reason"),
    [
        ("es", "el próximo viernes", "1 de enero o el 8 de enero"),
        ("pt_BR", "sexta que vem", "1 de janeiro ou 8 de janeiro"),
        ("es", "el viernes a las 5", "5:00 o a las 17:00"),
        ("en", "friday at 5", "05:00 or at 17:00"),
    ],
)
def test_an_unclear_date_is_never_guessed(language, typed, reason):
    with speaking(language), pytest.raises(Refusal, match=reason):
        split_date(f"Bio {typed}", NOW, "UTC")


@pytest.mark.parametrize(
    ("language", "typed", "english"),
    [
        ("es", "de lunes a viernes a las 8", "mon-fri 8"),
        ("es", "mar y jue 8 a.m.", "tue thu 8"),
        ("es", "todos los días a las 11 de la noche", "23"),
        ("ru", "с понедельника по пятницу в 8 вечера", "mon-fri 20"),
        ("ru", "по средам и по пятницам в 2 ночи", "wed fri 2"),
        ("ru", "пн-ср 19 часов 30 минут", "mon-wed 19:30"),
        ("pt_BR", "de segunda a sexta às 19h30", "mon-fri 19:30"),
        ("pt_BR", "seg-qua 8h 20h", "mon-wed 8 20"),
    ],
)
def test_timetables_are_read_in_the_learners_language(language, typed, english):
    meant = read_timetable(english)
    with speaking(language):
        assert read_timetable(typed) == read_timetable(english) == meant


@pytest.mark.parametrize(
    ("language", "typed"), [("es", "cada 2 horas"), ("es", "de 9 a 17"), ("ru", "каждые 3 дня")]
)
def test_a_length_of_time_is_no_timetable(language, typed):
    with speaking(language), pytest.raises(Refusal):
        read_timetable(typed)


@pytest.mark.parametrize(
    ("language", "typed"),
    [("es", "de 10 de la noche a 8"), ("ru", "с 22 до 8 утра"), ("pt_BR", "das 22h às 8h")],
)
def test_hours_from_and_to(language, typed):
    with speaking(language):
        assert read_hours(typed) == read_hours("22h-8h") == (time(22), time(8))


@pytest.mark.parametrize("language", languages())
def test_what_is_shown_can_be_typed_back(language):
    with speaking(language):
        for day in (NOW.date() + timedelta(ahead) for ahead in range(1, 700, 29)):
            assert read_date(date_text(day, NOW.date()), NOW, "UTC") == When(day)
        for days in ((0, 1, 2, 3, 4), (5, 6), (0, 2, 5), (1, 3, 4, 6), tuple(range(7))):
            timetable = Timetable((time(8), time(18, 30)), days)
            assert read_timetable(str(timetable)) == timetable
        for zone in ("America/New_York", "Asia/Kolkata", "America/Sao_Paulo", "Europe/Kyiv"):
            assert read_zone(zone_label(zone), NOW) == zone


@pytest.mark.parametrize(
    ("language", "typed", "zone"),
    [
        ("es", "Ciudad de México", "America/Mexico_City"),
        ("es", "Alemania", "Europe/Berlin"),
        ("es", "son las 21:00", "UTC+01:00"),
        ("ru", "новосибирск", "Asia/Novosibirsk"),
        ("ru", "Питер", "Europe/Moscow"),
        ("ru", "мск+2", "UTC+05:00"),
        ("pt_BR", "Nova York", "America/New_York"),
        ("pt_BR", "agora são 17h", "UTC-03:00"),
    ],
)
def test_zones_are_read_in_the_learners_language(language, typed, zone):
    with speaking(language):
        assert read_zone(typed, NOW) == zone
