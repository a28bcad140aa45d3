from random import Random

from core.engine.text import bold, text
from core.study.cards.cloze import Cloze, cloze_cards


def test_each_number_makes_a_card_that_hides_only_its_own_deletions():
    cards = cloze_cards("{{c1::Oslo}} is in {{c3::Norway::country}}, as is {{c1::Bergen}}")
    assert list(cards) == [1, 3]
    assert cards[1].front.text == text(bold("[...]"), " is in Norway, as is ", bold("[...]"))
    assert cards[1].answer == "Oslo, Bergen"
    assert cards[3].front.plain == "Oslo is in [country], as is Bergen"
    assert cards[3].back.text == text("Oslo is in ", bold("Norway"), ", as is Bergen")


def test_an_outer_deletion_hides_the_inner_one():
    cloze = Cloze.parse("{{c1::red {{c2::blood}} cell}}")
    assert (cloze.question(1), cloze.answers(1)) == ("[...]", ["red blood cell"])
    assert (cloze.question(2), cloze.answers(2)) == ("red [...] cell", ["blood"])


def test_one_deletion_can_belong_to_several_cards():
    cloze = Cloze.parse("{{c1,2::a}} {{c2::b}}")
    assert [cloze.question(number) for number in cloze.numbers] == ["[...] b", "[...] [...]"]


def test_a_word_hidden_twice_is_typed_once():
    assert Cloze.parse("{{c1::no}} means {{c1::no}}").answers(1) == ["no"]


def test_an_unclosed_deletion_stays_as_written():
    assert cloze_cards("a {{c1::b") == {}
    assert Cloze.parse("}} {{c1::a {{c2::b}}").question(2) == "}} {{c1::a [...]"


def test_no_word_is_lost_however_the_braces_fall():
    chance = Random(5)
    for _ in range(300):
        source = "".join(chance.choices(["{{c1::", "{{c2::", "}}", "w"], k=15))
        assert Cloze.parse(source).revealed(1).count("w") == source.count("w")
