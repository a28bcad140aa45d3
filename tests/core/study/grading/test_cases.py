"""The model-labelled cases in the files beside this one."""

import csv
from pathlib import Path

import pytest

from core.study.grading import DeckContext, grade

# The cases that the rules get wrong. `docs/reference/grading.md` says why, under "Limits".
DISAGREEMENTS = {
    "typed-answers.tsv": set(),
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


def verdict(row):
    context = DeckContext(question=row.get("question", ""))
    return grade(row["expected"], row["typed"], context).verdict


@pytest.mark.parametrize("name", DISAGREEMENTS)
def test_every_case_gets_its_verdict_but_for_the_known_disagreements(name):
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    missed = [row for row in rows if verdict(row) != row["verdict"]]
    assert {(row["expected"], row["typed"]) for row in missed} == DISAGREEMENTS[name]
    assert not [row for row in missed if row["verdict"] == "wrong"]
