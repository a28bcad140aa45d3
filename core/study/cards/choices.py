"""Choice cards: a question that comes with its author's own wrong options.

The back holds the right option. Several right ones are a bulleted list, which every export keeps.
"""

from collections.abc import Iterable, Sequence

from core.engine.errors import Refusal
from core.engine.text import text
from core.engine.wording import tr
from core.study.cards.card import Content, Side
from core.study.cards.expected_answer import MAX_TYPED_CHARS

MAX_OPTIONS = 26
MAX_OPTION_CHARS = 1000

_BULLET = "• "


def choice_card(front: Side, right: Sequence[str], wrong: Sequence[str]) -> Content:
    """A card with at least one right option. With no wrong one, it is an ordinary card."""
    right = tidy_options(right)
    back = right[0] if len(right) == 1 else "\n".join(_BULLET + option for option in right)
    answer = ", ".join(right)
    return Content(
        front,
        Side(text(back)),
        answer if len(answer) <= MAX_TYPED_CHARS else "",
        wrong_options=tuple(option for option in tidy_options(wrong) if option not in right),
    )


def tidy_options(options: Iterable[str]) -> tuple[str, ...]:
    """Each option once and on one line, without empty ones."""
    return tuple(dict.fromkeys(filter(None, (" ".join(option.split()) for option in options))))


def right_options(content: Content) -> tuple[str, ...]:
    lines = content.back.plain.strip().split("\n")
    if len(lines) > 1 and all(line.startswith(_BULLET) for line in lines):
        return tidy_options(line.removeprefix(_BULLET) for line in lines)
    return tidy_options([content.answer or content.back.plain])


def require_few_options(options: Sequence[str]) -> None:
    """Refuse typed options that are too many or too long."""
    if len(options) > MAX_OPTIONS or any(len(option) > MAX_OPTION_CHARS for option in options):
        raise Refusal(
            tr(
                "A card can have up to {most_options} options, of up to "
                "{most_option_chars:,} characters each. Nothing was saved.",
                most_options=MAX_OPTIONS,
                most_option_chars=MAX_OPTION_CHARS,
            )
        )
