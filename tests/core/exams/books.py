"""A small book of our own, and a model's part in the exams on it."""

import json
import re
from functools import cache
from pathlib import Path

from bot.formats.readings.reader import read_reading
from core.exams.paper import Material, Source
from core.study.cards.card import Owner
from core.study.readings.store import SHELF

RIVERS = Path(__file__).with_name("rivers.md")
PRESETS = {"quiz": (3, 5, 4, 5, 6), "midterm": (5, 8, 5, 7, 9), "final": (6, 11, 7, 9, 12)}


@cache
def materials_of(path):
    reading = read_reading(path, path.name)
    return tuple(
        Material(Source(reading.title, number, chapter.title), chapter, reading.language)
        for number, chapter in enumerate(reading.chapters, 1)
    )


def assert_meets_its_preset(paper):
    *counts, standard, challenging = PRESETS[paper.options.preset]
    sections = [question.section for question in paper.questions]
    written = [question for question in paper.questions if question.format in ("short", "essay")]
    assert [sections.count(name) for name in ("recall", "interpretation", "synthesis")] == counts
    assert all(question.section != "recall" for question in written)
    assert all(len(q.sources) >= 2 for q in paper.questions if q.section == "synthesis")
    if paper.options.difficulty == "standard":
        assert len(written) >= standard
    else:
        assert len(written) >= challenging
        assert any(question.format == "essay" for question in written)


def teacher(body):
    """A valid reply to whatever is asked. It marks an answer right if it says "water"."""
    schema = body["response_format"]["json_schema"]
    shown = body["messages"][1]["content"]
    if schema["name"] == "Marking":
        right = "water" in shown.partition("learner's answer")[2]
        return {"feedback": "It turns on water.", "verdict": "right" if right else "wrong"}
    if schema["name"] == "Cards":
        cards = [{"sentences": [n], "front": f"Front {n}?", "back": f"Back {n}"} for n in (1, 2, 3)]
        return {"cards": cards}
    firsts = [int(number) for number in re.findall(r"Title: .*\n(?:…\n)?\[(\d+)\]", shown)]
    what = "What else" if len(body["messages"]) > 2 else "What"  # a retry must not repeat
    return {
        section: [_question(section, n, firsts, what) for n in range(field["minItems"])]
        for section, field in schema["schema"]["properties"].items()
    }


def _question(section, number, firsts, what="What"):
    sources = [1, 2] if section in ("synthesis", "essay") else [number % len(firsts) + 1]
    question = {
        "sources": sources,
        "sentences": [firsts[source - 1] for source in sources],
        "prompt": f"{what} of {section} point {number + 1}?",
    }
    if section == "recall" and number == 1 and what == "What":
        return question | {"format": "true_false", "prompt": "Rivers run uphill.", "answer": False}
    if section in ("recall", "reading"):
        wrong = ["Sand", "Fire", "Air"]
        return question | {"format": "choice", "answer": "Water", "wrong_options": wrong}
    form = "essay" if section == "essay" else "short"
    return question | {"format": form, "answer": "Water shapes the land."}


async def shelve(person, owner=None, reading=None):
    """Puts the book, or another, on the person's shelf or on the owner's."""
    reading = reading or read_reading(RIVERS, RIVERS.name)
    return await person.turn(
        lambda turn: turn.use(SHELF).add(owner or Owner(turn.learner_id), reading, turn.now)
    )


async def choose(person, command, *options):
    """Up to the last step of building a quiz on three chapters."""
    await person.send(command)
    await person.press("Quiz")
    await person.send("1-3")
    for label in options:
        await person.press(label)


async def answer_all(person, written="It is water.", option="Water"):
    """Answers every question, rightly if the teacher set it, and submits."""
    while "Submit" not in person.labels:
        if person.screen.ask:
            await person.send(written)
        else:
            letter = re.search(rf"^([A-D])\. {option}$", person.text, re.MULTILINE)
            usual = [label for label in ("Lock and go on", "False", "A") if label in person.labels]
            await person.press(letter[1] if letter else usual[0])
    await person.press("Submit")


def small_model(body):
    """A question that passes the checks for most kinds, made from the material's own words."""
    task, given = body["messages"][0]["content"], json.loads(body["messages"][-1]["content"])
    topics = " and ".join(given.get("topics", "").split("; "))
    if "answer" in given:
        said = re.sub(rf"(?i){re.escape(given['answer'])}\w*:?|[.?]", "", given["text"])
        question = f"What is {said.strip()}?"
    elif "about" in given:
        question = f"{'Why is it that' if 'asks why' in task else 'What happens'} {given['about']}?"
    elif "differ" in task:
        question = f"How do {topics} differ?"
    elif "related" in task:
        question = f"How are {topics} related?"
    else:
        question = f"What is an example of {topics or given['text'].rstrip('.')}?"
    return {"question": question}
