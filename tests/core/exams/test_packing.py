from random import Random

from core.engine.text import text
from core.exams.packing import LINE_TOKENS, Budget, pack
from core.exams.paper import Material, Source
from core.study.model.port import estimate_tokens
from core.study.readings.reading import Chapter, Paragraph


def material(sentences):
    paragraphs = (Paragraph(text(f"The miller counted sack {n} twice.")) for n in range(sentences))
    return Material(Source("Mill", 1, "Sacks"), Chapter("Sacks", tuple(paragraphs)))


def spent(packed, source):
    shown = [item for item in packed.sentences.values() if item.source == source]
    return sum(estimate_tokens(item.text) + LINE_TOKENS for item in shown)


def test_no_budget_is_passed_and_no_chapter_is_left_out():
    chance = Random(7)
    for _ in range(8):
        materials = [material(chance.randint(1, 150)) for _ in range(chance.randint(2, 6))]
        budget = Budget(chance.randint(100, 1500), chance.randint(300, 4000))
        packed = pack(materials, budget)
        costs = [spent(packed, source) for source in range(len(materials))]
        assert all(0 < cost <= budget.chapter for cost in costs)
        assert sum(costs) <= budget.total
        assert packed == pack(materials, budget)


def test_excerpts_run_from_the_start_of_a_chapter_to_its_end():
    shown = [item.paragraph for item in pack([material(500)], Budget(1000)).sentences.values()]
    assert (shown[0], shown[-1]) == (0, 499)
    assert {paragraph // 125 for paragraph in shown} == {0, 1, 2, 3}


def test_a_short_chapter_goes_in_whole_and_leaves_its_share_to_the_rest():
    packed = pack([material(300), material(3)], Budget(2000, 1000))
    assert packed.data["source 2"].count("sack") == 3
    assert spent(packed, 0) > 900
