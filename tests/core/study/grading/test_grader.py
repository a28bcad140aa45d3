import pytest

from core.study.grading import DeckContext, answer_key, can_be_settled, grade

STRICT = DeckContext(strict_spelling=True)


def deck_with(*answers):
    return DeckContext(is_other_answer=set(map(answer_key, answers)).__contains__)


@pytest.mark.parametrize(
    ("expected", "typed", "lenient", "strict"),
    [
        ("サン", "さん", "right", "wrong"),
        ("Mediterranean", "Mediteranean", "right", "close"),
        ("Mädchen", "Maedchen", "right", "close"),
        ("ねこ", "neko", "right", "wrong"),
        ("huit", "8", "right", "wrong"),
        ("Canberra", "canberra!", "right", "right"),
    ],
)
def test_strict_spelling_forgives_less(expected, typed, lenient, strict):
    assert grade(expected, typed).verdict == lenient
    assert grade(expected, typed, STRICT).verdict == strict


@pytest.mark.parametrize(
    ("expected", "typed"),
    [("Mediterranean", "Mediteranean"), ("fenêtre", "fenetre"), ("salt and pepper", "Salt.")],
)
def test_another_cards_answer_is_neither_a_slip_nor_close(expected, typed):
    assert grade(expected, typed, deck_with("something else")).verdict != "wrong"
    assert grade(expected, typed, deck_with(typed.upper())).verdict == "wrong"


def test_the_deck_is_asked_only_when_it_could_change_the_verdict():
    asked = []
    context = DeckContext(is_other_answer=asked.append)
    for typed in ("fenêtre", "la fenêtre", "porte", "Fenetre"):
        grade("fenêtre", typed, context)
    assert asked == ["fenetre"]


def test_an_accepted_answer_is_graded_like_the_cards_own():
    context = DeckContext(accepted=("automobile",))
    assert grade("car", "Automobile", context).exact
    assert grade("car", "automoblie", context).verdict == "right"
    assert grade("car", "bus", context).verdict == "wrong"


@pytest.mark.parametrize(
    ("expected", "typed", "exact", "reason"),
    [
        ("big; large", "Large!", True, ""),
        ("der Hund", "Hund", False, ""),
        ("necessary", "neccessary", False, "mind the spelling"),
        ("fenêtre", "fenetre", False, "check the accent"),
        ("north\nsouth", "south", False, "part of the answer is missing"),
        ("one, two, three, four", "two, one, three, four", False, "check the order"),
        ("Hund\n\nDer Hund bellt.", "Hund", True, ""),
    ],
)
def test_a_grade_says_what_was_forgiven(expected, typed, exact, reason):
    result = grade(expected, typed)
    assert (result.exact, result.reason) == (exact, reason)


def test_a_plural_note_is_optional_and_spells_no_other_word():
    assert grade("die Antwort, -en", "die Antwort").exact
    assert grade("die Antwort, -en", "die Antwort -en").exact
    assert grade("die Antwort, -en", "antworten").verdict == "wrong"


def test_only_one_slip_is_passed():
    assert grade("endoplasmic reticulum", "endoplamsic reticulim").verdict == "wrong"


@pytest.mark.parametrize("expected", ["", "?", "word"])
def test_no_answer_is_wrong(expected):
    assert grade(expected, " \u200b").verdict == "wrong"


def test_an_answer_key_ignores_case_and_spacing_but_not_accents_or_signs():
    assert answer_key("  ¿Dónde   ESTÁ? ") == answer_key("do\u0301nde está")
    assert len(set(map(answer_key, ["año", "ano", "-5", "5", "C++", "C", "?", "!"]))) == 8


@pytest.mark.parametrize(
    ("question", "expected", "typed", "verdict"),
    [
        ("", "red, green, blue", "red", "close"),
        ("", "red, green, blue", "blue green red", "right"),
        ("青", "blue, green", "green", "right"),
        ("Caesar's three words after Zela?", "veni, vidi, vici", "veni", "close"),
        ("Caesar's three words after Zela?", "veni, vidi, vici", "veni vidi vici", "right"),
        ("What are the branches of power?", "legislative; executive", "executive", "close"),
        ("Name the 2 nucleic acids", "DNA, RNA", "DNA", "close"),
        ("Name the 2 nucleic acids", "DNA, RNA", "RNA and DNA", "right"),
        ("[...] is the capital of [...]", "Lima, Peru", "Lima", "close"),
        ("[...] is the capital of [...]", "Lima, Peru", "lima peru", "right"),
        ("The capital is [...]", "Lima, Peru", "Lima", "right"),
        ("Name one of the three tenses", "past, present, future", "past", "right"),
        ("a period of two weeks", "quincena, quince días", "quincena", "right"),
        ("What is late study good for?", "nothing; little; not much", "little", "right"),
        ("three times", "thrice, triply, threefold", "thrice", "right"),
    ],
)
def test_commas_make_a_list_where_the_question_or_the_items_say_so(
    question, expected, typed, verdict
):
    assert grade(expected, typed, DeckContext(question=question)).verdict == verdict


def test_a_dictionarys_senses_are_alternatives_and_a_sentences_halves_are_not():
    assert grade("wear away by slow rubbing; erode.", "erode").verdict == "right"
    assert grade("The rain had stopped at last; we left.", "we left").verdict == "wrong"


def test_sharps_and_flats_are_typed_with_the_keys_that_people_have():
    verdicts = [grade("F♯ B♭", typed).verdict for typed in ("F# Bb", "F Bb", "F# B")]
    assert verdicts == ["right", "wrong", "wrong"]


def test_another_cards_answer_settles_what_might_be_a_paraphrase():
    assert not grade("to give up", "to wake early", deck_with("to sleep")).sure
    assert grade("to give up", "to wake early", deck_with("To wake early")).sure


@pytest.mark.parametrize(
    ("question", "expected", "typed"),
    [
        ("neko", "ねこ", "neko"),
        ("ね", "ne", "ね"),
        ("ねこ", "猫[ねこ]", "ねこ"),
        ("What does NATO stand for?", "North Atlantic Treaty Organization", "NATO"),
        ("What was Lincoln's full name?", "Abraham Lincoln", "Lincoln"),
        ("Expand x(x + 1)", "x² + x", "x(x+1)"),
    ],
)
def test_what_the_question_shows_is_no_answer_to_it(question, expected, typed):
    assert grade(expected, typed, DeckContext(question=question)).verdict == "wrong"


@pytest.mark.parametrize(
    ("expected", "typed", "verdict"),
    [
        ("der Hund", "Hund", "close"),
        ("l'école", "école", "close"),
        ("die Antwort, -en", "die Antwort", "right"),
        ("der Hund", "die Hund", "wrong"),
        ("to eat", "eat", "right"),
        ("Hund", "der Hund", "right"),
    ],
)
def test_a_deck_may_require_articles(expected, typed, verdict):
    assert grade(expected, typed, DeckContext(require_articles=True)).verdict == verdict


def test_blank_lines_do_not_end_a_list():
    verdicts = [grade("- neon\n\n- argon", typed).verdict for typed in ("neon, argon", "neon")]
    assert verdicts == ["right", "close"]


def test_terms_can_be_settled_and_prose_cannot():
    terms = ["Paris", "to eat", "9.81 m/s²", "E = mc²", "shy - He is too shy to ask.", "猫"]
    prose = [
        "",
        "Water moves to the saltier side.",
        "a law that punishes past acts",
        "植物が光を使って糖を作るはたらき",
    ]
    assert [answer for answer in terms + prose if can_be_settled(answer)] == terms
