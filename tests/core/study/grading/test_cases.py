"""The model-labelled cases in the files beside this one."""

import csv
from pathlib import Path

import pytest

from core.study.grading import DeckContext, grade

# The cases that the rules get wrong. `docs/reference/grading.md` says why.
DISAGREEMENTS = {
    "typed-answers.tsv": set(),
    "typed-backs.tsv": {("to give up", "to quit")},
    "more-answers.tsv": {
        ("Massachusetts", "Massachusets"),
        ("πανεπιστήμιο", "πανεπιστίμιο"),
        ("zout en peper", "zout"),
        ("5'-3'", "5' to 3'"),
        ("0.5 or 1/2", "1/2"),
        ("größer", "großer"),
    },
    "fresh-answers.tsv": {
        ("adrenaline (epinephrine)", "epinephrine"),
        ("trousers, pants, slacks", "pants"),
    },
}


def graded(row):
    return grade(row["expected"], row["typed"], DeckContext(question=row.get("question", "")))


def cases(name):
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize("name", DISAGREEMENTS)
def test_every_case_gets_its_verdict_but_for_the_known_disagreements(name):
    missed = [row for row in cases(name) if graded(row).verdict != row["verdict"]]
    assert {(row["expected"], row["typed"]) for row in missed} == DISAGREEMENTS[name]
    assert not [row for row in missed if row["verdict"] == "wrong"]


@pytest.mark.parametrize("name", ["typed-backs.tsv", "worded-backs.tsv"])
def test_a_sure_verdict_is_the_labelled_one_and_few_are_left_to_the_learner(name):
    results = [(row, graded(row)) for row in cases(name)]
    assert [row for row, got in results if got.sure and got.verdict != row["verdict"]] == []
    unsure = [got.verdict for _, got in results if not got.sure]
    assert set(unsure) == {"wrong"}
    assert len(unsure) < len(results) / 4


def test_slips_near_words_numbers_and_negations_are_never_left_to_the_learner():
    assert [row for row in cases("typed-answers.tsv") if not graded(row).sure] == []
