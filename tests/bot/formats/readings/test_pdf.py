import pytest

from bot.formats.readings.pdf import book
from core.engine.errors import Refusal
from tests.bot.formats.readings.makers import PICTURE, PROSE, pdf, read, texts, titles, typeset

SUBJECTS = ["moon", "sun", "wind", "coast", "seabed", "season"]


def body(subject):
    return (
        f"The {subject} has a share in the height of every tide, and sailors who forget",
        f"the {subject} will find themselves aground.",
    )


def test_bookmarks_name_the_chapters_even_in_the_middle_of_a_page():
    pages = [typeset(*body("moon"), "", "Springs", "", *body("sun")), typeset(*body("wind"))]
    reading = read(pdf(pages, [("Causes", 0), ("Springs", 0), ("Weather", 1)]))
    assert titles(reading) == ["Causes", "Springs", "Weather"]
    assert texts(reading) == [" ".join(body(subject)) for subject in SUBJECTS[:3]]


def test_without_bookmarks_the_largest_recurring_headings_are_the_chapters():
    pages = [
        typeset(("Tides", 30), ("Ebb", 20), ("Causes", 14), *body("moon")),
        typeset(("The flood and how it", 20), ("comes about", 20), *body("sun")),
    ]
    reading = read(pdf(pages))
    assert (reading.title, titles(reading)) == (
        "Tides",
        ["Ebb", "The flood and how it comes about"],
    )


def test_a_contents_page_makes_no_chapters():
    listed = [f"Chapter {number} . . . . . . . . {number + 1}" for number in (1, 2, 3)]
    pages = [typeset(f"Chapter {at}", "", *body(SUBJECTS[at])) for at in (1, 2, 3)]
    reading = read(pdf([typeset("Contents", *listed), *pages]))
    assert titles(reading) == ["Chapter 1", "Chapter 2", "Chapter 3"]
    assert len(texts(reading)) == 3


def test_running_heads_and_page_numbers_go():
    heads = ["A Book of Tides"] * 5 + ["Only Once"]
    pages = [
        typeset(head, top=770) + typeset(*body(subject)) + typeset(f"- {at + 7} -", top=50)
        for at, (head, subject) in enumerate(zip(heads, SUBJECTS, strict=True))
    ]
    assert texts(read(pdf(pages))) == [" ".join(body(subject)) for subject in SUBJECTS]


def test_a_sentence_runs_over_a_page_break_and_round_a_footnote():
    first, second = body("moon")
    pages = [typeset(*body("sun"), "", first, "", ("1 Or so they say.", 8)), typeset(second)]
    assert texts(read(pdf(pages)))[1:] == [f"{first} {second}", "1 Or so they say."]


def test_a_hyphen_stays_only_in_a_word_that_has_one():
    page = typeset(
        "It is well-known that the moon, by its pull, is the cause of the gravi-",
        "tational tide, and in every harbour on this coast it is just as well-",
        "known that the sun helps.",
    )
    (paragraph,) = texts(read(pdf([page])))
    assert "gravitational tide" in paragraph
    assert paragraph.count("well-known") == 2


def test_a_scan_is_refused_by_name_even_with_a_stamp_on_each_page():
    with pytest.raises(Refusal, match="scanned"):
        read(pdf([PICTURE + "\n" + typeset("Scanned with an app", top=40)] * 4))


@pytest.mark.parametrize(("handler", "cause"), [("Standard", "password"), ("EBX_HANDLER", "DRM")])
def test_a_locked_pdf_is_refused_by_name(handler, cause):
    key = "ab" * 32
    lock = (
        f"/Encrypt << /Filter /{handler} /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >> /ID [<00> <00>]"
    )
    with pytest.raises(Refusal, match=cause):
        read(pdf([typeset(PROSE)], trailer=lock))


def test_a_pdf_that_was_cut_short_is_refused():
    whole = pdf([typeset(*body(subject)) for subject in SUBJECTS])
    with pytest.raises(Refusal, match="cut short"):
        read(whole[: len(whole) // 2])


def test_too_many_pages_are_refused_with_the_limit(monkeypatch):
    monkeypatch.setattr(book, "MAX_PAGES", 2)
    with pytest.raises(Refusal, match="more than 2 pages"):
        read(pdf([typeset(PROSE)] * 3))
