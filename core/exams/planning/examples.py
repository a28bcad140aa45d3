"""The examples of a concept that are sure enough to be a key: those that the authors call one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import regex

from core.exams.planning.chapters import Taught, spellings
from core.exams.planning.standalone import stands_alone, tidied
from core.study.outline.keys import holds
from core.study.outline.types import Example
from core.study.prose.sentences import length_of

EXAMPLE_WORDS = range(1, 50)
SCENE_WORDS = range(28, 60)  # a shorter sentence after "For example" mostly only sets the scene

_FORMS = {
    "en": (
        r"(?:An|One|Another|Other|Some|Common)? ?(?:\w+ )?[Ee]xamples? of (?P<term>[^,]+?) "
        r"(?:is|are|includes?|would be) (?!in |when |shown|given|seen|found)(?P<example>[^;:]+)\.",
        r"(?P<example>[^;:]+?),? (?:is|are|serves? as) (?:an? |one |another |all |both )?(?:\w+ )?"
        r"examples? of (?P<term>[^,;:]+?)(?:[,;:].*|\.)",
        r"(?P<example>.+); this is an example of (?P<term>[^,;:]+?)\.",
    ),
    "es": (
        r"(?:Un|Otros?|Algunos) ejemplos? de (?P<term>[^,]+?) (?:es|son) (?P<example>[^;:]+)\.",
        r"(?P<example>[^;:]+?) (?:es un|son) ejemplos? de (?P<term>[^,;:]+?)(?:[,;:].*|\.)",
    ),
}
_EXAMPLE = regex.compile("xample|jemplo")
_A_NAME = regex.compile(r" \p{Lu}\p{Ll}+\W*$")  # only the book says that a name is one
_OF_PEOPLE = regex.compile(r"(?i)(?:if|when) (?:you|a person|someone|people)\b")


Examples = Mapping[str, Sequence[Example]]  # by the key of their concept


def examples_in(chapter: Taught) -> Examples:
    found: dict[str, list[Example]] = defaultdict(list)
    for passage in (one for one in chapter.statements if _EXAMPLE.search(one.text)):
        text = tidied(passage.text)
        for pattern in _FORMS.get(chapter.language.code, ()):
            match = regex.fullmatch(pattern, text)
            if match and (concept := chapter.concept_called(match["term"])):
                shown = chapter.uncapitalised(match["example"])
                if length_of(shown) in EXAMPLE_WORDS and not _A_NAME.search(shown):
                    found[concept.key].append(Example(shown, passage))
                break
    for concept in chapter.defined:
        scenes = (one for one in concept.examples if one.is_scenario and _OF_PEOPLE.match(one.text))
        found[concept.key] += (one for one in scenes if length_of(one.text) in SCENE_WORDS)
        found[concept.key] = [
            one
            for one in found[concept.key]
            if stands_alone(one.text, chapter.language) and not holds(one.text, *spellings(concept))
            if not chapter.has_unknown_subject(one.text)
        ]
    return found
