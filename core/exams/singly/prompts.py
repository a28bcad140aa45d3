"""What a small model is asked for each kind of question. It follows examples better than rules."""

from dataclasses import dataclass

import regex
from pydantic import BaseModel

from core.study.model.short_prompts import Fields, ShortPrompt

_NEARLY_ALL = 0.75
_DIFFER = r"\bdiffer(?:s|ed|ent|ences?)?\b"


class Wording(BaseModel):
    """The model's reply."""

    question: str


@dataclass(frozen=True, slots=True)
class Kind:
    """A kind of question. In English, one that asks what its key answers matches `form`."""

    prompt: ShortPrompt[Wording]
    form: str = ""
    advice: str = ""  # for the model, after a question of another form
    covered: float = 0.5  # the least share of the cue's key words that a question must have

    def fits(self, question: str) -> bool:
        return bool(regex.search(self.form, question, regex.IGNORECASE))


def _prompt(task: str, *examples: tuple[Fields, str]) -> ShortPrompt[Wording]:
    replies = tuple((given, {"question": question}) for given, question in examples)
    return ShortPrompt(f"You write one exam question. {task}", Wording, replies)


TERM = Kind(
    _prompt(
        "Its answer is given. Describe that with the facts in the text, and never name it.",
        (
            {"text": "Inflation: a general rise in prices", "answer": "inflation"},
            "What is the term for a general rise in prices?",
        ),
        (
            {
                "text": "Most weather occurs in the troposphere, the lowest layer of the air.",
                "answer": "troposphere",
            },
            "In which layer of the air, the lowest, does most weather occur?",
        ),
    ),
    r"\b(?:what|which|who|whom|whose|where)\b",
    "Ask with What, Which or Who.",
)
EXAMPLE = Kind(
    _prompt(
        "Repeat the whole text, and ask what it is an example of.",
        (
            {"text": "Ana buys less tea when it gets dearer."},
            "Ana buys less tea when it gets dearer. What is this an example of?",
        ),
        ({"text": "granite and basalt"}, "What are granite and basalt examples of?"),
    ),
    r"\b(?:examples?|illustrates?|shows?)\b",
    "Ask what it is an example of.",
    _NEARLY_ALL,
)
REASON = Kind(
    _prompt(
        "It asks why something is so. Never give the reason away.",
        (
            {
                "text": "However, ice does not sink because it is less dense than water.",
                "about": "ice does not sink",
            },
            "Why does ice not sink?",
        ),
        (
            {
                "text": "The bank raised its rates in 1980 in order to slow inflation.",
                "about": "The bank raised its rates in 1980",
            },
            "Why did the bank raise its rates in 1980?",
        ),
    ),
    r"\bwhy\b|\bwhat (?:causes?|caused|leads?|led)\b",
    "Start with Why.",
    _NEARLY_ALL,
)
RESULT = Kind(
    _prompt(
        "It asks what happens as a result. Never give the result away.",
        (
            {"text": "When warm air rises, clouds form.", "about": "When warm air rises"},
            "What happens when warm air rises?",
        ),
        (
            {"text": "If a harvest fails, prices go up.", "about": "If a harvest fails"},
            "What happens to prices if a harvest fails?",
        ),
    ),
    r"\b(?:happens?|happened|results?|effects?|affects?|consequences?|outcome|leads? to)\b",
    "Ask what happens as a result.",
    _NEARLY_ALL,
)
PURPOSE = Kind(
    _prompt(
        "It asks what something is for. Never give the purpose away.",
        (
            {"text": "The Corn Laws aimed to protect farmers.", "about": "The Corn Laws"},
            "What were the Corn Laws meant to achieve?",
        ),
        (
            {"text": "A levee serves to hold back floods.", "about": "A levee"},
            "What is the function of a levee?",
        ),
    ),
    r"\b(?:purpose|function|goal|aim|role|achieve|meant to|responsible for)\b",
    "Ask for its purpose.",
    _NEARLY_ALL,
)
RESPONSE = Kind(
    _prompt(
        "It asks what somebody did in response. Never give that away.",
        (
            {"text": "In response to the riots, Peel founded a police.", "about": "to the riots"},
            "What did Peel do in response to the riots?",
        ),
    ),
    r"\b(?:respond|response|react)\b",
    "Ask what they did in response.",
    _NEARLY_ALL,
)
DIFFERENCE = Kind(
    _prompt(
        "It asks how the two topics differ, and calls each by its name. It adds nothing.",
        (
            {
                "text": "Weathering breaks rock where it lies. Erosion carries the pieces away.",
                "topics": "weathering; erosion",
            },
            "How do weathering and erosion differ in what they do to rock?",
        ),
        (
            {"text": "A tariff taxes imports. A quota limits them.", "topics": "tariff; quota"},
            "What is the difference between a tariff and a quota?",
        ),
    ),
    rf"{_DIFFER}|\b(?:distinguish\w*|compare|contrast)\b|^how do .+ and .+ explain\b",
    "Ask how the two differ.",
)
CONNECTION = Kind(
    _prompt(
        "It asks what the first topic is, and how it is related to the second. It adds nothing.",
        (
            {
                "text": "Deposition: the settling of silt. Delta: land built by deposition.",
                "topics": "delta; deposition",
            },
            "What is a delta, and how is it related to deposition?",
        ),
        (
            {
                "text": "Tariff: a tax on imports. Protectionism: shielding trade by tariffs.",
                "topics": "protectionism; tariff",
            },
            "What is protectionism, and how is it related to tariffs?",
        ),
    ),
    rf"^(?!.*{_DIFFER}).*\b(?:how|why|role|part|relat\w+|connect\w+)\b",
    "Ask how the two are related.",
)
MEANING = Kind(
    _prompt(
        "It names the topic, and the whole text is its answer. Never give that away.",
        (
            {"text": "Levee: a bank of earth that holds back floods.", "topics": "levee"},
            "What is a levee, and what does it do?",
        ),
        (
            {"text": "Deflation: a general fall in prices.", "topics": "deflation"},
            "What is meant by deflation?",
        ),
    ),
    r"\b(?:what|define)\b",
    "Ask what it is.",
)
MEANINGS = Kind(
    _prompt(
        "It asks what each of the two topics is, and no more. Never give the answers away.",
        (
            {"text": "Levee: a bank against floods. Quota: a limit.", "topics": "levee; quota"},
            "What is a levee, and what is a quota?",
        ),
    ),
    rf"^(?!.*(?:{_DIFFER}|\b(?:how|why|relat|connect))).*\b(?:what|explain)\b",
    "Ask only what each one is.",
)
ILLUSTRATION = Kind(
    _prompt(
        "It asks what the topic is, and for an example. Never give the answer away.",
        (
            {"text": "Biome: a region of one climate. Example: tundra", "topics": "biome"},
            "Explain what a biome is, and give an example.",
        ),
    ),
    r"\bexamples?\b",
    "Ask for an example too.",
)
SIGNIFICANCE = Kind(
    _prompt(
        "It asks why the topic mattered. It adds nothing.",
        (
            {"text": "Peel founded a police. Peel ended the Corn Laws.", "topics": "Peel"},
            "What did Peel do, and why was that significant?",
        ),
    ),
    r"\b(?:significan\w+|importan\w+|role)\b",
    "Ask for its significance.",
)
PASSAGE = Kind(
    _prompt(
        "It starts with Why or How, and the text answers it. Never give the answer away.",
        (
            {"text": "A glacier carves its valley by dragging rocks along the floor."},
            "How does a glacier carve its valley?",
        ),
        (
            {"text": "Fearing arrest, the king fled from Paris at night."},
            "Why did the king flee from Paris?",
        ),
    ),
    r"\b(?:why|how)\b",
    "Start with Why or How.",
)
