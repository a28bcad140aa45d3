import pytest

from core.exams.blueprint import Difficulty, Options, Preset, Section
from core.exams.making import model_paper
from core.exams.packing import Budget, pack
from core.study.model.port import Cause, ModelFailure
from tests.core.exams.books import RIVERS, assert_meets_its_preset, materials_of, teacher
from tests.standins.openai import miscounts, openai_server, says, truncates

MATERIALS = materials_of(RIVERS)[:3]
PACK = pack(MATERIALS, Budget())
HARD = Options(difficulty=Difficulty.CHALLENGING)


def altered(section, number, **changes):
    def reply(body):
        paper = teacher(body)
        paper[section][number] |= changes
        return paper

    return says(reply)


async def paper_from(*script, options=HARD, seed=1):
    async with openai_server(*script) as server:
        return await model_paper(server.model(), options, MATERIALS, PACK, seed), server.requests


@pytest.mark.parametrize("difficulty", Difficulty)
@pytest.mark.parametrize("preset", Preset)
async def test_a_paper_meets_its_preset_and_quotes_the_text(preset, difficulty):
    paper, _ = await paper_from(says(teacher), options=Options(preset, difficulty))
    assert_meets_its_preset(paper)
    for question in paper.questions:
        assert question.evidence
        assert all(q.text in MATERIALS[q.source].chapter.plain for q in question.evidence)


CHOICE = {"format": "choice", "answer": "a", "wrong_options": ["b", "c", "d"]}


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (miscounts(teacher, "recall"), "recall must have exactly 3 questions, not 2"),
        (altered("explaining", 1, **CHOICE), "At explaining 2 format"),
        (altered("essay", 0, format="short"), "At essay 1 format"),
        (altered("recall", 1, prompt="What is a spring?"), "must be a statement"),
        (altered("recall", 0, format="short"), "At recall 1"),
        (altered("recall", 0, sources=[4]), "each a number from 1 to 3"),
        (altered("synthesis", 1, sources=[2, 2]), "synthesis question 2 must draw on at least two"),
        (altered("recall", 0, wrong_options=["water.", "Air", "Mud"]), "all different"),
        (altered("recall", 0, answer="grey", wrong_options=["gray", "red", "tan"]), "another way"),
        (altered("recall", 0, wrong_options=["None of the above", "Air", "Mud"]), "each other"),
        (altered("recall", 1, answer="perhaps"), "valid boolean"),
        (altered("synthesis", 0, answer=" "), "needs an answer"),
        (altered("recall", 2, prompt="what of  RECALL point 1"), "recall question 3 repeats"),
    ],
)
async def test_a_faulty_paper_is_sent_back_with_the_reason(reply, complaint):
    paper, requests = await paper_from(reply, says(teacher))
    assert complaint in requests[1]["messages"][-1]["content"]
    assert len(paper.questions) == 12


async def test_two_faulty_papers_give_no_paper():
    with pytest.raises(ModelFailure) as caught:
        await paper_from(*[miscounts(teacher, "synthesis")] * 2, says(teacher))
    assert caught.value.cause is Cause.INVALID


def asked_for(request):
    lists = request["response_format"]["json_schema"]["schema"]["properties"]
    return {key: field["minItems"] for key, field in lists.items()}


async def test_the_retry_keeps_the_valid_questions_and_asks_only_for_the_rest():
    paper, (first, retry) = await paper_from(altered("recall", 2, prompt=""), says(teacher))
    assert asked_for(retry) == {"recall": 1}
    assert retry["messages"][:2] == first["messages"]  # which a server need not read again
    assert "What of essay point 1?" in retry["messages"][-1]["content"]
    assert [question.prompt for question in paper.questions[:3]] == [
        *("What of recall point 1?", "Rivers run uphill.", "What else of recall point 1?")
    ]
    assert_meets_its_preset(paper)


async def test_the_whole_questions_of_a_cut_off_reply_are_kept():
    paper, (_, retry) = await paper_from(truncates(teacher), says(teacher))
    assert "recall" not in asked_for(retry)
    assert asked_for(retry)["essay"] == 1
    assert_meets_its_preset(paper)


async def test_a_whole_paper_in_answer_to_the_retry_fills_the_gaps():
    sent = []

    def whole(body):
        sent.append(body)
        return teacher(sent[0])

    paper, _ = await paper_from(miscounts(whole, "synthesis"), says(whole))
    assert len({question.prompt for question in paper.questions}) == 12


async def test_a_bad_citation_drops_that_quotation_and_not_the_paper():
    elsewhere = max(PACK.sentences)
    paper, requests = await paper_from(altered("recall", 0, sentences=[2, 9999, -1, elsewhere]))
    assert paper.questions[0].evidence == (PACK.sentences[2],)
    assert len(requests) == 1


async def test_the_key_can_land_on_any_option():
    places = set()
    for seed in range(5):
        paper, _ = await paper_from(says(teacher), seed=seed)
        places |= {q.options.index(q.answer) for q in paper.questions if len(q.options) == 4}
    assert places == {0, 1, 2, 3}


async def test_closed_synthesis_comes_straight_after_recall():
    paper, _ = await paper_from(says(teacher), options=Options(open_synthesis=False))
    order = list(dict.fromkeys(question.section for question in paper.questions))
    assert order == [Section.RECALL, Section.SYNTHESIS, Section.INTERPRETATION]
    assert paper.first_open == 7
