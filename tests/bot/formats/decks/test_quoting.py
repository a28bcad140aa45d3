"""A CSV with faulty quoting reads like a clean one, or says what is wrong and where."""

import pytest

from bot.formats.decks.rows import TORN
from tests.bot.formats.decks.test_reader import read, sides

SAID = ("cita", 'He said "no", then left')
OTHERS = [("uno", "one"), ("dos", "two, a pair"), ("tres", "three")]


def around(line, header="front,back"):
    return f'{header}\nuno,one\n{line}\ndos,"two, a pair"\ntres,three\n'


@pytest.mark.parametrize(
    ("line", "card"),
    [
        ('cita,"He said ""no"", then left"', SAID),
        ('cita,"He said "no", then left"', SAID),
        ('cita,"He said \\"no\\", then left"', SAID),
        ('cita,He said "no", then left', SAID),
        ('"cita,""He said """"no"""", then left"""', SAID),
        ("“sí, claro”,yes", ("sí, claro", "yes")),
        ("“sí”,“yes, sure”", ("sí", "yes, sure")),
        ("'sí, claro','it''s so'", ("sí, claro", "it's so")),
        ('pie,12"', ("pie", '12"')),
        ('o,"yes" or "no"', ("o", '"yes" or "no"')),
        ('Buch,das Buch "-er', ("Buch", 'das Buch "-er')),
    ],
)
def test_quoting_that_has_one_reading_is_read(line, card):
    assert sides(around(line)) == [OTHERS[0], card, *OTHERS[1:]]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "line", ['"sí claro,yes', 'sí claro",yes', 'sí,"yes sure', '"sí,"yes"', '"sí","yes" sure"']
)
def test_a_quote_without_its_partner_is_named_and_costs_no_other_row(line, separator):
    content = around(line).replace(",", separator).replace(f"two{separator}", "two,")
    assert sides(content) == OTHERS
    assert list(read(content).skipped) == [("line 3", TORN)]


def test_our_own_export_that_was_cut_short_says_so():
    file = read('front,back,extra,deck,tags,guid,answer\nuno,one,,D,,a,one\ndos,"two, a pa')
    assert (len(file.notes), list(file.skipped)) == (1, [("line 3", TORN)])


def test_two_stray_quotes_that_join_rows_are_pointed_out():
    file = read('front,back\nuno,"one\ndos,two\npie,12"\ntres,three\ncuatro,four')
    assert file.notices[0].startswith("Lines 2 to 4 are one card, because quotation marks")
    assert not read('front,back\nuno,"one,\nor a"\ndos,two').notices


def test_quotes_are_only_text_in_a_list_that_quotes_no_cell():
    assert sides('"Twas\tit was\nuno\tone') == [('"Twas', "it was"), ("uno", "one")]


def test_our_own_export_is_the_same_with_accents_stored_apart():
    assert sides("front,back,extra,deck,tags,guid,answer\nsi\u0301,yes,,D,,a,yes") == [
        ("sí", "yes")
    ]
