import pytest

from core.exams.singly import prompts
from core.exams.singly.briefs import term_brief
from core.exams.singly.checks import Brief, faults_in
from core.study.prose.languages import language_of

ENGLISH, SPANISH = language_of("", "en"), language_of("", "es")
MEANING = "a curved lake left when a river cuts off a bend"
TERM = term_brief(f"oxbow lake: {MEANING}", MEANING, ("oxbow lake", "billabong"), ENGLISH)
FLOW = "water that moves over the ground after rain"
OPTIONS = term_brief(f"surface flow: {FLOW}", FLOW, ("surface flow",), ENGLISH, ["delta", "levee"])
WHY_TEXT = "Clay does not drain quickly because its tiny pores hold moisture."
WHY = Brief(
    prompts.REASON, {"text": WHY_TEXT}, ENGLISH, "Clay does not drain quickly", key=WHY_TEXT
)
PAIR_TEXT = "Delta: land built at a mouth. Levee: a raised bank."
PAIR = Brief(
    prompts.DIFFERENCE, {"text": PAIR_TEXT}, ENGLISH, topics=("delta", "levee"), key=PAIR_TEXT
)
VIEWS_TEXT = "The wind theory says storms moved erratic boulders. The ice theory says glaciers did."
VIEWS = Brief(
    prompts.DIFFERENCE, {"text": VIEWS_TEXT}, ENGLISH, topics=("wind theory", "ice theory")
)
CURVA = "una curva amplia de un río"
MEANDRO = term_brief(f"meandro: {CURVA}", CURVA, ("meandro",), SPANISH)


@pytest.mark.parametrize(
    ("brief", "question"),
    [
        (TERM, "What is the term for a curved lake left when a river cuts off a bend?"),
        (OPTIONS, "What do we call water moving over the ground after rain?"),
        (WHY, "Why doesn't clay drain quickly?"),
        (PAIR, "How do deltas and levees differ?"),
        (PAIR, "Explain the difference between a delta and a levee."),
        (VIEWS, "How do the wind theory and the ice theory explain erratic boulders?"),
        (MEANDRO, "¿Cómo se llama una curva amplia de un río?"),
    ],
)
def test_a_question_that_the_books_key_answers_passes(brief, question):
    assert list(faults_in(question, brief)) == []


@pytest.mark.parametrize(
    ("brief", "question", "fault"),
    [
        (TERM, "What is a curved lake left when a river cuts off a", "whole question"),
        (TERM, "What is a curved lake? Which river cuts off a bend?", "whole question"),
        (TERM, "What does the paragraph call a curved lake at a river bend?", "mention the text"),
        (TERM, "What are oxbow lakes, left when a river cuts off a bend?", "answer away"),
        (TERM, "What curved lake, or billabong, is left at a river bend?", "answer away"),
        (OPTIONS, "What flow of water moves over the ground after rain?", "answer away"),
        (TERM, "What is a kind of lake?", "own words"),
        (TERM, "Which curved lake is left when a glacier melts at a river bend?", "Add nothing"),
        (TERM, "Is a curved lake left when a river cuts off a bend?", "Ask with What"),
        (WHY, "Why does clay drain quickly?", "no and not"),
        (WHY, "What does not drain quickly like clay?", "Start with Why"),
        (WHY, "Why does it not drain quickly?", "Name the subject"),
        (WHY, "Why does clay with tiny pores not drain quickly?", "answer away"),
        (PAIR, "How does a delta differ from other land?", "each topic"),
        (PAIR, "Compare deltas and levees, and give two topics.", "mention the text"),
        (PAIR, "Where are deltas and levees?", "differ"),
        (MEANDRO, "What is una curva amplia de un río?", "language"),
    ],
)
def test_a_faulty_question_is_told_its_fault(brief, question, fault):
    assert fault in " ".join(faults_in(question, brief))


def test_a_question_may_not_repeat_another_in_other_words():
    (fault,) = faults_in(
        "Why doesn't clay drain quickly?", WHY, ["Why does clay not drain quickly"]
    )
    assert "asked already" in fault
