"""What `make check` refuses in the source and in a catalogue."""

import pytest

from deploy.i18n.catalogues import Translations, faults, update
from deploy.i18n.messages import Key, extract

CARDS = Key("One card", many="{n} cards")


def found_in(folder, source):
    (folder / "core").mkdir(exist_ok=True)
    (folder / "core" / "a.py").write_text(f"from core.engine.wording import tr\n{source}")
    return extract(folder)


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ('lambda x: tr(f"Hi {x}")', "must be a literal"),
        ('lambda x: tr("Hi " + x)', "must be a literal"),
        ('lambda x: tr("Hi {name}", who=x)', "the values are not"),
        ('lambda x: tr("Hi {x.name}", x=x)', "plain name"),
        ('HI = tr("Hi")', "runs at import"),
        ('def f(label=tr("Hi")): pass', "runs at import"),
        ('lambda n: tr("Card") + tr_n("Card", "Cards", n)', "another plural"),
    ],
)
def test_a_call_that_cannot_be_translated_is_found(tmp_path, source, fault):
    [found] = found_in(tmp_path, source).faults
    assert fault in found


def test_a_new_language_is_one_catalogue_which_must_be_complete_and_fresh(tmp_path):
    found, french = found_in(tmp_path, 'lambda: tr("Hi")'), tmp_path / "fr.po"
    update(found, ["fr"], tmp_path)
    assert list(faults(found, tmp_path)) == ["fr.po: 'Hi' is not translated"]
    french.write_text(french.read_text().replace('"Hi"\nmsgstr ""', '"Hi"\nmsgstr "Salut"'))
    assert list(faults(found, tmp_path)) == []
    assert list(faults(found_in(tmp_path, ""), tmp_path)) == [
        "fr.po is stale: run `make catalogues`"
    ]


@pytest.mark.parametrize(
    ("language", "forms", "fault"),
    [
        ("de", ["Eine Karte", "{n} Karten"], ""),
        ("de", ["{n} Karte", "{m} Karten"], "has other placeholders in '{m} Karten'"),
        ("de", ["{n} Karte", "{n Karten"], "has a stray brace in '{n Karten'"),
        ("ru", ["{n} карта", "{n} карты"], "needs 3 form(s)"),
        ("ru", ["Карта", "{n} карты", "{n} карт"], "has other placeholders in 'Карта'"),
    ],
)
def test_each_plural_form_keeps_the_placeholders(tmp_path, language, forms, fault):
    assert Translations(tmp_path / f"{language}.po").fault(CARDS, forms) == fault
