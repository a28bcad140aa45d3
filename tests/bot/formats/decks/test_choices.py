"""Quiz sheets."""

from random import Random

import pytest

from bot.formats.decks.reader import is_deck
from core.engine.errors import Refusal
from core.study.cards.file_layout import Direction
from tests.bot.formats.decks.test_reader import cards, read, sides

QUIZ = [
    ("How many justices sit on the Court?", "9", {"7", "8", "11"}),
    ("Who wrote Federalist 78?", "Hamilton", {"Madison", "Jay", "Jefferson"}),
]
COURT, PAPER = QUIZ[0][0], QUIZ[1][0]


def quiz(content, **choices):
    found = (card.content for card in cards(content, **choices))
    return [(one.front.plain, one.back.plain, set(one.wrong_options)) for one in found]


def keyed(header, first, second):
    return f"{header}{COURT},7,8,9,11,{first}\n{PAPER},Madison,Jay,Jefferson,Hamilton,{second}"


@pytest.mark.parametrize(
    "content",
    [
        keyed("Question,Answer 1,Answer 2,Answer 3,Answer 4,Correct answer(s)\n", "3", "4"),
        keyed("Question,A,B,C,D,Answer\n", "C", "d"),
        keyed("question,optionA,optionB,optionC,optionD,correctOption\n", "Option C", "optionD"),
        keyed("Frage,Antwort 1,Antwort 2,Antwort 3,Antwort 4,Lösung\n", "9", "hamilton"),
        keyed("Question,Q_1,Q_2,Q_3,Q_4,Answers\n", "0 0 1 0", "0 0 0 1"),
        keyed("题目,选项A,选项B,选项C,选项D,答案\n", "C. 9", "D) Hamilton"),
        keyed("", "C", "D"),
        f"{COURT}|Law|2|7|8|9|11||0 0 1 0\n{PAPER}|Law|2|Madison|Jay|Jefferson|Hamilton||0 0 0 1",
        f"Question,A,B,C,Correct\n{COURT},7,8,11,9\n{PAPER},Madison,Jay,Jefferson,Hamilton",
        keyed("", "9", "Hamilton"),
        keyed("Question,A,B,C,D,Rätt\n", "C", "D"),
        f"question,correct,wrong1,wrong2,wrong3\n{COURT},9,7,8,11\n{PAPER},Hamilton,Madison,Jay,Jefferson",
        f"Question,Answer,Option 1,Option 2,Option 3\n"
        f"{COURT},9,7,8,11\n{PAPER},Hamilton,Madison,Jay,Jefferson",
        f"Question,Choices,Answer\n{COURT},7|8|9|11,9\n"
        f"{PAPER},A) Jay B) Madison C) Hamilton D) Jefferson,Hamilton",
        f"Question,A,B,C,D\n{COURT},7,8,*9,11\n{PAPER},Madison,Jay,Jefferson,Hamilton*",
        f"q,choice1,choice2,choice3,choice4,answer_index\n{COURT},9,7,8,11,0\n{PAPER},Jay,Hamilton,Madison,Jefferson,1",
        ",Quiz template,,,,,,\n,Add questions below.,,,,,,\n\n"
        ",Question - max 120 characters,Answer 1 - max 75 characters,Answer 2 - max 75 characters,"
        "Answer 3 (optional),Answer 4 (optional),Time limit (sec),Correct answer(s) - choose one\n"
        f"1,{COURT},7,8,9,11,20,3\n2,{PAPER},Madison,Jay,Jefferson,Hamilton,20,4\n3,,,,,,,\n4,,,,,,,",
    ],
)  # fmt: skip
def test_the_same_quiz_comes_out_however_its_key_is_written(content):
    assert is_deck(content)
    assert quiz(content) == QUIZ
    assert read(content).skipped == ()
    assert not any(card.content.extra for card in cards(content))


def test_any_order_of_options_keeps_the_key():
    chance = Random(3)
    for write in (lambda at, _: "ABCD"[at], lambda at, _: str(at + 1), lambda _, option: option):
        rows = [
            (chance.sample(["ant", "bee", "cow", "doe"], 4), chance.randrange(4)) for _ in range(30)
        ]
        lines = (f"Q{n}?,{','.join(o)},{write(at, o[at])}" for n, (o, at) in enumerate(rows))
        found = quiz("Question,A,B,C,D,Correct\n" + "\n".join(lines))
        assert [back for _, back, _ in found] == [options[at] for options, at in rows]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Question,A,B,C,Answer\n1 + 1?,2,3,4,2\n1 + 2?,3,1,2,3", "text .“2”. or .* number"),
        ("Question,A,B,C,Answer index\nOne?,x,y,z,1\nTwo?,x,y,z,2", "from 1 .“x”. or .* 0 .“y”"),
        ("Question,Answer 1,Answer 2,Answer 3\nOne?,x,y,z", "cannot tell which option is right"),
        ("Question,A,B,Correct\nOne?,x,y,", "“Correct” is empty"),
    ],
)
def test_a_key_that_is_ambiguous_or_missing_is_never_guessed(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


@pytest.mark.parametrize(("heading", "back"), [("Correct text", "2"), ("Correct number", "3")])
def test_a_heading_settles_what_a_key_means(heading, back):
    assert sides(f"Question,A,B,C,{heading}\n1 + 1?,2,3,4,2") == [("1 + 1?", back)]


def test_a_row_of_totals_is_no_question():
    assert len(read("Question,A,B,Correct\nOne?,x,y,2\nTwo?,y,x,1\nTotal,,,3").notes) == 2


def test_odd_rows_are_read_or_reported():
    content = (
        "Question,A,B,C,Key,Explanation,Topic\n"
        'Mammals?,Otter,Newt,Bat,"A, C",Both suckle.,zoo\n'
        "Warm?,Otter,Bat,Both A and B,C,,\nBats fly.,True,False,,A,,\nLargest?,,,,Whale,,\n"
        "Smallest?,Shrew,Bat,,C,,\nOldest?,Shrew,Bat,,,,"
    )
    assert quiz(content, direction=Direction.BOTH) == [
        ("Mammals?", "• Otter\n• Bat", {"Newt"}),
        ("Warm?", "Both “Otter” and “Bat”", {"Otter", "Bat"}),
        ("Bats fly.", "True", {"False"}),
        ("Largest?", "Whale", set()),
    ]
    file = read(content)
    assert (file.notes[0].tags, file.notes[0].cards[0].content.extra.plain) == (
        ("zoo",),
        "Both suckle.",
    )
    assert file.skipped == (
        ("line 6", "“Smallest?” has the key “C”, which is none of its options"),
        ("line 7", "“Oldest?” has no right answer"),
    )


@pytest.mark.parametrize(
    "content",
    [
        "Capital of Peru;Cusco;Lima;Quito;B;Lands\nTop of Tatras;Rysy;Giewont;Gerlach;C;Hills",
        'question,answers,correct\nCapital of Peru,"Cusco,Lima,Quito",2',
        "Question,Option,Option,Option,Answer\nCapital of Peru,Cusco,Lima,Quito,Lima",
    ],
)
def test_options_need_no_numbered_headings(content):
    assert quiz(content)[0] == ("Capital of Peru", "Lima", {"Cusco", "Quito"})


@pytest.mark.parametrize(
    "content",
    [
        "Question,Answer,Alternative 1,Alternative 2\nbig,grande,gran,enorme",
        "Front,Back,Alternatives\nbig,grande,gran; enorme",
        "Word,Meaning,1,2,3\nbig,grande,x,x,",
        "big,grande,adj,A big house stood there.,A\nred,rojo,adj,The red door was shut.,B",
    ],
)
def test_other_columns_are_never_taken_for_wrong_options(content):
    assert quiz(content)[0] == ("big", "grande", set())


def test_a_key_with_more_words_than_its_option_never_makes_that_option_wrong():
    file = read("Question,Option A,Option B,Answer\nCapital?,Lima,Cusco,It is Lima")
    assert (file.notes, len(file.skipped)) == ((), 1)


def test_keys_that_are_not_the_numbers_promised_never_fall_to_the_first_option():
    header = "Question,Answer 1,Answer 2,Answer 3,Answer 4,Correct answer(s)\n"
    file = read(keyed(header, "3rd", "4th"))
    assert (file.notes, "“3rd”, which is none" in file.skipped[0].reason) == ((), True)


@pytest.mark.parametrize(
    "content",
    [
        "Option A,Option B,Option C,Answer\n7,8,9,C\nJay,Lee,Ames,A",
        "id,A,B,C,D,answer\n1,7,8,9,11,C\n2,Jay,Lee,Ames,Adams,A",
        "Topic,Option 1,Option 2,Correct,Explanation\nLaw,Jay,Lee,Jay,He was first",
    ],
)
def test_a_quiz_with_no_questions_is_refused_by_that_cause(content):
    with pytest.raises(Refusal, match="but no questions"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        f"A,B,C,D,Answer,Item\n7,8,9,11,C,{COURT}",
        f"Item,Topic,A,B,C,D,Answer\n{COURT},Law,7,8,9,11,C",
    ],
)
def test_questions_under_an_unknown_heading_are_found_on_either_side(content):
    assert quiz(content) == QUIZ[:1]


def test_a_turkish_letter_as_a_key_is_an_option_and_not_a_place():
    content = "Soru,A,B,C,Answer\nWhich capital has a dot?,I,İ,L,İ\nWhich has none?,i,j,ı,ı"
    assert quiz(content) == [
        ("Which capital has a dot?", "İ", {"I", "L"}),
        ("Which has none?", "ı", {"i", "j"}),
    ]
