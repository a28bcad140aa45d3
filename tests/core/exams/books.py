"""A small book of our own, and a model's part in the exams on it."""

import re
from functools import cache
from pathlib import Path

from bot.formats.readings.reader import read_reading
from core.exams.paper import Material, Source

RIVERS = Path(__file__).with_name("rivers.md")


@cache
def materials_of(path):
    reading = read_reading(path, path.name)
    return tuple(
        Material(Source(0, reading.title, number, chapter.title), chapter, reading.language)
        for number, chapter in enumerate(reading.chapters, 1)
    )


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
    return {
        section: [_question(section, n, firsts) for n in range(field["minItems"])]
        for section, field in schema["schema"]["properties"].items()
    }


def _question(section, number, firsts):
    sources = [1, 2] if section == "synthesis" else [number % len(firsts) + 1]
    question = {
        "sources": sources,
        "sentences": [firsts[source - 1] for source in sources],
        "prompt": f"What of {section} point {number + 1}?",
    }
    if section == "recall" and number == 1:
        return question | {"format": "true_false", "answer": False}
    if section == "recall" or (section == "interpretation" and number == 0):
        wrong = ["Sand", "Fire", "Air"]
        return question | {"format": "choice", "answer": "Water", "wrong_options": wrong}
    long = section == "synthesis" and number == 3
    return question | {"format": "essay" if long else "short", "answer": "Water shapes the land."}
